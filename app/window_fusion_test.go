package app

import (
	"fmt"
	"testing"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/testkit"
)

func TestWindowFusesAndFallsBack(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "level.h", "#define LEVEL 10\n")
	add := func(text string) string { return testkit.Write(t, dir, "add.cl", text) }
	p := openWindow(t, workspace.Pipeline{Size: oddSize, Kernels: []string{
		testkit.Write(t, dir, "my.cl", flatKernel("", "LEVEL")),
		add("float3 add(float3 c, int by /* @default 5 */) { return c + by / 255.0f; }"),
		"invert",
	}})
	fusions := func(want int) {
		t.Helper()
		p.do(func(v *Viewer) {
			got := len(v.engine.Plan.Fusions)
			if got != want || v.Boxes()[1].Fused != (want > 0) || len(v.Status().Problems) > 0 {
				t.Errorf("%d fusions, want %d; problems %q", got, want, v.Status().Problems)
			}
		})
	}

	p.waitForRed(240)
	fusions(1)
	p.setControl(1, 20)
	p.waitForRed(225)

	// A function cannot be fused if a name of its file's is also a built-in function that it calls.
	add("enum sign { TWO = 2 };\nfloat3 add(float3 c, int by) { return c.x + sign(1.0f) * TWO * by / 255.0f; }")
	p.waitForRed(205)
	fusions(0)

	add("float3 add(float3 c, int by) { return c + 3 * by / 255.0f; }")
	p.waitForRed(185)
	fusions(1)
}

func TestWindowLeavesAndRejoinsAShortcut(t *testing.T) {
	const body = `(write_only image2d_t dst, int level) {
    write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)(%s / 255.0f, 0, 0, 1));
}
`
	text := fmt.Sprintf("// @shortcut near level 1 9\nkernel void far"+body+"kernel void near"+body, "level", "(100 + level)")
	p := openWindow(t, workspace.Pipeline{
		Kernels: []string{testkit.Write(t, t.TempDir(), "my.cl", text)},
		Flags:   nodeflag.RawFlags{Set: []string{"level=9"}}.MustParse(),
		Size:    oddSize,
	})
	p.waitForRed(109)
	for _, c := range []struct{ level, red uint8 }{{10, 10}, {1, 101}, {0, 0}} {
		p.setControl(0, float64(c.level))
		p.waitForRed(c.red)
	}
}
