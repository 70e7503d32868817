package lock

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

func take(file *os.File, r Range, wait bool) (bool, error) {
	flags := uint32(windows.LOCKFILE_EXCLUSIVE_LOCK)
	if !wait {
		flags |= windows.LOCKFILE_FAIL_IMMEDIATELY
	}
	err := windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, uint32(r.Len), uint32(r.Len>>32), r.start())
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return false, nil
	}
	return err == nil, err
}

func release(file *os.File, r Range) error {
	return windows.UnlockFileEx(windows.Handle(file.Fd()), 0, uint32(r.Len), uint32(r.Len>>32), r.start())
}

func (r Range) start() *windows.Overlapped {
	return &windows.Overlapped{Offset: uint32(r.Start), OffsetHigh: uint32(r.Start >> 32)}
}
