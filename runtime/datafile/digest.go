package datafile

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math"
	"reflect"
)

// Digest tells apart the values of a generated data struct, given a pointer to
// it, however their files were written. It is no defence against forgery.
func Digest(data any) (string, error) {
	d, err := NewDecoder(data)
	if err != nil {
		return "", err
	}
	hash := fnv.New64a()
	var encoded []byte
	for _, f := range d.fields {
		if !f.size { // it may be given or left out
			encoded = appendValue(encoded[:0], f.value)
			hash.Write(encoded)
		}
	}
	return fmt.Sprintf("%016x", hash.Sum64()), nil
}

func appendValue(out []byte, value reflect.Value) []byte {
	switch value.Kind() {
	case reflect.Float64:
		return binary.LittleEndian.AppendUint64(out, math.Float64bits(value.Float()))
	case reflect.Int:
		return binary.AppendVarint(out, value.Int())
	case reflect.String:
		return append(binary.AppendVarint(out, int64(value.Len())), value.String()...)
	}
	out = binary.AppendVarint(out, int64(value.Len()))
	for i := range value.Len() {
		out = appendValue(out, value.Index(i))
	}
	return out
}
