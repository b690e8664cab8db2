package compute

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

// builderVariable is set in the test's child processes, to the file name that each gives its programs.
const builderVariable = "KERNELSCOPE_TEST_CROWD"

// Storing a program a second time is what makes other builds fail. They seldom do, so the test counts the stores instead.
func TestProcessesThatBuildAtOnceStoreEachProgramOnce(t *testing.T) {
	const programs = 4
	c := openCPU(t)
	if !c.Device.IsPoCL() {
		t.Skip("the processor's driver is not PoCL")
	}
	if name := os.Getenv(builderVariable); name != "" {
		for i := range programs {
			p, err := c.Compile(source.FromText(name, fmt.Sprintf("// %s\nkernel void k(global int *out) { out[0] = %d; }", name, i)))
			testkit.Must(t, err)
			p.Close()
		}
		return
	}

	self, err := os.Executable()
	testkit.Must(t, err)
	t.Setenv("POCL_CACHE_DIR", t.TempDir())
	var builders sync.WaitGroup
	var stores atomic.Int64
	for i := range 4 {
		builders.Go(func() {
			cmd := exec.CommandContext(t.Context(), self, "-test.run", t.Name())
			cmd.Env = append(os.Environ(), fmt.Sprintf("%s=k%d.cl", builderVariable, i), "POCL_DEBUG=llvm")
			out, err := cmd.CombinedOutput()
			stores.Add(int64(bytes.Count(out, []byte("Writing program.bc"))))
			if err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
	builders.Wait()
	if stores.Load() != programs {
		t.Errorf("%d programs were stored %d times", programs, stores.Load())
	}
}
