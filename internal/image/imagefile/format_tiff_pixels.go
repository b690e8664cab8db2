package imagefile

// #include "format_tiff_shim.h"
import "C"

import (
	"encoding/binary"
	"fmt"
	"math"
	"unsafe"

	"example.com/kernelscope/internal/image/pixel"
)

// readPicture returns the page's colours and alpha, neither turned upright nor unpremultiplied. The samples must not be wide.
func (p *tiffPageReader) readPicture(r Reader) (m *pixel.Image, err error) {
	m = pixel.NewImage(p.size, p.format)
	m.SourceInfo.Grey = p.colourBands() == 1
	switch {
	case p.f.photometric == C.PHOTOMETRIC_YCBCR:
		err = p.readYCbCr(m)
	case p.colours == 4 && p.format == pixel.RGBA8:
		err = readTIFFCMYK[uint8](p, r, m)
	case p.colours == 4:
		err = readTIFFCMYK[uint16](p, r, m)
	case p.format == pixel.RGBA8:
		err = readTIFFColours[uint8](p, m, math.MaxUint8)
	case p.format == pixel.RGBA16:
		err = readTIFFColours[uint16](p, m, math.MaxUint16)
	case p.format == pixel.RGBA16F:
		m.SourceInfo.Samples = pixel.SamplesHalf
		err = readTIFFColours[uint16](p, m, halfOne)
	default:
		err = readTIFFColours[uint32](p, m, floatOne)
	}
	return m, err
}

func (p *tiffPageReader) readYCbCr(m *pixel.Image) error {
	words := viewAs[uint32](m.Pix)
	if C.ks_tiff_read_rgba(p.f, (*C.uint32_t)(&words[0])) == 0 {
		return fmt.Errorf("in the pixels: %w", tiffError(p.f))
	}
	for i, word := range words {
		binary.LittleEndian.PutUint32(m.Pix[4*i:], word)
	}
	return nil
}

// readTIFFColours reads grey, RGB or palette pixels. one is the alpha of an opaque pixel.
func readTIFFColours[T sample](p *tiffPageReader, m *pixel.Image, one T) error {
	kept := p.pictureSamples()
	return readTIFFRows(p, kept, func(first int, block []T) {
		rgba := viewAs[T](m.Pix)[4*first:][:4*len(block)/len(kept)]
		expandToRGBA(rgba, block, len(kept), one)
		if p.palette[0] == nil {
			return
		}
		shift := 16 - 8*unsafe.Sizeof(one) // The palette's entries have 16 bits.
		for ; len(rgba) > 0; rgba = rgba[4:] {
			for c, values := range p.palette {
				rgba[c] = T(values[rgba[c]] >> shift)
			}
		}
	})
}

// readTIFFCMYK reads CMYK pixels and converts them. The inks take all four channels, so any alpha is set aside meanwhile.
func readTIFFCMYK[T uint8 | uint16](p *tiffPageReader, r Reader, m *pixel.Image) error {
	kept := p.pictureSamples()
	pixels := viewAs[T](m.Pix)
	full := uint32(^T(0))
	var alphas []T
	err := readTIFFRows(p, kept, func(first int, block []T) {
		for inks := pixels[4*first:]; len(block) > 0; block = block[len(kept):] {
			copy(inks[:4], block)
			if p.alpha != absent {
				alphas = append(alphas, block[4])
			}
			for c := 0; p.premultiplied && block[4] != 0 && c < 4; c++ {
				inks[c] = T(min((uint32(inks[c])*full+uint32(block[4])/2)/uint32(block[4]), full))
			}
			inks = inks[4:]
		}
	})
	if err != nil {
		return err
	}

	r.convertCMYK(m, p.profile())
	for i, alpha := range alphas {
		pixels[4*i+3] = alpha
	}
	return nil
}

