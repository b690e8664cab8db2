package imagefile

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
)

// bandChannels describes a file whose channels have an order: first its one or three colours, and then its alpha, if any,
// among further bands. A further band keeps the name that it has, if that is unique.
func bandChannels(size pixel.Size, channels []Channel, colours, alpha int) *fileChannels {
	primary := layer{kind: colour, rgba: [4]int{0, 1, 2, alpha}}
	names := []string{"R", "G", "B", "A"}
	if colours == 1 {
		primary = layer{kind: luminance, rgba: [4]int{0, absent, absent, alpha}}
		names[0] = "Y"
	}
	primary.name = defaultLayerName(primary)
	if colours == 1 && len(channels) > len(primary.channels()) && channels[0].Name != "Y" { // It is one measurement among several.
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

// groupBands returns the layers that some of the channels make, in the order of the channels.
func groupBands(channels []Channel, indices []int) []layer {
	if len(indices) == 0 {
		return nil
	}
	var some []Channel
	for _, i := range indices {
		some = append(some, channels[i])
	}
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
