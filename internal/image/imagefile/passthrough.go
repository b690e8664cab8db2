package imagefile

import (
	"slices"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/remark"
)

// mostNamed is how many layers a note names.
const mostNamed = 12

const overscanName = "the overscan"

// decideLayers decides whether the picture goes back among its source's channels, and tells of what is left out if it does not.
func (o *encodeJob) decideLayers() {
	if len(o.source.omitted) > 0 {
		o.note("no output holds these parts of the input, which are left out: %s", remark.Names(o.source.omitted, mostNamed))
	}
	c := o.source.contents
	if c == nil {
		return
	}

	hasChannels := o.format.Name == nameEXR || o.format.Name == nameTIFF && (c.hasOthers() || c.chosen != c.primary) ||
		o.format.Name == nameNumPy && o.source.format == nameNumPy
	var reason string
	switch {
	case !hasChannels:
		reason = o.format.Name + " holds one layer"
	case o.resized() && (c.hasOthers() || c.chosen != c.primary):
		reason = "the size has changed"
	case !o.fitsLayer():
		reason = "the result has more channels than its layer"
	default:
		o.layered = true
	}
	if !o.layered {
		o.noteLeftOut(reason, c.otherLayers(func(int, int) bool { return true }))
	}
	if o.hasOverscan() && o.format.Name != nameEXR {
		o.note("the overscan is left out, since %s holds nothing beyond the picture; an .exr output keeps it", o.format.Name)
	} else if o.hasOverscan() && o.resized() {
		o.note("the overscan is left out, since the size has changed")
	}
}

func (o *encodeJob) hasOverscan() bool {
	c := o.source.contents
	return !c.window().In(bounds(c.size))
}

// fitsLayer reports whether the chosen layer's channels can hold the picture, with a new alpha channel if it may have one.
func (o *encodeJob) fitsLayer() bool {
	c := o.source.contents
	if !o.opaque && !c.chosen.hasAlpha() && o.newAlphaName() == "" {
		return false
	}
	if c.chosen.grey() {
		return o.grey
	}
	for slot, i := range c.chosen.rgba[:3] {
		if i == absent && !o.picture.Every(func(rgba [4]float32) bool { return rgba[slot] == 0 }) {
			return false
		}
	}
	return true
}

// newAlphaName returns the name for an alpha channel in the chosen layer, or "" if such a channel would be taken for another layer's.
func (o *encodeJob) newAlphaName() string {
	c := o.source.contents
	channels := c.parts[c.chosen.part].channels
	first := channels[c.chosen.channels()[0]].Name
	name := first[:strings.LastIndexByte(first, '.')+1] + "A"
	taken := slices.ContainsFunc(channels, func(channel Channel) bool { return channel.Name == name })
	if taken || !slices.Contains(c.layers, c.chosen) || name == "A" && c.picksData() {
		return ""
	}
	return name
}

// otherLayers names the layers that have a channel which is not chosen and which passes a test.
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

func (o *encodeJob) noteLeftOut(reason string, layers []string) {
	if len(layers) > 0 {
		o.note("%s, so only %s is written; left out: %s; --layer picks another", reason, o.source.contents.chosen.name, remark.Names(layers, mostNamed))
	}
}

func (o *encodeJob) notePassed(names []string) {
	if len(names) == 0 {
		return
	}
	cure := "--layer picks what kernels get"
	if slices.Equal(names, []string{overscanName}) {
		cure = "any format but OpenEXR leaves it out"
	}
	o.note("passed through unprocessed, and may show what a kernel was meant to hide: %s; %s", remark.Names(names, mostNamed), cure)
}

// merge returns the source's parts with the result in place of the chosen layer. It leaves out the other channels whose type the output
// does not hold, and colours that the output would describe wrongly. It also returns the names of the layers that pass through.
func (o *encodeJob) merge(result [4]Channel, holds func(pixel.SampleType) bool) (parts []part, passed []string) {
	c := o.source.contents
	misread := map[[2]int]bool{}
	for _, l := range c.layers {
		wrongAlpha := l == c.primary && l.hasAlpha() && !c.premultiplied && o.format.Name == nameEXR && !c.picksFrom(l)
		for _, i := range l.channels() {
			misread[[2]int{l.part, i}] = l.isColour() && (o.recolored || wrongAlpha)
		}
	}
	isMisread := func(part, channel int) bool { return misread[[2]int{part, channel}] }
	isUnfit := func(part, channel int) bool {
		return !isMisread(part, channel) && !holds(c.parts[part].channels[channel].Samples)
	}
	passes := func(part, channel int) bool { return !isMisread(part, channel) && !isUnfit(part, channel) }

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
			alpha.Name = o.newAlphaName()
			p.channels = append(p.channels, alpha)
		}
		parts = append(parts, p)
	}

	if names := c.otherLayers(isMisread); len(names) > 0 {
		o.note("left out, since the output describes its colours otherwise than the input: %s; --layer converts one of them", remark.Names(names, mostNamed))
	}
	if names := c.otherLayers(isUnfit); len(names) > 0 {
		o.note("left out, since %s of %s cannot hold them: %s; an .exr output keeps them, and --layer picks one",
			o.format.Name, sampleTypes[o.samples].words, remark.Names(names, mostNamed))
	}
	return parts, c.otherLayers(passes)
}

// picksFrom reports whether the chosen layer shares a channel with a layer.
func (c *fileChannels) picksFrom(l layer) bool {
	return slices.ContainsFunc(l.channels(), func(i int) bool { return c.chosen.uses(l.part, i) })
}

// bands returns the channels for a format that gives them all one type and the picture's size. Their names are unique.
func (o *encodeJob) bands(alpha alphaMode) (channels []Channel) {
	frame := bounds(o.picture.Size)
	if !o.layered {
		return present(o.result(frame, alpha))
	}

	c := o.source.contents
	hasFloats := len(c.otherLayers(func(part, i int) bool { return c.parts[part].channels[i].Samples == pixel.SamplesFloat })) > 0
	if o.samples == pixel.SamplesHalf && hasFloats && !o.ExactDepth {
		o.samples = pixel.SamplesFloat
	}
	result := o.result(frame, alpha)
	// A depth that the user chose for the picture holds for the bands of the same type too, unless it would clip them.
	holds := func(s pixel.SampleType) bool {
		narrows := s == o.source.samples && !s.Floating() && (!sampleTypes[s].signed || sampleTypes[o.samples].signed)
		return keepsApart(s, o.samples) || narrows || s == pixel.SamplesDouble && o.samples == pixel.SamplesFloat
	}
	parts, passed := o.merge(result, holds)
	o.notePassed(passed)
	for i, p := range parts {
		if i != c.chosen.part && len(p.channels) > 0 && !p.window.In(frame) {
			o.note("the overscan is left out, since %s holds nothing beyond the picture; an .exr output keeps it", o.format.Name)
		}
		for _, channel := range p.channels {
			channel.Name = c.qualified(i, channel.Name)
			channels = append(channels, channel.converted(o.samples, frame))
		}
	}
	return channels
}

func present(channels [4]Channel) []Channel {
	return slices.DeleteFunc(channels[:], func(c Channel) bool { return c.Samples == 0 })
}
