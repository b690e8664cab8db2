package imagefile

// #include "tiffshim.h"
import "C"

import (
	"encoding/binary"
	"fmt"
	"math"
	"unsafe"

	"example.com/kernelscope/internal/pixel"
)

func (p *tiffPicture) readYCbCr(m *pixel.Image) error {
	words := view[uint32](m.Pix)
	if C.ks_tiff_read_rgba(p.f, (*C.uint32_t)(&words[0])) == 0 {
		return fmt.Errorf("in the pixels: %w", tiffError(p.f))
	}
	for i, word := range words {
		binary.LittleEndian.PutUint32(m.Pix[4*i:], word)
	}
	return nil
}

// readTIFF goes through the picture in bands that are one strip or tile high.
func readTIFF[T sample](p *tiffPicture, m *pixel.Image, one T) error {
	width, channels, together, stride := p.size.W, len(p.kept), p.interleaved(), p.stride()
	raw, line := make([]byte, stride*p.chunk.H), make([]T, p.chunk.W*together)
	band := make([]T, width*min(p.chunk.H, p.size.H)*channels)
	planes := []int{0}
	if together == 1 {
		planes = p.kept
	}
	for top := 0; top < p.size.H; top += p.chunk.H {
		rows := min(p.chunk.H, p.size.H-top)
		for left := 0; left < width; left += p.chunk.W {
			columns := min(p.chunk.W, width-left)
			for slot, plane := range planes {
				if C.ks_tiff_read(p.f, C.uint32_t(left), C.uint32_t(top), C.uint16_t(plane), unsafe.Pointer(&raw[0]), C.int64_t(rows*stride)) == 0 {
					return fmt.Errorf("at row %d, column %d: %w", top, left, tiffError(p.f))
				}
				for y := range rows {
					src, dst := unpackTIFF(p, line, raw[y*stride:][:stride]), band[(y*width+left)*channels:][:columns*channels]
					switch together {
					case channels:
						copy(dst, src)
					case 1:
						for x := range columns {
							dst[x*channels+slot] = src[x]
						}
					default:
						for i := range dst {
							dst[i] = src[i/channels*together+p.kept[i%channels]]
						}
					}
				}
			}
		}
		colourTIFF(p, view[T](m.Pix)[4*top*width:][:4*rows*width], band[:rows*width*channels], one)
	}
	return nil
}

// unpackTIFF returns a row's samples as T, in line if they need converting. Integers keep their range, up to 16 bits.
func unpackTIFF[T sample](p *tiffPicture, line []T, raw []byte) []T {
	switch bits := int(p.f.bits); bits {
	case 8 * int(unsafe.Sizeof(line[0])):
		return view[T](raw)
	case 64:
		for i, v := range view[float64](raw) {
			line[i] = T(math.Float32bits(float32(v)))
		}
	case 32:
		for i, v := range view[uint32](raw) {
			line[i] = T((uint64(v) + 0x8000) / 0x10001)
		}
	default:
		var window uint32
		held := 0
		for i := range line {
			for ; held < bits; held, raw = held+8, raw[1:] {
				window = window<<8 | uint32(raw[0])
			}
			held -= bits
			line[i] = T(window >> held & (1<<bits - 1))
		}
	}
	return line
}

// colourTIFF makes RGBA of the kept samples, and may change them.
func colourTIFF[T sample](p *tiffPicture, rgba, src []T, one T) {
	channels, full, paletted := len(p.kept), uint32(one), p.palette[0] != nil
	if most := uint32(1)<<min(p.f.bits, 16) - 1; !p.float() && most != full {
		for i, v := range src {
			if !paletted || i%channels != 0 {
				src[i] = T((uint32(v)*full + most/2) / most)
			}
		}
	}
	if p.colours == 4 {
		for ; len(src) > 0; rgba, src = rgba[4:], src[channels:] {
			for c := range 3 {
				rgba[c] = T((uint32(one-src[c])*uint32(one-src[3]) + full/2) / full)
			}
			if rgba[3] = one; channels == 5 {
				rgba[3] = src[4]
			}
		}
		return
	}
	if p.f.photometric == C.PHOTOMETRIC_MINISWHITE {
		for i := 0; i < len(src); i += channels {
			src[i] = one - src[i]
		}
	}
	expand(rgba, src, channels, one)
	for shift := 16 - 8*unsafe.Sizeof(one); paletted && len(rgba) > 0; rgba = rgba[4:] {
		for c, values := range p.palette {
			rgba[c] = T(values[rgba[c]] >> shift)
		}
	}
}
