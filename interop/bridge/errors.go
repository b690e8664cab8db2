package bridge

import (
	"errors"
	"fmt"

	"example.com/kernelscope/internal/sys/ownership"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render"
)

// These errors can be recognised with errors.Is.
var (
	ErrRoute       = interop.ErrRoute         // a forced route does not work here
	ErrThread      = render.ErrNotCurrent     // the call came on the wrong thread, or under another GL context
	ErrAcquired    = ownership.ErrAcquired    // the object is acquired, so OpenCL owns it
	ErrNotAcquired = ownership.ErrNotAcquired // the object is not acquired, so GL owns it
	ErrClosed      = errors.New("is closed")
	ErrInUse       = errors.New("a tensor from View is alive; close it, or wait for its consumer to call the deleter")
)

// wrapError says which operation failed. It returns nil if err is nil.
func wrapError(what string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("bridge: cannot %s: %w", what, err)
}
