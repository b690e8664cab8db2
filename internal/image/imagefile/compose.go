package imagefile

import (
	"image"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
)

// source returns the channel that a picture's red, green, blue or alpha is read from, or nil.
func (c *fileChannels) source(slot int) *Channel {
	if c.chosen.grey() && slot < 3 {
		slot = 0
	}
	if c.chosen.rgba[slot] == absent {
		return nil
	}
	return &c.parts[c.chosen.part].channels[c.chosen.rgba[slot]]
}

// samples is the type of the chosen layer's channels, or floats if they differ.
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

// window is where the chosen layer has samples.
func (c *fileChannels) window() image.Rectangle { return c.parts[c.chosen.part].window }

// isPlain reports whether the picture can hold all the samples, so that the channels need none of their own.
func (c *fileChannels) isPlain() bool {
	otherType := func(channel Channel) bool { return channel.Samples != c.samples() || channel.sampling.X != 0 }
	return !c.hasOthers() && c.chosen == c.primary && c.window() == bounds(c.size) && !isWide(c.samples()) &&
		!slices.ContainsFunc(c.parts[0].channels, otherType)
}

// hasSamples reports whether the channels hold their samples.
func (c *fileChannels) hasSamples() bool { return c != nil && c.parts[0].channels[0].data != nil }

// dropSamples frees the channels of plain contents.
func (c *fileChannels) dropSamples() {
	for i := range c.parts[0].channels {
		c.parts[0].channels[i].data = nil
	}
}

// compose makes a picture of the chosen layer as it is stored. Outside its window that is black, and transparent if it has alpha.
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

// describe completes a picture of the chosen layer as it is stored.
func (r Reader) describe(m *pixel.Image, c *fileChannels) *pixel.Image {
	extrasOf(m).contents = c
	m.SourceInfo.Grey = c.chosen.grey()
	if samples := c.samples(); isWide(samples) || samples == pixel.SamplesHalf {
		m.SourceInfo.Samples = samples
	}
	if !c.premultiplied || !c.chosen.hasAlpha() || c.picksData() {
		return m
	}
	if !c.hasSamples() && r.straightens() && m.Format == pixel.RGBA32F && !dividesExactly(view[float32](m.Pix)) {
		c.keepSamples(m)
	}
	return r.associate(m)
}

// keepSamples gives the channels of plain contents a copy of the picture's samples.
func (c *fileChannels) keepSamples(m *pixel.Image) {
	views := pictureChannels(&pixel.Image{Size: m.Size, Format: m.Format, Pix: slices.Clone(m.Pix)})
	for slot, i := range c.chosen.rgba {
		if i != absent {
			views[slot].Name = c.parts[0].channels[i].Name
			c.parts[0].channels[i] = views[slot]
		}
	}
}

// associate records that a picture's colours are multiplied by its alpha, and divides them if the reader does that.
func (r Reader) associate(m *pixel.Image) *pixel.Image {
	if !r.straightens() {
		extrasOf(m).alpha = associated
		return m
	}
	extrasOf(m).alpha = straightened
	return straighten(m)
}

// markWideIntegers takes integers that no photograph has for measurements, unless the file describes them as colours.
func markWideIntegers(m *pixel.Image) {
	if samples := m.Samples(); isWide(samples) && !samples.Floating() && !m.SourceInfo.Space.Tagged() {
		m.SourceInfo.Data = true
	}
}

// Layer is a set of a file's channels that have one window.
type Layer struct {
	Name     string // empty for a plain picture
	Channels []Channel
}

// Channels returns all the samples of a picture's file, in their own types. The picture's layer has red, green, blue and alpha,
// of which a missing one has the value that kernels get. The channels of the other layers have names that are unique in the file.
func Channels(m *pixel.Image) (picture Layer, others []Layer) {
	e := sourceOf(m)
	views := pictureChannels(m)
	picture.Channels = views[:]
	c := e.contents
	if !c.hasSamples() {
		return picture, nil
	}

	_, picture.Name = Layers(m)
	for slot := range views {
		source := c.source(slot)
		if source == nil {
			continue
		}
		// Only the picture has the straight colours, and it lacks any overscan.
		if e.alpha != straightened || slot == 3 || m.Opaque() {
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
