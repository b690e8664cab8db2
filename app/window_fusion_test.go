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
	p := openPuppet(t, workspace.Pipeline{Size: oddSize, Kernels: []string{
		testkit.Write(t, dir, "my.cl", flat("", "LEVEL")), add("float3 add(float3 c, int by /* @default 5 */) { return c + by / 255.0f; }"), "invert",
	}})
	fusions := func(want int) {
		t.Helper()
		p.do(func(v *Viewer) {
			if got := len(v.engine.Plan.Fusions); got != want || v.Boxes()[1].Fused != (want > 0) || len(v.Status().Problems) > 0 {
				t.Errorf("%d fusions, want %d; problems %q", got, want, v.Status().Problems)
			}
		})
	}
	p.shows(240)
	fusions(1)
	p.do(func(v *Viewer) { v.Graph.SetControl(v.Document.Nodes[1], 0, []float64{20}) })
	p.shows(225)
	add("constant float x = 2;\nfloat3 add(float3 c, int by) { return c.x + x * by / 255.0f; }")
	p.shows(205)
	fusions(0)
	add("float3 add(float3 c, int by) { return c + 3 * by / 255.0f; }")
	p.shows(185)
	fusions(1)
}

func TestWindowLeavesAndRejoinsAShortcut(t *testing.T) {
	const body = "(write_only image2d_t dst, int level) { write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)(%s / 255.0f, 0, 0, 1)); }\n"
	text := fmt.Sprintf("// @shortcut near level 1 9\nkernel void far"+body+"kernel void near"+body, "level", "(100 + level)")
	p := openPuppet(t, workspace.Pipeline{Size: oddSize, Kernels: []string{testkit.Write(t, t.TempDir(), "my.cl", text)}, Flags: nodeflag.Texts{Set: []string{"level=9"}}.MustParse()})
	p.shows(109)
	for _, c := range [][2]uint8{{10, 10}, {1, 101}, {0, 0}} {
		p.do(func(v *Viewer) { v.Graph.SetControl(v.Document.Nodes[0], 0, []float64{float64(c[0])}) })
		p.shows(c[1])
	}
}
