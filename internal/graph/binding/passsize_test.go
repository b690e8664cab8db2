package binding

import (
	"slices"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

func bindSized(size string) (*Node, error) {
	return Bind("k.cl", kernelsIn("// @then last @size "+size+`
kernel void first(write_only image2d_t small, float2 pair) {}
kernel void last(read_only image2d_t small, write_only image2d_t dst, float quality) {}`), "")
}

func TestSizeExpressions(t *testing.T) {
	for size, want := range map[string]pixel.Size{
		"(floor($WIDTH/4.0)) ($HEIGHT / 3)":                     {W: 25, H: 16},
		"(max(8.0,floor($WIDTH*$quality)))(($HEIGHT) - $WIDTH)": {W: 50, H: 1},
		"($HEIGHT)":       {W: 50, H: 50},
		"(0 / 0) (1 / 0)": {W: 1, H: maxSpan},
	} {
		node, err := bindSized(size)
		testkit.Must(t, err)
		got := node.PassSize(node.Passes[0], pixel.Size{W: 7, H: 7}, pixel.Size{W: 101, H: 50}, [][]float64{{9, 9}, {0.5}})
		if got != want || node.Warnings != nil {
			t.Errorf("%s is %v, want %v; %q", size, got, want, node.Warnings)
		}
	}

	node, err := bindSized("(1) ($quality)")
	testkit.Must(t, err)
	if got := node.PlannedControls(); !slices.Equal(got, []int{1}) {
		t.Errorf("the planned controls are %v", got)
	}
}

func TestABadSizeExpressionIsAnError(t *testing.T) {
	for size, cause := range map[string]string{
		"(1) (2) (3)": "its own parentheses",
		"(1) 2":       "its own parentheses",
		"(1) ((2)":    "its own parentheses",
		"(1))":        "its own parentheses",
		"(1 +) (2)":   `"1 +"`,
		"($pair)":     "$pair is neither",
		"($width)":    "$width is neither",
	} {
		_, err := bindSized(size)
		testkit.WantError(t, err, "k.cl:1: @size", cause)
	}
}
