package imagefile

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/remark"
)

// fileChannels holds all the channels of a file, grouped into parts and layers, and says which layer is the picture.
//
//	file -> parts (each has one window) -> channels -> layers (up to four channels, which kernels get as RGBA)
type fileChannels struct {
	size          pixel.Size  // the picture's size
	origin        image.Point // the position of the picture's top left pixel in the file's coordinates
	parts         []part
	premultiplied bool // in each layer that has alpha, the colours are multiplied by it

	layers  []layer
	primary layer // the layer that best stands for the file
	chosen  layer // the layer that the picture holds: primary, unless Reader.Layer picks another
}

// part is a set of channels that share one window. Only OpenEXR has more than one part in a file.
type part struct {
	name     string
	window   image.Rectangle
	channels []Channel    // these hold no samples if the picture holds them all
	metadata metadata.Set // the attributes of an OpenEXR part
}

// absent is the index of a channel that a layer does not have.
const absent = -1

// layer is up to four channels of one part, which kernels get together as a picture.
type layer struct {
	name string
	part int
	rgba [4]int // for each slot of the picture, the index of a channel in the part, or absent
	kind layerKind
}

// layerKind says what a layer's channels mean. A later kind makes a better primary layer.
type layerKind uint8

const (
	loneChannel layerKind = iota // one channel that is not a colour, which is shown as grey
	vector                       // several channels that are not colours
	luminance
	colour
	luminanceChroma // Y, RY and BY, in that order; it ranks the same as colour
)

func (l layer) grey() bool { return l.kind == loneChannel || l.kind == luminance }

func (l layer) isColour() bool { return l.kind >= luminance }

func (l layer) hasAlpha() bool { return l.rgba[3] != absent }

// channels returns the indices of the layer's channels, leaving out absent slots.
func (l layer) channels() []int {
	return slices.DeleteFunc(l.rgba[:], func(i int) bool { return i == absent })
}

// uses reports whether a channel of a part is in the layer.
func (l layer) uses(part, channel int) bool {
	return l.part == part && slices.Contains(l.rgba[:], channel)
}

// Layers returns the names that Reader.Layer can pick in the picture's file, and the name of the layer that was picked.
// For a file with one layer it returns no names, unless some of that layer's channels were picked.
func Layers(m *pixel.Image) (names []string, chosen string) {
	c := extrasOf(m).channels
	if c == nil || len(c.layers) == 1 && c.chosen == c.primary {
		return nil, ""
	}
	return c.names(), c.chosen.name
}

func (c *fileChannels) names() (names []string) {
	for _, l := range c.layers {
		names = append(names, l.name)
	}
	return names
}

func (c *fileChannels) bytes() (total int) {
	if c == nil {
		return 0
	}
	for _, p := range c.parts {
		for _, channel := range p.channels {
			if channel.data != nil {
				total += channel.bytes()
			}
		}
	}
	return total
}

// qualified turns a name within a part into a name that is unique in the file, by prefixing the part's name.
func (c *fileChannels) qualified(part int, name string) string {
	prefix := c.parts[part].name
	if len(c.parts) == 1 || strings.HasPrefix(name, prefix+".") {
		return name
	}
	return strings.TrimSuffix(prefix+"."+name, ".")
}

// hasOtherChannels reports whether the file has channels beyond those of the chosen layer.
func (c *fileChannels) hasOtherChannels() bool {
	return len(c.parts) > 1 || len(c.parts[0].channels) > len(c.chosen.channels())
}

// picksData reports whether Reader.Layer picked channels that are not colours.
func (c *fileChannels) picksData() bool { return c.chosen != c.primary && !c.chosen.isColour() }

// findLayers groups the channels of every part into layers by their names. The best layer of the first part becomes
// the primary layer.
func (c *fileChannels) findLayers() {
	for i, p := range c.parts {
		layers := groupChannels(p.channels)
		for j := range layers {
			l := &layers[j]
			l.part = i
			if len(layers) == 1 && len(c.parts) > 1 {
				l.name = ""
			}
			l.name = cmp.Or(c.qualified(i, l.name), defaultLayerName(*l))
		}
		c.layers = append(c.layers, layers...)
	}
	c.primary = c.layers[0]
}

func defaultLayerName(l layer) string {
	switch {
	case l.kind == vector:
		return "xyz"
	case l.grey():
		return "grey"
	case l.hasAlpha():
		return "rgba"
	}
	return "rgb"
}

// groupChannels groups a part's channels into layers, with the best layer first. Colour is preferred to luminance, and
// luminance to anything else. Among equals, the unnamed layer is preferred, and then a renderer's main pass.
func groupChannels(channels []Channel) (layers []layer) {
	groups := map[string][]int{}
	for i, channel := range channels {
		prefix := channel.Name[:max(strings.LastIndexByte(channel.Name, '.'), 0)]
		groups[prefix] = append(groups[prefix], i)
	}

	for _, prefix := range slices.Sorted(maps.Keys(groups)) {
		l, found := findLayer(prefix, channels, groups[prefix])
		if found {
			layers = append(layers, l)
		}
		for _, i := range groups[prefix] {
			if !found || !l.uses(0, i) {
				layers = append(layers, layer{name: channels[i].Name, rgba: [4]int{i, absent, absent, absent}})
			}
		}
	}

	rank := func(l layer) int {
		rank := 3 * int(max(min(l.kind, colour), vector))
		pass := strings.ToLower(l.name[strings.LastIndexByte(l.name, '.')+1:])
		if !strings.Contains(channels[l.channels()[0]].Name, ".") {
			return rank + 2
		}
		if slices.Contains([]string{"combined", "beauty", "rgb", "rgba"}, pass) {
			return rank + 1
		}
		return rank
	}
	best := 0
	for i, l := range layers {
		if rank(l) > rank(layers[best]) {
			best = i
		}
	}
	return slices.Concat(layers[best:best+1], layers[:best], layers[best+1:])
}

