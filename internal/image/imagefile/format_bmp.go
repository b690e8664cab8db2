package imagefile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/pixel"
)

// BMP is decoded here because x/image/bmp refuses 16-bit pixels, run-length encoding, most masks, and any data between
// the header and the pixels.

// The compression methods.
const (
	bmpPlain      = 0
	bmpRLE8       = 1
	bmpRLE4       = 2
	bmpMasks      = 3
	bmpAlphaMasks = 6
)

// The sizes of the file header, and of the oldest and newest info headers that follow it.
const (
	bmpFileHeader = 14
	bmpCoreHeader = 12
	bmpV5Header   = 124
)

// bmpFile is a parsed header, with the bytes of the pixels (body) and of any ICC profile.
type bmpFile struct {
	size              pixel.Size
	topDown           bool
	bits, compression int
	masks             [4]uint32
	palette           [256][4]byte
	body, icc         []byte
	resolution        metadata.Resolution
}

func sniffBMP(head []byte) bool {
	return len(head) >= 18 && string(head[:2]) == "BM" &&
		slices.Contains([]uint32{bmpCoreHeader, 40, 52, 56, 108, bmpV5Header}, binary.LittleEndian.Uint32(head[bmpFileHeader:]))
}

func decodeBMP(r Reader, data []byte) (*pixel.Image, error) {
	f, err := parseBMP(data)
	if err != nil {
		return nil, err
	}
	stride := (f.size.W*f.bits + 31) / 32 * 4
	format := pixel.RGBA8
	if slices.ContainsFunc(f.masks[:], func(mask uint32) bool { return bits.OnesCount32(mask) > 8 }) {
		format = pixel.RGBA16
	}

	if f.compression == bmpRLE8 || f.compression == bmpRLE4 {
		// A run takes two bytes for up to 255 pixels. A file may also skip pixels, so 1<<24 of them are allowed for free.
		c := decodeCost{
			size:           f.size,
			memoryBytes:    f.size.Pixels(),
			storedBytes:    len(f.body),
			minStoredBytes: (f.size.Pixels() - 1<<24) / 128,
		}
		if err := c.check(); err != nil {
			return nil, err
		}
		f.body, err = f.expandRuns()
		if err != nil {
			return nil, err
		}
		f.bits = 8
		stride = f.size.W
	}
	if len(f.body) < stride*f.size.H {
		return nil, fmt.Errorf("%w after %d of %d rows", errTruncated, len(f.body)/stride, f.size.H)
	}
	cost := decodeCost{size: f.size, memoryBytes: f.size.Pixels() * format.Bytes()}
	if err := cost.check(); err != nil {
		return nil, err
	}

	m := r.alloc(f.size, format)
	ensureExtras(m).metadata.Resolution = f.resolution
	parallelStrips(m, func(_, top, bottom int) {
		for y := top; y < bottom; y++ {
			stored := f.size.H - 1 - y
			if f.topDown {
				stored = y
			}
			f.decodeRow(m, y, f.body[stored*stride:])
		}
	})
	setProfile(m, f.icc)
	return m, nil
}

