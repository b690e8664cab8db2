package kerneldebug

import (
	"encoding/binary"
	"math"

	"github.com/x448/float16"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/clc"
)

// PixelValues holds a number or a vector for each pixel or element.
type PixelValues struct {
	// Size is that of the launch's picture or grid, or of the argument. A plain buffer is one row.
	Size pixel.Size
	// Scalar is the name of a type of OpenCL C, such as "uint". A pixel has Components of them, without padding.
	Scalar     string
	Components int
	// Data has the pixels row by row, in the machine's byte order.
	Data []byte
	// Format is set for an argument that is a picture. It says what the integers in Data stand for.
	Format pixel.Format
	// Reached is nil except for a probe. It is 1 for a pixel that has a value, and 0 for the others, whose Data is zero.
	Reached []byte
	// Rounds is the most times that any pixel has reached a probed line.
	Rounds int
	Lines  []LineCount
	Notes  []string
}

// LineCount says how often the work-items of a launch run the statements of a line.
type LineCount struct {
	Path  string
	Line  int
	Count uint64
	// Idle, from 0 to 1, is how much work-groups diverge on the line. A group runs a statement as often as its busiest work-item
	// does, and Idle is the share of those turns that its work-items sit out.
	Idle float64
}

// ScalarBytes returns the size of one component.
func (v *PixelValues) ScalarBytes() int { return clc.Number(v.Scalar, 1).Bytes }

// Number returns a component of the pixel with an index, as it is stored.
func (v *PixelValues) Number(index, component int) float64 {
	return v.reader()(v.Data[(index*v.Components+component)*v.ScalarBytes():])
}

// reader returns the function that reads one component.
func (v *PixelValues) reader() func(data []byte) float64 {
	order := binary.NativeEndian
	switch v.Scalar {
	case "char":
		return func(data []byte) float64 { return float64(int8(data[0])) }
	case "short":
		return func(data []byte) float64 { return float64(int16(order.Uint16(data))) }
	case "ushort":
		return func(data []byte) float64 { return float64(order.Uint16(data)) }
	case "int":
		return func(data []byte) float64 { return float64(int32(order.Uint32(data))) }
	case "uint":
		return func(data []byte) float64 { return float64(order.Uint32(data)) }
	case "long":
		return func(data []byte) float64 { return float64(int64(order.Uint64(data))) }
	case "ulong":
		return func(data []byte) float64 { return float64(order.Uint64(data)) }
	case "half":
		return func(data []byte) float64 { return float64(float16.Frombits(order.Uint16(data)).Float32()) }
	case "float":
		return func(data []byte) float64 { return float64(math.Float32frombits(order.Uint32(data))) }
	case "double":
		return func(data []byte) float64 { return math.Float64frombits(order.Uint64(data)) }
	}
	return func(data []byte) float64 { return float64(data[0]) }
}

// FoldedSize returns the size at which values are shown. A single long row is folded into rows whose width is a power of two.
func FoldedSize(size pixel.Size) pixel.Size {
	const longestRow = 1024
	if size.H > 1 || size.W <= longestRow {
		return size
	}
	width := 1
	for width*width < size.W {
		width *= 2
	}
	return pixel.Size{W: width, H: (size.W + width - 1) / width}
}

// Picture returns the values as floats, in a picture of FoldedSize. A scalar fills all three colours, and a vector fills as many
// channels as it has components. Alpha is 1 unless a component fills it. A pixel without a value holds pixel.NoValue.
func (v *PixelValues) Picture() *pixel.Image {
	picture := pixel.NewImage(FoldedSize(v.Size), pixel.RGBA32F)
	read := v.reader()
	bytes := v.ScalarBytes()
	white := v.white()
	for index := range picture.Size.Pixels() {
		colour := [4]float32{pixel.NoValue, pixel.NoValue, pixel.NoValue, pixel.NoValue}
		if index < v.Size.Pixels() && (v.Reached == nil || v.Reached[index] != 0) {
			colour = [4]float32{3: 1}
			for c := range min(v.Components, len(colour)) {
				colour[c] = float32(read(v.Data[(index*v.Components+c)*bytes:]) / white)
			}
			if v.Components == 1 {
				colour[1] = colour[0]
				colour[2] = colour[0]
			}
		}
		for c, value := range colour {
			binary.NativeEndian.PutUint32(picture.Pix[16*index+4*c:], math.Float32bits(value))
		}
	}
	return picture
}

// white returns the stored number that a kernel reads as 1.
func (v *PixelValues) white() float64 {
	if v.Format == (pixel.Format{}) || v.Format.Integer() || v.Format.Floating() {
		return 1
	}
	return map[string]float64{"uchar": math.MaxUint8, "ushort": math.MaxUint16, "char": math.MaxInt8, "short": math.MaxInt16}[v.Scalar]
}

// ScalarOf returns the type in which a format stores a channel.
func ScalarOf(format pixel.Format) string {
	return map[pixel.Type]string{
		pixel.UNorm8: "uchar", pixel.Uint8: "uchar", pixel.SNorm8: "char", pixel.Int8: "char",
		pixel.UNorm16: "ushort", pixel.Uint16: "ushort", pixel.SNorm16: "short", pixel.Int16: "short",
		pixel.Uint32: "uint", pixel.Int32: "int", pixel.Half: "half", pixel.Float: "float",
	}[format.Type]
}
