// Package guard keeps a run from ending its process, by a panic in a user's function or for want of memory.
package guard

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/mcgen-dev/mcgen/runtime/internal/memory"
)

// A PanicError is a panic in a function that the user gave, caught so that it ends only the run.
type PanicError struct {
	Value any    // what was passed to panic
	Stack []byte // where
}

func (e *PanicError) Error() string { return fmt.Sprintf("the model panicked: %v", e.Value) }

// ErrExited stands for the result of a goroutine that a user's function ended, as testing's FailNow does.
var ErrExited = errors.New("a function that the run called has called runtime.Goexit")

// CatchPanic turns a panic into a *PanicError in *err. It must be deferred.
func CatchPanic(err *error) { //nolint:gocritic // a deferred function can set a result only through a pointer
	switch value := recover().(type) {
	case nil:
	case *PanicError: // handed on from another thread, with the stack that it had there
		*err = value
	default:
		*err = &PanicError{Value: value, Stack: debug.Stack()}
	}
}

// CheckMemory refuses a run that would hold too many numbers.
func CheckMemory(numbers float64) error {
	if err := memory.Check(memory.PerNumber * numbers); err != nil {
		return fmt.Errorf("the run %w; keep fewer draws, and thin them to run as long", err)
	}
	return nil
}
