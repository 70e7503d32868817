package cli

import (
	"fmt"
	"os"
	"regexp"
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
