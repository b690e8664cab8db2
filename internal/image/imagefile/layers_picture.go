package imagefile

import (
	"image"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
)

// source returns the channel that supplies a slot of the picture (0 to 3 for red, green, blue and alpha), or nil.
func (c *fileChannels) source(slot int) *Channel {
	if c.chosen.grey() && slot < 3 {
		slot = 0
	}
	if c.chosen.rgba[slot] == absent {
		return nil
	}
	return &c.parts[c.chosen.part].channels[c.chosen.rgba[slot]]
}

// samples returns the type of the chosen layer's channels, or floats if their types differ.
func (c *fileChannels) samples() (samples pixel.SampleType) {
	for slot := range 4 {
		channel := c.source(slot)
		if channel == nil {
			continue
		}
		if samples != 0 && samples != channel.Samples {
			return pixel.SamplesFloat
		}
		samples = channel.Samples
	}
	return samples
}

// window returns the rectangle in which the chosen layer has samples.
func (c *fileChannels) window() image.Rectangle { return c.parts[c.chosen.part].window }

// fitsPicture reports whether the picture can hold all of the file's samples, so that the channels need no copy of their own.
func (c *fileChannels) fitsPicture() bool {
	otherType := func(channel Channel) bool { return channel.Samples != c.samples() || channel.sampling.X != 0 }
	return !c.hasOtherChannels() && c.chosen == c.primary && c.window() == bounds(c.size) && !isWide(c.samples()) &&
		!slices.ContainsFunc(c.parts[0].channels, otherType)
}

// hasSamples reports whether the channels hold their own samples. c may be nil.
func (c *fileChannels) hasSamples() bool { return c != nil && c.parts[0].channels[0].data != nil }

// dropSamples frees the channels' samples. It is for when fitsPicture is true.
func (c *fileChannels) dropSamples() {
	for i := range c.parts[0].channels {
		c.parts[0].channels[i].data = nil
	}
}

// compose makes a picture of the chosen layer, with the values as the file stores them. Outside the layer's window the
// picture is black, and also transparent if the layer has alpha.
func (c *fileChannels) compose() *pixel.Image {
	m := pixel.NewImage(c.size, c.samples().Format())
	if !c.chosen.hasAlpha() {
		m.MakeOpaque()
	}
	for slot, target := range pictureChannels(m) {
		if channel := c.source(slot); channel != nil {
			target.copyFrom(channel)
		}
	}
	return m
}

// finishLayer takes a picture of the chosen layer as the file stores it, attaches the file's channels to it, and deals
// with premultiplied alpha. It returns the finished picture.
func (r Reader) finishLayer(m *pixel.Image, c *fileChannels) *pixel.Image {
	ensureExtras(m).channels = c
	m.SourceInfo.Grey = c.chosen.grey()
	if samples := c.samples(); isWide(samples) || samples == pixel.SamplesHalf {
		m.SourceInfo.Samples = samples
	}
	if !c.premultiplied || !c.chosen.hasAlpha() || c.picksData() {
		return m
	}

	// If dividing by alpha would lose bits, the stored samples are kept so that an output can restore them.
	if !c.hasSamples() && r.unpremultiplies() && m.Format == pixel.RGBA32F && !unpremultipliesExactly(viewAs[float32](m.Pix)) {
		c.keepSamples(m)
	}
	return r.finishPremultiplied(m)
}

// keepSamples copies the picture's samples into the channels, which have none so far because fitsPicture is true.
func (c *fileChannels) keepSamples(m *pixel.Image) {
	views := pictureChannels(&pixel.Image{Size: m.Size, Format: m.Format, Pix: slices.Clone(m.Pix)})
	for slot, i := range c.chosen.rgba {
		if i != absent {
			views[slot].Name = c.parts[0].channels[i].Name
			c.parts[0].channels[i] = views[slot]
		}
	}
}

// finishPremultiplied records that a picture's file is premultiplied, and unpremultiplies the picture unless the reader's
// options forbid it.
func (r Reader) finishPremultiplied(m *pixel.Image) *pixel.Image {
	if !r.unpremultiplies() {
		ensureExtras(m).alpha = premultipliedAlpha
		return m
	}
	ensureExtras(m).alpha = unpremultipliedAlpha
	return unpremultiply(m)
}

// markWideIntegers marks a picture as data if it has an integer type that photographs do not use, unless the file gives
// it a colour space.
func markWideIntegers(m *pixel.Image) {
	if samples := m.Samples(); isWide(samples) && !samples.Floating() && !m.SourceInfo.Space.Tagged() {
		m.SourceInfo.Data = true
	}
}

// Layer is a set of a file's channels that share one window.
type Layer struct {
	Name     string // empty for the picture of a file that has one layer
	Channels []Channel
}

// Channels returns all the samples of a picture's file, in their own types. The picture's layer always has red, green,
// blue and alpha; where the file lacks one of them, that channel has the value that kernels get. The channels of the other
// layers have names that are unique in the file.
func Channels(m *pixel.Image) (picture Layer, others []Layer) {
	e := extrasOf(m)
	views := pictureChannels(m)
	picture.Channels = views[:]
	c := e.channels
	if !c.hasSamples() {
		return picture, nil
	}

	_, picture.Name = Layers(m)
	for slot := range views {
		source := c.source(slot)
		if source == nil {
			continue
		}
		// The file's channel is preferred, since the picture lacks any overscan. But if the colours were unpremultiplied,
		// only the picture has the straight colours.
		if e.alpha != unpremultipliedAlpha || slot == 3 || m.Opaque() {
			picture.Channels[slot] = *source
		}
	}

	for _, l := range c.layers {
		other := Layer{Name: l.name}
		for _, i := range l.channels() {
			channel := c.parts[l.part].channels[i]
			if !c.chosen.uses(l.part, i) {
				channel.Name = c.qualified(l.part, channel.Name)
				other.Channels = append(other.Channels, channel)
			}
		}
		if other.Channels != nil {
			others = append(others, other)
		}
	}
	return picture, others
}
