package debugger

import (
	"image"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/kerneltest"
)

func TestPrintsAreSortedIntoFramesAndCapped(t *testing.T) {
	text := frameMarker + "3\nno end" + frameMarker + "4\n" + strings.Repeat("x\n", 2*maxLinesPerFrame) + frameMarker + "5\n\xff\n"
	var lines []PrintedLine
	floods := 0
	readLines(strings.NewReader(text), func(batch []PrintedLine, flooded bool) {
		lines = append(lines, batch...)
		if flooded {
			floods++
		}
	})

	want := slices.Concat([]PrintedLine{{3, "no end"}}, slices.Repeat([]PrintedLine{{4, "x"}}, maxLinesPerFrame), []PrintedLine{{5, "?"}})
	if !slices.Equal(lines, want) || floods != 1 {
		t.Errorf("%d lines from %v, and %d floods", len(lines), lines[0], floods)
	}
}

func TestThePickedPixelPrintsFromItsTile(t *testing.T) {
	const text = "// @tile 4x2\nkernel void k(write_only image2d_t dst) {}"
	kernel, err := binding.Bind("k.cl", kerneltest.Kernels(source.FromText("k.cl", text)), "")
	testkit.Must(t, err)

	size := pixel.Size{W: 37, H: 19}
	filter := printFilter{pixel: &image.Point{X: 22, Y: 7}, pictureSize: size}
	if got := filter.condition(kernel.Passes[0], size); !strings.HasSuffix(got, "get_global_id(0) == 5 && get_global_id(1) == 3") {
		t.Error(got)
	}
}
