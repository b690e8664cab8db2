package signature

import (
	"fmt"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// Generated kernels have thousands of statements.
func TestUnrolledKernelsTakeMemoryInProportion(t *testing.T) {
	testkit.Slow(t, "clang reads thousands of statements")
	for _, statement := range []string{"s += in[x * %d + w];", "s += tap(in, %d);", "int v%d = v + x; v = v%[1]d; out[v * w] = 0;", "if (x == %d) return;"} {
		cost := func(count int) uint64 {
			var text strings.Builder
			text.WriteString("float4 tap(global float4 *p, int i) { return p[i]; }\nkernel void k(global float4 *out, global float4 *in, int w) { int x = get_global_id(0), v = 0; float4 s = 0;")
			for i := range count {
				fmt.Fprintf(&text, statement, i)
			}
			return testkit.Allocated(func() { parse(text.String() + "barrier(1); }") })
		}
		few := cost(100)
		many := cost(800)
		if many > 20*few {
			t.Errorf("%s takes %d bytes 100 times, and %d bytes 800 times", statement, few, many)
		}
	}
}
