package imagefile

import (
	"bytes"

	"github.com/bep/imagemeta"

	"example.com/kernelscope/internal/pixel"
)

// orientation returns a JPEG's EXIF orientation. Metadata that cannot be read counts as upright.
func orientation(jpeg []byte) int {
	found := 1
	_, _ = imagemeta.Decode(imagemeta.Options{
		R:               bytes.NewReader(jpeg),
		ImageFormat:     imagemeta.JPEG,
		Sources:         imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Tag == "Orientation" && tag.Namespace == "IFD0" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			if v, ok := tag.Value.(uint16); ok {
				found = int(v)
			}
			return imagemeta.ErrStopWalking
		},
	})
	return found
}

// upright undoes an EXIF orientation.
func upright(m *pixel.Image, orientation int) *pixel.Image {
	if orientation < 2 || orientation > 8 {
		return m
	}
	transpose := orientation >= 5
	flipX := orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8
	flipY := orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7
	size, n := m.Size, m.Format.Bytes()
	if transpose {
		size.W, size.H = size.H, size.W
	}
	out := pixel.NewImage(size, m.Format)
	for y := range size.H {
		row := out.Row(y)
		for x := range size.W {
			sx, sy := x, y
			if transpose {
				sx, sy = y, x
			}
			if flipX {
				sx = m.Size.W - 1 - sx
			}
			if flipY {
				sy = m.Size.H - 1 - sy
			}
			copy(row[x*n:(x+1)*n], m.Pix[(sy*m.Size.W+sx)*n:])
		}
	}
	return out
}
