//go:build unix

package main

import (
	"fmt"
	"os"
	"syscall"
)

// become replaces this process with another program, which so gets its signals
// and gives its exit status. It returns only on failure.
func become(binary string, argv []string) error {
	return fmt.Errorf("cannot start %s: %w", binary, syscall.Exec(binary, argv, os.Environ()))
}
