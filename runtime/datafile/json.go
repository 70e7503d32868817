package datafile

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strconv"
)

// JSON reads fields from one JSON object in UTF-8. A field that was already
// read is an error. The name of the file, if not empty, leads every message.
func (d *Decoder) JSON(file string, src []byte) error {
	r := &jsonReader{scanner: scanner{src: src}, normalize: d.NormalizeLabel}
	err := r.object(d, file)
	if err == nil {
		return nil
	}
	offset := r.current
	syntax, isSyntax := errors.AsType[*syntaxError](err)
	if isSyntax {
		offset = syntax.offset
	}
	line, column := r.lineAndColumn(offset)
	switch {
	case file != "":
		return fmt.Errorf("%s:%d:%d: %w", file, line, column, err)
	case isSyntax:
		return fmt.Errorf("line %d, column %d: %w", line, column, err)
	}
	return err // src may be part of a larger document, so only the field's name helps
}

// A jsonReader converts tokens to the types of the fields.
type jsonReader struct {
	scanner
	normalize func(string) string
	current   int // offset of the key or value being read
	field     *field
	position  []int // within the field
}

func (r *jsonReader) object(d *Decoder, file string) error {
	if r.skipSpace(); !r.accept('{') {
		return r.expected(`a JSON object such as {"y": [1.5, 2]}`)
	}
	for i := 0; ; i++ {
		more, err := r.more(i, '}')
		if err != nil {
			return err
		}
		if !more {
			break
		}
		if err := r.member(d, file); err != nil {
			return err
		}
	}
	if r.skipSpace(); r.pos < len(r.src) {
		return r.expected("nothing after the object")
	}
	return nil
}

func (r *jsonReader) member(d *Decoder, file string) error {
	key, err := r.key()
	if err != nil {
		return err
	}
	r.current = key.start
	if r.field, err = d.claim(key.unquoted(), file); err != nil {
		return err
	}
	if r.field == nil {
		return r.skipValue(0)
	}
	return r.value(r.field.value)
}

// value uses reflection once for each innermost array, never for each number.
func (r *jsonReader) value(into reflect.Value) error {
	switch into := into.Addr().Interface().(type) {
	case *float64:
		return readScalar(r, into, r.field.toReal)
	case *int:
		return readScalar(r, into, r.field.toInteger)
	case *string:
		return readScalar(r, into, r.toLabel)
	case *[]float64:
		return readVector(r, into, r.field.toReal)
	case *[]int:
		return readVector(r, into, r.field.toInteger)
	case *[]string:
		return readVector(r, into, r.toLabel)
	}
	if err := r.openArray(); err != nil {
		return err
	}
	into.Set(reflect.MakeSlice(into.Type(), 0, 0))
	return r.elements(func(i int) error {
		into.Grow(1)
		into.SetLen(i + 1)
		return r.value(into.Index(i))
	})
}

// readScalar also takes an array of one element, which is how R writes a scalar.
func readScalar[T any](r *jsonReader, into *T, convert func(token) (T, error)) error {
	r.skipSpace()
	start := r.pos
	if r.accept('[') {
		if readElement(r, into, convert) == nil {
			if r.skipSpace(); r.accept(']') {
				return nil
			}
		}
		r.pos = start
	}
	return readElement(r, into, convert)
}

func readVector[T any](r *jsonReader, into *[]T, convert func(token) (T, error)) error {
	if err := r.openArray(); err != nil {
		return err
	}
	// Counting commas is far cheaper than growing a long slice, and exact for numbers.
	body, _, _ := bytes.Cut(r.src[r.pos:], []byte{']'})
	*into = make([]T, 0, bytes.Count(body, []byte{','})+1)
	return r.elements(func(i int) error {
		var zero T
		*into = append(*into, zero)
		return readElement(r, &(*into)[i], convert)
	})
}

func readElement[T any](r *jsonReader, into *T, convert func(token) (T, error)) error {
	t, err := r.next()
	if err != nil {
		return err
	}
	if *into, err = convert(t); err != nil {
		return r.refuse(t, err)
	}
	return nil
}

func (r *jsonReader) openArray() error {
	t, err := r.next()
	if err == nil && t.kind != arrayToken {
		return r.refuse(t, errors.New("must be an array"))
	}
	return err
}

// elements calls read for each element of the array just opened.
func (r *jsonReader) elements(read func(i int) error) error {
	axis := len(r.position)
	r.position = append(r.position, 0)
	for i := 0; ; i++ {
		if more, err := r.more(i, ']'); !more {
			r.position = r.position[:axis]
			return err
		}
		r.position[axis] = i
		if err := read(i); err != nil {
			return err
		}
	}
}

// refuse names the element that t was meant for, and what is required of it.
func (r *jsonReader) refuse(t token, requirement error) error {
	r.current = t.start
	element := r.field.key
	for _, i := range r.position {
		element += "[" + strconv.Itoa(i) + "]"
	}
	return fmt.Errorf("%s is %s, but %w", element, t, requirement)
}
