// Package datafile fills a generated data struct from Stan-style JSON and from
// CSV, both in UTF-8. Package dataset reads files, in other encodings too.
//
// It checks that each value has the type of its field. Sizes, ranges and
// finiteness are checked later, when the data is bound to its model.
package datafile

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// UnmarshalJSON fills the generated struct that data points to from a JSON
// object. Keys match exactly, and unused keys are ignored. On error the struct
// is unchanged.
func UnmarshalJSON(src []byte, data any) error {
	d, err := NewDecoder(data)
	if err != nil {
		return err
	}
	if err := d.JSON("", src); err != nil {
		return err
	}
	return d.Finish()
}

// A Decoder gathers the fields of one data struct from any number of files.
type Decoder struct {
	// NormalizeLabel, if set, is applied to every label. It lets a program bring
	// Unicode tables that generated code should not have to link.
	NormalizeLabel func(string) string

	result reflect.Value // the caller's struct, untouched until Finish
	draft  reflect.Value
	fields []*field
}

// A field is an input of the model: a float64, int or string, or nested slices of one.
type field struct {
	key      string
	value    reflect.Value
	size     bool // tagged mcgen:"size": a dim's size, which may be left out
	gaps     bool // tagged mcgen:"gaps": a missing value reads as NaN
	given    bool
	file     string            // where it was given
	nearMiss string            // an unused key that differs only in case
	asColumn bool              // a table has a column of its name, which cannot give it
	labels   map[string]string // each one read so far, by its text without outer spaces
}

// NewDecoder returns a decoder into the generated struct that data points to.
func NewDecoder(data any) (*Decoder, error) {
	pointer := reflect.ValueOf(data)
	if pointer.Kind() != reflect.Pointer || pointer.Elem().Kind() != reflect.Struct {
		return nil, fmt.Errorf("cannot read data into %T: need a non-nil pointer to a struct", data)
	}
	d := &Decoder{result: pointer.Elem(), draft: reflect.New(pointer.Type().Elem()).Elem()}
	d.draft.Set(d.result)
	for i := range d.draft.NumField() {
		declared := d.draft.Type().Field(i)
		tag := declared.Tag.Get("json")
		if tag == "-" || !declared.IsExported() {
			continue
		}
		if !supported(declared.Type) {
			return nil, fmt.Errorf("cannot read data into field %s of type %s", declared.Name, declared.Type)
		}
		key, _, _ := strings.Cut(tag, ",")
		role := declared.Tag.Get("mcgen")
		d.fields = append(d.fields, &field{
			key:   cmp.Or(key, declared.Name),
			value: d.draft.Field(i),
			size:  role == "size",
			gaps:  role == "gaps",
		})
	}
	return d, nil
}

func supported(t reflect.Type) bool {
	for t.Kind() == reflect.Slice && t.Name() == "" {
		t = t.Elem()
	}
	return t == reflect.TypeFor[float64]() || t == reflect.TypeFor[int]() || t == reflect.TypeFor[string]()
}

// claim returns the field that a key in file gives, or nil if the model has no use for the key.
func (d *Decoder) claim(key, file string) (*field, error) {
	for _, f := range d.fields {
		switch {
		case f.key != key:
		case !f.given:
			f.given, f.file = true, file
			return f, nil
		case f.file == file:
			return nil, fmt.Errorf("%q is given twice; keep one", key)
		default:
			return nil, fmt.Errorf("%q is already given in %s; keep one", key, f.file)
		}
	}
	for _, f := range d.fields {
		if strings.EqualFold(f.key, key) {
			f.nearMiss = key
		}
	}
	return nil, nil
}

// Finish stores what was read. It refuses a scalar that is neither given nor
// already set, since its zero would pass for data. An array that is not given
// is left alone, for binding to refuse or, in prediction, to do without.
func (d *Decoder) Finish() error {
	var missing []error
	for _, f := range d.fields {
		switch {
		case f.given || f.size || !f.value.IsZero():
		case f.asColumn:
			missing = append(missing, fmt.Errorf("%q is missing from the data: a CSV column gives only data over one dim, so give it in a JSON file", f.key))
		case f.nearMiss != "":
			missing = append(missing, fmt.Errorf("%q is missing from the data, which has %q; names are case-sensitive", f.key, f.nearMiss))
		case f.value.Kind() != reflect.Slice:
			missing = append(missing, fmt.Errorf("%q is missing from the data", f.key))
		}
	}
	if len(missing) > 0 {
		return errors.Join(missing...)
	}
	d.result.Set(d.draft)
	return nil
}
