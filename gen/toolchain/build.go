package toolchain

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A Program is a main package that exists only in memory.
type Program struct {
	// Dir is where the files seem to be, which decides what they may embed and
	// which internal packages they may import. Nothing is written there.
	// If it is empty they belong nowhere.
	Dir string
	// Sources are the files, in the order of their initialisation.
	Sources [][]byte
	// Static programs are linked without cgo.
	Static bool
	// ForExport programs honour GOOS and GOARCH; others are built for this machine.
	ForExport bool
}

// Build returns the path of the program's binary in the cache. If neither the
// program nor anything that it imports has changed, nothing is compiled or
// linked. A compile error is a Refusal, with paths relative to the program's Dir.
func (t *Toolchain) Build(ctx context.Context, p Program) (string, error) {
	cache := cache(filepath.Join(t.settings.GOCACHE, "mcgen"))
	scratch, err := cache.scratch()
	if err != nil {
		return "", fmt.Errorf("cannot write to Go's build cache: %w", err)
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // a later trim takes what is left

	env := t.hostEnv()
	if p.ForExport {
		env = []string{"GOOS=" + t.settings.GOOS, "GOARCH=" + t.settings.GOARCH}
	}
	if p.Static {
		env = append(env, "CGO_ENABLED=0")
	}
	dir := cmp.Or(p.Dir, string(cache))
	overlay, files, err := writeOverlay(scratch, dir, p.Sources)
	if err != nil {
		return "", err
	}
	entry := cache.entry(append([]string{t.workDir, dir, t.settings.GOFLAGS}, env...), p.Sources)
	err = cache.refresh(entry, scratch, func(binary string) error {
		// Leaving out debug information halves the link. -trimpath would rebuild std.
		args := []string{"build", "-overlay", overlay, "-o", binary, "-buildvcs=false", "-gcflags=-e -dwarf=false", "-ldflags=-s -w"}
		// A go command that is interrupted leaves its work folder behind.
		_, err := t.run(ctx, append(env, "GOTMPDIR="+scratch), append(args, files...)...)
		return err
	})
	if refusal, ok := errors.AsType[Refusal](err); ok {
		return "", t.tidy(refusal, dir)
	}
	return entry, err
}

// writeOverlay stores sources in scratch, with a map that makes them appear as files in dir.
func writeOverlay(scratch, dir string, sources [][]byte) (overlay string, files []string, err error) {
	replace := make(map[string]string)
	for i, source := range sources {
		name := fmt.Sprintf("mcgen-%04d.go", i)
		seeming, actual := filepath.Join(dir, name), filepath.Join(scratch, name)
		if err := os.WriteFile(actual, source, 0o600); err != nil {
			return "", nil, err
		}
		replace[seeming] = actual
		files = append(files, seeming)
	}
	encoded, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", nil, err
	}
	overlay = filepath.Join(scratch, "overlay.json")
	return overlay, files, os.WriteFile(overlay, encoded, 0o600)
}

// tidy drops the go command's package headings and its mentions of the overlay,
// and makes its paths relative to dir.
func (t *Toolchain) tidy(refusal Refusal, dir string) Refusal {
	located := regexp.MustCompile(`^(\s*)(.+?\.go)(:\d+.*)$`)
	overlaid := regexp.MustCompile(`\[[^[]*mcgen-\d+\.go[:\d]*\]`)
	var lines []string
	for line := range strings.SplitSeq(overlaid.ReplaceAllString(string(refusal), ""), "\n") {
		if strings.HasPrefix(line, "# ") || line == "package command-line-arguments" {
			continue
		}
		if match := located.FindStringSubmatch(line); match != nil {
			path := match[2]
			if !filepath.IsAbs(path) {
				path = filepath.Join(t.workDir, path)
			}
			if relative, err := filepath.Rel(dir, path); err == nil {
				line = match[1] + relative + match[3]
			}
		}
		lines = append(lines, line)
	}
	return Refusal(strings.TrimSpace(strings.Join(lines, "\n")))
}
