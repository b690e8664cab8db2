package binding

import (
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/kerneltest"
)

func TestTheFirstVariantThatSuitsIsChosen(t *testing.T) {
	kernels := kerneltest.Kernels(source.FromText("k.cl", `
#define PARAMS read_only image2d_t src, write_only image2d_t dst, int level
// @prefer absent @prefer better @prefer good
kernel void plain(PARAMS) {}
// @shortcut three level 3 3 @shortcut low level 0 5
kernel void better(PARAMS) {}
kernel void good(PARAMS) {}
kernel void three(PARAMS) {}
kernel void low(PARAMS) {}
`))
	if entries := Entries(kernels); !slices.Equal(entries, []string{"plain"}) {
		t.Errorf("the entries are %v", entries)
	}

	node, err := Bind("k.cl", kernels, "")
	testkit.Must(t, err)
	for level, want := range map[float64]string{0: "low", 3: "three", 5: "low", 6: "better"} {
		if got := node.For([][]float64{{level}}).Passes[0].Kernel.Name; got != want {
			t.Errorf("level %v runs %s, want %s", level, got, want)
		}
	}
}

func TestAnnotationsThatCannotApplyGiveAWarning(t *testing.T) {
	for _, c := range [][3]string{
		{"// @fuses", images + "int level", "needs reads, writes or both"},
		{"// @fuses input", images + "int level", `"input" is neither`},
		{"// @fuses reads", images + "read_only image2d_t mask", "must read one image"},
		{"// @fuses writes", images + "write_only image2d_t mask", "must write one image"},
		{"// @fuses reads", "global const float4 *in, global float4 *out", "must read one image"},
		{"// @group_tile 8x8", images + "int level", "needs a reqd_work_group_size"},
	} {
		node, err := bind(c[0], c[1])
		testkit.Must(t, err)
		pass := node.Passes[0]
		if got := strings.Join(node.Warnings, "\n"); !strings.Contains(got, c[2]) || pass.Fuses != (FusableAccesses{}) || pass.GroupTile.W != 0 {
			t.Errorf("%s on (%s) warns %q", c[0], c[1], got)
		}
	}
}