// readAllSamples reads every sample of the page without turning it upright, and returns a view of each channel.
func (p *tiffPageReader) readAllSamples() (channels []Channel, err error) {
	count := int(p.f.samples)
	data := make([]byte, p.size.Pixels()*count*p.samples.Bytes())
	switch p.samples.Bytes() {
	case 1:
		err = readTIFFSamples(p, data)
	case 2:
		err = readTIFFSamples(p, viewAs[uint16](data))
	case 4:
		err = readTIFFSamples(p, viewAs[uint32](data))
	default:
		err = readTIFFSamples(p, viewAs[uint64](data))
	}
	return interleaved(data, p.size, p.samples, count), err
}

func readTIFFSamples[T sample](p *tiffPageReader, out []T) error {
	all := make([]int, p.f.samples)
	for i := range all {
		all[i] = i
	}
	return readTIFFRows(p, all, func(first int, block []T) { copy(out[first*len(all):], block) })
}

// readTIFFRows reads the page in blocks of rows that are one strip or tile high. For each block it calls take with the
// index of the block's first pixel, and with the samples whose indices are in kept, interleaved.
func readTIFFRows[T sample](p *tiffPageReader, kept []int, take func(first int, block []T)) error {
	width := p.size.W
	channels := len(kept)
	together := p.interleavedSamples()
	stride := p.stride()
	raw := make([]byte, stride*p.chunk.H)
	line := make([]T, p.chunk.W*together)
	block := make([]T, width*min(p.chunk.H, p.size.H)*channels)
	planes := []int{0}
	if together == 1 {
		planes = kept
	}

	for top := 0; top < p.size.H; top += p.chunk.H {
		rows := min(p.chunk.H, p.size.H-top)
		for left := 0; left < width; left += p.chunk.W {
			columns := min(p.chunk.W, width-left)
			for slot, plane := range planes {
				ok := C.ks_tiff_read(p.f, C.uint32_t(left), C.uint32_t(top), C.uint16_t(plane), unsafe.Pointer(&raw[0]), C.int64_t(rows*stride))
				if ok == 0 {
					return fmt.Errorf("at row %d, column %d: %w", top, left, tiffError(p.f))
				}
				for y := range rows {
					src := unpackTIFF(p, line, raw[y*stride:][:stride])
					dst := block[(y*width+left)*channels:][:columns*channels]
					switch together {
					case channels:
						copy(dst, src)
					case 1:
						for x := range columns {
							dst[x*channels+slot] = src[x]
						}
					default:
						for i := range dst {
							dst[i] = src[i/channels*together+kept[i%channels]]
						}
					}
				}
			}
		}

		filled := block[:rows*width*channels]
		normalizeTIFF(p, filled, channels)
		take(top*width, filled)
	}
	return nil
}

// unpackTIFF returns a row's samples as T. If they need converting, it uses line as the buffer. Integers of fewer bits
// than T are not scaled.
func unpackTIFF[T sample](p *tiffPageReader, line []T, raw []byte) []T {
	switch bits := int(p.f.bits); bits {
	case 8 * int(unsafe.Sizeof(line[0])):
		return viewAs[T](raw)
	case 32:
		for i, v := range viewAs[uint32](raw) {
			line[i] = T((uint64(v) + 0x8000) / 0x10001)
		}
	default:
		var window uint32
		held := 0
		for i := range line {
			for ; held < bits; held += 8 {
				window = window<<8 | uint32(raw[0])
				raw = raw[1:]
			}
			held -= bits
			line[i] = T(window >> held & (1<<bits - 1))
		}
	}
	return line
}

// normalizeTIFF scales integers of fewer bits to the whole range of T, and inverts a page in which zero is white.
// It leaves an index into a palette as it is.
func normalizeTIFF[T sample](p *tiffPageReader, block []T, channels int) {
	if bits := int(p.f.bits); bits < 8*int(unsafe.Sizeof(block[0])) {
		for i, v := range block {
			if p.palette[0] == nil || i%channels != 0 {
				block[i] = T(rescale(int(v), 1<<bits-1, int(^T(0))))
			}
		}
	}
	if p.f.photometric == C.PHOTOMETRIC_MINISWHITE {
		for i := 0; i < len(block); i += channels {
			block[i] = ^block[i]
		}
	}
}
