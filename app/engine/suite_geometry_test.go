package engine

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

var sceneSize = pixel.Size{W: 481, H: 361}

// checkVertices reads the positions through GL. There must be count of them, and check must accept each.
func (t *chainTest) checkVertices(count int, check func(i int, got [4]float32) bool) *chainTest {
	return t.do(func() error {
		data, err := t.slots[t.stages[0].Draw.Positions].buffer.Read()
		if err != nil {
			return err
		}
		got := make([][4]float32, count)
		if n, err := binary.Decode(data, binary.NativeEndian, got); err != nil || n != len(data) {
			return fmt.Errorf("the buffer has %d bytes, which is not %d vertices", len(data), count)
		}
		for i, v := range got {
			if !check(i, v) {
				return fmt.Errorf("wrong vertex %d in frame %d: %v", i, t.w.Frame, v)
			}
		}
		return nil
	})
}

// meshVertices compares the built-in mesh with its formula: the ripples of two circling sources.
func meshVertices(e *Engine) error {
	t := startChain(e, "mesh amplitude=0.2 frequency=9").withOutput(sceneSize, pixel.RGBA8)
	for _, frame := range []int{0, 45} {
		seconds := float64(frame) / 30
		t.run(frame).checkVertices(256*256, func(i int, got [4]float32) bool {
			x := float64(i%256)/127.5 - 1
			z := float64(i/256)/127.5 - 1
			level := 0.0
			for _, side := range []float64{0.45, -0.45} {
				r := math.Hypot(x-side*math.Cos(0.3*seconds), z-side*math.Sin(0.3*seconds))
				level += math.Cos(9*r-3*seconds) / (1 + 5*r*r)
			}
			return near(got[0], x, 1e-5) && near(got[1], 0.2*level, 1e-4) && near(got[2], z, 1e-5)
		})
	}
	return t.checkResult(litAtLeast(0.1)).err
}

// litAtLeast returns a check that at least the given share of the pixels is well above the background.
func litAtLeast(share float64) func(*pixel.Image) error {
	return func(m *pixel.Image) error {
		n := 0
		m.Every(func(c [4]float32) bool {
			if c[0]+c[1]+c[2] > 0.3 {
				n++
			}
			return true
		})
		if float64(n) < share*float64(m.Size.Pixels()) {
			return fmt.Errorf("only %d pixels of %v are lit", n, m.Size)
		}
		return nil
	}
}

// geometryPersists checks that a vertex buffer keeps its contents from frame to frame, and starts again at frame 0.
func geometryPersists(e *Engine) error {
	t := startChain(e, "walk").withOutput(sceneSize, pixel.RGBA8)
	for _, frame := range []int{0, 1, 2, 3, 4, 0, 1} {
		if frame == 3 {
			t.withOutput(oddSize, pixel.RGBA8) // a resize must keep the buffer too
		}
		t.run(frame).checkVertices(1001, func(i int, got [4]float32) bool {
			return got == [4]float32{float32(frame + 1), float32(i * (frame + 1)), float32(frame * (frame + 1) / 2), 0}
		})
	}
	return t.err
}

// sceneOrientation looks down the z axis at a red dot that lies up and to the right, and then inverts the picture.
func sceneOrientation(e *Engine) error {
	t := startChain(e, "dot_at invert place=0.5,0.25,0,1").withOutput(sceneSize, pixel.RGBA8)
	t.w.Camera = render.Camera{Distance: 4}
	scale := float64(sceneSize.H) / 2 / math.Tan(20*math.Pi/180) / 4
	wantX := float64(sceneSize.W)/2 + 0.5*scale
	wantY := float64(sceneSize.H)/2 - 0.25*scale
	return t.run(0).checkResult(func(m *pixel.Image) error {
		var atX, atY int // the pixel with the least red
		for y := range m.Size.H {
			for x := range m.Size.W {
				if m.At(x, y)[0] < m.At(atX, atY)[0] {
					atX = x
					atY = y
				}
			}
		}
		c := m.At(atX, atY)
		distance := math.Hypot(float64(atX)+0.5-wantX, float64(atY)+0.5-wantY)
		if distance > 1.5 || c[0] > 0.7 || c[2] < 0.9 {
			return fmt.Errorf("the dot is %v at (%d, %d), not cyan at (%.1f, %.1f)", c, atX, atY, wantX, wantY)
		}
		return nil
	}).err
}

