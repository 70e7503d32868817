package mc_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/ir/mc"
)

var update = flag.Bool("update", false, "rewrite the goldens")

// A mistaken model has faults, which the golden reports by line, counted from the line of its name.
type mistaken struct {
	name  string
	model func(*mc.Model)
}

var position = regexp.MustCompile(`\w+_test\.go:(\d+)`)

func TestMistakes(t *testing.T) {
	var report strings.Builder
	for _, c := range mistakes {
		_, err := mc.Build("Test", c.model)
		var all mc.Mistakes
		if !errors.As(err, &all) {
			t.Errorf("%s: got %v, want mistakes", c.name, err)
			continue
		}
		entry := reflect.ValueOf(c.model).Pointer()
		_, first := runtime.FuncForPC(entry).FileLine(entry)
		fmt.Fprintf(&report, "== %s\n%s\n\n", c.name, position.ReplaceAllStringFunc(all.Error(), func(pos string) string {
			line, _ := strconv.Atoi(position.FindStringSubmatch(pos)[1])
			return fmt.Sprint("model.go:", line-first)
		}))
	}
	const golden = "testdata/mistakes.txt"
	if *update {
		if err := os.WriteFile(golden, []byte(report.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(golden)
	if err != nil {
		t.Fatal(err)
	}
	if string(want) != report.String() {
		t.Errorf("the messages differ from %s; run with -update and read the diff", golden)
	}
}
