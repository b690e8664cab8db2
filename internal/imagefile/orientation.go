package imagefile

import (
	"bytes"

	"github.com/bep/imagemeta"

	"example.com/kernelscope/internal/pixel"
)

// exifOrientation reads an EXIF block, which is laid out as a TIFF file. One that cannot be read counts as upright.
func exifOrientation(exif []byte) int {
	if len(exif) == 0 {
		return 1
	}
	return orientationIn(bytes.TrimPrefix(exif, []byte("Exif\x00\x00")), imagemeta.TIFF)
}

func orientationIn(data []byte, format imagemeta.ImageFormat) int {
	found := 1
	_, _ = imagemeta.Decode(imagemeta.Options{
		R:               bytes.NewReader(data),
		ImageFormat:     format,
		Sources:         imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Tag == "Orientation" && tag.Namespace == "IFD0" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			switch v := tag.Value.(type) {
			case uint16:
				found = int(v)
			case uint32:
				found = int(v)
			}
			return imagemeta.ErrStopWalking
		},
	})
	return found
}

func turned(orientation int) bool { return orientation >= 2 && orientation <= 8 }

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

// upright undoes an EXIF orientation.
func (r Reader) upright(m *pixel.Image, orientation int) *pixel.Image {
	if !turned(orientation) {
		return m
	}
	size, start, across, down := m.Size, 0, 1, m.Size.W
	if orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8 {
		start, across = size.W-1, -across
	}
	if orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7 {
		start, down = start+(size.H-1)*size.W, -down
	}
	if orientation >= 5 {
		size.W, size.H, across, down = size.H, size.W, down, across
	}
	out := r.alloc(size, m.Format)
	out.Origin = m.Origin
	switch m.Format.Bytes() {
	case 4:
		gather[uint32](out, m, start, across, down)
	case 8:
		gather[uint64](out, m, start, across, down)
	default:
		gather[[2]uint64](out, m, start, across, down)
	}
	return out
}

// gather fills out in narrow columns, so that a transposed source stays in the cache.
func gather[P uint32 | uint64 | [2]uint64](out, m *pixel.Image, start, across, down int) {
	const columns = 64
	dst, src, width := view[P](out.Pix), view[P](m.Pix), out.Size.W
	inStrips(out, func(_, top, bottom int) {
		for left := 0; left < width; left += columns {
			for y := top; y < bottom; y++ {
				for x := left; x < min(left+columns, width); x++ {
					dst[y*width+x] = src[start+x*across+y*down]
				}
			}
		}
	})
}
