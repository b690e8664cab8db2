package imagefile

// #include "tiffshim.h"
import "C"

import (
	"encoding/binary"
	"fmt"
	"math"
	"unsafe"

	"example.com/kernelscope/internal/image/pixel"
)

// readPicture returns the colours and the alpha as they are stored, of a page whose samples are not wide.
func (p *tiffPicture) readPicture(r Reader) (m *pixel.Image, err error) {
	m = pixel.NewImage(p.size, p.format)
	m.SourceInfo.Grey = p.bandColours() == 1
	switch {
	case p.f.photometric == C.PHOTOMETRIC_YCBCR:
		err = p.readYCbCr(m)
	case p.colours == 4 && p.format == pixel.RGBA8:
		err = readTIFFInks[uint8](p, r, m)
	case p.colours == 4:
		err = readTIFFInks[uint16](p, r, m)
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

func readTIFFColours[T sample](p *tiffPicture, m *pixel.Image, one T) error {
	kept := p.kept()
	return readTIFFBands(p, kept, func(first int, band []T) {
		rgba := view[T](m.Pix)[4*first:][:4*len(band)/len(kept)]
		expand(rgba, band, len(kept), one)
		for shift := 16 - 8*unsafe.Sizeof(one); p.palette[0] != nil && len(rgba) > 0; rgba = rgba[4:] {
			for c, values := range p.palette {
				rgba[c] = T(values[rgba[c]] >> shift)
			}
		}
	})
}

// readTIFFInks keeps any alpha apart while the inks take all four channels.
func readTIFFInks[T uint8 | uint16](p *tiffPicture, r Reader, m *pixel.Image) error {
	kept := p.kept()
	pixels := view[T](m.Pix)
	full := uint32(^T(0))
	var alphas []T
	err := readTIFFBands(p, kept, func(first int, band []T) {
		for inks := pixels[4*first:]; len(band) > 0; band = band[len(kept):] {
			copy(inks[:4], band)
			if p.alpha != absent {
				alphas = append(alphas, band[4])
			}
			for c := 0; p.associated && band[4] != 0 && c < 4; c++ {
				inks[c] = T(min((uint32(inks[c])*full+uint32(band[4])/2)/uint32(band[4]), full))
			}
			inks = inks[4:]
		}
	})
	if err != nil {
		return err
	}
	r.convertInks(m, p.profile())
	for i, alpha := range alphas {
		pixels[4*i+3] = alpha
	}
	return nil
}

// readAllSamples returns a view of each of a pixel's samples, as the page is stored.
func (p *tiffPicture) readAllSamples() (channels []Channel, err error) {
	count := int(p.f.samples)
	data := make([]byte, p.size.Pixels()*count*p.samples.Bytes())
	switch p.samples.Bytes() {
	case 1:
		err = readTIFFSamples(p, data)
	case 2:
		err = readTIFFSamples(p, view[uint16](data))
	case 4:
		err = readTIFFSamples(p, view[uint32](data))
	default:
		err = readTIFFSamples(p, view[uint64](data))
	}
	return interleaved(data, p.size, p.samples, count), err
}

func readTIFFSamples[T sample](p *tiffPicture, out []T) error {
	all := make([]int, p.f.samples)
	for i := range all {
		all[i] = i
	}
	return readTIFFBands(p, all, func(first int, band []T) { copy(out[first*len(all):], band) })
}

// readTIFFBands goes through the page in bands that are one strip or tile high. It gives each band's kept samples, interleaved,
// to take, with the index of its first pixel.
func readTIFFBands[T sample](p *tiffPicture, kept []int, take func(first int, band []T)) error {
	width := p.size.W
	channels := len(kept)
	together := p.interleaved()
	stride := p.stride()
	raw := make([]byte, stride*p.chunk.H)
	line := make([]T, p.chunk.W*together)
	band := make([]T, width*min(p.chunk.H, p.size.H)*channels)
	planes := []int{0}
	if together == 1 {
		planes = kept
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
					src := unpackTIFF(p, line, raw[y*stride:][:stride])
					dst := band[(y*width+left)*channels:][:columns*channels]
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
		filled := band[:rows*width*channels]
		normalizeTIFF(p, filled, channels)
		take(top*width, filled)
	}
	return nil
}

// unpackTIFF returns a row's samples as T, in line if they need converting. Integers of fewer bits keep their range.
func unpackTIFF[T sample](p *tiffPicture, line []T, raw []byte) []T {
	switch bits := int(p.f.bits); bits {
	case 8 * int(unsafe.Sizeof(line[0])):
		return view[T](raw)
	case 32:
		for i, v := range view[uint32](raw) {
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

// normalizeTIFF gives integers of fewer bits the whole range of T, and makes zero black. An index into a palette stays as it is.
func normalizeTIFF[T sample](p *tiffPicture, band []T, channels int) {
	if bits := int(p.f.bits); bits < 8*int(unsafe.Sizeof(band[0])) {
		for i, v := range band {
			if p.palette[0] == nil || i%channels != 0 {
				band[i] = T(rescale(int(v), 1<<bits-1, int(^T(0))))
			}
		}
	}
	if p.f.photometric == C.PHOTOMETRIC_MINISWHITE {
		for i := 0; i < len(band); i += channels {
			band[i] = ^band[i]
		}
	}
}
