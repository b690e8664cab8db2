package imagefile

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
)

// npyHeader returns the header of a version 1.0 file whose samples are in native byte order. code is one of NumPy's type codes.
func npyHeader(code string, shape ...int) []byte {
	const alignment = 64
	order := "<"
	if nativeBigEndian {
		order = ">"
	}
	if code[1:] == "1" {
		order = "|"
	}

	var lengths []string
	for _, length := range shape {
		lengths = append(lengths, fmt.Sprint(length))
	}
	tuple := strings.Join(lengths, ", ")
	if len(shape) == 1 {
		tuple += ","
	}

	start := []byte(npyMagic + "\x01\x00")
	text := fmt.Sprintf("{'descr': '%s%s', 'fortran_order': False, 'shape': (%s), }", order, code, tuple)
	text += strings.Repeat(" ", alignment-1-(len(start)+2+len(text))%alignment) + "\n"
	return append(appendLittleEndian(start, len(text), 2), text...)
}

// encodeNPY writes a picture as a NumPy array.
func encodeNPY(w io.Writer, job *encodeJob) error { return encodeNPYSlices(w, []*encodeJob{job}, nil) }

// encodeNPYSlices writes pictures of one size and one set of channels as an array, whose shape starts with outerAxes. It keeps the
// source array's shape, and its boolean or complex type, if the pictures still fit them.
func encodeNPYSlices(w io.Writer, jobs []*encodeJob, outerAxes []int) error {
	job := jobs[0]
	kind := job.source.array
	boolean := kind.boolean && job.samples == pixel.SamplesUint8 && !job.ExactDepth
	var bands [][]Channel
	for _, slice := range jobs {
		channels := slice.bands(straightAlpha)
		boolean = boolean && isBlackAndWhite(channels)
		bands = append(bands, channels)
	}

	size := job.picture.Size
	channels := len(bands[0])
	code := npyTypes[job.samples]
	shape := []int{size.H, size.W, channels}
	switch {
	case boolean:
		code = "b1"
	case kind.complex && job.layered && channels == 2 && job.samples.Floating() && job.samples != pixel.SamplesHalf:
		code = fmt.Sprint("c", 2*job.samples.Bytes())
		shape = shape[:2]
	}
	if channels == 1 && !kind.channelAxis {
		shape = shape[:2]
	}

	header := npyHeader(code, slices.Concat(outerAxes, shape)...)
	return writeRows(w, header, len(jobs)*size.H, size.W*channels*job.samples.Bytes(), func(row []byte, y int) {
		interleaveRow(row, bands[y/size.H], y%size.H)
		for i := 0; boolean && i < len(row); i++ {
			row[i] &= 1
		}
	})
}

func isBlackAndWhite(channels []Channel) bool {
	for _, c := range channels {
		for y := range c.Window.Dy() {
			for x := range c.Window.Dx() {
				if level := c.bits(x, y); level != 0 && level != math.MaxUint8 {
					return false
				}
			}
		}
	}
	return true
}
