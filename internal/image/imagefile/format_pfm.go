package imagefile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"

	"example.com/kernelscope/internal/image/pixel"
)

var (
	pfmMagic  = regexp.MustCompile(`^P[Ff]\s+[-#\d]`)
	pfmHeader = regexp.MustCompile(`^P([Ff])\s+(?:#.*\s+)*(\d{1,9})\s+(\d{1,9})\s+(\S+)(\s)`)
)

// decodePFM decodes a Portable Float Map. Its rows run from the bottom up, and a negative scale means little-endian.
func decodePFM(r Reader, data []byte) (*pixel.Image, error) {
	header := pfmHeader.FindStringSubmatch(string(data[:min(len(data), 4096)]))
	if header == nil {
		return nil, errors.New("the header does not give a width, a height and a scale")
	}
	size, err := pixel.ParseFlatSize(header[2] + "x" + header[3])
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
	body := data[len(header[0]):]
	stride := 4 * channels * size.W
	if header[5] == "\r" && len(body) > stride*size.H && body[0] == '\n' { // The header ends in CR LF.
		body = body[1:]
	}
	if len(body) < stride*size.H {
		return nil, fmt.Errorf("%w after %d of %d rows", errTruncated, len(body)/stride, size.H)
	}
	cost := decodeCost{size: size, memoryBytes: size.Pixels() * pixel.RGBA32F.Bytes()}
	if err := cost.check(); err != nil {
		return nil, err
	}

	m := r.alloc(size, pixel.RGBA32F)
	parallelStrips(m, func(_, top, bottom int) {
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
			expandToRGBA(viewAs[uint32](m.Row(y)), samples, channels, floatOne)
		}
	})

	m.SourceInfo.Grey = channels == 1
	if size := math.Abs(scale); size != 1 {
		ensureExtras(m).scale = size
		ensureExtras(m).note("its scale of %g is not applied, since some programs multiply by it and others divide; only a .pfm output keeps it", size)
	}
	return m, nil
}

// encodePFM writes a Portable Float Map, which has no alpha.
func encodePFM(w io.Writer, job *encodeJob) error {
	size := job.picture.Size
	channels := job.bands(straightAlpha)
	kind := 'F'
	scale := "1.0"
	if job.grey {
		kind = 'f'
	}
	if job.source.scale != 0 {
		scale = fmt.Sprint(job.source.scale)
	}
	if !nativeBigEndian {
		scale = "-" + scale
	}

	header := fmt.Appendf(nil, "P%c\n%d %d\n%s\n", kind, size.W, size.H, scale)
	return writeRows(w, header, size.H, 4*len(channels)*size.W, func(row []byte, y int) { interleaveRow(row, channels, size.H-1-y) })
}