func parseBMP(data []byte) (*bmpFile, error) {
	u16 := func(at int) int { return int(binary.LittleEndian.Uint16(data[at:])) }
	u32 := func(at int) int { return int(binary.LittleEndian.Uint32(data[at:])) }
	header := u32(bmpFileHeader)
	start := u32(10)
	if start < bmpFileHeader+header {
		return nil, fmt.Errorf("the pixels start at byte %d, inside the header", start)
	}
	if start > len(data) {
		return nil, fmt.Errorf("%w before the pixels at byte %d", errTruncated, start)
	}

	f := &bmpFile{body: data[start:]}
	entry := 4 // the bytes of one palette entry
	if header == bmpCoreHeader {
		f.size = pixel.Size{W: u16(18), H: u16(20)}
		f.bits = u16(24)
		entry = 3
	} else {
		height := int(int32(u32(22)))
		f.size = pixel.Size{W: int(int32(u32(18))), H: max(height, -height)}
		f.topDown = height < 0
		f.bits = u16(28)
		f.compression = u32(30)
		f.resolution = metadata.FromPerMetre(float64(u32(38)), float64(u32(42)))
	}
	if err := f.size.Check(); err != nil {
		return nil, err
	}
	depths := map[int][]int{bmpPlain: {1, 2, 4, 8, 16, 24, 32}, bmpRLE8: {8}, bmpRLE4: {4}, bmpMasks: {16, 24, 32}, bmpAlphaMasks: {16, 32}}
	if !slices.Contains(depths[f.compression], f.bits) {
		return nil, fmt.Errorf("compression %d with %d bits a pixel is not supported; save it uncompressed", f.compression, f.bits)
	}

	// The masks are at the same offset whether they are part of the header or follow it.
	const masksAt, firstWithAlpha = 54, 56
	hasAlpha := header >= firstWithAlpha || f.compression == bmpAlphaMasks
	switch {
	case f.bits <= 8:
		table := data[bmpFileHeader+header : start]
		if len(table) < entry {
			return nil, errors.New("it has no palette")
		}
		for i := range f.palette {
			f.palette[i][3] = 255
			if c := table[min(i*entry, len(table)):]; len(c) >= entry {
				f.palette[i] = [4]byte{c[2], c[1], c[0], 255}
			}
		}
	case f.compression != bmpPlain:
		for c := range f.masks {
			if c < 3 || hasAlpha {
				if masksAt+4*c+4 > start {
					return nil, errors.New("it has no colour masks")
				}
				f.masks[c] = uint32(u32(masksAt + 4*c))
			}
		}
	case f.bits == 16:
		f.masks = [4]uint32{0x7c00, 0x3e0, 0x1f}
	default:
		f.masks = [4]uint32{0xff0000, 0xff00, 0xff}
		if f.bits == 32 && hasAlpha {
			f.masks[3] = uint32(u32(masksAt+12)) & 0xff000000
		}
	}

	if header == bmpV5Header && string(data[70:74]) == "DEBM" { // PROFILE_EMBEDDED
		at := bmpFileHeader + u32(126)
		length := u32(130)
		if at+length > len(data) {
			return nil, fmt.Errorf("%w in the colour profile at byte %d", errTruncated, at)
		}
		f.icc = data[at : at+length]
	}
	return f, nil
}

// decodeRow converts the stored row src into row y of the picture.
func (f *bmpFile) decodeRow(m *pixel.Image, y int, src []byte) {
	out := m.Row(y)
	step := f.bits / 8
	switch {
	case f.bits <= 8:
		for x := range f.size.W {
			at := x * f.bits
			*(*[4]byte)(out[4*x:]) = f.palette[src[at/8]<<(at%8)>>(8-f.bits)]
		}
	case step >= 3 && f.masks == [4]uint32{0xff0000, 0xff00, 0xff}:
		for x := range f.size.W {
			p := src[step*x:][:3]
			*(*[4]byte)(out[4*x:]) = [4]byte{p[2], p[1], p[0], 255}
		}
	case step == 4 && f.masks == [4]uint32{0xff0000, 0xff00, 0xff, 0xff000000}:
		for x := range f.size.W {
			p := src[4*x:][:4]
			*(*[4]byte)(out[4*x:]) = [4]byte{p[2], p[1], p[0], p[3]}
		}
	default:
		for x := range f.size.W {
			var word [4]byte
			copy(word[:step], src[step*x:])
			rgba := [4]float32{3: 1}
			for c, mask := range f.masks {
				if mask != 0 {
					rgba[c] = float32(binary.LittleEndian.Uint32(word[:])&mask) / float32(mask)
				}
			}
			m.Set(x, y, rgba)
		}
	}
}

// expandRuns decodes run-length encoding into one palette index for each pixel. Skipped pixels get the first colour.
func (f *bmpFile) expandRuns() ([]byte, error) {
	const endOfRow, endOfPicture, skip = 0, 1, 2
	out := make([]byte, f.size.Pixels())
	data := f.body
	x := 0
	y := 0

	// Some programs pad their rows with runs, so a pixel outside the picture is dropped.
	put := func(i int, packed byte) {
		if f.bits == 4 {
			packed = packed << (4 * (i % 2)) >> 4
		}
		if x < f.size.W && y < f.size.H {
			out[y*f.size.W+x] = packed
		}
		x++
	}

	for len(data) >= 2 {
		count := int(data[0])
		code := data[1]
		data = data[2:]
		stored := (int(code)*f.bits + 15) / 16 * 2
		switch {
		case count > 0:
			for i := range count {
				put(i, code)
			}
		case code == endOfRow:
			x = 0
			y++
		case code == endOfPicture:
			return out, nil
		case code == skip && len(data) >= 2:
			x += int(data[0])
			y += int(data[1])
			data = data[2:]
		case code == skip || len(data) < stored:
			data = nil
		default:
			for i := range int(code) {
				put(i, data[i*f.bits/8])
			}
			data = data[stored:]
		}
	}
	if y < f.size.H {
		return nil, fmt.Errorf("%w after %d of %d rows", errTruncated, y, f.size.H)
	}
	return out, nil
}