// millionParticles switches the forces off, so that each particle must move by the same step in two successive frames.
func millionParticles(e *Engine) error {
	const count = 1_000_000
	var paths [2][][4]float32
	t := startChain(e, "particles gravity=0 bar=0").withOutput(sceneSize, pixel.RGBA8)
	for frame := range paths {
		t.run(frame).checkVertices(count, func(_ int, got [4]float32) bool {
			paths[frame] = append(paths[frame], got)
			return got[3] == 1
		})
	}
	return t.run(2).checkVertices(count, func(i int, got [4]float32) bool {
		a := paths[0][i]
		b := paths[1][i]
		return a != b &&
			near(got[0], 2*float64(b[0])-float64(a[0]), 2e-6) && near(got[2], 2*float64(b[2])-float64(a[2]), 2e-6)
	}).checkResult(litAtLeast(0.05)).err
}

// textbookWave runs the sine wave of the usual interop tutorials, which must be drawn as a mesh without any flag.
func textbookWave(e *Engine) error {
	t := startChain(e, "sine_wave").withOutput(sceneSize, pixel.RGBA8)
	t.run(15).checkVertices(256*256, func(i int, got [4]float32) bool {
		u := float64(i%256)/128 - 1
		v := float64(i/256)/128 - 1
		return near(got[0], u, 1e-6) && near(got[1], 0.5*math.Sin(4*u+0.5)*math.Cos(4*v+0.5), 1e-5) && near(got[2], v, 1e-6)
	}).checkResult(litAtLeast(0.1))
	if t.err == nil && e.stages[0].Draw.Style != binding.Mesh {
		return fmt.Errorf("it is drawn as %s", e.stages[0].Draw.Style)
	}
	return t.err
}

// initKernel checks the ways to fill geometry before frame 0: by an init kernel, and with random numbers.
func initKernel(e *Engine) error {
	t := startChain(e, "pass_on init:scatter spread=2 bind:p=positions bind:newPos=positions,count=5")
	t.withOutput(oddSize, pixel.RGBA8)
	for _, frame := range []int{0, 1, 2, 0} {
		t.run(frame).checkVertices(5, func(i int, got [4]float32) bool {
			return got == [4]float32{float32(2 * ((i + frame + 1) % 5)), float32(frame + 1), 0, 1}
		})
	}

	seeded := func(kernel string) *chainTest {
		return startChain(e, kernel+" bind:pos=positions,seed=random").withOutput(oddSize, pixel.RGBA8).run(0)
	}
	t.do(func() error { // these positions are float2, so each check sees two vertices
		return seeded("idle_pairs").checkVertices(2048, func(_ int, got [4]float32) bool {
			return got[0] != got[1] && got[1] != got[3] && near(got[1], 0, 1)
		}).err
	})

	seen := map[[4]float32]bool{}
	return cmp.Or(t.err, seeded("idle").checkVertices(4096, func(_ int, got [4]float32) bool {
		fresh := !seen[got]
		seen[got] = true
		return fresh && got[3] == 1 && near(got[0], 0, 1) && near(got[1], 0, 1) && near(got[2], 0, 1)
	}).err)
}

// lineStyles looks straight at the corners of a square, and checks which of its sides each style draws. The sides are
// in the order top, right, bottom, left.
func lineStyles(e *Engine) (err error) {
	reach := 0.5 * float64(sceneSize.H) / 2 / math.Tan(20*math.Pi/180) / 4 // from the middle to a side, in pixels
	for style, want := range map[string][4]bool{
		"points": {}, "lines": {true, false, true, false}, "strip": {true, true, true, false},
	} {
		t := startChain(e, "corners bind:vertices=positions,count=4 draw:"+style).withOutput(sceneSize, pixel.RGBA8)
		t.w.Camera = render.Camera{Distance: 4}
		err = cmp.Or(err, t.run(0).checkResult(func(m *pixel.Image) error {
			var got [4]bool
			for i, side := range [4][2]float64{{0, -1}, {1, 0}, {0, 1}, {-1, 0}} {
				for off := reach - 1; off <= reach+1; off++ {
					x := int(float64(m.Size.W)/2 + side[0]*off)
					y := int(float64(m.Size.H)/2 + side[1]*off)
					got[i] = got[i] || m.At(x, y)[2] > 0.2
				}
			}
			if got != want {
				return fmt.Errorf("%s drew the sides %v", style, got)
			}
			return nil
		}).err)
	}
	return err
}
