// Package docs_test keeps the manual's code compiled.
package docs_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	goBlock = regexp.MustCompile("(?ms)^[ \t]*```go\r?\n(.*?)^[ \t]*```")
	margins = regexp.MustCompile(`(?m)^[ \t]+|\r`)
)

// read returns a file with its indentation removed.
func read(t *testing.T, repo fs.FS, name string) string {
	text, err := fs.ReadFile(repo, name)
	if err != nil {
		t.Fatal(err)
	}
	return "\n" + margins.ReplaceAllString(string(text), "")
}

func TestGoBlocksAreExcerpts(t *testing.T) {
	repo := os.DirFS("..")
	var sources, pages []string
	err := fs.WalkDir(repo, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "testdata"): // go test ./... compiles nothing there
			return fs.SkipDir
		case path.Ext(name) == ".go":
			sources = append(sources, read(t, repo, name))
		case name == "README.md", path.Dir(name) == "docs" && path.Ext(name) == ".md":
			pages = append(pages, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	blocks := 0
	for _, page := range pages {
		for _, block := range goBlock.FindAllStringSubmatch(read(t, repo, page), -1) {
			blocks++
			if !slices.ContainsFunc(sources, func(source string) bool { return strings.Contains(source, "\n"+block[1]) }) {
				t.Errorf("%s: no Go file has these lines:\n%s", page, block[1])
			}
		}
	}
	if blocks == 0 {
		t.Error("found no Go blocks")
	}
}
