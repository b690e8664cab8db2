// Package kerneltest gives tests the signatures of kernels without a device.
package kerneltest

import (
	"sync"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
)

var keepClangReady = sync.OnceFunc(func() { clc.KeepClangReady(clc.Device{}) })

// Kernels returns a program's kernels. It panics if they cannot be read, so it may initialise a package's variable.
func Kernels(src *source.Source) []signature.Kernel {
	keepClangReady()
	kernels, err := signature.Parse(src)
	if err != nil {
		panic(err)
	}
	return kernels
}
