package imagefile

import (
	"encoding/binary"
	"image"
	"math"

	"example.com/kernelscope/internal/image/metric"
	"example.com/kernelscope/internal/image/pixel"
)

// Channel is one plane of samples, in the type in which the file stores them. It may be a view of interleaved samples.
type Channel struct {
	Name    string
	Samples pixel.SampleType // zero for a channel that is absent
	Window  image.Rectangle  // where the channel has samples; the picture's top left pixel is (0, 0)

	whole        bool // an integer sample stands for its own number, and not for a fraction of the largest integer
	data         []byte
	step, stride int         // the distance in samples from one pixel to the next, and from one row to the next
	sampling     image.Point // how many pixels share a sample, across and down; zero unless the channel is subsampled
}

func bounds(size pixel.Size) image.Rectangle { return image.Rect(0, 0, size.W, size.H) }

func sizeOf(window image.Rectangle) pixel.Size { return pixel.Size{W: window.Dx(), H: window.Dy()} }

// newChannel returns a channel of zeros.
func newChannel(name string, samples pixel.SampleType, window image.Rectangle) Channel {
	c := Channel{Name: name, Samples: samples, Window: window}
	c.allocate()
	return c
}

// storedSize returns the number of samples across and down, which subsampling makes smaller than the window.
func (c *Channel) storedSize() pixel.Size {
	return pixel.Size{W: c.Window.Dx() / max(c.sampling.X, 1), H: c.Window.Dy() / max(c.sampling.Y, 1)}
}

func (c *Channel) bytes() int { return c.storedSize().Pixels() * c.Samples.Bytes() }

func (c *Channel) allocate() {
	c.data = make([]byte, c.bytes())
	c.step = 1
	c.stride = c.storedSize().W
}

// interleaved returns a view of each channel in data, which holds count samples for each pixel.
func interleaved(data []byte, size pixel.Size, samples pixel.SampleType, count int) []Channel {
	channels := make([]Channel, count)
	for i := range channels {
		channels[i] = Channel{Samples: samples, Window: bounds(size), data: data[i*samples.Bytes():], step: count, stride: count * size.W}
	}
	return channels
}

// pictureChannels returns views of a picture's red, green, blue and alpha.
func pictureChannels(m *pixel.Image) [4]Channel {
	channels := [4]Channel(interleaved(m.Pix, m.Size, sampleTypeOf(m.Format), 4))
	for i := range channels {
		channels[i].Name = "RGBA"[i : i+1]
	}
	return channels
}

// index returns the position of a pixel's sample in data, counted in samples.
func (c *Channel) index(x, y int) int {
	x -= c.Window.Min.X
	y -= c.Window.Min.Y
	if c.sampling.X != 0 {
		x /= c.sampling.X
		y /= c.sampling.Y
	}
	return x*c.step + y*c.stride
}

// loadSample returns the bits of the sample at an index, given the size of a sample in bytes.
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

// bits returns the bits of a pixel's sample, or zero outside the window.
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

// unit returns the value that the largest integer of the channel's type stands for.
func (c *Channel) unit() float64 {
	if c.whole {
		return sampleTypes[c.Samples].largest
	}
	return 1
}

// Value returns a pixel's sample as kernels get it, but with a double's precision. It returns zero outside the window.
func (c *Channel) Value(x, y int) float64 {
	value := sampleValue(c.bits(x, y), c.Samples)
	if c.whole && !c.Samples.Floating() {
		return math.Round(value * c.unit())
	}
	return value
}

// bitsFor is the inverse of Value. It also reports whether it had to clip the value.
func (c *Channel) bitsFor(value float64) (bits uint64, clipped bool) {
	return sampleBits(value/c.unit(), c.Samples)
}

// bitsFrom returns a pixel's sample in the source channel, converted to this channel's type.
func (c *Channel) bitsFrom(source *Channel, x, y int) uint64 {
	if c.Samples == source.Samples || !c.whole && !source.whole {
		return convertSample(source.bits(x, y), source.Samples, c.Samples)
	}
	bits, _ := c.bitsFor(source.Value(x, y))
	return bits
}

// Distance returns the metric.Distance between a pixel's samples in two channels, in the units of Value.
// Integers of the same type are subtracted as integers, so that even 64-bit samples are compared exactly.
func (c *Channel) Distance(other *Channel, x, y int) float64 {
	a := c.bits(x, y)
	b := other.bits(x, y)
	kind := c.Samples
	if kind == other.Samples && a == b {
		return 0
	}
	if kind == other.Samples && !kind.Floating() {
		// Adding 1<<63 maps signed integers to unsigned integers in the same order.
		if sampleTypes[kind].signed {
			a = uint64(signExtend(a, kind)) + 1<<63
			b = uint64(signExtend(b, kind)) + 1<<63
		}
		return float64(max(a, b)-min(a, b)) / sampleTypes[kind].largest * c.unit()
	}
	return metric.Distance(c.Value(x, y), other.Value(x, y))
}

// copyFrom fills the channel's whole window from another channel.
func (c *Channel) copyFrom(source *Channel) {
	parallelRows(c.Window, func(y int) {
		for x := c.Window.Min.X; x < c.Window.Max.X; x++ {
			c.set(x, y, c.bitsFrom(source, x, y))
		}
	})
}

// converted returns the channel with the given type and window, and without subsampling. It copies only if it must.
func (c *Channel) converted(samples pixel.SampleType, window image.Rectangle) Channel {
	if c.Samples == samples && c.Window == window && c.sampling.X == 0 {
		return *c
	}
	out := newChannel(c.Name, samples, window)
	out.whole = c.whole
	out.copyFrom(c)
	return out
}

// interleaveRow interleaves row y of the channels into out. The channels must have the same type, the same window at
// (0, 0), and no subsampling.
func interleaveRow(out []byte, channels []Channel, y int) {
	switch channels[0].Samples.Bytes() {
	case 1:
		interleaveSamples(out, channels, y)
	case 2:
		interleaveSamples(viewAs[uint16](out), channels, y)
	case 4:
		interleaveSamples(viewAs[uint32](out), channels, y)
	default:
		interleaveSamples(viewAs[uint64](out), channels, y)
	}
}

func interleaveSamples[T sample](out []T, channels []Channel, y int) {
	count := len(channels)
	for i, c := range channels {
		row := viewAs[T](c.data)[y*c.stride:]
		from := 0
		for to := i; to < len(out); to += count {
			out[to] = row[from]
			from += c.step
		}
	}
}
