package imagefile

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
)

// bandChannels names and groups the channels of a format that tells them apart by position, such as TIFF or NumPy.
// The first one or three channels are the colours, and alpha is the index of the alpha channel, or absent. Any other
// channel is a further band, which keeps its name if that name is unique, and is otherwise named by its number.
func bandChannels(size pixel.Size, channels []Channel, colours, alpha int) *fileChannels {
	primary := layer{kind: colour, rgba: [4]int{0, 1, 2, alpha}}
	names := []string{"R", "G", "B", "A"}
	if colours == 1 {
		primary = layer{kind: luminance, rgba: [4]int{0, absent, absent, alpha}}
		names[0] = "Y"
	}
	primary.name = defaultLayerName(primary)
	// An unnamed or specially named first band with further bands is one measurement among several, and not luminance.
	if colours == 1 && len(channels) > len(primary.channels()) && channels[0].Name != "Y" {
		primary.kind = loneChannel
		primary.name = cmp.Or(channels[0].Name, "band1")
		names[0] = primary.name
	}

	taken := map[string]bool{"": true, primary.name: true}
	for slot, i := range primary.rgba {
		if i != absent {
			channels[i].Name = names[slot]
			taken[channels[i].Name] = true
		}
	}

	var further []int
	for i := range channels {
		if primary.uses(0, i) {
			continue
		}
		for name := fmt.Sprint("band", i+1); taken[channels[i].Name]; name += "_" {
			channels[i].Name = name
		}
		taken[channels[i].Name] = true
		further = append(further, i)
	}

	c := &fileChannels{size: size, parts: []part{{window: bounds(size), channels: channels}}, primary: primary, layers: []layer{primary}}
	c.layers = append(c.layers, groupBands(channels, further)...)
	return c
}

// groupBands groups the channels with the given indices into layers, which it returns in the order of the channels.
func groupBands(channels []Channel, indices []int) []layer {
	if len(indices) == 0 {
		return nil
	}
	var some []Channel
	for _, i := range indices {
		some = append(some, channels[i])
	}

	// groupChannels indexes the subset, so its indices are mapped back.
	layers := groupChannels(some)
	for i := range layers {
		l := &layers[i]
		for slot, j := range l.rgba {
			if j != absent {
				l.rgba[slot] = indices[j]
			}
		}
		if l.kind == luminanceChroma {
			l.kind = vector
		}
		if l.name == "" {
			l.name = channels[l.channels()[0]].Name
		}
	}
	slices.SortFunc(layers, func(a, b layer) int { return a.channels()[0] - b.channels()[0] })
	return layers
}
