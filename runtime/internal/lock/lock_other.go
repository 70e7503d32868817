//go:build !unix && !windows

package lock

import "os"

// WebAssembly hosts offer no locks, so there every range is free.

func take(*os.File, Range, bool) (bool, error) { return true, nil }

func release(*os.File, Range) error { return nil }
