package compute

import (
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// newTestContext opens the first device that matches a name, in the syntax of --device. The caller closes the context.
func newTestContext(t *testing.T, device string, profiling bool) *Context {
	t.Helper()
	devices, err := Devices(device)
	testkit.Must(t, err)
	c, err := NewContext(devices[0], cl.GLContext{}, profiling)
	testkit.Must(t, err)
	return c
}

func openCPU(t *testing.T) *Context {
	t.Helper()
	c := newTestContext(t, "cpu", false)
	t.Cleanup(c.Close)
	return c
}

func TestErrorInAHeaderNamesTheHeader(t *testing.T) {
	dir := t.TempDir()
	header := testkit.Write(t, dir, "my headers/ü.h", "\n\nfloat f(void) { return oops; }\n")
	src, err := source.Options{}.Load(testkit.Write(t, dir, "k.cl", "#include \"my headers/ü.h\"\nkernel void k(void) {\n  nope();\n  nix = 1;\n}\n"))
	testkit.Must(t, err)
	_, err = openCPU(t).Build(src)
	testkit.WantError(t, err, header+":3:", "oops", "k.cl:4:", "nix")
}

func TestCachedProgramKeepsItsSignatures(t *testing.T) {
	c := openCPU(t)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	src := source.FromText("k.cl", "#define T float2\n#define MORE , int extra\nkernel void k(global float *out, T shift MORE) { out[0] = shift.x; }")
	var built [2]*Program
	for i := range built {
		var err error
		built[i], err = c.Build(src)
		testkit.Must(t, err)
		defer built[i].Close()
	}
	if p := built[0].Kernels[0].Params; len(p) != 3 || p[1].Type.String() != "float2" || p[2].Name != "extra" {
		t.Errorf("the driver's view is lost: %+v", p)
	}
	if diff := cmp.Diff(built[0].Kernels, built[1].Kernels); diff != "" {
		t.Error(diff)
	}
}

// With PoCL's signal handlers in place, both the SIGTERM and the nil pointer would kill the process.
func TestGoKeepsItsSignals(t *testing.T) {
	p, err := openCPU(t).Build(source.FromText("k.cl", "kernel void k(global int *out) { out[0] = 1; }"))
	testkit.Must(t, err)
	p.Close()

	caught := make(chan os.Signal, 1)
	signal.Notify(caught, syscall.SIGTERM)
	defer signal.Stop(caught)
	testkit.Must(t, syscall.Kill(os.Getpid(), syscall.SIGTERM))
	<-caught

	defer func() {
		if _, ok := recover().(runtime.Error); !ok {
			t.Error("a nil pointer did not panic")
		}
	}()
	p = map[int]*Program{}[0]
	t.Log(p.Kernels)
}
