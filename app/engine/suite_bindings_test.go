package engine

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
)

var evenSize = pixel.Size{W: 40, H: 24}

func pixelBuffers(e *Engine) error {
	m := pixel.Pattern(oddSize, pixel.RGBA32F, 1)
	once := func(chain string, change func(c rgba) rgba) error {
		return workspace.AtPlace(chain, startChain(e, chain, m).run(0).expect(floatStep, mapped(m, change)).err)
	}
	return errors.Join(
		once("plug_in p_Gain=0.5", func(c rgba) rgba { return rgba{c[0] / 2, c[1] / 2, c[2] / 2, c[3]} }),
		once("strided", func(c rgba) rgba { return rgba{c[2], c[1], c[0], c[3]} }),
		once("three_bytes", func(c rgba) rgba { return rgba{c[2], c[1], c[0], 1} }),
		once("luma_and_alpha", func(c rgba) rgba {
			y := 0.2126*c[0] + 0.7152*c[1] + 0.0722*c[2] + 0.25
			return rgba{y, y, y, c[3] + 0.25}
		}),
		once("packed bind:in=input bind:out=output", func(c rgba) rgba { return rgba{1 - c[0], 1 - c[1], 1 - c[2], c[3]} }),
		startChain(e, "diagonal bind:src_buf=input,border=2 gains=1,3", m).run(0).expect(floatStep, func(x, y int) rgba {
			return addScaled(clamped(m, x-2, y-2), 3, clamped(m, x+2, y+2))
		}).err,
		startChain(e, "diagonal", m).expectError("--set gains="),
		startChain(e, "packed", m).expectError("--bind in=input"))
}

func weightLists(e *Engine) error {
	m := pixel.Pattern(oddSize, pixel.RGBA32F, 2)
	return errors.Join(
		startChain(e, "convolve filter=0,0,1/4,0,0,0,0,3/4,0", m).run(0).expect(floatStep, func(x, y int) rgba {
			return addScaled(addScaled(rgba{}, 0.25, clamped(m, x+1, y-1)), 0.75, clamped(m, x, y+1))
		}).err,
		startChain(e, "smear weights=1,0,0,0,0,0,0,0,2", m).run(0).expect(floatStep, func(x, y int) rgba {
			return addScaled(clamped(m, x-4, y), 2, clamped(m, x+4, y))
		}).err,
		startChain(e, "smear radius=1 weights=1,0,0,0,0", m).run(0).expect(floatStep, func(x, y int) rgba {
			return clamped(m, x-1, y)
		}).err,
		startChain(e, "convolve", m).expectError("rules.cl:", "filter", "--set filter="))
}

// localMemory mirrors the rows within each work-group, so the result shows the work-group's width.
func localMemory(e *Engine) error {
	m := pixel.Pattern(evenSize, pixel.RGBA32F, 3)
	mirrored := func(n int) func(x, y int) rgba {
		return func(x, y int) rgba { return m.At(x/n*n+n-1-x%n, y) }
	}
	return errors.Join(
		startChain(e, "mirror_groups local:8x4 tile=8x4", m).run(0).expect(0, mirrored(8)).err,
		startChain(e, "mirror_groups", m).run(0).expect(0, mirrored(10)).err,
		startChain(e, "mirror_groups tile=9999999", m).expectError("159999984 for tile", "local memory"))
}

// launchShapes runs kernels that write their local and global sizes as a colour.
func launchShapes(e *Engine) error {
	launched := func(chain string) *chainTest { return startChain(e, chain).withOutput(evenSize, pixel.RGBA32F).run(0) }
	part := func(x, y int) rgba {
		if x < 12 && y < 6 {
			return rgba{4, 3, 12, 6}
		}
		return rgba{}
	}
	return errors.Join(
		launched("shape local:5x3").expect(0, solid(rgba{5, 3, 40, 24})).err,
		launched("required").expect(0, solid(rgba{4, 2, 40, 24})).err,
		launched("shape local:4x3 global:12x6").expect(0, part).err,
		launched("shape local:4x3 groups:3x2").expect(0, part).err,
		launched("shape global:12x6 groups:3x2").expect(0, part).err,
		launched("shape local:16x16").expectError("40 = 2 x 16 + 8", "--global 48x32"),
		launched("shape local:128x64 global:128x64").expectError("8192 work-items", "CL_KERNEL_WORK_GROUP_SIZE"),
		launched("required local:8x8").expectError("8x8", "4x2"))
}

// withFiles calls run with a temporary folder that holds the given files.
func withFiles(contents map[string][]byte, run func(dir string) error) error {
	dir, err := os.MkdirTemp("", "kernelscope")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	for name, data := range contents {
		err = cmp.Or(err, os.WriteFile(filepath.Join(dir, name), data, 0o644))
	}
	return cmp.Or(err, run(dir))
}

