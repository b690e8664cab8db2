package engine

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/render"
)

func oddSizes(e *Engine) error {
	t := startChain(e, "invert")
	for format, tolerance := range map[pixel.Format]float32{
		pixel.RGBA8: floatStep, pixel.RGBA16: floatStep, pixel.RGBA16F: 1.0 / 2048, pixel.RGBA32F: floatStep,
	} {
		for _, size := range []pixel.Size{{W: 1, H: 1}, oddSize, {W: 1001, H: 333}} {
			picture := pixel.Pattern(size, format, 1)
			t.withInputs(picture).run(0).expect(tolerance, testkit.Inverted(picture))
		}
	}
	return t.err
}

// blurred is the reference for the Gaussian blur. It is a plain two-dimensional sum, where the kernel takes two passes.
func blurred(m *pixel.Image, sigma float64) func(x, y int) [4]float32 {
	radius := int(math.Ceil(3 * sigma))
	return func(x, y int) (rgba [4]float32) {
		var sum [4]float64
		var total float64
		for dy := -radius; dy <= radius; dy++ {
			for dx := -radius; dx <= radius; dx++ {
				weight := math.Exp(-float64(dx*dx+dy*dy) / (2 * sigma * sigma))
				for c, v := range clamped(m, x+dx, y+dy) {
					sum[c] += weight * float64(v)
				}
				total += weight
			}
		}
		for c := range rgba {
			rgba[c] = float32(sum[c] / total)
		}
		return rgba
	}
}

func gaussian(e *Engine) error {
	picture := pixel.Pattern(oddSize, pixel.RGBA32F, 2)
	return cmp.Or(
		startChain(e, "gaussian sigma=1.7 weigh_alpha=0", picture).run(0).expect(floatStep, blurred(picture, 1.7)).err,
		startChain(e, "gaussian sigma=0", picture).run(0).expect(floatStep, picture.At).err)
}

// counterResult is the reference for the kernel "counter".
func counterResult(picture *pixel.Image, frame int) func(x, y int) [4]float32 {
	return func(x, y int) [4]float32 {
		c := picture.At(x, y)
		c[0] = float32((frame+x)%256) / 255
		return c
	}
}

// frameCounter detects stale data on the way to OpenCL or back. It does not read every frame, so that several frames
// are in flight at times.
func frameCounter(e *Engine) error {
	size := pixel.Size{W: 1001, H: 333}
	picture := pixel.Pattern(size, pixel.RGBA8, 0)
	t := startChain(e, "counter", picture)
	for frame := range 24 {
		if frame%5 == 4 {
			picture = pixel.Pattern(size, pixel.RGBA8, frame)
			t.do(func() error { return t.slots[1-t.Plan.Result].fill(picture) })
		}
		t.run(frame)
		if frame%8 < 5 {
			t.expect(floatStep, counterResult(picture, frame))
		}
	}
	return t.err
}

func resize(e *Engine) error {
	t := startChain(e, "counter")
	for frame, size := range []pixel.Size{oddSize, {W: 1001, H: 333}, {W: 1, H: 1}, oddSize} {
		picture := pixel.Pattern(size, pixel.RGBA8, frame)
		t.withInputs(picture).run(frame).expect(floatStep, counterResult(picture, frame))
	}
	return t.err
}

func longChain(e *Engine) error {
	picture := pixel.Pattern(oddSize, pixel.RGBA8, 3)
	before := e.Bridge.Handovers()
	t := startChain(e, "invert copy swap_bytes invert gaussian swap_bytes invert sigma=0", picture)
	t.run(0).run(1).expect(floatStep, testkit.Inverted(picture))
	if n := e.Bridge.Handovers() - before; t.err == nil && n != 2 {
		return fmt.Errorf("two frames took %d acquires", n)
	}
	return t.err
}

// buffersAndIntegerImages passes a picture through a byte buffer, an integer image and a float buffer.
func buffersAndIntegerImages(e *Engine) error {
	picture := pixel.Pattern(oddSize, pixel.RGBA32F, 4)
	t := startChain(e, "swap_bytes mask_integers halve_floats", picture)
	return t.run(0).run(1).expect(floatStep, func(x, y int) [4]float32 {
		c := picture.At(x, y)
		return [4]float32{float32(int(c[2]*255+0.5)&0xf0) / 255 / 2, c[1] / 2, c[0] / 2, c[3]}
	}).err
}

