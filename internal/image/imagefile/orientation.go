package imagefile

import "example.com/kernelscope/internal/image/pixel"

func turned(orientation int) bool { return orientation >= 2 && orientation <= 8 }

// transposed reports whether an orientation swaps width and height.
func transposed(orientation int) bool { return orientation >= 5 && orientation <= 8 }

// copies is how many pictures are in memory while one is read.
func copies(orientation int) int {
	if turned(orientation) {
		return 2
	}
	return 1
}

// before returns the reader for a picture as stored, since only the upright one may come from Alloc.
func (r Reader) before(orientation int) Reader {
	if turned(orientation) {
		r.Alloc = nil
	}
	return r
}

// pixelOrder is the way through stored pixels that visits them in upright order.
type pixelOrder struct {
	size                pixel.Size // upright
	start, across, down int        // in pixels
}

func uprightOrder(size pixel.Size, orientation int) pixelOrder {
	w := pixelOrder{size: size, across: 1, down: size.W}
	if orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8 {
		w.start = size.W - 1
		w.across = -w.across
	}
	if orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7 {
		w.start += (size.H - 1) * size.W
		w.down = -w.down
	}
	if transposed(orientation) {
		w.size = pixel.Size{W: size.H, H: size.W}
		w.across, w.down = w.down, w.across
	}
	return w
}

// upright undoes an EXIF orientation, in the pixels and in the resolution.
func (r Reader) upright(m *pixel.Image, orientation int) *pixel.Image {
	if !turned(orientation) {
		return m
	}
	w := uprightOrder(m.Size, orientation)
	out := r.alloc(w.size, m.Format)
	out.SourceInfo = m.SourceInfo
	switch m.Format.Bytes() {
	case 4:
		gather[uint32](out, m, w)
	case 8:
		gather[uint64](out, m, w)
	default:
		gather[[2]uint64](out, m, w)
	}
	turnResolution(sourceOf(out), orientation)
	return out
}

func turnResolution(e *extras, orientation int) {
	if transposed(orientation) {
		e.metadata.Resolution = e.metadata.Resolution.Turned()
	}
}

// gather fills out in narrow columns, so that a transposed source stays in the cache.
func gather[P uint32 | uint64 | [2]uint64](out, m *pixel.Image, w pixelOrder) {
	const columns = 64
	dst := view[P](out.Pix)
	src := view[P](m.Pix)
	width := out.Size.W
	inStrips(out, func(_, top, bottom int) {
		for left := 0; left < width; left += columns {
			for y := top; y < bottom; y++ {
				for x := left; x < min(left+columns, width); x++ {
					dst[y*width+x] = src[w.start+x*w.across+y*w.down]
				}
			}
		}
	})
}

// uprightChannel undoes an EXIF orientation in a view of interleaved samples.
func uprightChannel(c Channel, orientation int) Channel {
	if !turned(orientation) {
		return c
	}
	w := uprightOrder(sizeOf(c.Window), orientation)
	out := newChannel(c.Name, c.Samples, bounds(w.size))
	inRows(out.Window, func(y int) {
		for x := range w.size.W {
			out.set(x, y, loadSample(c.data, c.step*(w.start+x*w.across+y*w.down), c.Samples.Bytes()))
		}
	})
	return out
}