// findLayer looks for channels that form a layer in a group of channels whose names share a prefix.
func findLayer(prefix string, channels []Channel, group []int) (l layer, found bool) {
	find := func(spellings ...string) int {
		for _, i := range group {
			name := channels[i].Name
			if slices.Contains(spellings, strings.ToUpper(name[strings.LastIndexByte(name, '.')+1:])) {
				return i
			}
		}
		return absent
	}

	alpha := find("A", "ALPHA")
	l = layer{name: prefix, kind: colour, rgba: [4]int{find("R", "RED"), find("G", "GREEN"), find("B", "BLUE"), alpha}}
	rest := slices.DeleteFunc(slices.Clone(group), func(i int) bool { return i == alpha })
	switch {
	case len(rest) > 1 && max(l.rgba[0], l.rgba[1], l.rgba[2]) != absent: // Red, green or blue is there, so it is a colour layer.
	case find("Y") != absent && find("RY") != absent && find("BY") != absent:
		l.kind = luminanceChroma
		l.rgba = [4]int{find("Y"), find("RY"), find("BY"), alpha}
	case find("Y") != absent && find("X") == absent:
		l.kind = luminance
		l.rgba = [4]int{find("Y"), absent, absent, alpha}
	case len(rest) == 1:
		l.kind = loneChannel
		l.name = cmp.Or(prefix, channels[rest[0]].Name)
		l.rgba = [4]int{rest[0], absent, absent, alpha}
	case find("X") != absent && find("Y") != absent:
		l.kind = vector
		l.rgba = [4]int{find("X"), find("Y"), find("Z"), alpha}
	case len(rest) > 1 && (prefix != "" || len(rest) == 2 && find("U") != absent && find("V") != absent):
		l.kind = vector
		l.rgba = [4]int{absent, absent, absent, alpha}
		copy(l.rgba[:3], rest)
	default:
		return l, false
	}
	return l, true
}

// choose sets the chosen layer from the value of Reader.Layer. A file with one layer ignores a value that it cannot match.
func (c *fileChannels) choose(wanted string) error {
	c.chosen = c.primary
	if wanted == "" {
		return nil
	}
	if l, found := c.layerByName(wanted); found {
		c.chosen = l
		return nil
	}
	l, err := c.layerFromList(wanted)
	switch {
	case err == nil && (l.part != c.primary.part || l.rgba != c.primary.rgba):
		c.chosen = l
	case err != nil && len(c.layers) > 1:
		return notCorruptError{fmt.Errorf("--layer %s: %w; its layers are %s, and --layer also takes channels by name or by number from 1 to %d",
			wanted, err, remark.JoinNames(c.names(), 200), len(c.parts[0].channels))}
	}
	return nil
}

// layerByName finds a layer by its exact name, failing that by its name in any letter case, and failing that by its
// part's name.
func (c *fileChannels) layerByName(name string) (l layer, found bool) {
	for _, matches := range []func(layer) bool{
		func(l layer) bool { return l.name == name },
		func(l layer) bool { return strings.EqualFold(l.name, name) },
		func(l layer) bool { return c.parts[l.part].name == name },
	} {
		if i := slices.IndexFunc(c.layers, matches); i >= 0 {
			return c.layers[i], true
		}
	}
	return l, false
}

// layerFromList makes a layer from a comma-separated list of channels.
func (c *fileChannels) layerFromList(list string) (layer, error) {
	l := layer{name: list, kind: vector, rgba: [4]int{absent, absent, absent, absent}}
	words := strings.Split(list, ",")
	if len(words) > len(l.rgba) {
		return l, fmt.Errorf("a picture has at most %d channels", len(l.rgba))
	}
	if len(words) == 1 {
		l.kind = loneChannel
	}
	for slot, word := range words {
		part, channel := c.findChannel(strings.TrimSpace(word))
		switch {
		case channel == absent:
			return l, fmt.Errorf("it has no layer or channel %q", word)
		case slot > 0 && part != l.part:
			return l, fmt.Errorf("%q is in another part", word)
		case l.uses(part, channel):
			return l, fmt.Errorf("%q is in the list twice", word)
		}
		l.part = part
		l.rgba[slot] = channel
	}
	return l, nil
}

// findChannel finds a channel by its name, or by its number from 1 in the first part. If there is none, channel is absent.
func (c *fileChannels) findChannel(name string) (part, channel int) {
	if number, err := strconv.Atoi(strings.TrimPrefix(name, "band")); err == nil && number >= 1 && number <= len(c.parts[0].channels) {
		return 0, number - 1
	}
	for i, p := range c.parts {
		for j, channel := range p.channels {
			if channel.Name == name || c.qualified(i, channel.Name) == name {
				return i, j
			}
		}
	}
	return 0, absent
}
