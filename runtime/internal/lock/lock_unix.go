//go:build unix

package lock

import (
	"errors"
	"os"
	"syscall"
)

// take uses POSIX record locks, which have ranges, as flock(2) has not, and reach other machines over NFS.
func take(file *os.File, r Range, wait bool) (bool, error) {
	command := syscall.F_SETLK
	if wait {
		command = syscall.F_SETLKW
	}
	for {
		err := syscall.FcntlFlock(file.Fd(), command, &syscall.Flock_t{Type: syscall.F_WRLCK, Start: r.Start, Len: r.Len})
		if !wait && (errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EACCES)) {
			return false, nil
		}
		if !errors.Is(err, syscall.EINTR) {
			return err == nil, err
		}
	}
}

func release(file *os.File, r Range) error {
	return syscall.FcntlFlock(file.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_UNLCK, Start: r.Start, Len: r.Len})
}
