package hatch

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/image/pixel"
)

// painted returns the box around the pixels that are not transparent.
func painted(m *pixel.Image) (box image.Rectangle) {
	for i := range m.Size.Pixels() {
		if m.Pix[4*i+3] != 0 {
			box = box.Union(image.Rect(0, 0, 1, 1).Add(image.Pt(i%m.Size.W, i/m.Size.W)))
		}
	}
	return box
}

func TestOnePixelIsSeenInItsPlaceAtAnyZoom(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		size := pixel.Size{W: 1 + random.IntN(3840), H: 1 + random.IntN(2160)}
		x := random.IntN(size.W)
		y := random.IntN(size.H)
		marks := kernelcheck.NewMarks(size)
		marks.Set(y*size.W + x)

		// The pixel's centre is at (60, 50) in the window, which is (50, 30) in the clip.
		zoom := math.Exp2(10*random.Float64() - 5)
		view := View{
			Left: 60 - (float64(x)+0.5)*zoom, Top: 50 - (float64(y)+0.5)*zoom,
			Width: zoom * float64(size.W), Height: zoom * float64(size.H), Clip: image.Rect(10, 20, 110, 80),
		}
		box := painted(Draw([]*kernelcheck.Marks{marks}, view, [3]byte{}))
		side := float64(min(box.Dx(), box.Dy()))
		if !image.Pt(50, 30).In(box) || side < 3 || math.Abs(side-2-zoom) > 1 {
			t.Fatalf("pixel (%d, %d) of %v at a zoom of %g is drawn as %v", x, y, size, zoom, box)
		}
	}
}

func TestMarksOfAnotherSizeAreStretched(t *testing.T) {
	marks := kernelcheck.NewMarks(pixel.Size{W: 2, H: 2})
	marks.Set(1)
	view := View{Left: 10, Top: 10, Width: 80, Height: 40, Clip: image.Rect(0, 0, 100, 60)}
	want := image.Rect(49, 9, 91, 31)
	if got := painted(Draw([]*kernelcheck.Marks{marks}, view, [3]byte{})); got != want {
		t.Errorf("the mark with its outline is %v, want %v", got, want)
	}
}

// BenchmarkDraw draws a marked column of a 4K picture, which leaves no row to skip.
func BenchmarkDraw(b *testing.B) {
	marks := kernelcheck.NewMarks(pixel.Size{W: 3840, H: 2160})
	for y := range marks.Size.H {
		marks.Set(y * marks.Size.W)
	}
	for b.Loop() {
		Draw([]*kernelcheck.Marks{marks}, View{Top: 150, Width: 800, Height: 450, Clip: image.Rect(0, 0, 800, 750)}, [3]byte{})
	}
}