func structs(e *Engine) error {
	m := pixel.Pattern(oddSize, pixel.RGBA32F, 4)
	// This is the struct "grade" of rules.cl: a char padded to 16 bytes, a float4, and an int padded to 16 bytes.
	grade, _ := binary.Append(append([]byte{3}, make([]byte, 15)...), binary.NativeEndian, [8]float32{1, 2, 3, 4})
	points, _ := binary.Append(nil, binary.NativeEndian, []float32{0, 0, 0, 10})
	return withFiles(map[string][]byte{"g": grade, "short": grade[:36], "p": points}, func(dir string) error {
		chain := func(file string) string { return fmt.Sprintf("graded m=1 g=@%s/%s points=@%[1]s/p", dir, file) }
		return errors.Join(
			startChain(e, chain("g"), m).run(0).expect(floatStep, mapped(m, func(c rgba) rgba {
				return rgba{c[0] + 13, 2*c[1] + 13, 3*c[2] + 13, 4*c[3] + 13}
			})).err,
			startChain(e, chain("short"), m).expectError("36 bytes", "takes 48"),
			startChain(e, "graded m=1 g.kind=3 g.tint=2 points=@"+dir+"/p", m).run(0).expect(floatStep, mapped(m, func(c rgba) rgba {
				return rgba{2*c[0] + 13, 2*c[1] + 13, 2*c[2] + 13, 2*c[3] + 13}
			})).err,
			startChain(e, "graded", m).expectError("--set points=@FILE"))
	})
}

func readWriteImages(e *Engine) error {
	m := pixel.Pattern(oddSize, pixel.RGBA32F, 5)
	return errors.Join(
		startChain(e, "in_place", m).run(0).run(1).expect(floatStep, func(x, y int) rgba {
			if x == oddSize.W-1 {
				return m.At(x, y)
			}
			return addScaled(rgba{}, 4, m.At(x, y))
		}).err,
		startChain(e, "in_place_integers", m).run(0).expect(floatStep, mapped(m, func(c rgba) rgba {
			return rgba{float32(int(c[0]*255+0.5)&0xf0) / 255, c[1], c[2], c[3]}
		})).err)
}

// filterStep allows for the 8-bit weights with which GPUs filter neighbouring pixels.
const filterStep = 1.0 / 256

func samplers(e *Engine) error {
	m := pixel.Pattern(pixel.Size{W: 32, H: 16}, pixel.RGBA32F, 6)
	return errors.Join(
		startChain(e, "halfway scale=1 shift=2", m).run(0).expect(0, func(x, y int) rgba { return clamped(m, x+2, y) }).err,
		startChain(e, "halfway scale=1/32,1/16 shift=2 s=normalized,repeat", m).run(0).expect(0, func(x, y int) rgba {
			return m.At((x+2)%32, y)
		}).err,
		startChain(e, "halfway scale=1 shift=99 s=CLK_ADDRESS_CLAMP", m).run(0).expect(0, solid(rgba{})).err,
		startChain(e, "halfway s=repeat", m).expectError("normalized"))
}

// imageFormats passes values from -0.25 to 0.75 between two kernels in each format. The second kernel samples halfway
// between pixels.
func imageFormats(e *Engine) (err error) {
	m := pixel.Pattern(oddSize, pixel.RGBA32F, 7)
	for suffix, c := range map[string]struct{ low, high, step float32 }{
		"8": {0, 1, 1.0 / 255}, "16": {0, 1, 0}, "8_snorm": {-1, 1, 1.0 / 127}, "16_snorm": {-1, 1, 0},
		"16f": {-1, 1, 0}, "32f": {-1, 1, 0},
		"8ui": {0, 1, 1.0 / 255}, "16ui": {0, 1, 1.0 / 255}, "32ui": {0, 1, 1.0 / 255},
		"8i": {-0.5, 127.0 / 255, 1.0 / 255}, "16i": {-1, 1, 1.0 / 255}, "32i": {-1, 1, 1.0 / 255},
	} {
		for prefix, channels := range map[string]int{"r": 1, "rg": 2, "rgba": 4} {
			stored := func(x, y int) rgba {
				v := rgba{3: 1}
				for i, have := range clamped(m, x, y) {
					if i < channels {
						v[i] = min(max(have-0.25, c.low), c.high)
					}
				}
				return v
			}
			t := startChain(e, "centre halfway scale=1 shift=0.5 s=linear format:"+prefix+suffix, m)
			t.run(0).expect(0.6*c.step+filterStep/4, func(x, y int) rgba {
				return addScaled(addScaled(rgba{}, 0.5, stored(x, y)), 0.5, stored(x+1, y))
			})
			err = errors.Join(err, workspace.AtPlace(prefix+suffix, t.err))
		}
	}

	// Integers that are too large for a float must arrive exactly.
	for format, want := range map[string]rgba{"rgba32ui": {1, 7, 8, 9}, "rg32ui": {1, 7, 0, 1}, "r32ui": {1, 0, 0, 1}} {
		t := startChain(e, "big_integers low_bits format:"+format).withOutput(oddSize, pixel.RGBA32F).run(0)
		t.expect(0, func(x, _ int) rgba { return addScaled(want, float32(x), rgba{1}) })
		err = errors.Join(err, workspace.AtPlace(format, t.err))
	}
	return err
}

