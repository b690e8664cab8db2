package pixel

import (
	"encoding/binary"
	"math"
)

// MakeOpaque sets every alpha to 1, and leaves the colours as they are.
func (m *Image) MakeOpaque() {
	one := NewImage(Size{W: 1, H: 1}, m.Format)
	one.Set(0, 0, [4]float32{3: 1})
	step := len(one.Pix)
	alphaOffset := step * 3 / 4
	alpha := one.Pix[alphaOffset:]
	for at := alphaOffset; at < len(m.Pix); at += step {
		copy(m.Pix[at:], alpha)
	}
}

// Opaque reports whether every alpha is 1. It reads 64 bits at a time, since it runs on every frame of a render.
func (m *Image) Opaque() bool {
	// A block is compared with a block of opaque pixels, under a mask that selects the bytes of alpha.
	const blockBytes = 32 // This is a whole number of pixels in every format.
	pixels := Size{W: blockBytes / m.Format.Bytes(), H: 1}
	want := NewImage(pixels, m.Format)
	mask := make([]byte, blockBytes)
	want.MakeOpaque()
	for i := range mask {
		if step := m.Format.Bytes(); i%step >= step*3/4 {
			mask[i] = math.MaxUint8
		}
	}
	wanted := blockWords(want.Pix)
	masks := blockWords(mask)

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

// blockWords returns a block's 32 bytes as four words.
func blockWords(data []byte) (block [4]uint64) {
	for i := range block {
		block[i] = binary.NativeEndian.Uint64(data[8*i:])
	}
	return block
}

// HasAlphaMask reports whether alpha hides some of the picture's colours and shows others, as a mask does. A kernel that
// merely treats alpha like a colour, by scaling or inverting it, never makes such a picture from an opaque picture.
func (m *Image) HasAlphaMask() bool {
	hides := m.hidesAColor()
	shows := !m.Every(func(c [4]float32) bool { return c[3] <= 0 })
	return hides && shows
}

// hidesAColor reports whether any fully transparent pixel has a colour other than black.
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

// Flatten composites the picture's colours over a grey background. Alpha keeps its values, which the caller must then ignore.
func (m *Image) Flatten(background float32) {
	for y := range m.Size.Rows() {
		for x := range m.Size.W {
			c := m.At(x, y)
			alpha := c[3]
			switch {
			case alpha == 1:
				continue
			case alpha <= 0: // The colour does not matter, even if it is NaN.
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
