package compute

import (
	"errors"
	"fmt"

	"example.com/kernelscope/compute/cl"
)

// Faulted reports whether the error is one by which drivers tell of a kernel that has killed its context.
func Faulted(err error) bool {
	const outOfResources, failedInWaitList, invalidQueue, nvidiaIllegalAccess = -5, -14, -36, -9999
	e, ok := errors.AsType[*cl.Error](err)
	return ok && (e.Code == outOfResources || e.Code == failedInWaitList || e.Code == invalidQueue || e.Code == nvidiaIllegalAccess)
}

func outOfMemory(err error) bool {
	const allocationFailure = -4
	e, ok := errors.AsType[*cl.Error](err)
	return ok && e.Code == allocationFailure
}

// ExplainFault adds the likely cause to an error that is Faulted.
func ExplainFault(err error) error {
	if Faulted(err) {
		return fmt.Errorf("%w; most likely a kernel reached outside its memory, so check its indices", err)
	}
	return err
}
