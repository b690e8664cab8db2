package video

import (
	"cmp"
	"fmt"
	"math"
	"math/big"

	"example.com/kernelscope/internal/image/pixel"
)

// squarePixels is the pixel aspect ratio 1:1.
var squarePixels = big.NewRat(1, 1)

// aspectRatio returns a size's width over its height.
func aspectRatio(size pixel.Size) *big.Rat { return big.NewRat(int64(size.W), int64(size.H)) }

// pixelAspectAt returns the pixel aspect ratio of the clip's frames at another size, or nil if that is unknown.
// Scaled frames keep their display aspect ratio. Any other frames are taken to be cropped or padded, and keep their
// pixel aspect ratio.
func (c *Clip) pixelAspectAt(size pixel.Size, scaled bool) *big.Rat {
	if !scaled || aspectRatio(size).Cmp(aspectRatio(c.Size)) == 0 {
		return c.pixelAspect
	}

	aspect := new(big.Rat).Quo(c.displayAspect(), aspectRatio(size))
	// Nearly square pixels count as square. A size such as 854x480 is meant to be 16:9, and standard definition has
	// margins that make it up to 2.5% wider than its nominal shape.
	const slack = 0.03
	if math.Abs(toFloat(aspect)-1) < slack {
		return squarePixels
	}
	return aspect
}

// displayAspect returns the width over the height of the clip as a player shows it.
func (c *Clip) displayAspect() *big.Rat {
	return new(big.Rat).Mul(cmp.Or(c.pixelAspect, squarePixels), aspectRatio(c.Size))
}

// PixelAspect returns a pixel's width over its height, for a still of the clip at the given size.
// OutputSpec.Scaled explains scaled.
func (c *Clip) PixelAspect(size pixel.Size, scaled bool) float64 {
	return toFloat(cmp.Or(c.pixelAspectAt(size, scaled), squarePixels))
}

// outputPixelAspect returns the output's pixel aspect ratio, or nil if the source does not state its own. It warns if
// the pixels are not square after a change of shape.
func (j *encodeJob) outputPixelAspect() *big.Rat {
	if j.Source == nil {
		const denominator = 10000
		numerator := int64(math.Round(cmp.Or(j.Aspect, 1) * denominator))
		return big.NewRat(max(numerator, 1), denominator)
	}

	aspect := j.Source.pixelAspectAt(j.Size, j.Scaled)
	display := j.Source.displayAspect()
	if aspect == nil || aspect.Cmp(squarePixels) == 0 || aspectRatio(j.Size).Cmp(aspectRatio(j.Source.Size)) == 0 {
		return aspect
	}

	if j.Scaled {
		width := math.Round(toFloat(display) * float64(j.Size.H))
		j.warn(fmt.Sprintf("%v is tagged to be shown at the source's shape of %v:%v; --size %.0fx%d has square pixels",
			j.Size, display.Num(), display.Denom(), width, j.Size.H))
	} else {
		j.warn(fmt.Sprintf("%v is taken for a crop, and keeps the source's pixel aspect of %v:%v; "+
			"if your kernel scales the picture, mark it with @resizes",
			j.Size, aspect.Num(), aspect.Denom()))
	}
	return aspect
}
