// Package difference measures how far apart two pictures are, or two files with all their layers and frames.
// Measure returns a Result for two pictures, and Files returns a Report for two files. Package metric defines the metrics.
package difference

import (
	"fmt"
	"image"
	"math"
	"slices"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/metric"
	"example.com/kernelscope/internal/image/pixel"
)

// Result holds the errors between two sets of channels. They are in the pictures' own values, where the largest value of
// an integer type counts as 1.
type Result struct {
	Max       float64 // the largest error, which is infinite where only one side is a number
	X, Y      int     // the first pixel with the largest error, which may lie in the overscan
	Channel   string  // the channel with that error: r, g, b or a in the picture itself, and otherwise its name
	Differing int     // the number of pixels that differ
	Pixels    int     // the number of pixels that were compared

	NotFinite int     // the number of pixels with an infinite error
	MaxFinite float64 // the largest error that is not infinite

	squares float64 // the sum of the squares of the finite errors
	samples int     // the number of samples that were compared
}

// RMSE returns the root mean squared error. The picture's alpha counts unless both pictures are opaque.
func (r Result) RMSE() float64 { return metric.RMSE(r.squares, r.samples) }

// PSNR returns the peak signal-to-noise ratio in decibels.
func (r Result) PSNR() float64 { return metric.PSNR(r.RMSE()) }

// add merges the result of further pixels into r, and reports whether they have the largest error so far.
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
	r.NotFinite += more.NotFinite
	r.MaxFinite = max(r.MaxFinite, more.MaxFinite)
	r.squares += more.squares
	r.samples += more.samples
	return worst
}

// channelPair is the same channel in two files.
type channelPair struct {
	name string
	a, b *imagefile.Channel
}

// Measure compares two pictures of the same size in their files' exact samples, including any overscan.
func Measure(a, b *pixel.Image) (Result, error) {
	if a.Size != b.Size {
		return Result{}, fmt.Errorf("one is %v and the other %v", a.Size, b.Size)
	}

	pairs := picturePairs(a, b)
	pairs = pairs[:metric.CountedChannels(bothOpaque(a, b, pairs[3]))]
	areas := append([]image.Rectangle{bounds(a.Size)}, windows(pairs)...)
	return measure(pairs, areas), nil
}

// bothOpaque reports whether alpha can be left out of a comparison. Alpha in the overscan counts only if both files have it.
func bothOpaque(a, b *pixel.Image, alpha channelPair) bool {
	if !a.Opaque() || !b.Opaque() {
		return false
	}
	if !isWithin(alpha.a, a.Size) && !isWithin(alpha.b, a.Size) {
		return false
	}
	// The files' exact samples may differ even where both pictures round them to 1.
	return measure([]channelPair{alpha}, []image.Rectangle{bounds(a.Size)}).Max == 0
}

func bounds(size pixel.Size) image.Rectangle { return image.Rect(0, 0, size.W, size.H) }

func isWithin(c *imagefile.Channel, size pixel.Size) bool { return c.Window.In(bounds(size)) }

// picturePairs pairs the red, green, blue and alpha channels of two pictures.
func picturePairs(a, b *pixel.Image) (pairs []channelPair) {
	first, _ := imagefile.Channels(a)
	second, _ := imagefile.Channels(b)
	for i, name := range []string{"r", "g", "b", "a"} {
		pairs = append(pairs, channelPair{name, &first.Channels[i], &second.Channels[i]})
	}
	return pairs
}

// windows returns the distinct rectangles in which the channels have samples.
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

// measure compares each pixel of the areas once. The areas may lie far apart, so it does not walk their bounding box.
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
	largest := 0.0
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
			r.MaxFinite = max(r.MaxFinite, distance)
		}
		largest = max(largest, distance)
	}

	r.Pixels++
	if largest > 0 {
		r.Differing++
	}
	if math.IsInf(largest, 0) {
		r.NotFinite++
	}
}

// Picture returns an opaque picture of the errors, multiplied by gain. An error in alpha shows in all three colours.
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
