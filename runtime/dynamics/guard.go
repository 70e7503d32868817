package dynamics

import (
	"fmt"
	"runtime/debug"
)

// A PanicError is a panic in a model's code, caught so that it ends only the run.
type PanicError struct {
	Value any    // what was passed to panic
	Stack []byte // where
}

func (e *PanicError) Error() string { return fmt.Sprintf("the model panicked: %v", e.Value) }

// CatchPanic turns a panic into a *PanicError in *err. It must be deferred.
func CatchPanic(err *error) { //nolint:gocritic // a deferred function can set a result only through a pointer
	if value := recover(); value != nil {
		*err = &PanicError{Value: value, Stack: debug.Stack()}
	}
}

// CheckMemory refuses a run that would hold too many numbers.
func CheckMemory(numbers float64) error {
	const limitGiB = 32
	if needed := 8 * numbers / (1 << 30); needed > limitGiB {
		return fmt.Errorf("the run needs %.0f GiB of memory, and the limit is %d; keep fewer draws, and thin them to run as long", needed, limitGiB)
	}
	return nil
}
