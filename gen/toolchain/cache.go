package toolchain

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"
)

// Beyond the most recently used binaries, the cache keeps only what another
// process may be about to run.
const (
	keptEntries = 64
	gracePeriod = time.Hour
)

// A cache is a folder of binaries named by the hash of their source. Any number
// of processes may share it.
type cache string

// scratch makes a private folder on the cache's file system.
func (c cache) scratch() (string, error) {
	if err := os.MkdirAll(string(c), 0o777); err != nil {
		return "", err
	}
	return os.MkdirTemp(string(c), "scratch-")
}

func (c cache) entry(settings []string, sources [][]byte) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", settings)
	for _, source := range sources {
		fmt.Fprintf(hash, "%d:%s", len(source), source)
	}
	name := fmt.Sprintf("%x", hash.Sum(nil)[:16])
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(string(c), name)
}

// refresh brings entry up to date. The hash cannot know whether an imported
// package has changed, but `go build -o` can, and only touches an output that
// is current. It works on a private link, so nobody runs a half-written binary.
func (c cache) refresh(entry, scratch string, goBuild func(binary string) error) error {
	private := filepath.Join(scratch, filepath.Base(entry))
	_ = os.Link(entry, private) // without it, go links the program anew
	if err := goBuild(private); err != nil {
		return err
	}
	built, err := os.Stat(private)
	if err != nil {
		return err
	}
	if cached, err := os.Stat(entry); err == nil && os.SameFile(built, cached) {
		return nil
	}
	defer c.trim(time.Now())
	if os.Rename(private, entry) == nil {
		return nil
	}
	// Windows lets a running program be moved, but not replaced.
	_ = os.Rename(entry, private+".old")
	return os.Rename(private, entry)
}

// trim is best effort: what it cannot remove now is tried again after the next build.
func (c cache) trim(now time.Time) {
	entries, _ := os.ReadDir(string(c))
	var infos []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range infos[min(keptEntries, len(infos)):] {
		if now.Sub(info.ModTime()) > gracePeriod {
			_ = os.RemoveAll(filepath.Join(string(c), info.Name()))
		}
	}
}
