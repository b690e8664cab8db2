package imagefile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"

	"example.com/kernelscope/internal/pixel"
)

const pngMagic = "\x89PNG\r\n\x1a\n"

func decodePNG(data []byte) (*pixel.Image, error) {
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	size := pixel.Size{W: config.Width, H: config.Height}
	if err := size.Check(); err != nil {
		return nil, err
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	// The decoder uses its premultiplied types only for opaque pictures, so their bytes are straight too.
	switch m := decoded.(type) {
	case *image.NRGBA:
		return &pixel.Image{Size: size, Format: pixel.RGBA8, Pix: m.Pix}, nil
	case *image.RGBA:
		return &pixel.Image{Size: size, Format: pixel.RGBA8, Pix: m.Pix}, nil
	case *image.NRGBA64:
		return &pixel.Image{Size: size, Format: pixel.RGBA16, Pix: swap16(m.Pix)}, nil
	case *image.RGBA64:
		return &pixel.Image{Size: size, Format: pixel.RGBA16, Pix: swap16(m.Pix)}, nil
	case *image.Gray16:
		out := pixel.NewImage(size, pixel.RGBA16)
		for i := range size.Pixels() {
			hi, lo := m.Pix[2*i], m.Pix[2*i+1]
			copy(out.Pix[8*i:], []byte{hi, lo, hi, lo, hi, lo, 0xff, 0xff})
		}
		swap16(out.Pix)
		return out, nil
	}
	out := pixel.NewImage(size, pixel.RGBA8) // grey or palette
	for i := range size.Pixels() {
		c, _ := color.NRGBAModel.Convert(decoded.At(i%size.W, i/size.W)).(color.NRGBA)
		copy(out.Pix[4*i:], []byte{c.R, c.G, c.B, c.A})
	}
	return out, nil
}

// swap16 turns big-endian samples into native ones, or back, in place.
func swap16(samples []byte) []byte {
	for i := 0; i < len(samples); i += 2 {
		binary.NativeEndian.PutUint16(samples[i:], binary.BigEndian.Uint16(samples[i:]))
	}
	return samples
}

// encodePNG uses the Up filter on every row and fast deflate: ten times the speed of image/png for a tenth more bytes.
func encodePNG(w io.Writer, m *pixel.Image) error {
	const colorRGBA, filterUp = 6, 2
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(m.Size.W)), uint32(m.Size.H))
	header = append(header, byte(2*m.Format.Bytes()), colorRGBA, 0, 0, 0)
	if _, err := io.WriteString(w, pngMagic); err != nil {
		return err
	}
	if _, err := (chunks{w, "IHDR"}).Write(header); err != nil {
		return err
	}
	data := bufio.NewWriterSize(chunks{w, "IDAT"}, 1<<20)
	deflate, err := zlib.NewWriterLevel(data, zlib.BestSpeed)
	if err != nil {
		return err
	}
	above := make([]byte, len(m.Row(0)))
	line := append([]byte{filterUp}, above...)
	for y := range m.Size.H {
		row, filtered := m.Row(y), line[1:]
		for i, v := range row {
			filtered[i] = v - above[i]
		}
		if m.Format == pixel.RGBA16 {
			swap16(filtered)
		}
		if _, err := deflate.Write(line); err != nil {
			return err
		}
		above = row
	}
	if err := deflate.Close(); err != nil {
		return err
	}
	if err := data.Flush(); err != nil {
		return err
	}
	_, err = chunks{w, "IEND"}.Write(nil)
	return err
}

// chunks makes one PNG chunk of each write.
type chunks struct {
	w    io.Writer
	kind string
}

func (c chunks) Write(data []byte) (int, error) {
	chunk := slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(data))), []byte(c.kind), data)
	if _, err := c.w.Write(binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))); err != nil {
		return 0, err
	}
	return len(data), nil
}
