package datafile

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"
)

// MarshalJSON writes a generated data struct, given a pointer to it, so that UnmarshalJSON
// reads it back exactly. Unlike encoding/json, it can write a gap: as null.
func MarshalJSON(data any) ([]byte, error) {
	d, err := NewDecoder(data)
	if err != nil {
		return nil, err
	}
	out, separator := []byte("{"), "\n"
	for _, f := range d.fields {
		if f.value.IsZero() && (f.size || f.value.Kind() == reflect.Slice) {
			continue
		}
		out = append(appendString(append(out, separator...), f.key), ": "...)
		out, separator = appendJSON(out, f.value), ",\n"
	}
	return append(out, "\n}\n"...), nil
}

func appendJSON(out []byte, value reflect.Value) []byte {
	switch value.Kind() {
	case reflect.Float64:
		if x := value.Float(); !math.IsNaN(x) {
			return strconv.AppendFloat(out, x, 'g', -1, 64)
		}
		return append(out, "null"...)
	case reflect.Int:
		return strconv.AppendInt(out, value.Int(), 10)
	case reflect.String:
		return appendString(out, value.String())
	}
	out = append(out, '[')
	for i := range value.Len() {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendJSON(out, value.Index(i))
	}
	return append(out, ']')
}

func appendString(out []byte, s string) []byte {
	quoted, _ := json.Marshal(s) // a string cannot fail
	return append(out, quoted...)
}
