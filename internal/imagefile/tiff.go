package imagefile

// #cgo LDFLAGS: -ltiff
// #include <stdlib.h>
// #include "tiffshim.h"
import "C"

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"example.com/kernelscope/internal/pixel"
)

var startTIFF = sync.OnceFunc(func() { C.ks_tiff_init() })

// newTIFF is in C memory, because libtiff keeps its address.
func newTIFF() *C.ks_tiff {
	startTIFF()
	f := (*C.ks_tiff)(C.malloc(C.sizeof_ks_tiff))
	*f = C.ks_tiff{}
	return f
}

func tiffError(f *C.ks_tiff) error {
	text := strings.ReplaceAll(strings.TrimPrefix(C.GoString(&f.error[0]), "TIFF: "), "\n", "; ")
	return errors.New(cmp.Or(text, "libtiff failed without a reason"))
}

// tiffPicture is the first picture of an open file.
type tiffPicture struct {
	f           *C.ks_tiff
	size, chunk pixel.Size
	format      pixel.Format
	kept        []int // which samples of a pixel are its colours, then its alpha, if any
	colours     int
	associated  bool
	palette     [3][]uint16
}

func decodeTIFF(r Reader, data []byte) (*pixel.Image, error) {
	var pinner runtime.Pinner
	pinner.Pin(&data[0])
	defer pinner.Unpin()
	f := newTIFF()
	defer C.ks_tiff_close(f)
	if C.ks_tiff_open(f, (*C.uchar)(&data[0]), C.size_t(len(data))) == 0 {
		return nil, fmt.Errorf("in the header: %w", tiffError(f))
	}
	p := tiffPicture{f: f, size: pixel.Size{W: int(f.width), H: int(f.height)}, chunk: pixel.Size{W: int(f.chunk_width), H: int(f.chunk_height)}}
	for _, step := range []func() error{p.size.Check, p.findFormat, p.findChannels, p.checkChunk, p.checkClaim} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	m := pixel.NewImage(p.size, p.format)
	var err error
	switch {
	case f.photometric == C.PHOTOMETRIC_YCBCR:
		err = p.readYCbCr(m)
	case p.format == pixel.RGBA8:
		err = readTIFF[uint8](&p, m, math.MaxUint8)
	case p.format == pixel.RGBA16:
		err = readTIFF[uint16](&p, m, math.MaxUint16)
	case p.format == pixel.RGBA16F:
		err = readTIFF[uint16](&p, m, halfOne)
	default:
		err = readTIFF[uint32](&p, m, floatOne)
	}
	if err != nil {
		return nil, err
	}
	m.Origin = pixel.Origin{ICC: C.GoBytes(f.icc, C.int(min(f.icc_size, maxICCBytes+1))), Half: p.format == pixel.RGBA16F}
	if p.associated && !r.Data {
		m = straighten(m)
	}
	return r.upright(m, int(f.orientation)), nil
}

func (p *tiffPicture) float() bool { return p.f.sample_format == C.SAMPLEFORMAT_IEEEFP }

func (p *tiffPicture) findFormat() error {
	bits, unsigned := p.f.bits, p.f.sample_format == C.SAMPLEFORMAT_UINT || p.f.sample_format == C.SAMPLEFORMAT_VOID
	switch {
	case unsigned && bits >= 1 && bits <= 8:
		p.format = pixel.RGBA8
	case unsigned && (bits > 8 && bits <= 16 || bits == 32):
		p.format = pixel.RGBA16
	case p.float() && bits == 16:
		p.format = pixel.RGBA16F
	case p.float() && (bits == 32 || bits == 64):
		p.format = pixel.RGBA32F
	default:
		kind := map[C.uint16_t]string{C.SAMPLEFORMAT_UINT: "unsigned", C.SAMPLEFORMAT_INT: "signed", C.SAMPLEFORMAT_IEEEFP: "float"}[p.f.sample_format]
		return fmt.Errorf("%d-bit %s samples are not supported; convert it to 16-bit unsigned or 32-bit float", bits, cmp.Or(kind, "complex"))
	}
	return nil
}

func (p *tiffPicture) findChannels() error {
	f := p.f
	switch model := f.photometric; {
	case model == C.PHOTOMETRIC_MINISBLACK, model == C.PHOTOMETRIC_MINISWHITE && !p.float():
		p.colours = 1
	case model == C.PHOTOMETRIC_RGB, model == C.PHOTOMETRIC_YCBCR && f.bits == 8:
		p.colours = 3
	case model == C.PHOTOMETRIC_SEPARATED && f.inks == C.INKSET_CMYK && !p.float():
		p.colours = 4
	case model == C.PHOTOMETRIC_PALETTE && f.palette[2] != nil && f.bits <= 16 && !p.float():
		p.colours = 1
		p.findPalette()
	default:
		return fmt.Errorf("its colour model (photometric interpretation %d, %d bits) is not supported; convert it to RGB", model, f.bits)
	}
	if int(f.samples) < p.colours {
		return fmt.Errorf("it has %d samples a pixel, and its colour model needs %d", f.samples, p.colours)
	}
	p.kept = []int{0, 1, 2, 3}[:p.colours]
	for i, kind := range unsafe.Slice(f.extra, f.extra_count) {
		// Some programs write RGBA without saying what the fourth sample is.
		at := int(f.samples) - int(f.extra_count) + i
		if at >= p.colours && (kind != C.EXTRASAMPLE_UNSPECIFIED || p.colours == 3 && f.samples == 4) {
			p.kept, p.associated = append(p.kept, at), kind == C.EXTRASAMPLE_ASSOCALPHA
			break
		}
	}
	return nil
}

