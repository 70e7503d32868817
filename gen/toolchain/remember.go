package toolchain

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// Remember returns the binary that build gave this very program for the same recipe, and calls
// build only if there is none. That saves the tenth of a second in which the go command finds
// nothing changed, but suits only a binary that imports no code of the user's.
func (t *Toolchain) Remember(recipe []byte, build func() (string, error)) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return build()
	}
	info, err := os.Stat(self)
	if err != nil {
		return build()
	}
	maker := []string{self, fmt.Sprint(info.Size(), info.ModTime().UnixNano()), t.workDir, t.settings.GOROOT, t.settings.GOFLAGS}
	entry := cache(filepath.Join(t.settings.GOCACHE, "mcgen")).entry(maker, [][]byte{recipe})
	if now := time.Now(); os.Chtimes(entry, now, now) == nil { // which also keeps it from being trimmed
		return entry, nil
	}
	binary, err := build()
	if err == nil {
		_ = os.Link(binary, entry) // without it, the next call builds too
	}
	return binary, err
}
