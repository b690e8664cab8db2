package imagefile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"

	"example.com/kernelscope/internal/pixel"
)

var (
	pfmMagic  = regexp.MustCompile(`^P[Ff]\s+[-#\d]`)
	pfmHeader = regexp.MustCompile(`^P([Ff])\s+(?:#.*\s+)*(\d{1,9})\s+(\d{1,9})\s+(\S+)(\s)`)
)

func decodePFM(r Reader, data []byte) (*pixel.Image, error) {
	header := pfmHeader.FindStringSubmatch(string(data[:min(len(data), 4096)]))
	if header == nil {
		return nil, errors.New("the header does not give a width, a height and a scale")
	}
	size, err := pixel.ParseSize(header[2] + "x" + header[3])
	if err != nil {
		return nil, err
	}
	scale, err := strconv.ParseFloat(header[4], 64)
	if err != nil || scale == 0 || math.IsNaN(scale) {
		return nil, fmt.Errorf("the header's scale %.20q is not a number with a sign", header[4])
	}
	channels := 3
	if header[1] == "f" {
		channels = 1
	}
	body, stride := data[len(header[0]):], 4*channels*size.W
	if header[5] == "\r" && len(body) > stride*size.H && body[0] == '\n' {
		body = body[1:]
	}
	if len(body) < stride*size.H {
		return nil, fmt.Errorf("%w after %d of %d rows", errCut, len(body)/stride, size.H)
	}
	if err := (claim{size: size, memory: size.Pixels() * pixel.RGBA32F.Bytes()}).check(); err != nil {
		return nil, err
	}
	m := r.alloc(size, pixel.RGBA32F)
	inStrips(m, func(_, top, bottom int) {
		samples := make([]uint32, channels*size.W)
		for y := top; y < bottom; y++ {
			row := body[(size.H-1-y)*stride:]
			for i := range samples {
				if scale < 0 {
					samples[i] = binary.LittleEndian.Uint32(row[4*i:])
				} else {
					samples[i] = binary.BigEndian.Uint32(row[4*i:])
				}
			}
			expand(view[uint32](m.Row(y)), samples, channels, floatOne)
		}
	})
	return m, nil
}

// encodePFM drops alpha.
func encodePFM(w io.Writer, m *pixel.Image) error {
	out := fmt.Appendf(nil, "PF\n%d %d\n-1.0\n", m.Size.W, m.Size.H)
	for y := m.Size.H - 1; y >= 0; y-- {
		for p := view[uint32](m.Row(y)); len(p) > 0; p = p[4:] {
			out = binary.LittleEndian.AppendUint64(out, uint64(p[0])|uint64(p[1])<<32)
			out = binary.LittleEndian.AppendUint32(out, p[2])
		}
		if y == 0 || len(out) >= 256<<10 {
			if _, err := w.Write(out); err != nil {
				return err
			}
			out = out[:0]
		}
	}
	return nil
}
