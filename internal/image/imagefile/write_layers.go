package imagefile

import (
	"slices"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/remark"
)

// maxNamedLayers is the most layers that a note lists by name.
const maxNamedLayers = 12

const overscanName = "the overscan"

// decideLayers decides whether the output keeps the source's other layers, with the picture in place of the chosen layer.
// If it does not, a note says what is left out.
func (job *encodeJob) decideLayers() {
	if len(job.source.omitted) > 0 {
		job.note("no output holds these parts of the input, which are left out: %s", remark.JoinNames(job.source.omitted, maxNamedLayers))
	}
	c := job.source.channels
	if c == nil {
		return
	}

	hasChannels := job.format.Name == nameEXR || job.format.Name == nameTIFF && (c.hasOtherChannels() || c.chosen != c.primary) ||
		job.format.Name == nameNumPy && job.source.format == nameNumPy
	var reason string
	switch {
	case !hasChannels:
		reason = job.format.Name + " holds one layer"
	case job.resized() && (c.hasOtherChannels() || c.chosen != c.primary):
		reason = "the size has changed"
	case !job.fitsLayer():
		reason = "the result has more channels than its layer"
	default:
		job.layered = true
	}

	if !job.layered {
		job.noteLeftOut(reason, c.otherLayers(func(int, int) bool { return true }))
	}
	if job.hasOverscan() && job.format.Name != nameEXR {
		job.note("the overscan is left out, since %s holds nothing beyond the picture; an .exr output keeps it", job.format.Name)
	} else if job.hasOverscan() && job.resized() {
		job.note("the overscan is left out, since the size has changed")
	}
}

// hasOverscan reports whether the source's chosen layer has samples outside the picture.
func (job *encodeJob) hasOverscan() bool {
	c := job.source.channels
	return !c.window().In(bounds(c.size))
}

// fitsLayer reports whether the chosen layer's channels can hold the picture, counting a new alpha channel if the layer
// can be given one.
func (job *encodeJob) fitsLayer() bool {
	c := job.source.channels
	if !job.opaque && !c.chosen.hasAlpha() && job.newAlphaName() == "" {
		return false
	}
	if c.chosen.grey() {
		return job.grey
	}
	for slot, i := range c.chosen.rgba[:3] {
		if i == absent && !job.picture.Every(func(rgba [4]float32) bool { return rgba[slot] == 0 }) {
			return false
		}
	}
	return true
}

// newAlphaName returns the name for a new alpha channel in the chosen layer. It returns "" if a reader would take such a
// channel for part of another layer.
func (job *encodeJob) newAlphaName() string {
	c := job.source.channels
	channels := c.parts[c.chosen.part].channels
	first := channels[c.chosen.channels()[0]].Name
	name := first[:strings.LastIndexByte(first, '.')+1] + "A"
	taken := slices.ContainsFunc(channels, func(channel Channel) bool { return channel.Name == name })
	if taken || !slices.Contains(c.layers, c.chosen) || name == "A" && c.picksData() {
		return ""
	}
	return name
}

// otherLayers returns, for use in notes, the names of the layers with a channel that is not chosen and that passes the test.
func (c *fileChannels) otherLayers(test func(part, channel int) bool) (names []string) {
	for _, l := range c.layers {
		chosen := func(i int) bool { return c.chosen.uses(l.part, i) }
		if !slices.ContainsFunc(l.channels(), func(i int) bool { return !chosen(i) && test(l.part, i) }) {
			continue
		}
		if slices.ContainsFunc(l.channels(), chosen) {
			names = append(names, "the rest of "+l.name)
		} else {
			names = append(names, l.name)
		}
	}
	return names
}

func (job *encodeJob) noteLeftOut(reason string, layers []string) {
	if len(layers) > 0 {
		job.note("%s, so only %s is written; left out: %s; --layer picks another", reason, job.source.channels.chosen.name, remark.JoinNames(layers, maxNamedLayers))
	}
}

// notePassedThrough warns that layers are copied to the output without the kernels having seen them.
func (job *encodeJob) notePassedThrough(names []string) {
	if len(names) == 0 {
		return
	}
	remedy := "--layer picks what kernels get"
	if slices.Equal(names, []string{overscanName}) {
		remedy = "any format but OpenEXR leaves it out"
	}
	job.note("passed through unprocessed, and may show what a kernel was meant to hide: %s; %s", remark.JoinNames(names, maxNamedLayers), remedy)
}

