// Package hatch draws a set of marked pixels as stripes with an outline, in the window's own pixels. The stripes let the
// picture show through, and the outline keeps a single pixel in sight at any zoom.
package hatch

import (
	"image"
	"math"

	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/image/pixel"
)

// stripeWidth is the width of a stripe along a row, in window pixels.
const stripeWidth = 6

// View says where a picture lies in the window. The marks are stretched over the picture, whatever their own size.
type View struct {
	Left, Top, Width, Height float64
	Clip                     image.Rectangle // The part of the window to draw.
}

// Draw returns a picture that is as large as the view's Clip, and is transparent where nothing is marked.
func Draw(sets []*kernelcheck.Marks, view View, color [3]byte) *pixel.Image {
	// The colours have straight alpha. Light and dark stripes alternate, so that the marks show on a picture of any colour.
	outlineColor := [4]byte{color[0], color[1], color[2], 255}
	stripeColors := [2][4]byte{{color[0], color[1], color[2], 150}, {0, 0, 0, 80}}

	size := pixel.Size{W: view.Clip.Dx(), H: view.Clip.Dy()}
	// covered has a border of one pixel, so that the outline needs no test of bounds.
	stride := size.W + 2
	covered := make([]bool, stride*(size.H+2))
	for _, marks := range sets {
		cover(covered, marks, view)
	}

	m := pixel.NewImage(size, pixel.RGBA8)
	for y := range size.H {
		above := covered[y*stride:]
		here := above[stride:]
		below := here[stride:]
		row := m.Row(y)
		for x := range size.W {
			switch {
			case here[x+1]:
				*(*[4]byte)(row[4*x:]) = stripeColors[(x+y)/stripeWidth%2]
			case here[x] || here[x+2] || above[x] || above[x+1] || above[x+2] || below[x] || below[x+1] || below[x+2]:
				*(*[4]byte)(row[4*x:]) = outlineColor
			}
		}
	}
	return m
}

// cover sets the window pixels that show a marked pixel. covered holds the view's Clip, with a border of one pixel.
func cover(covered []bool, marks *kernelcheck.Marks, view View) {
	clip := view.Clip.Inset(-1)
	columns := spans(clip.Min.X, clip.Dx(), view.Left, view.Width, marks.Size.W)
	rows := spans(clip.Min.Y, clip.Dy(), view.Top, view.Height, marks.Size.H)
	for y, rowSpan := range rows {
		line := covered[y*clip.Dx():]
		for row := rowSpan.from; row < rowSpan.to; row++ {
			start := row * marks.Size.W
			if !anyBit(marks.Bits, start, start+marks.Size.W) {
				continue
			}
			for x, column := range columns {
				line[x] = line[x] || anyBit(marks.Bits, start+column.from, start+column.to)
			}
		}
	}
}

// span is a range of the marks' rows or columns. It excludes to.
type span struct{ from, to int }

// spans returns what each of count window pixels shows along one axis, from the pixel first on. The picture starts at origin,
// is extent window pixels long, and has side marks. Each mark that is in sight is in at least one span.
func spans(first, count int, origin, extent float64, side int) []span {
	scale := float64(side) / extent
	list := make([]span, count)
	for i := range list {
		start := (float64(first+i) - origin) * scale
		end := (float64(first+i+1) - origin) * scale
		from := int(math.Floor(start))
		to := int(math.Floor(end))
		if scale <= 1 { // A window pixel shows the mark under its centre, as it does the picture's pixel.
			from = int(math.Floor((start + end) / 2))
			to = from + 1
		}
		list[i] = span{max(from, 0), min(to, side)}
	}
	return list
}

// anyBit reports whether any bit is set, from the index from up to the index to.
func anyBit(bits []byte, from, to int) bool {
	for from < to {
		count := min(8-from&7, to-from)
		if int(bits[from>>3])>>(from&7)&(1<<count-1) != 0 {
			return true
		}
		from += count
	}
	return false
}