// swapCube is a table that swaps red and blue. shapedCube is the same after a shaper curve that halves each value.
const (
	swapRows   = "0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n"
	swapCube   = "LUT_3D_SIZE 2\n" + swapRows
	shapedCube = "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_SIZE 2\n0 0 0\n1 1 1\n" + swapRows
)

func tables(e *Engine) error {
	m := pixel.Pattern(oddSize, pixel.RGBA32F, 8)
	round := func(v float32) float32 { return float32(math.Round(float64(v))) }
	swappedAndHalved := mapped(m, func(c rgba) rgba { return rgba{c[2] / 2, c[1] / 2, c[0] / 2, c[3]} })
	swappedAndRounded := mapped(m, func(c rgba) rgba { return rgba{round(c[2]), round(c[1]), round(c[0]), 1} })
	return withFiles(map[string][]byte{"a.cube": []byte(swapCube), "b.cube": []byte(shapedCube)}, func(dir string) error {
		return errors.Join(
			startChain(e, "lut table="+dir+"/b.cube", m).run(0).expect(floatStep, swappedAndHalved).err,
			startChain(e, "through_volume table="+dir+"/a.cube", m).run(0).expect(0, swappedAndRounded).err,
			startChain(e, "through_volume table="+dir+"/b.cube", m).expectError("shaper"))
	})
}

func inputsByNumber(e *Engine) error {
	a := pixel.Pattern(oddSize, pixel.RGBA32F, 9)
	b := pixel.Pattern(oddSize, pixel.RGBA32F, 50)
	return startChain(e, "average bind:a=input:2", a, b).run(0).expect(floatStep, func(x, y int) rgba {
		return addScaled(addScaled(rgba{}, 0.25, b.At(x, y)), 0.75, a.At(x, y))
	}).err
}

func feedback(e *Engine) error {
	m := pixel.Pattern(oddSize, pixel.RGBA32F, 10)
	// trail is the reference for "accumulate" after a number of frames, of which the last had the gain last.
	trail := func(last float32, frames int) func(x, y int) rgba {
		return func(x, y int) rgba {
			total := addScaled(rgba{}, last, m.At(x, y))
			for back := 1; back < frames; back++ {
				total = addScaled(total, 1, clamped(m, x+back, y))
			}
			return total
		}
	}

	t := startChain(e, "accumulate gain=1 bind:last=previous", m).run(0).run(1).run(2).expect(floatStep, trail(1, 3))
	// A frame that runs again starts from the same previous frame.
	t.do(func() error { return cmp.Or(t.set("gain=5"), e.Run(t.w, SameFrame, plan.Show)) }).expect(floatStep, trail(5, 3))
	t.run(0).expect(floatStep, trail(5, 1))

	return errors.Join(t.err,
		startChain(e, "accumulate gain=1 bind:last=previous,seed=1", m).run(0).expect(floatStep, trail(1, 2)).err,
		startChain(e, "accumulate gain=1 bind:last=previous:src", m).
			run(0).expect(floatStep, trail(1, 1)).
			run(1).run(2).expect(floatStep, trail(1, 2)).err,
		startChain(e, "in_place bind:picture=previous", m).run(0).run(1).checkResult(func(got *pixel.Image) error {
			if want := addScaled(rgba{}, 16, m.At(1, 1)); got.At(1, 1) != want {
				return fmt.Errorf("two frames in place gave %v, not %v", got.At(1, 1), want)
			}
			return nil
		}).err,
		startChain(e, "tally bind:visits=state", m).run(0).run(1).run(2).
			expect(floatStep, mapped(m, func(c rgba) rgba { return addScaled(rgba{}, 3, c) })).err)
}

// onlyChangedNodesRun checks that unchanged nodes are skipped, that their results are still there, and that a change
// reaches the result.
func onlyChangedNodesRun(e *Engine) error {
	e.Mode = Mode{Rerun: ChangedNodes, Controls: LiveControls}
	defer func() {
		e.Mode = Mode{}
	}()
	m := pixel.Pattern(oddSize, pixel.RGBA32F, 11)

	// ranFrom returns a check that the last frame skipped exactly the nodes before the given node.
	ranFrom := func(want int) func() error {
		return func() error {
			for i, task := range e.Plan.Tasks {
				if skips := e.frame.values.Skips(i); skips != (task.Node < want) && task.Node != plan.FromFile {
					return fmt.Errorf("node %d: skipped is %v", task.Node+1, skips)
				}
			}
			return nil
		}
	}
	gained := func(gain float32) func(x, y int) rgba {
		return mapped(m, func(c rgba) rgba { return rgba{c[2] * gain, c[1] * gain, c[0] * gain, c[3]} })
	}

	t := startChain(e, "swap_bytes halve_floats plug_in p_Gain=2", m)
	t.run(0).do(ranFrom(0))
	t.run(1).do(ranFrom(3)).expect(floatStep, gained(1))
	return t.do(func() error { return t.set("p_Gain=1") }).run(2).do(ranFrom(2)).expect(floatStep, gained(0.5)).err
}
