package compute

import (
	"errors"
	"fmt"

	"example.com/kernelscope/compute/cl"
)

// Faulted reports whether the error is one of those by which drivers signal that a kernel has made its context unusable.
func Faulted(err error) bool {
	const (
		outOfResources      = -5
		failedInWaitList    = -14
		invalidQueue        = -36
		nvidiaIllegalAccess = -9999
	)
	e, ok := errors.AsType[*cl.Error](err)
	return ok && (e.Code == outOfResources || e.Code == failedInWaitList || e.Code == invalidQueue || e.Code == nvidiaIllegalAccess)
}

func outOfMemory(err error) bool {
	const allocationFailure = -4
	e, ok := errors.AsType[*cl.Error](err)
	return ok && e.Code == allocationFailure
}

// ExplainFault adds the likely cause to an error for which Faulted is true. It returns any other error unchanged.
func ExplainFault(err error) error {
	if Faulted(err) {
		return fmt.Errorf("%w; most likely a kernel reached outside its memory, so check its indices", err)
	}
	return err
}
