package playback

import (
	"math"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
)

func TestZoomKeepsThePointUnderThePointer(t *testing.T) {
	v := NewViewport(pixel.Size{W: 200, H: 100})
	v.PictureSize = func() pixel.Size { return pixel.Size{W: 37, H: 19} }
	v.SideBySide = func() bool { return false }
	columnUnderPointer := func() float64 {
		at := v.Placement()
		return (150 - at.X) / at.Zoom
	}

	before := columnUnderPointer()
	v.Zoom(4, 150, 30)
	moved := columnUnderPointer() - before
	if math.Abs(moved) > 0.25 || v.Placement().Zoom != 4*100.0/19 {
		t.Errorf("the point moved by %g pixels, and the zoom is %g", moved, v.Placement().Zoom)
	}
}
