package kernels

import (
	"fmt"
	"strings"
	"testing"

	"example.com/kernelscope/internal/lang/perpixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/kerneltest"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestRecordedKernels(t *testing.T) {
	testkit.Slow(t, "it runs clang on every built-in")
	var records strings.Builder
	generated := map[string]string{}
	for _, name := range Names() {
		src, err := Load(name)
		testkit.Must(t, err)
		if f := kerneltest.Kernels(src)[0].Function; f != nil {
			generated[name] = perpixel.KernelFor(f)
			fmt.Fprintf(&records, "// %s\n%s\n", name, generated[name])
		}
	}
	testkit.CheckGenerated(t, "kernels/support/recorded.txt", records.String())

	recordedKernels = records.String() // The file may have been written just now.
	for _, name := range Names() {
		if got := RecordedKernel(name); got != generated[name] {
			t.Errorf("the record of %s reads as %q", name, got)
		}
	}
}