// findPalette widens the format only for colours that did not come from 8 bits.
func (p *tiffPicture) findPalette() {
	for c := range p.palette {
		p.palette[c] = unsafe.Slice((*uint16)(p.f.palette[c]), 1<<p.f.bits)
		if slices.ContainsFunc(p.palette[c], func(v uint16) bool { return v%257 != 0 && v%256 != 0 }) {
			p.format = pixel.RGBA16
		}
	}
}

// interleaved is how many of a pixel's samples lie together in a chunk.
func (p *tiffPicture) interleaved() int {
	if p.f.planar == C.PLANARCONFIG_SEPARATE {
		return 1
	}
	return int(p.f.samples)
}

func (p *tiffPicture) stride() int { return (p.chunk.W*p.interleaved()*int(p.f.bits) + 7) / 8 }

func (p *tiffPicture) checkChunk() error {
	if p.chunk.Check() != nil || p.chunk.Pixels() > max(4*p.size.Pixels(), 1<<24) || p.stride()*p.chunk.H > maxFileBytes {
		return fmt.Errorf("strips or tiles of %v with %d samples a pixel are too large or empty", p.chunk, p.f.samples)
	}
	return nil
}

// tiffRatios has the most by which a compression can shrink anything. The others have no bound.
var tiffRatios = map[C.uint16_t]int{
	C.COMPRESSION_NONE: 1, C.COMPRESSION_PACKBITS: 64, C.COMPRESSION_DEFLATE: deflateRatio, C.COMPRESSION_ADOBE_DEFLATE: deflateRatio,
	C.COMPRESSION_LZW: 4096, C.COMPRESSION_JPEG: 8192, C.COMPRESSION_LZMA: 8192, C.COMPRESSION_ZSTD: 32768,
}

func (p *tiffPicture) checkClaim() error {
	picture := p.size.Pixels() * p.format.Bytes()
	band := p.size.W * min(p.chunk.H, p.size.H) * len(p.kept) * p.format.Bytes() / 4
	c := claim{size: p.size, memory: copies(int(p.f.orientation))*picture + band + p.stride()*p.chunk.H, stored: int(p.f.stored)}
	if p.associated && p.format == pixel.RGBA16F {
		c.memory += widening * picture
	}
	if ratio := tiffRatios[p.f.compression]; ratio > 0 {
		c.fewest = p.size.Pixels() * int(p.f.bits) / 8 / ratio // of one sample, since the others may be subsampled
	}
	return c.check()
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

// encodeTIFF compresses the strips itself, because libtiff would do one at a time.
func encodeTIFF(w io.Writer, m *pixel.Image) error {
	float := m.Format.Floating()
	m = convertFloats(m, storedFormat(m), nil)
	channels, depth := channelsOf(m), m.Format.Bytes()/4
	stride, strips := m.Size.W*channels*depth, make([][]byte, stripCount(m))
	inStrips(m, func(strip, top, bottom int) {
		strips[strip] = zlibStream((bottom-top)*stride, func(raw []byte) {
			for y := top; y < bottom; y++ {
				switch out := raw[(y-top)*stride:][:stride]; m.Format {
				case pixel.RGBA8:
					predictIntegers(out, m.Row(y), channels)
				case pixel.RGBA16:
					predictIntegers(view[uint16](out), view[uint16](m.Row(y)), channels)
				case pixel.RGBA16F:
					predictFloats(out, view[uint16](m.Row(y)), channels)
				default:
					predictFloats(out, view[uint32](m.Row(y)), channels)
				}
			}
		})
	})

	f := newTIFF()
	defer C.ks_tiff_close(f)
	f.width, f.height, f.chunk_height = C.uint32_t(m.Size.W), C.uint32_t(m.Size.H), C.uint32_t(min(stripRows(m), m.Size.H))
	f.bits, f.samples, f.sample_format = C.uint16_t(8*depth), C.uint16_t(channels), C.SAMPLEFORMAT_UINT
	if float {
		f.sample_format = C.SAMPLEFORMAT_IEEEFP
	}
	total := 0
	for _, strip := range strips {
		total += len(strip)
	}
	ok := C.ks_tiff_create(f, C.uint64_t(total), unsafe.Pointer(unsafe.SliceData(m.Origin.ICC)), C.uint32_t(len(m.Origin.ICC))) != 0
	for i, strip := range strips {
		ok = ok && C.ks_tiff_write(f, C.uint32_t(i), unsafe.Pointer(&strip[0]), C.int64_t(len(strip))) != 0
	}
	if !ok || C.ks_tiff_finish(f) == 0 {
		return tiffError(f)
	}
	_, err := w.Write(unsafe.Slice((*byte)(f.data), f.size))
	return err
}

func predictIntegers[T sample](out, rgba []T, channels int) {
	copy(out, rgba[:channels])
	differences(out[channels:], rgba[4:], rgba, channels)
}

// predictFloats groups a row's bytes by significance, highest first, and takes from each the one a pixel before it.
func predictFloats[T uint16 | uint32](out []byte, rgba []T, channels int) {
	var before [4]byte
	for shift := 8 * (int(unsafe.Sizeof(rgba[0])) - 1); shift >= 0; shift -= 8 {
		for p := rgba; len(p) >= 4; p, out = p[4:], out[channels:] {
			now := [4]byte{byte(p[0] >> shift), byte(p[1] >> shift), byte(p[2] >> shift), byte(p[3] >> shift)}
			out[0], out[1], out[2] = now[0]-before[0], now[1]-before[1], now[2]-before[2]
			if channels == 4 {
				out[3] = now[3] - before[3]
			}
			before = now
		}
	}
}
