package pixel

import (
	"encoding/binary"
	"math"
)

// MakeOpaque sets every alpha to 1, and leaves the colours.
func (m *Image) MakeOpaque() {
	one := NewImage(Size{W: 1, H: 1}, m.Format)
	one.Set(0, 0, [4]float32{3: 1})
	step := len(one.Pix)
	for at, alpha := step*3/4, one.Pix[step*3/4:]; at < len(m.Pix); at += step {
		copy(m.Pix[at:], alpha)
	}
}

// Opaque reports whether every alpha is 1. It reads 64 bits at a time, since it runs on every frame of a render.
func (m *Image) Opaque() bool {
	const blockBytes = 32 // which is a whole number of pixels in every format
	pixels := Size{W: blockBytes / m.Format.Bytes(), H: 1}
	want := NewImage(pixels, m.Format)
	mask := make([]byte, blockBytes)
	want.MakeOpaque()
	for i := range mask {
		if step := m.Format.Bytes(); i%step >= step*3/4 {
			mask[i] = math.MaxUint8
		}
	}
	wanted := blockOf(want.Pix)
	masks := blockOf(mask)

	rest := m.Pix
	word := binary.NativeEndian
	for ; len(rest) >= blockBytes; rest = rest[blockBytes:] {
		first := (word.Uint64(rest)^wanted[0])&masks[0] | (word.Uint64(rest[8:])^wanted[1])&masks[1]
		second := (word.Uint64(rest[16:])^wanted[2])&masks[2] | (word.Uint64(rest[24:])^wanted[3])&masks[3]
		if first|second != 0 {
			return false
		}
	}
	for i, value := range rest {
		if value&mask[i] != want.Pix[i] {
			return false
		}
	}
	return true
}

func blockOf(data []byte) (block [4]uint64) {
	for i := range block {
		block[i] = binary.NativeEndian.Uint64(data[8*i:])
	}
	return block
}

// HidesAPart reports whether alpha hides some of the picture's colours and shows others, as a mask does.
// A kernel that merely treats alpha like a colour, scaling or inverting it, makes no such picture of an opaque one.
func (m *Image) HidesAPart() bool {
	hides := m.hidesAColor()
	shows := !m.Every(func(c [4]float32) bool { return c[3] <= 0 })
	return hides && shows
}

func (m *Image) hidesAColor() bool {
	if m.Format != RGBA8 {
		return !m.Every(func(c [4]float32) bool { return c[3] > 0 || c[0] == 0 && c[1] == 0 && c[2] == 0 })
	}
	for rest := m.Pix; len(rest) >= 4; rest = rest[4:] {
		if rest[3] == 0 && rest[0]|rest[1]|rest[2] != 0 {
			return true
		}
	}
	return false
}

// Flatten gives the picture the colours that it has over a grey. Its alpha stays, and no longer applies.
func (m *Image) Flatten(background float32) {
	for y := range m.Size.H {
		for x := range m.Size.W {
			c := m.At(x, y)
			alpha := c[3]
			switch {
			case alpha == 1:
				continue
			case alpha <= 0: // whatever the colour is, NaN included
				c = [4]float32{background, background, background, alpha}
			case alpha < 1:
				for i := range 3 {
					c[i] = background + alpha*(c[i]-background)
				}
			}
			m.Set(x, y, c)
		}
	}
}
