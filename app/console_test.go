package app

import (
	"image"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

func TestPrintsAreSortedIntoFramesAndCapped(t *testing.T) {
	var lines []Line
	floods := 0
	text := frameMarker + "3\nno end" + frameMarker + "4\n" + strings.Repeat("x\n", 2*maxLines) + frameMarker + "5\n\xff\n"
	readPrints(strings.NewReader(text), func(more []Line, flooded bool) {
		lines = append(lines, more...)
		if flooded {
			floods++
		}
	})
	if want := slices.Concat([]Line{{3, "no end"}}, slices.Repeat([]Line{{4, "x"}}, maxLines), []Line{{5, "?"}}); !slices.Equal(lines, want) || floods != 1 {
		t.Errorf("%d lines from %v, and %d floods", len(lines), lines[0], floods)
	}
}

func TestThePickedPixelPrintsFromItsTile(t *testing.T) {
	const text = "// @tile 4x2\nkernel void k(write_only image2d_t dst) {}"
	kernel, err := binding.Bind("k.cl", signature.Parse(source.FromText("k.cl", text)).Unconfirmed(), "")
	testkit.Must(t, err)
	c := console{of: oddSize}
	c.Pixel = &image.Point{X: 22, Y: 7}
	if got := c.condition(&Node{Kernel: kernel}, oddSize); !strings.HasSuffix(got, "get_global_id(0) == 5 && get_global_id(1) == 3") {
		t.Error(got)
	}
}
