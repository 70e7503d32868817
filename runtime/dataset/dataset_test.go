package dataset_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/mcgen-dev/mcgen/runtime/dataset"
)

type townData struct {
	Town  []string  `json:"town"`
	Y     []float64 `json:"y"`
	Scale float64   `json:"scale"`
}

func TestFilesOfEachKindAndEncodingCombine(t *testing.T) {
	const table = "town;y\nOrl\u00e9ans;1,5\nOrle\u0301ans;2\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(table)
	if err != nil {
		t.Fatal(err)
	}
	want := townData{[]string{"Orl\u00e9ans", "Orl\u00e9ans"}, []float64{1.5, 2}, 3}
	for _, text := range []string{table, "\ufeff" + table, wide} {
		var got townData
		err := dataset.Decode(&got, dataset.File{Name: "rows.txt", Content: []byte(text)}, dataset.File{Name: "pipe", Content: []byte(` {"scale": 3}`)})
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}

func TestAFieldInTwoFilesIsRefused(t *testing.T) {
	var got townData
	err := dataset.Decode(&got, dataset.File{Name: "a.json", Content: []byte(`{"scale": 3, "y": [1]}`)}, dataset.File{Name: "b.csv", Content: []byte("town,Y\na,1")})
	if err == nil || !strings.Contains(err.Error(), `b.csv: line 1, column 2: "y" is already given in a.json`) || got.Y != nil {
		t.Errorf("got %v, %v", got, err)
	}
}

func ExampleRead() {
	var data townData
	err := dataset.Read(&data, "testdata/rows.csv", "testdata/constants.json")
	fmt.Println(data, err)
	// Output: {[Łódź Lyon] [1.5 2] 3} <nil>
}
