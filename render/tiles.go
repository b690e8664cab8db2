package render

import (
	"image"
	"runtime"
	"time"

	"example.com/kernelscope/internal/image/pixel"
)

const (
	// tileTime is how long a tile should take. It is about as long as the window has to wait for its own draw.
	tileTime = 20 * time.Millisecond
	// maxTileGrowth limits a tile to this many times the pixels of the tile before it, since pixels differ in cost.
	maxTileGrowth = 4

	// llvmpipe shades blocks of 4x4 pixels, and gives each bin of 64x64 pixels to one thread.
	tileRowStep    = 4
	tileColumnStep = 64
)

// tileLimits are the fewest and the most pixels that a tile should have.
type tileLimits struct {
	fewest, most int
	// fillsDevice means that even the smallest tile keeps the whole device busy.
	fillsDevice bool
}

// tileLimitsFor returns the limits for a picture on the context's device. expected is the likely time of the whole draw, or
// zero if that is not known.
//
// A picture may start with cheap pixels, such as a sky, and go on with costly pixels. So a tile is never more than a part of
// the picture. A quick draw has larger parts, because the waits would otherwise be much of its time.
func tileLimitsFor(c *Context, size pixel.Size, expected time.Duration) tileLimits {
	const parts = 64
	isQuick := expected > 0 && expected < 4*tileTime
	if !c.Software() {
		// An H200 shades about 8000 pixels at once, and a large graphics card about 250,000.
		limits := tileLimits{fewest: 1 << 13, most: max(size.Pixels()/parts, 1<<18)}
		if isQuick {
			limits.most = size.Pixels()
		}
		return limits
	}

	fewest := tileRowStep * tileColumnStep * runtime.NumCPU()
	most := size.Pixels() / parts
	if isQuick {
		most = size.Pixels() / 8
	}
	return tileLimits{fewest: fewest, most: max(most, 16*fewest), fillsDevice: true}
}

// tileSequence covers a picture with tiles, row by row, and sizes each tile by the time of the tile before it. A tile is a band
// of whole rows, unless even the lowest band would take too long.
type tileSequence struct {
	size   pixel.Size
	limits tileLimits
	tile   image.Rectangle // The tile to draw next. It is empty once the picture is covered.
	wanted int             // The pixels that the tile was meant to have.

	smallestTook time.Duration // The time of the latest tile that had the fewest pixels.
}

func newTileSequence(size pixel.Size, limits tileLimits) tileSequence {
	s := tileSequence{size: size, limits: limits, wanted: limits.fewest}
	s.tile = s.tileAt(image.Point{}, s.wanted)
	return s
}

// advance moves on from a tile that has taken that long.
func (s *tileSequence) advance(took time.Duration) {
	s.wanted = max(min(s.pixelsAfter(took), s.limits.most), s.limits.fewest)
	corner := image.Pt(s.tile.Max.X, s.tile.Min.Y)
	if corner.X == s.size.W {
		corner = image.Pt(0, s.tile.Max.Y)
	}
	s.tile = s.tileAt(corner, s.wanted)
}

// pixelsAfter returns how many pixels the next tile should have, if the present tile has taken that long.
func (s *tileSequence) pixelsAfter(took time.Duration) int {
	drawn := s.tile.Dx() * s.tile.Dy()
	if s.limits.fillsDevice {
		return scaledTo(tileTime, drawn, took)
	}

	// A tile that leaves part of a GPU idle takes no less time than a tile that fills the GPU. So even slow tiles grow, until
	// they take longer than the smallest tile.
	if drawn <= s.limits.fewest {
		s.smallestTook = took
	}
	target := max(tileTime, s.smallestTook*3/2)
	if took > target {
		return scaledTo(target, drawn, took)
	}
	// Rounding and the ends of rows make a tile smaller than was wanted, which must not undo that slow growth.
	return max(s.wanted, scaledTo(target, min(s.wanted, 2*drawn), took))
}

// scaledTo returns how many pixels take the target time, given the time of some other number of pixels.
func scaledTo(target time.Duration, pixels int, took time.Duration) int {
	growth := min(float64(target)/float64(took), maxTileGrowth)
	return int(growth * float64(pixels))
}

// tileAt returns the tile of about that many pixels that starts at the corner.
func (s *tileSequence) tileAt(corner image.Point, pixels int) image.Rectangle {
	extent := image.Pt(s.size.W, pixels/s.size.W/tileRowStep*tileRowStep)
	if corner.X > 0 || extent.Y == 0 {
		extent = image.Pt(pixels/tileRowStep/tileColumnStep*tileColumnStep, tileRowStep)
	}
	tile := image.Rectangle{Min: corner, Max: corner.Add(extent)}
	return tile.Intersect(image.Rect(0, 0, s.size.W, s.size.H))
}
