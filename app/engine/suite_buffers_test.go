package engine

import (
	"errors"
	"fmt"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
)

// bufferShapes covers inputs with a border, a size or a stride of their own, and kernels whose first dimension is the row.
func bufferShapes(e *Engine) error {
	m := pixel.Pattern(oddSize, pixel.RGBA32F, 12)
	small := pixel.Size{W: 11, H: 5}
	green := mapped(m, func(c rgba) rgba { return rgba{c[1], c[1], c[1], 1} })
	return errors.Join(
		startChain(e, "column_ends reach=3 bind:in=input,border=0x3", m).run(0).expect(floatStep, func(x, y int) rgba {
			return addScaled(clamped(m, x, y-3), 2, clamped(m, x, y+3))
		}).err,
		startChain(e, "column_ends reach=2", m).run(0).expect(floatStep, func(x, y int) rgba {
			return addScaled(clamped(m, x, y-2), 2, clamped(m, x, y+2))
		}).err,
		startChain(e, "rows_first", m).run(0).expect(0, func(x, y int) rgba { return m.At(oddSize.W-1-x, y) }).err,
		startChain(e, "far_corner", m).withOutput(small, m.Format).run(0).expect(0, func(x, y int) rgba {
			return m.At(x+oddSize.W-small.W, y+oddSize.H-small.H)
		}).err,
		startChain(e, "green bind:row=stride:src", m).run(0).expect(floatStep, green).err,
		startChain(e, "green bind:row=stride:src bind:src=input,channels=3", m).run(0).expect(floatStep, green).err,
		startChain(e, "green bind:row=stride:channels", m).expectError(`"channels" is not a picture`))
}

// bufferTypes inverts a picture in buffers of each element type, which works only if white has the right value.
func bufferTypes(e *Engine) (err error) {
	m := pixel.Pattern(oddSize, pixel.RGBA16, 13)
	m.Set(1, 1, rgba{0.1234, 0.5678, 0.9012, 0.3456}) // each channel lies between two 8-bit levels
	both := func(refinement string) string {
		return fmt.Sprintf(" bind:in=input%s bind:out=output%[1]s", refinement)
	}
	flipped := func(c rgba) rgba { return addScaled(rgba{1, 1, 1, 1}, -1, c) }
	check := func(chain string, tolerance float32, want func(rgba) rgba) {
		t := startChain(e, chain, m).run(0).expect(tolerance+0.6/65535, mapped(m, want))
		err = errors.Join(err, workspace.AtPlace(chain, t.err))
	}

	check("flip_ushorts", 0, flipped)
	check("flip_halves", 1.0/2048, flipped)
	check("flip_shorts"+both(""), byteStep, flipped)
	check("flip_uints"+both(",white=1023"), 0.6/1023, flipped)
	check("flip_chars"+both(",white=100"), 0.6/100, flipped)
	check("flip_deep"+both(",white=65535"), 0, flipped)
	check("flip_deep flip_deep format:rgba16ui"+both(",white=65535"), 0, func(c rgba) rgba { return c })
	check("flip_triples", 0, func(c rgba) rgba { return rgba{1 - c[0], 1 - c[1], 1 - c[2], 1} })
	check("flip_levels"+both(",channels=1"), byteStep, func(c rgba) rgba {
		y := 1 - 0.2126*c[0] - 0.7152*c[1] - 0.0722*c[2]
		return rgba{y, y, y, 1}
	})
	check("flip_deep format:rgba16ui", 0, flipped)

	return errors.Join(err,
		startChain(e, "flip_deep", m).expectError("--format rgba16ui", "white=255"),
		startChain(e, "flip_shorts", m).expectError("--bind in=input"),
		startChain(e, "flip_chars"+both(",white=200"), m).expectError("at most 127"))
}

// privateArrays runs a kernel with a large private array. That would crash the process on PoCL, if PoCL were left to
// choose its work-groups of 4096 items.
func privateArrays(e *Engine) error {
	m := pixel.Pattern(pixel.Size{W: 256, H: 192}, pixel.RGBA32F, 14)
	return startChain(e, "own_histogram bins=1024", m).run(0).expect(0, m.At).err
}
