package bind_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/bind"
)

func TestAxesAreFlattenedInAnyOrderAndNestedAgain(t *testing.T) {
	// Each value spells its own position.
	cube := [][][]int{{{0, 1}, {10, 11}, {20, 21}}, {{100, 101}, {110, 111}, {120, 121}}}
	b := bind.New("Cube")
	for _, name := range []string{"A", "B", "C"} {
		b.Dim(name, 0)
	}
	b.Ints("x", cube, "A", "B", "C")
	if err := b.Read(); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		order []int
		want  []float64
	}{
		{nil, []float64{0, 1, 10, 11, 20, 21, 100, 101, 110, 111, 120, 121}},
		{[]int{2, 1, 0}, []float64{0, 100, 10, 110, 20, 120, 1, 101, 11, 111, 21, 121}},
		{[]int{1, 2, 0}, []float64{0, 100, 1, 101, 10, 110, 11, 111, 20, 120, 21, 121}},
	} {
		if got := b.Values("x", c.order...); !slices.Equal(got, c.want) {
			t.Errorf("in the order %v: got %v, want %v", c.order, got, c.want)
		}
	}
	v := b.Deterministic("copy", bind.Integer, "A", "B", "C")
	if got := bind.Take[[][][]int](&v, b.Values("x")); !reflect.DeepEqual(got, cube) {
		t.Errorf("got %v back", got)
	}
}
