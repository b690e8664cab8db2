package imagefile

import "example.com/kernelscope/internal/image/pixel"

// isReoriented reports whether an EXIF orientation rotates or flips the picture. 1 is upright, and 0 is unknown.
func isReoriented(orientation int) bool { return orientation >= 2 && orientation <= 8 }

// isTransposed reports whether an EXIF orientation swaps width and height.
func isTransposed(orientation int) bool { return orientation >= 5 && orientation <= 8 }

// orientationCopies returns how many copies of a picture are in memory while it is read and turned upright.
func orientationCopies(orientation int) int {
	if isReoriented(orientation) {
		return 2
	}
	return 1
}

// forStored returns the reader that allocates the picture as the file stores it. If that picture is only a step towards
// the upright picture, it must not come from Alloc, which is called at most once for a frame.
func (r Reader) forStored(orientation int) Reader {
	if isReoriented(orientation) {
		r.Alloc = nil
	}
	return r
}

// pixelOrder describes the walk through stored pixels that visits them in upright order. The upright pixel (x, y) is the
// stored pixel with the index start + x*across + y*down.
type pixelOrder struct {
	size                pixel.Size // the upright size
	start, across, down int
}

func uprightOrder(size pixel.Size, orientation int) pixelOrder {
	order := pixelOrder{size: size, across: 1, down: size.W}
	if orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8 {
		order.start = size.W - 1
		order.across = -order.across
	}
	if orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7 {
		order.start += (size.H - 1) * size.W
		order.down = -order.down
	}
	if isTransposed(orientation) {
		order.size = pixel.Size{W: size.H, H: size.W}
		order.across, order.down = order.down, order.across
	}
	return order
}

// upright applies an EXIF orientation to a picture's pixels and resolution. It returns m itself if m is upright already.
func (r Reader) upright(m *pixel.Image, orientation int) *pixel.Image {
	if !isReoriented(orientation) {
		return m
	}
	order := uprightOrder(m.Size, orientation)
	out := r.alloc(order.size, m.Format)
	out.SourceInfo = m.SourceInfo
	switch m.Format.Bytes() {
	case 4:
		copyUpright[uint32](out, m, order)
	case 8:
		copyUpright[uint64](out, m, order)
	default:
		copyUpright[[2]uint64](out, m, order)
	}
	orientResolution(extrasOf(out), orientation)
	return out
}

func orientResolution(e *extras, orientation int) {
	if isTransposed(orientation) {
		e.metadata.Resolution = e.metadata.Resolution.Transposed()
	}
}

// copyUpright copies the pixels of m to out in the given order. It works in narrow columns, so that a transposed source
// stays in the cache.
func copyUpright[P uint32 | uint64 | [2]uint64](out, m *pixel.Image, order pixelOrder) {
	const columns = 64
	dst := viewAs[P](out.Pix)
	src := viewAs[P](m.Pix)
	width := out.Size.W
	parallelStrips(out, func(_, top, bottom int) {
		for left := 0; left < width; left += columns {
			for y := top; y < bottom; y++ {
				for x := left; x < min(left+columns, width); x++ {
					dst[y*width+x] = src[order.start+x*order.across+y*order.down]
				}
			}
		}
	})
}

// uprightChannel applies an EXIF orientation to a channel that is a view of interleaved samples.
func uprightChannel(c Channel, orientation int) Channel {
	if !isReoriented(orientation) {
		return c
	}
	order := uprightOrder(sizeOf(c.Window), orientation)
	out := newChannel(c.Name, c.Samples, bounds(order.size))
	parallelRows(out.Window, func(y int) {
		for x := range order.size.W {
			out.set(x, y, loadSample(c.data, c.step*(order.start+x*order.across+y*order.down), c.Samples.Bytes()))
		}
	})
	return out
}