// mergeLayers returns the source's parts, with the result in place of the chosen layer, and the names of the layers that
// pass through unchanged. It leaves out any other channel whose type the output cannot hold, as holds tells, and any
// colour channel that the output's colour space or alpha would misdescribe.
func (job *encodeJob) mergeLayers(result [4]Channel, holds func(pixel.SampleType) bool) (parts []part, passed []string) {
	c := job.source.channels
	misdescribed := map[[2]int]bool{}
	for _, l := range c.layers {
		wrongAlpha := l == c.primary && l.hasAlpha() && !c.premultiplied && job.format.Name == nameEXR && !c.sharesChannelWith(l)
		for _, i := range l.channels() {
			misdescribed[[2]int{l.part, i}] = l.isColour() && (job.recolored || wrongAlpha)
		}
	}
	isMisdescribed := func(part, channel int) bool { return misdescribed[[2]int{part, channel}] }
	hasUnsupportedType := func(part, channel int) bool {
		return !isMisdescribed(part, channel) && !holds(c.parts[part].channels[channel].Samples)
	}
	passes := func(part, channel int) bool {
		return !isMisdescribed(part, channel) && !hasUnsupportedType(part, channel)
	}

	for i, p := range c.parts {
		p.channels = nil
		for j, channel := range c.parts[i].channels {
			if c.chosen.uses(i, j) {
				replacement := result[slices.Index(c.chosen.rgba[:], j)]
				replacement.Name = channel.Name
				p.channels = append(p.channels, replacement)
			} else if passes(i, j) {
				p.channels = append(p.channels, channel)
			}
		}
		if alpha := result[3]; i == c.chosen.part && alpha.Samples != 0 && !c.chosen.hasAlpha() {
			alpha.Name = job.newAlphaName()
			p.channels = append(p.channels, alpha)
		}
		parts = append(parts, p)
	}

	if names := c.otherLayers(isMisdescribed); len(names) > 0 {
		job.note("left out, since the output describes its colours otherwise than the input: %s; --layer converts one of them", remark.JoinNames(names, maxNamedLayers))
	}
	if names := c.otherLayers(hasUnsupportedType); len(names) > 0 {
		job.note("left out, since %s of %s cannot hold them: %s; an .exr output keeps them, and --layer picks one",
			job.format.Name, sampleTypes[job.samples].words, remark.JoinNames(names, maxNamedLayers))
	}
	return parts, c.otherLayers(passes)
}

// sharesChannelWith reports whether the chosen layer shares a channel with layer l.
func (c *fileChannels) sharesChannelWith(l layer) bool {
	return slices.ContainsFunc(l.channels(), func(i int) bool { return c.chosen.uses(l.part, i) })
}

// bands returns the channels to write in a format where all channels have one type and the picture's size.
// Their names are unique.
func (job *encodeJob) bands(alpha alphaMode) (channels []Channel) {
	frame := bounds(job.picture.Size)
	if !job.layered {
		return presentChannels(job.resultChannels(frame, alpha))
	}

	c := job.source.channels
	hasFloats := len(c.otherLayers(func(part, i int) bool { return c.parts[part].channels[i].Samples == pixel.SamplesFloat })) > 0
	if job.samples == pixel.SamplesHalf && hasFloats && !job.ExactDepth {
		job.samples = pixel.SamplesFloat
	}
	result := job.resultChannels(frame, alpha)

	// When the picture is written with a narrower integer type, the other bands of its original type are narrowed too,
	// unless that would clip negative values. Doubles may likewise become floats.
	holds := func(s pixel.SampleType) bool {
		narrows := s == job.source.samples && !s.Floating() && (!sampleTypes[s].signed || sampleTypes[job.samples].signed)
		return convertsLosslessly(s, job.samples) || narrows || s == pixel.SamplesDouble && job.samples == pixel.SamplesFloat
	}
	parts, passed := job.mergeLayers(result, holds)
	job.notePassedThrough(passed)

	for i, p := range parts {
		if i != c.chosen.part && len(p.channels) > 0 && !p.window.In(frame) {
			job.note("the overscan is left out, since %s holds nothing beyond the picture; an .exr output keeps it", job.format.Name)
		}
		for _, channel := range p.channels {
			channel.Name = c.qualified(i, channel.Name)
			channels = append(channels, channel.converted(job.samples, frame))
		}
	}
	return channels
}

// presentChannels returns the channels that are not absent.
func presentChannels(channels [4]Channel) []Channel {
	return slices.DeleteFunc(channels[:], func(c Channel) bool { return c.Samples == 0 })
}
