package kernelcheck

import "example.com/kernelscope/internal/image/pixel"

// Marks is a set of the pixels of a picture.
type Marks struct {
	Size pixel.Size
	Bits []byte // a bit for each pixel, row by row, from the lowest bit of each byte
}

// NewMarks returns an empty set.
func NewMarks(size pixel.Size) *Marks {
	return &Marks{Size: size, Bits: make([]byte, (size.Pixels()+7)/8)}
}

// Set adds the pixel with the given index, which counts along the rows.
func (m *Marks) Set(index int) { m.Bits[index/8] |= 1 << (index % 8) }

// Has reports whether the set holds the pixel with the given index.
func (m *Marks) Has(index int) bool { return m.Bits[index/8]>>(index%8)&1 == 1 }

// OnPicture turns a set of the work-items of a launch into the pixels that those work-items make. A launch that is as large
// as the picture, or larger, has a work-item for each pixel. In a smaller launch, each work-item makes a tile.
func (m *Marks) OnPicture(size pixel.Size, transposed bool) *Marks {
	pixels := NewMarks(size)
	launch := m.Size
	if launch.H == 1 && !transposed {
		perItem := (size.Pixels() + launch.W - 1) / launch.W
		for i := range size.Pixels() {
			if m.Has(i / perItem) {
				pixels.Set(i)
			}
		}
		return pixels
	}

	stepX := 1
	stepY := m.Size.W
	if transposed {
		launch = pixel.Size{W: launch.H, H: launch.W}
		stepX, stepY = stepY, stepX
	}
	tile := pixel.Size{W: (size.W + launch.W - 1) / launch.W, H: (size.H + launch.H - 1) / launch.H}
	for y := range size.H {
		row := y / tile.H * stepY
		for x := range size.W {
			if m.Has(row + x/tile.W*stepX) {
				pixels.Set(y*size.W + x)
			}
		}
	}
	return pixels
}
