package app

import (
	"encoding/binary"
	"image"
	"math"
	"testing"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/inspector"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/screen"
	"example.com/kernelscope/render"
)

// substitute shows a picture of five upright bands of equal width, and returns its texture.
func (p *testWindow) substitute(size pixel.Size, bands [5]float32) (texture *render.Texture) {
	p.t.Helper()
	picture := pixel.NewImage(size, pixel.RGBA32F)
	for i := range 4 * size.Pixels() {
		x := i / 4 % size.W
		binary.NativeEndian.PutUint32(picture.Pix[4*i:], math.Float32bits(bands[x*len(bands)/size.W]))
	}

	var err error
	p.do(func(v *Viewer) {
		texture, err = engine.Upload(picture)
		v.Inspector.Substitute(&inspector.DataPicture{Texture: texture, Label: "bands"})
	})
	testkit.Must(p.t, err)
	p.t.Cleanup(func() {
		p.do(func(v *Viewer) {
			v.Inspector.Substitute(nil)
			texture.Close()
		})
	})
	return texture
}

func (p *testWindow) setLook(look render.Look) {
	p.do(func(v *Viewer) {
		*v.Inspector.Look() = look
		v.Loop.Redraw()
	})
}

// waitForColor waits until a pixel in the middle row of the viewport has a colour, give or take rounding.
func waitForColor(t *testing.T, what string, x int, want [3]byte) {
	t.Helper()
	read := screen.PixelReader(t)
	testkit.Until(t, what, func() bool {
		for c, got := range read(x, 50) {
			if math.Abs(float64(got)-float64(want[c])) > 1 {
				return false
			}
		}
		return true
	})
}

func TestSubstituteIsDrawnAndMeasuredWithoutAResult(t *testing.T) {
	p := openKernel(t, "broken.cl", "kernel void broken(", oddSize)
	p.setLook(render.Look{Gamma: 1, Exposure: 3})
	bands := [5]float32{-100, 100, 300, float32(math.NaN()), pixel.NoValue}

	for _, size := range []pixel.Size{{W: 10, H: 5}, {W: 1000, H: 500}} { // The viewport enlarges the first, and shrinks the second.
		texture := p.substitute(size, bands)
		band := size.Pixels() / len(bands)
		last := image.Pt(size.W-1, 0)
		p.waitForReadings("the substitute", inspector.Request{Probe: image.Rect(0, 0, size.W, 1)}, func(r inspector.Readings) bool {
			rgba, _ := r.Values.At(last)
			return pixel.IsNoValue(rgba[0]) && r.Range == render.Range{Low: -100, High: 300} &&
				r.Stats.NoValue == band && r.Stats.Channels[0].NaN == band && r.Stats.Channels[0].Mean() == 100
		})
		p.do(func(v *Viewer) {
			if status := v.Status(); !status.HasPicture || status.Size != size || status.Substitute != "bands" {
				t.Errorf("the status has %q of %v", status.Substitute, status.Size)
			}
			compareStatisticsFromGL(t, v, texture, image.Rect(0, 0, size.W, 5))
		})

		waitForColor(t, "the middle of the range is grey", 60, [3]byte{128, 128, 128})
		waitForColor(t, "NaN is marked", 140, [3]byte{255, 0, 255})
		waitForColor(t, "a stripe is drawn", 181, [3]byte{107, 107, 107})
		waitForColor(t, "a gap between stripes is drawn", 185, [3]byte{56, 56, 56})
	}

	p.setLook(render.Look{Gamma: 1, AutoRange: true, Offset: 0.25})
	waitForColor(t, "the offset is added", 60, [3]byte{191, 191, 191})
	p.setLook(render.Look{Gamma: 1, AutoRange: true, ColorMap: render.Signed})
	waitForColor(t, "-100 is a third of the way to blue", 20, [3]byte{179, 191, 234})

	p.do(func(v *Viewer) {
		v.Inspector.Substitute(nil)
		if look := v.Inspector.Look(); look.Exposure != 3 || look.AutoRange || v.Status().HasPicture {
			t.Errorf("the result's look has become %+v, or there is still a picture", *look)
		}
	})
}
