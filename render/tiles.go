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
type tileLimits struct{ fewest, most int }

// tileLimitsFor returns the limits for a picture on the context's device. expected is the likely time of the whole draw, or
// zero if that is not known.
func tileLimitsFor(c *Context, size pixel.Size, expected time.Duration) tileLimits {
	if !c.Software() {
		// A tile that leaves part of a GPU idle takes no less time than a tile that fills the GPU.
		return tileLimits{fewest: 1 << 18, most: size.Pixels()}
	}

	// A picture may start with cheap pixels, such as a sky, and go on with costly pixels. So a tile is never more than a part of
	// the picture. A quick draw has larger parts, because the waits would otherwise be much of its time.
	parts := 64
	if expected > 0 && expected < 4*tileTime {
		parts = 8
	}
	fewest := tileRowStep * tileColumnStep * runtime.NumCPU()
	return tileLimits{fewest: fewest, most: max(size.Pixels()/parts, 16*fewest)}
}

// tileSequence covers a picture with tiles, row by row, and sizes each tile by the time of the tile before it. A tile is a band
// of whole rows, unless even the lowest band would take too long.
type tileSequence struct {
	size   pixel.Size
	limits tileLimits
	tile   image.Rectangle // The tile to draw next. It is empty once the picture is covered.
}

func newTileSequence(size pixel.Size, limits tileLimits) tileSequence {
	s := tileSequence{size: size, limits: limits}
	s.tile = s.tileAt(image.Point{}, limits.fewest)
	return s
}

// advance moves on from a tile that has taken that long.
func (s *tileSequence) advance(took time.Duration) {
	growth := min(float64(tileTime)/float64(took), maxTileGrowth)
	pixels := int(growth * float64(s.tile.Dx()*s.tile.Dy()))

	corner := image.Pt(s.tile.Max.X, s.tile.Min.Y)
	if corner.X == s.size.W {
		corner = image.Pt(0, s.tile.Max.Y)
	}
	s.tile = s.tileAt(corner, max(min(pixels, s.limits.most), s.limits.fewest))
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
