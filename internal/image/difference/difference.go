// Package difference measures how far two pictures, or two files with all their layers and frames, are apart.
package difference

import (
	"fmt"
	"image"
	"math"
	"slices"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
)

// Result is in the pictures' own values, where an integer's largest value is 1.
type Result struct {
	Max       float64 // infinite where only one side is a number
	X, Y      int     // the first pixel that has it, which may lie in the overscan
	Channel   string  // r, g, b or a for the picture itself, and otherwise the channel's name
	Differing int     // pixels
	Pixels    int     // that were compared

	squares float64 // of the samples that are numbers on both sides
	samples int
}

// RMSE is the root of the mean squared error. The picture's alpha counts unless both pictures are opaque.
func (r Result) RMSE() float64 { return math.Sqrt(r.squares / float64(max(r.samples, 1))) }

// PSNR is in decibels for a peak of 1, and infinite for equal pictures.
func (r Result) PSNR() float64 { return -20 * math.Log10(r.RMSE()) }

// add takes in further pixels, and reports whether they have the largest error so far.
func (r *Result) add(more Result) (worst bool) {
	worst = more.Max > r.Max
	if worst {
		r.Max = more.Max
		r.X = more.X
		r.Y = more.Y
		r.Channel = more.Channel
	}
	r.Differing += more.Differing
	r.Pixels += more.Pixels
	r.squares += more.squares
	r.samples += more.samples
	return worst
}

// channelPair is the same channel in two files.
type channelPair struct {
	name string
	a, b *imagefile.Channel
}

// Measure compares the layers that two pictures of one size were made of, with any overscan.
func Measure(a, b *pixel.Image) (Result, error) {
	if a.Size != b.Size {
		return Result{}, fmt.Errorf("one is %v and the other %v", a.Size, b.Size)
	}
	pairs := picturePairs(a, b)
	if a.Opaque() && b.Opaque() && (isWithin(pairs[3].a, a.Size) || isWithin(pairs[3].b, a.Size)) {
		// Alpha beyond the picture counts only if both files have it.
		if alpha := measure(pairs[3:], []image.Rectangle{frame(a.Size)}); alpha.Max == 0 {
			pairs = pairs[:3]
		}
	}
	return measure(pairs, append([]image.Rectangle{frame(a.Size)}, windows(pairs)...)), nil
}

func frame(size pixel.Size) image.Rectangle { return image.Rect(0, 0, size.W, size.H) }

func isWithin(c *imagefile.Channel, size pixel.Size) bool { return c.Window.In(frame(size)) }

func picturePairs(a, b *pixel.Image) (pairs []channelPair) {
	first, _ := imagefile.Channels(a)
	second, _ := imagefile.Channels(b)
	for i, name := range []string{"r", "g", "b", "a"} {
		pairs = append(pairs, channelPair{name, &first.Channels[i], &second.Channels[i]})
	}
	return pairs
}

// windows returns where any of the channels has samples.
func windows(pairs []channelPair) (areas []image.Rectangle) {
	for _, p := range pairs {
		for _, window := range []image.Rectangle{p.a.Window, p.b.Window} {
			if !slices.Contains(areas, window) {
				areas = append(areas, window)
			}
		}
	}
	return areas
}

// measure visits each pixel of the areas once. Areas may lie far apart, so it does not use the box around them.
func measure(pairs []channelPair, areas []image.Rectangle) Result {
	r := Result{Channel: pairs[0].name}
	for i, area := range areas {
		if slices.ContainsFunc(areas[:i], area.In) {
			continue
		}
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				if !slices.ContainsFunc(areas[:i], image.Pt(x, y).In) {
					r.addPixel(pairs, x, y)
				}
			}
		}
	}
	r.samples = r.Pixels * len(pairs)
	return r
}

func (r *Result) addPixel(pairs []channelPair, x, y int) {
	differs := false
	for _, p := range pairs {
		distance := p.a.Distance(p.b, x, y)
		if distance > r.Max {
			r.Max = distance
			r.X = x
			r.Y = y
			r.Channel = p.name
		}
		if !math.IsInf(distance, 0) {
			r.squares += distance * distance
		}
		differs = differs || distance > 0
	}
	r.Pixels++
	if differs {
		r.Differing++
	}
}

// Picture shows each colour's error times gain, and alpha's in all three. It is opaque.
func Picture(a, b *pixel.Image, gain float64, format pixel.Format) *pixel.Image {
	m := pixel.NewImage(a.Size, format)
	pairs := picturePairs(a, b)
	for y := range a.Size.H {
		for x := range a.Size.W {
			alpha := pairs[3].a.Distance(pairs[3].b, x, y)
			shown := [4]float32{3: 1}
			for c, p := range pairs[:3] {
				shown[c] = float32(gain * max(p.a.Distance(p.b, x, y), alpha))
			}
			m.Set(x, y, shown)
		}
	}
	return m
}
