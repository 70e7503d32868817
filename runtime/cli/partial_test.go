package cli

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/stancsv"
)

// expectCheck reads a folder as mcgen summary does, and holds its error or its problems against a pattern.
func expectCheck(t *testing.T, dir, want string) {
	t.Helper()
	saved, err := stancsv.Read(dir)
	if err == nil {
		trace, invalid := saved.Trace()
		check(t, invalid)
		err = trace.Check()
	}
	if got := fmt.Sprint(err); !regexp.MustCompile(want).MatchString(got) {
		t.Errorf("%s: got %q, want %s", dir, got, want)
	}
}

func TestPartOfARunDoesNotPassForAWholeOne(t *testing.T) {
	enterFolder(t)
	const args = "--data data.json --seed 1 --chains 1 --warmup 200 --out "
	for _, dir := range []string{"whole", "extended", "replaced"} {
		expect(t, args+dir, 0, "")
	}
	expectCheck(t, "whole", "^<nil>$")

	interruptAfter(t, 3000, 0, args+"interrupted --draws 100000")
	expectCheck(t, "interrupted", `^The run was interrupted: .*chain-1.csv has \d+ of its 100000 draws`)
	crashAfter(t, 20, args+"extended --resume --draws 2000")
	expectCheck(t, "extended", "^The unfinished work in extended is left out")
	interruptAfter(t, 3000, 0, args+"replaced --force --draws 100000")
	expectCheck(t, "replaced", "^These are the earlier draws in replaced")

	// Another Stan CSV file, such as --prior writes, is not the run's, even before its first checkpoint.
	write(t, "whole/"+priorFile, read(t, "whole/chain-1.csv"))
	check(t, os.Remove("whole/chain-1.csv"))
	expectCheck(t, "whole", "^whole holds no draws yet")
}

func TestRefusedOptionsLeaveTheFolderAsItWas(t *testing.T) {
	enterFolder(t)
	const args = "--data data.json --seed 1 --chains 1 --warmup 0 --out out "
	expect(t, args+"--draws 20", 0, "")
	refuse := func(more, want string) {
		before := tree(t, "out")
		if expect(t, args+more, 1, want); !maps.Equal(tree(t, "out"), before) {
			t.Errorf("%s changed the folder", more)
		}
	}
	refuse("--resume --draws 2000000000", "number of draws")
	crashAfter(t, 40, args+"--force")
	refuse("--force --keep y", "no variable")
	refuse("--force --init absent.json", "absent.json")
}

func TestAnotherCheckoutIsAnotherVersionButNoExcuseForAnotherModel(t *testing.T) {
	enterFolder(t)
	run := func(checkout, model, args string) result {
		var stderr bytes.Buffer
		c := command{stdout: io.Discard, stderr: &stderr, modelJSON: model, checkout: checkout}
		err := c.run(t.Context(), "sampler", strings.Fields("--data data.json --seed 1 --out out --resume "+args), bindNormal(nil))
		return result{status: Report(&stderr, "sampler", err), stderr: stderr.String()}
	}
	run("a", "1", "--chain-id 1 --draws 20").expect(t, 0, "")
	run("b", "1", "--chain-id 1 --draws 30").expect(t, 1, `mcgen was \(devel\) a, and is now \(devel\) b`)
	for _, chain := range []string{"1", "2"} { // the second has no saved density to hold the model against
		run("b", "2", "--draws 30 --inexact --chain-id "+chain).expect(t, 1, "the model has changed")
	}
	run("b", "1", "--chain-id 1 --draws 30 --inexact").expect(t, 0, "^Resuming")
}