func twoInputs(e *Engine) error {
	a := pixel.Pattern(oddSize, pixel.RGBA8, 5)
	b := pixel.Pattern(oddSize, pixel.RGBA16, 77)
	return startChain(e, "invert average", a, b).run(0).expect(byteStep, func(x, y int) (rgba [4]float32) {
		for c := range rgba {
			rgba[c] = 0.25*testkit.Inverted(a)(x, y)[c] + 0.75*b.At(x, y)[c]
		}
		return rgba
	}).err
}

func unwrittenPixels(e *Engine) error {
	t := startChain(e, "left_part span=30").withOutput(oddSize, pixel.RGBA8).run(0)
	return t.do(func() error { return t.set("span=4") }).run(1).expect(0, func(x, _ int) [4]float32 {
		if x < 4 {
			return [4]float32{1, 1, 1, 1}
		}
		return [4]float32{}
	}).err
}

// frontResult runs frames as the window does: GL reads the front result while OpenCL holds the back result.
func frontResult(e *Engine) error {
	picture := pixel.Pattern(oddSize, pixel.RGBA8, 6)
	shown := pixel.NewImage(oddSize, pixel.RGBA8)
	t := startChain(e, "counter", picture).run(0)
	for frame := 1; frame < 5; frame++ {
		t.do(func() error {
			if err := cmp.Or(e.swapResults(), e.prepareBackResult()); err != nil {
				return err
			}
			t.w.Frame = frame
			if err := e.beginFrame(t.w, NextFrame, plan.Show); err != nil {
				return err
			}
			return cmp.Or(submit(e, &e.stages[0]), e.front.texture.Read(shown), e.release(&e.stages[0], nil),
				testkit.Compare(shown, floatStep, counterResult(picture, frame-1)))
		})
	}
	return t.err
}

// drawnAtAnyZoom checks both of the painter's ways to draw a result: over the chequerboard, and beside the background.
func drawnAtAnyZoom(e *Engine) error {
	picture := pixel.Pattern(pixel.Size{W: 40, H: 24}, pixel.RGBA8, 10)
	got := pixel.NewImage(pixel.Size{W: 101, H: 67}, pixel.RGBA8)
	var targets []*render.Texture
	for _, format := range []pixel.Format{pixel.RGBA8, pixel.RGBA16} { // The second one takes the rasteriser.
		target, err := render.NewTexture(got.Size, format, nil)
		if err != nil {
			return err
		}
		defer target.Close()
		targets = append(targets, target)
	}

	t := startChain(e, "copy", picture).run(0)
	for _, zoom := range []float64{0.25, 1, 3} {
		want := func(x, y int) [4]float32 {
			left := int(math.Floor(float64(x-5) / zoom))
			top := int(math.Floor(float64(y+2) / zoom))
			side := int(max(1/zoom, 1))
			if left < 0 || left >= picture.Size.W || top >= picture.Size.H {
				return [4]float32{0.075, 0.078, 0.09, 1}
			}

			sum := [4]float32{3: 1}
			checker := 0.4 + 0.2*float32((x/8+y/8)%2)
			for i := range side * side {
				c := picture.At(left+i%side, top+i/side)
				for n := range 3 {
					sum[n] += (c[n]*c[3] + checker*(1-c[3])) / float32(side*side)
				}
			}
			return sum
		}

		// A texture sample mixes its four pixels before alpha is applied. That shows in a reduced picture where alpha jumps.
		tolerance := float32(1.0 / 255)
		if zoom < 1 {
			tolerance = 0.02
		}
		for _, target := range targets {
			t.do(func() error {
				return cmp.Or(
					e.Painter.ShowOn(target, nil, render.Placement{}),
					e.Painter.ShowOn(target, e.Result(), render.Placement{X: 5, Y: -2, Zoom: zoom}),
					target.Read(got),
					testkit.Compare(got, tolerance, want))
			})
		}
	}
	return t.err
}

// firstDigests holds, for each device and chain, the digest of the result on the first route that ran.
var firstDigests = map[string][sha256.Size]byte{}

func samePixels(e *Engine) error {
	for _, chain := range []string{"gaussian invert", "julia", "mesh gaussian"} {
		picture := pixel.Pattern(pixel.Size{W: 321, H: 203}, pixel.RGBA16, 7)
		t := startChain(e, chain, picture).run(0).run(1).checkResult(func(got *pixel.Image) error {
			info := e.Bridge.Info()
			sum := sha256.Sum256(got.Pix)
			key := info.Device + info.GL + chain
			if first, ok := firstDigests[key]; ok && first != sum {
				return fmt.Errorf("%s gives other pixels than on an earlier route", chain)
			}
			firstDigests[key] = sum
			return nil
		})
		if t.err != nil {
			return t.err
		}
	}
	return nil
}
