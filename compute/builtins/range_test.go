package builtins_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/kerneltest"
	"example.com/kernelscope/kernels"
)

func TestValuesBeyondBlackAndWhiteGiveNoNaN(t *testing.T) {
	size := pixel.Size{W: 5, H: 3}
	for _, name := range kernels.Names() {
		j := smallJob(t, name, size)
		if len(j.inputs) == 0 {
			continue
		}
		for i, in := range j.inputs {
			noise := fieldOf(in)
			j.inputs[i] = noise.mapColours(func(x, y, c int) float64 { return 2*noise.at(x, y)[c] - 0.5 }).image()
		}
		if name == "levels" {
			j.settings["gamma"] = "2.2"
		}

		t.Run(name, func(t *testing.T) {
			s := start(t, j)
			for i, c := range s.node.Controls {
				for item := range max(len(c.Menu), 1) {
					if c.Menu != nil {
						s.setAll(i, float64(item))
					}
					finite := s.advance(1).picture().Every(func(p [4]float32) bool {
						sum := float64(p[0] + p[1] + p[2] + p[3])
						return !math.IsNaN(sum) && !math.IsInf(sum, 0)
					})
					if !finite {
						t.Errorf("a pixel is not finite with the controls at %v", s.values.Controls[0])
					}
				}
			}
		})
	}
}

func TestValuesBeyondBlackAndWhiteSurvive(t *testing.T) {
	in := flatField(pixel.Size{W: 5, H: 3}, rgba{1.25, -0.125, 0.5, 1})
	unclipped := []string{
		"affine", "bilateral", "blend", "bloom", "box", "copy", "curves", "dilate", "equalize", "erode", "exposure",
		"gaussian", "guided", "median", "nlm", "resize", "saturation", "statistics", "transition", "unsharp",
		"white_balance",
	}
	neutral := map[string]settings{"bloom": {"threshold": "2"}, "equalize": {"amount": "0"}}
	for _, name := range unclipped {
		t.Run(name, func(t *testing.T) {
			j := smallJob(t, name, in.size)
			j.settings = neutral[name]
			j.inputs = slices.Repeat([]*pixel.Image{in.image()}, len(j.inputs))
			expect(t, run(t, j), 2e-6, in.at)
		})
	}
}

func TestCopyKeepsEveryBit(t *testing.T) {
	pixels := [][4]float32{
		{1.0 / 3, -7.5, 1e30, 0},
		{float32(math.Inf(1)), float32(math.Copysign(0, -1)), 1e-30, 2},
	}
	in := newImage(2, 1, func(x, _ int) [4]float32 { return pixels[x] })
	got := run(t, job{kernel: "copy", inputs: []*pixel.Image{in}})
	if !bytes.Equal(got.Pix, in.Pix) {
		t.Errorf("the pixels are %v and %v", got.At(0, 0), got.At(1, 0))
	}
}

func TestEveryMenuIsLimitedToItsItems(t *testing.T) {
	for _, name := range kernels.Names() {
		src, err := kernels.Load(name)
		testkit.Must(t, err)
		node, err := binding.Bind(name, kerneltest.Kernels(src), name)
		testkit.Must(t, err)
		for _, c := range node.Controls {
			items := binding.Limit{High: float64(len(c.Menu) - 1)}
			if c.Menu != nil && (c.Limit == nil || *c.Limit != items) {
				t.Errorf("%s of %s has the limit %v, and its items are %v", c.Name, name, c.Limit, items)
			}
		}
	}
}
