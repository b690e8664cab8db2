package signature

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

func FuzzSignatures(f *testing.F) {
	f.Add("/** Help.\n * @then b */\n__kernel __attribute__((reqd_work_group_size(8, 8, 1))) void a(__global const float *restrict in, // @channels 3\n" +
		"global uchar4 *out, unsigned int n) { int i = get_global_id(0); if (i >= n) { return; } float t[9][2]; out[i * 4] = *(in + mul24(i, n)); barrier(0); }")
	f.Add("typedef enum e { A } t;\n#define M(p, i) p[i]\n#if X\nvoid h(global float *q) { q += 3; }\n#endif\nkernel void k(global float *p, t m, int w) " +
		"{ h(&p[1]); for (int j = -w; j < w; j++) vstore_half(M(p, (get_global_id(1) + j) * w), 0, (global half4 *)p); }")
	f.Fuzz(func(t *testing.T, text string) {
		kernels := Parse(source.FromText("k.cl", text)).Unconfirmed()
		moved := Parse(source.FromText("k.cl", "\n"+text)).Unconfirmed()
		if len(moved) != len(kernels) {
			t.Fatalf("a blank line makes %d kernels of %d", len(moved), len(kernels))
		}
		for i, k := range kernels {
			var line int
			if _, err := fmt.Sscanf(k.Place, "k.cl:%d", &line); err != nil || moved[i].Place != fmt.Sprint("k.cl:", line+1) ||
				!strings.Contains(strings.Split(text, "\n")[line-1], k.Name) {
				t.Fatalf("%s is at %s, and after a blank line at %s", k.Name, k.Place, moved[i].Place)
			}
			if slices.ContainsFunc(k.Params, func(p Param) bool { return p.Name == "" || p.Type.Width < 1 || p.Factor > 4 }) {
				t.Fatalf("%+v", k.Params)
			}
		}
	})
}

// Generated kernels have thousands of statements.
func TestUnrolledKernelsTakeMemoryInProportion(t *testing.T) {
	for _, statement := range []string{"s += in[x * %d + w];", "s += tap(in, %d);", "int v%d = v + x; v = v%[1]d; out[v * w] = 0;", "if (x == %d) return;"} {
		cost := func(count int) uint64 {
			var text strings.Builder
			text.WriteString("float4 tap(global float4 *p, int i) { return p[i]; }\nkernel void k(global float4 *out, global float4 *in, int w) { int x = get_global_id(0);")
			for i := range count {
				fmt.Fprintf(&text, statement, i)
			}
			return testkit.Allocated(func() { Parse(source.FromText("k.cl", text.String()+"}")).Unconfirmed() })
		}
		few := cost(100)
		many := cost(800)
		if many > 20*few {
			t.Errorf("%s takes %d bytes 100 times, and %d bytes 800 times", statement, few, many)
		}
	}
}
