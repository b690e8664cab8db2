package compute

import (
	"os"
	"testing"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

func TestAVariantIsBuiltOnlyWhenItIsNeeded(t *testing.T) {
	c := newTestContext(t, os.Getenv("KERNELSCOPE_TEST_DEVICE"), false)
	defer c.Close()
	c.separatesVariants = true

	// No driver can link the kernel `broken`, so the program builds only without it.
	src := source.FromText(source.BuiltInPrefix+"variants", `
int undefined(void);
int seven(void) { return 7; }
// @prefer good
kernel void broken(global int *out) { *out = undefined(); }
__attribute__((reqd_work_group_size(1, 1, 1))) kernel void good(global int *out) { *out = seven(); }`)
	for _, from := range []string{"its source", "the cache"} {
		p, err := c.Build(src)
		testkit.Must(t, err)
		defer p.Close()
		if group := p.signatureOf("good").RequiredGroup; group != [2]int{1, 1} {
			t.Errorf("from %s, the work-group is %v", from, group)
		}
		if _, err := p.newKernel("broken"); err == nil {
			t.Errorf("from %s, the broken kernel builds", from)
		}

		kernel, err := p.newKernel("good")
		testkit.Must(t, err)
		defer kernel.Close()
		out, err := c.CL.NewBuffer(4, cl.ReadWrite)
		testkit.Must(t, err)
		defer out.Close()
		testkit.Must(t, kernel.SetMem(0, out))
		testkit.Must(t, c.Queue.Launch(kernel, 1, [2]int{1, 1}, [2]int{1, 1}, nil))
		got := make([]byte, 4)
		testkit.Must(t, c.Queue.ReadBufferAt(out, 0, got))
		if got[0] != 7 {
			t.Errorf("from %s, the kernel writes %v", from, got)
		}
	}
}
