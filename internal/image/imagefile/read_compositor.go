package imagefile

import (
	"fmt"
	"image"
	"slices"
	"sync"

	"example.com/kernelscope/internal/image/pixel"
)

// blending is how a frame's pixels are combined with the canvas.
type blending uint8

// The values are those that APNG stores.
const (
	blendReplace blending = iota
	blendOver
)

// disposal is what happens to a frame's area of the canvas before the next frame is drawn.
type disposal uint8

// The values are those that APNG stores.
const (
	disposeKeep disposal = iota
	disposeClear
	disposeRestore
)

// subframe is a frame of an animation as the file stores it: a rectangle to draw on the canvas.
type subframe struct {
	area    image.Rectangle // within the canvas
	blend   blending
	dispose disposal
	decode  func() (*pixel.Image, error) // returns a new picture of the area's size, in the canvas's format
}

// checkSubframe returns an error unless a frame's area lies within the canvas.
func checkSubframe(area image.Rectangle, canvas pixel.Size) error {
	if area.Empty() || !area.In(bounds(canvas)) {
		return fmt.Errorf("its area of %v at %v does not lie on the canvas of %v", sizeOf(area), area.Min, canvas)
	}
	return nil
}

// compositor turns the subframes of an APNG or WebP into whole frames, by drawing them on a canvas in order. Goroutines
// ask for frames in only roughly rising order, so it caches the frames that the canvas has just passed.
type compositor struct {
	size      pixel.Size
	format    pixel.Format
	subframes []subframe
	keyFrames []int // for each frame, the latest frame from which drawing on an empty canvas gives the right result

	lock   sync.Mutex
	canvas *pixel.Image         // nil before the first frame and after an error
	drawn  int                  // the number of the frame on the canvas
	under  *pixel.Image         // what that frame covered, if its disposal is disposeRestore
	cache  map[int]*pixel.Image // recent frames that the canvas has passed and that have not been asked for yet
}

func newCompositor(size pixel.Size, format pixel.Format, subframes []subframe) *compositor {
	c := &compositor{size: size, format: format, subframes: subframes, cache: map[int]*pixel.Image{}}
	start := 0
	for i, p := range subframes {
		if c.coversCanvas(p) && p.dispose != disposeRestore {
			start = i
		}
		c.keyFrames = append(c.keyFrames, start)
		if p.area == bounds(size) && p.dispose == disposeClear {
			start = i + 1
		}
	}
	return c
}

// coversCanvas reports whether a subframe replaces every pixel, and so does not depend on earlier frames.
func (c *compositor) coversCanvas(p subframe) bool {
	return p.area == bounds(c.size) && p.blend == blendReplace
}

// compositorPictures is how many pictures a compositor needs at once, apart from the cached frames.
const compositorPictures = 4

// cacheLength returns how many frames are cached before the frame on the canvas.
func (c *compositor) cacheLength() int {
	const budget, fewest, most = 512 << 20, 2, 64
	return min(max(budget/(c.size.Pixels()*c.format.Bytes()), fewest), most)
}

// frame returns frame n as a new picture, which the caller owns.
func (c *compositor) frame(n int) (*pixel.Image, error) {
	if c.coversCanvas(c.subframes[n]) {
		return c.subframes[n].decode()
	}

	c.lock.Lock()
	defer c.lock.Unlock()
	if m, ok := c.cache[n]; ok {
		delete(c.cache, n)
		return m, nil
	}

	// The canvas restarts if it is past the frame or far behind the frame's key frame. A key frame that is near is reached
	// by drawing instead, so that the frames before it are cached too.
	if c.canvas == nil || c.drawn > n || c.drawn < c.keyFrames[n]-c.cacheLength() {
		c.canvas = pixel.NewImage(c.size, c.format)
		if err := c.draw(c.keyFrames[n]); err != nil {
			return nil, err
		}
		c.cacheCanvas(n)
	}
	for c.drawn < n {
		c.dispose()
		if err := c.draw(c.drawn + 1); err != nil {
			return nil, err
		}
		c.cacheCanvas(n)
	}

	for i := range c.cache {
		if i < n-c.cacheLength() || i > n {
			delete(c.cache, i)
		}
	}
	return c.copyArea(bounds(c.size)), nil
}

// cacheCanvas caches a copy of the canvas if its frame is shortly before the wanted frame.
func (c *compositor) cacheCanvas(wanted int) {
	if c.drawn < wanted && c.drawn >= wanted-c.cacheLength() && !c.coversCanvas(c.subframes[c.drawn]) {
		c.cache[c.drawn] = c.copyArea(bounds(c.size))
	}
}

// row returns the canvas's bytes in one row of an area, counted from the area's top.
func (c *compositor) row(area image.Rectangle, y int) []byte {
	return c.canvas.Row(area.Min.Y + y)[area.Min.X*c.format.Bytes() : area.Max.X*c.format.Bytes()]
}

// copyArea returns an area of the canvas as a new picture.
func (c *compositor) copyArea(area image.Rectangle) *pixel.Image {
	if area == bounds(c.size) {
		return &pixel.Image{Size: c.size, Format: c.format, Pix: slices.Clone(c.canvas.Pix)}
	}
	m := pixel.NewImage(sizeOf(area), c.format)
	for y := range area.Dy() {
		copy(m.Row(y), c.row(area, y))
	}
	return m
}

// dispose applies the disposal of the frame on the canvas.
func (c *compositor) dispose() {
	p := c.subframes[c.drawn]
	for y := range p.area.Dy() {
		switch p.dispose {
		case disposeClear:
			clear(c.row(p.area, y))
		case disposeRestore:
			copy(c.row(p.area, y), c.under.Row(y))
		}
	}
}

// draw decodes subframe n and blends it onto the canvas.
func (c *compositor) draw(n int) error {
	p := c.subframes[n]
	m, err := p.decode()
	if err != nil {
		c.canvas = nil
		return err
	}
	if p.dispose == disposeRestore {
		c.under = c.copyArea(p.area)
	}
	for y := range p.area.Dy() {
		row := c.row(p.area, y)
		switch {
		case p.blend == blendReplace:
			copy(row, m.Row(y))
		case c.format == pixel.RGBA8:
			drawOver(row, m.Row(y))
		default:
			drawOver(viewAs[uint16](row), viewAs[uint16](m.Row(y)))
		}
	}
	c.drawn = n
	return nil
}

// drawOver blends the pixels of top over those of canvas. Both have straight alpha.
func drawOver[T uint8 | uint16](canvas, top []T) {
	full := uint64(^T(0))
	for i := 0; i < len(top); i += 4 {
		under := canvas[i : i+4]
		over := top[i : i+4]
		overWeight := uint64(over[3]) * full
		underWeight := uint64(under[3]) * uint64(^over[3])
		if underWeight == 0 {
			copy(under, over)
			continue
		}
		total := overWeight + underWeight
		for c := range 3 {
			under[c] = T((uint64(over[c])*overWeight + uint64(under[c])*underWeight + total/2) / total)
		}
		under[3] = T((total + full/2) / full)
	}
}
