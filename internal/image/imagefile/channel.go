package imagefile

import (
	"encoding/binary"
	"image"
	"math"

	"example.com/kernelscope/internal/image/metric"
	"example.com/kernelscope/internal/image/pixel"
)

// Channel is one plane of samples in their own type. It may be a view of interleaved samples.
type Channel struct {
	Name    string
	Samples pixel.SampleType // zero for a channel that is not there
	Window  image.Rectangle  // where it has samples; the picture's top left pixel is (0, 0)

	whole        bool // an integer stands for its own number, and not for a fraction
	data         []byte
	step, stride int         // the samples from a pixel to the next, and from a row to the next
	sampling     image.Point // the pixels that share a sample, across and down; zero unless it is subsampled
}

func bounds(size pixel.Size) image.Rectangle { return image.Rect(0, 0, size.W, size.H) }

func sizeOf(window image.Rectangle) pixel.Size { return pixel.Size{W: window.Dx(), H: window.Dy()} }

// newChannel returns a channel of zeros.
func newChannel(name string, samples pixel.SampleType, window image.Rectangle) Channel {
	c := Channel{Name: name, Samples: samples, Window: window}
	c.allocate()
	return c
}

// stored is the number of samples across and down.
func (c *Channel) stored() pixel.Size {
	return pixel.Size{W: c.Window.Dx() / max(c.sampling.X, 1), H: c.Window.Dy() / max(c.sampling.Y, 1)}
}

func (c *Channel) bytes() int { return c.stored().Pixels() * c.Samples.Bytes() }

func (c *Channel) allocate() {
	c.data = make([]byte, c.bytes())
	c.step = 1
	c.stride = c.stored().W
}

// interleaved returns a view of each of count channels whose samples alternate.
func interleaved(data []byte, size pixel.Size, samples pixel.SampleType, count int) []Channel {
	channels := make([]Channel, count)
	for i := range channels {
		channels[i] = Channel{Samples: samples, Window: bounds(size), data: data[i*samples.Bytes():], step: count, stride: count * size.W}
	}
	return channels
}

// pictureChannels returns views of a picture's red, green, blue and alpha.
func pictureChannels(m *pixel.Image) [4]Channel {
	channels := [4]Channel(interleaved(m.Pix, m.Size, samplesOf(m.Format), 4))
	for i := range channels {
		channels[i].Name = "RGBA"[i : i+1]
	}
	return channels
}

func (c *Channel) index(x, y int) int {
	x -= c.Window.Min.X
	y -= c.Window.Min.Y
	if c.sampling.X != 0 {
		x /= c.sampling.X
		y /= c.sampling.Y
	}
	return x*c.step + y*c.stride
}

func loadSample(data []byte, index, bytes int) uint64 {
	switch bytes {
	case 1:
		return uint64(data[index])
	case 2:
		return uint64(binary.NativeEndian.Uint16(data[2*index:]))
	case 4:
		return uint64(binary.NativeEndian.Uint32(data[4*index:]))
	}
	return binary.NativeEndian.Uint64(data[8*index:])
}

// bits returns the sample of a pixel, which is zero outside the window.
func (c *Channel) bits(x, y int) uint64 {
	if !image.Pt(x, y).In(c.Window) {
		return 0
	}
	return loadSample(c.data, c.index(x, y), c.Samples.Bytes())
}

func (c *Channel) set(x, y int, bits uint64) {
	i := c.index(x, y)
	switch c.Samples.Bytes() {
	case 1:
		c.data[i] = byte(bits)
	case 2:
		binary.NativeEndian.PutUint16(c.data[2*i:], uint16(bits))
	case 4:
		binary.NativeEndian.PutUint32(c.data[4*i:], uint32(bits))
	default:
		binary.NativeEndian.PutUint64(c.data[8*i:], bits)
	}
}

// unit is the value that the type's largest integer stands for.
func (c *Channel) unit() float64 {
	if c.whole {
		return sampleTypes[c.Samples].largest
	}
	return 1
}

// Value returns the sample of a pixel as kernels get it, but to a double's precision. It is zero outside the window.
func (c *Channel) Value(x, y int) float64 {
	value := valueOf(c.bits(x, y), c.Samples)
	if c.whole && !c.Samples.Floating() {
		return math.Round(value * c.unit())
	}
	return value
}

// bitsFor undoes Value, and reports whether it had to clip.
func (c *Channel) bitsFor(value float64) (bits uint64, clipped bool) {
	return bitsOf(value/c.unit(), c.Samples)
}

// bitsFrom returns another channel's sample in this channel's type.
func (c *Channel) bitsFrom(source *Channel, x, y int) uint64 {
	if c.Samples == source.Samples || !c.whole && !source.whole {
		return convertSample(source.bits(x, y), source.Samples, c.Samples)
	}
	bits, _ := c.bitsFor(source.Value(x, y))
	return bits
}

// Distance is how far apart two channels' samples of a pixel are, in the units of Value. It is exact even for 64-bit integers.
// Two NaNs, or two infinities of one sign, are equal. A NaN is infinitely far from anything else.
func (c *Channel) Distance(other *Channel, x, y int) float64 {
	a := c.bits(x, y)
	b := other.bits(x, y)
	kind := c.Samples
	if kind == other.Samples && a == b {
		return 0
	}
	if kind == other.Samples && !kind.Floating() {
		if sampleTypes[kind].signed {
			a = uint64(signedOf(a, kind)) + 1<<63
			b = uint64(signedOf(b, kind)) + 1<<63
		}
		return float64(max(a, b)-min(a, b)) / sampleTypes[kind].largest * c.unit()
	}
	return metric.Distance(c.Value(x, y), other.Value(x, y))
}

// copyFrom fills the channel's whole window from another channel.
func (c *Channel) copyFrom(source *Channel) {
	inRows(c.Window, func(y int) {
		for x := c.Window.Min.X; x < c.Window.Max.X; x++ {
			c.set(x, y, c.bitsFrom(source, x, y))
		}
	})
}

// converted returns the channel in a type and over a window, with a sample for every pixel.
func (c *Channel) converted(samples pixel.SampleType, window image.Rectangle) Channel {
	if c.Samples == samples && c.Window == window && c.sampling.X == 0 {
		return *c
	}
	out := newChannel(c.Name, samples, window)
	out.whole = c.whole
	out.copyFrom(c)
	return out
}

// interleaveRow stores a row of channels that have one type and one window at (0, 0), and are not subsampled.
func interleaveRow(out []byte, channels []Channel, y int) {
	switch channels[0].Samples.Bytes() {
	case 1:
		interleaveSamples(out, channels, y)
	case 2:
		interleaveSamples(view[uint16](out), channels, y)
	case 4:
		interleaveSamples(view[uint32](out), channels, y)
	default:
		interleaveSamples(view[uint64](out), channels, y)
	}
}

func interleaveSamples[T sample](out []T, channels []Channel, y int) {
	count := len(channels)
	for i, c := range channels {
		row := view[T](c.data)[y*c.stride:]
		from := 0
		for to := i; to < len(out); to += count {
			out[to] = row[from]
			from += c.step
		}
	}
}
