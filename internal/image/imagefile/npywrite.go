package imagefile

import (
	"fmt"
	"io"
	"math"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
)

// npyHeader returns the start of a file of version 1.0, in native byte order.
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
	return append(appendLittle(start, len(text), 2), text...)
}

// encodeNPY gives the array the source's shape and kind of numbers, where the picture still fits them.
func encodeNPY(w io.Writer, o *encodeJob) error {
	size := o.picture.Size
	channels := o.bands(unassociated)
	kind := o.source.array
	code := npyTypes[o.samples]
	shape := []int{size.H, size.W, len(channels)}
	boolean := kind.boolean && o.samples == pixel.SamplesUint8 && !o.ExactDepth && isBlackAndWhite(channels)
	switch {
	case boolean:
		code = "b1"
	case kind.complex && o.layered && len(channels) == 2 && o.samples.Floating() && o.samples != pixel.SamplesHalf:
		code = fmt.Sprint("c", 2*o.samples.Bytes())
		shape = shape[:2]
	}
	if len(channels) == 1 && !kind.channelAxis {
		shape = shape[:2]
	}
	return writeRows(w, npyHeader(code, shape...), size.H, size.W*len(channels)*o.samples.Bytes(), func(row []byte, y int) {
		interleaveRow(row, channels, y)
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
