package bridge

import (
	"errors"
	"fmt"

	"example.com/kernelscope/internal/sys/ownership"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render"
)

// The failures that errors.Is can tell apart.
var (
	ErrRoute       = interop.ErrRoute         // a forced route does not work here
	ErrThread      = render.ErrNotCurrent     // the call came on the wrong thread, or under another GL context
	ErrAcquired    = ownership.ErrAcquired    // it is OpenCL's turn
	ErrNotAcquired = ownership.ErrNotAcquired // it is GL's turn
	ErrClosed      = errors.New("is closed")
	ErrInUse       = errors.New("a tensor from View is alive; close it, or wait for its consumer to call the deleter")
)

func failure(what string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("bridge: cannot %s: %w", what, err)
}
