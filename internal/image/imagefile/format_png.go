package imagefile

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"

	"example.com/kernelscope/internal/image/pixel"
)

// The bits of a PNG's colour type.
const (
	pngColor = 2
	pngAlpha = 4
)

// pngHeader is the body of an IHDR chunk that image/png has accepted.
type pngHeader []byte

func (h pngHeader) size() pixel.Size {
	return pixel.Size{W: bigEndianWord(h, 0), H: bigEndianWord(h, 1)}
}

func (h pngHeader) depth() int { return int(h[8]) }

func (h pngHeader) colorType() byte { return h[9] }

func (h pngHeader) format() pixel.Format {
	if h.depth() == 16 {
		return pixel.RGBA16
	}
	return pixel.RGBA8
}

// cost returns the cost of decoding a file of stored bytes, with the given number of pictures in memory at once.
func (h pngHeader) cost(pictures, stored int) decodeCost {
	size := h.size()
	channels := [...]int{1, 1, 3, 1, 2, 1, 4, 1}[h.colorType()&7]
	kept := size.Pixels() * h.format().Bytes()
	if channels == 1 { // image/png decodes one channel first, which is then expanded to RGBA.
		kept += kept / 4
	}
	if interlaced := h[12] != 0; interlaced { // image/png decodes each pass into a picture of its own.
		kept *= 2
	}
	return decodeCost{
		size:           size,
		memoryBytes:    pictures * kept,
		storedBytes:    stored,
		minStoredBytes: size.Pixels() * channels * h.depth() / 8 / deflateRatio,
	}
}

func openPNG(r Reader, data []byte) (FrameInfo, frameDecoder, error) {
	chunks, err := readPNGChunks(data)
	if err != nil {
		return FrameInfo{}, nil, err
	}
	if _, err := png.DecodeConfig(bytes.NewReader(data)); err != nil {
		return FrameInfo{}, nil, err
	}
	header := pngHeader(chunks[0].body)
	if err := header.size().Check(); err != nil {
		return FrameInfo{}, nil, err
	}
	info, err := probePNG(sectionReader(data))
	if err != nil {
		return FrameInfo{}, nil, err
	}

	set, wholeText := readPNGMetadata(chunks)
	pictures := orientationCopies(set.Orientation)
	pixels := func(int) (*pixel.Image, error) { return decodePNGPixels(data) }
	if info.Durations != nil {
		subframes, err := apngSubframes(header, chunks)
		if err != nil {
			return FrameInfo{}, nil, err
		}
		pictures += compositorPictures
		pixels = newCompositor(header.size(), header.format(), subframes).frame
	}
	if err := header.cost(pictures, len(data)).check(); err != nil {
		return FrameInfo{}, nil, err
	}

	described := chunks.only(pngColorKinds...)
	return info, func(frame int) (*pixel.Image, error) {
		m, err := pixels(frame)
		if err != nil {
			return nil, err
		}
		m.SourceInfo.Grey = header.colorType()&pngColor == 0
		ensureExtras(m).metadata = set
		readPNGColor(m, described)
		if !wholeText {
			ensureExtras(m).note("some of its text is damaged or too long, and is left out")
		}
		return r.upright(m, set.Orientation), nil
	}, nil
}

// decodePNGPixels decodes the pixels of a PNG file. The caller must have checked its decodeCost.
func decodePNGPixels(data []byte) (*pixel.Image, error) {
	file := bytes.NewReader(data)
	decoded, err := png.Decode(file)
	if err != nil {
		return nil, fmt.Errorf("before byte %d: %w", len(data)-file.Len(), err)
	}
	size := sizeOf(decoded.Bounds())

	// image/png uses its premultiplied types only for opaque pictures, so their bytes are also valid as straight alpha.
	switch d := decoded.(type) {
	case *image.NRGBA:
		return &pixel.Image{Size: size, Format: pixel.RGBA8, Pix: d.Pix}, nil
	case *image.RGBA:
		return &pixel.Image{Size: size, Format: pixel.RGBA8, Pix: d.Pix}, nil
	case *image.NRGBA64:
		return &pixel.Image{Size: size, Format: pixel.RGBA16, Pix: swap16(d.Pix)}, nil
	case *image.RGBA64:
		return &pixel.Image{Size: size, Format: pixel.RGBA16, Pix: swap16(d.Pix)}, nil
	case *image.Gray:
		m := pixel.NewImage(size, pixel.RGBA8)
		expandToRGBA(m.Pix, d.Pix, 1, math.MaxUint8)
		return m, nil
	case *image.Gray16:
		m := pixel.NewImage(size, pixel.RGBA16)
		expandToRGBA(viewAs[uint16](m.Pix), viewAs[uint16](swap16(d.Pix)), 1, math.MaxUint16)
		return m, nil
	case *image.Paletted:
		var palette [256][4]byte
		for i, entry := range d.Palette {
			c, _ := color.NRGBAModel.Convert(entry).(color.NRGBA)
			palette[i] = [4]byte{c.R, c.G, c.B, c.A}
		}
		m := pixel.NewImage(size, pixel.RGBA8)
		for i, index := range d.Pix {
			*(*[4]byte)(m.Pix[4*i:]) = palette[index]
		}
		return m, nil
	}
	return nil, fmt.Errorf("pixels of type %T are not supported", decoded)
}
