package main

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// writeAtomically leaves path either as it was or wholly replaced.
func writeAtomically(path string, content []byte, perm fs.FileMode) error {
	// The go command ignores a name that starts with a dot. os.CreateTemp would ignore the umask.
	temporary := filepath.Join(filepath.Dir(path), ".mcgen-"+rand.Text())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		return errors.Join(fmt.Errorf("cannot write %s: %w", path, err), os.Remove(temporary))
	}
	return nil
}

// replaceable is true if path is absent, an empty file, or one with the mark of mcgen's earlier output.
func replaceable(path, mark string) bool {
	const largestOutput = 1 << 30
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largestOutput {
		return err != nil
	}
	previous, err := os.ReadFile(path)
	return err == nil && (len(previous) == 0 || bytes.Contains(previous, []byte(mark)))
}
