// Package durable changes files so that a power cut leaves either the old content or the new.
package durable

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// TempExt ends the name of a file that is not yet in its place.
const TempExt = ".new"

// WriteFile replaces a file with the given parts. Only one writer may be at work on a path.
func WriteFile(path string, parts ...[]byte) error {
	file, err := os.Create(path + TempExt)
	if err != nil {
		return err
	}
	for _, part := range parts {
		if err == nil {
			_, err = file.Write(part)
		}
	}
	if err == nil {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return Rename(file.Name(), path)
}

// Rename returns once the new name is on the disk.
func Rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(to))
}

// SyncFile returns once a file's content is on the disk.
func SyncFile(path string) error { return sync(path, os.O_WRONLY) }

// SyncDir returns once a folder's names are on the disk, if the system has a way to ask for that.
func SyncDir(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	err := sync(path, os.O_RDONLY)
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return err
}

func sync(path string, mode int) error {
	file, err := os.OpenFile(path, mode, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
