package imagefile

import (
	"image"
	"slices"
	"sync"

	"example.com/kernelscope/internal/image/pixel"
)

// blending is how a frame's pixels meet the canvas.
type blending uint8

// The values are APNG's.
const (
	blendReplace blending = iota
	blendOver
)

// disposal is what becomes of a frame's area before the next frame.
type disposal uint8

// The values are APNG's.
const (
	disposeKeep disposal = iota
	disposeClear
	disposeRestore
)

// subframe is a frame of an animation as it is stored: a rectangle to draw on the canvas.
type subframe struct {
	area    image.Rectangle // within the canvas
	blend   blending
	dispose disposal
	decode  func() (*pixel.Image, error) // a new picture of the area's size, in the canvas's format
}

// compositor turns subframes into whole frames. Its canvas moves forward, and it keeps the frames that it has just passed
// for the goroutines that come a little late.
type compositor struct {
	size      pixel.Size
	format    pixel.Format
	subframes []subframe
	starts    []int // for each frame, the latest one from which drawing on an empty canvas gives it

	lock   sync.Mutex
	canvas *pixel.Image // nil before the first frame and after an error
	drawn  int          // the frame on the canvas
	under  *pixel.Image // what that frame covered, if it is to be restored
	passed map[int]*pixel.Image
}

func newCompositor(size pixel.Size, format pixel.Format, subframes []subframe) *compositor {
	c := &compositor{size: size, format: format, subframes: subframes, passed: map[int]*pixel.Image{}}
	start := 0
	for i, p := range subframes {
		if c.isWhole(p) && p.dispose != disposeRestore {
			start = i
		}
		c.starts = append(c.starts, start)
		if p.area == bounds(size) && p.dispose == disposeClear {
			start = i + 1
		}
	}
	return c
}

func (c *compositor) isWhole(p subframe) bool {
	return p.area == bounds(c.size) && p.blend == blendReplace
}

// compositorPictures is how many pictures a compositor needs at once, apart from the frames that it has passed.
const compositorPictures = 4

// lookBack is how many of the frames before the canvas's are kept.
func (c *compositor) lookBack() int {
	const budget, fewest, most = 512 << 20, 2, 64
	return min(max(budget/(c.size.Pixels()*c.format.Bytes()), fewest), most)
}

// frame returns a new picture.
func (c *compositor) frame(n int) (*pixel.Image, error) {
	if c.isWhole(c.subframes[n]) {
		return c.subframes[n].decode()
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	if m, ok := c.passed[n]; ok {
		delete(c.passed, n)
		return m, nil
	}

	// A start that is near is reached by drawing, so that the frames before it are kept too.
	if c.canvas == nil || c.drawn > n || c.drawn < c.starts[n]-c.lookBack() {
		c.canvas = pixel.NewImage(c.size, c.format)
		if err := c.draw(c.starts[n]); err != nil {
			return nil, err
		}
		c.keep(n)
	}
	for c.drawn < n {
		c.dispose()
		if err := c.draw(c.drawn + 1); err != nil {
			return nil, err
		}
		c.keep(n)
	}
	for i := range c.passed {
		if i < n-c.lookBack() || i > n {
			delete(c.passed, i)
		}
	}
	return c.copyArea(bounds(c.size)), nil
}

// keep saves the canvas if it is shortly before the wanted frame.
func (c *compositor) keep(wanted int) {
	if c.drawn < wanted && c.drawn >= wanted-c.lookBack() && !c.isWhole(c.subframes[c.drawn]) {
		c.passed[c.drawn] = c.copyArea(bounds(c.size))
	}
}

// row returns the canvas's bytes in one row of an area, counted from the area's top.
func (c *compositor) row(area image.Rectangle, y int) []byte {
	return c.canvas.Row(area.Min.Y + y)[area.Min.X*c.format.Bytes() : area.Max.X*c.format.Bytes()]
}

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
			drawOver(view[uint16](row), view[uint16](m.Row(y)))
		}
	}
	c.drawn = n
	return nil
}

// drawOver blends pixels with straight alpha onto others.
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
