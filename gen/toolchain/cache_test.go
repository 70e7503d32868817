package toolchain

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestBuildNoticesAChangedImport(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "go.mod"), "module example.com/word\n\ngo 1.26.0\n")
	tools, err := For(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	program := Program{Sources: [][]byte{[]byte(`package main; import "example.com/word"; func main() { print(word.Word) }`)}}
	for _, want := range []string{"old", "new"} {
		write(t, filepath.Join(dir, "word.go"), "package word; const Word = "+strconv.Quote(want))
		binary, err := tools.Build(t.Context(), program)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := exec.Command(binary).CombinedOutput(); err != nil || string(got) != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestTrimKeepsWhatWasUsedLast(t *testing.T) {
	dir, now := t.TempDir(), time.Now()
	const total = keptEntries + 10
	for i := range total {
		path, used := filepath.Join(dir, strconv.Itoa(i)), now.Add(-time.Duration(i)*time.Second)
		write(t, path, "")
		if err := os.Chtimes(path, used, used); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range []struct {
		later time.Duration
		kept  int
	}{{0, total}, {2 * gracePeriod, keptEntries}} {
		cache(dir).trim(now.Add(step.later))
		for i := range total {
			if _, err := os.Stat(filepath.Join(dir, strconv.Itoa(i))); (err == nil) != (i < step.kept) {
				t.Errorf("after %v, entry %d: %v", step.later, i, err)
			}
		}
	}
}
