package kernels

import (
	_ "embed"
	"strings"
)

// recordedKernels has a paragraph for each built-in that is a per-pixel function: its name, and the kernel that
// package perpixel generates for it. TestRecordedKernels writes the file.
//
//go:embed support/recorded.txt
var recordedKernels string

// RecordedKernel returns the kernel that calls a built-in per-pixel function, or "" for any other name. It lets a driver
// start to build before clang has read the function. A record that is out of date only costs time.
func RecordedKernel(name string) string {
	for record := range strings.SplitSeq(recordedKernels, "\n\n") {
		if kernel, found := strings.CutPrefix(record, "// "+name+"\n"); found {
			return kernel + "\n"
		}
	}
	return ""
}
