// Package lock holds ranges of a file against other processes. The system frees
// them when the process ends, however it ends, so there is never a stale lock.
package lock

import (
	"errors"
	"io/fs"
	"os"
)

// A Range is bytes of the file, which need not exist.
type Range struct{ Start, Len int64 }

// A File is a lock file. A process must not open it twice, since closing either would free the locks of both.
type File struct{ file *os.File }

// Open creates the file if need be, and waits for a range of it.
func Open(path string, r Range) (*File, error) {
	for {
		file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
		if err != nil {
			return nil, err
		}
		f := &File{file}
		current := false
		if err = f.Wait(r); err == nil {
			current, err = f.isAt(path) // the last holder may have removed it
		}
		if current {
			return f, nil
		}
		if err := errors.Join(err, f.Close()); err != nil {
			return nil, err
		}
	}
}

func (f *File) isAt(path string) (bool, error) {
	own, err := f.file.Stat()
	if err != nil {
		return false, err
	}
	named, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil && os.SameFile(own, named), err
}

// Wait takes a range as soon as it is free.
func (f *File) Wait(r Range) error {
	_, err := take(f.file, r, true)
	return f.explain(err)
}

// Try takes a range if it is free.
func (f *File) Try(r Range) (taken bool, err error) {
	taken, err = take(f.file, r, false)
	return taken, f.explain(err)
}

// Release frees a range exactly as it was taken.
func (f *File) Release(r Range) error { return f.explain(release(f.file, r)) }

// Close frees all the ranges.
func (f *File) Close() error { return f.file.Close() }

func (f *File) explain(err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: "lock", Path: f.file.Name(), Err: err}
}
