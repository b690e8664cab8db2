package imagefile

import (
	"maps"
	"slices"
	"strings"
)

const absent = -1

// exrLayer says which of an OpenEXR file's channels make the picture.
type exrLayer struct {
	name   string
	rgba   [4]int // indices of channels, or absent
	grey   bool   // red stands for all three
	chroma bool   // luminance and subsampled chroma
	rank   int
}

// chooseLayer prefers colour to luminance to anything else, then the unnamed layer, then a renderer's main pass.
func chooseLayer(names []string) exrLayer {
	layers := map[string]map[string]int{}
	for i, name := range names {
		dot := strings.LastIndexByte(name, '.')
		layer := name[:max(dot, 0)]
		if layers[layer] == nil {
			layers[layer] = map[string]int{}
		}
		layers[layer][strings.ToUpper(name[dot+1:])] = i
	}
	var best exrLayer
	for _, name := range slices.Sorted(maps.Keys(layers)) {
		if layer := mapChannels(name, layers[name]); layer.rank > best.rank {
			best = layer
		}
	}
	return best
}

func mapChannels(name string, channels map[string]int) exrLayer {
	const (
		mainPass, unnamed          = 1, 2
		other, luminance, coloured = 3, 6, 9
	)
	find := func(spellings ...string) int {
		for _, s := range spellings {
			if i, ok := channels[s]; ok {
				return i
			}
		}
		return absent
	}
	l := exrLayer{name: name, rgba: [4]int{find("R", "RED"), find("G", "GREEN"), find("B", "BLUE"), find("A", "ALPHA")}}
	alpha := l.rgba[3]
	colours := slices.DeleteFunc(slices.Sorted(maps.Values(channels)), func(i int) bool { return i == alpha })
	switch {
	case len(colours) == 0:
		l.rgba, l.grey, l.rank = [4]int{alpha, absent, absent, absent}, true, other
	case len(colours) > 1 && max(l.rgba[0], l.rgba[1], l.rgba[2]) != absent:
		l.rank = coloured
	case find("Y") != absent && find("RY") != absent && find("BY") != absent:
		l.chroma, l.rank = true, coloured
	case find("Y") != absent && find("X") == absent:
		l.rgba[0], l.grey, l.rank = find("Y"), true, luminance
	default: // in the order of their names, which suits X, Y, Z and U, V
		l.rgba, l.grey, l.rank = [4]int{absent, absent, absent, alpha}, len(colours) == 1, other
		copy(l.rgba[:3], colours)
	}
	switch pass := strings.ToLower(name[strings.LastIndexByte(name, '.')+1:]); {
	case name == "":
		l.rank += unnamed
	case slices.Contains([]string{"combined", "beauty", "rgb", "rgba"}, pass):
		l.rank += mainPass
	}
	return l
}
