package pixel

import (
	"errors"
	"fmt"
	"strings"
)

// Sampling is how an image is read. The zero value is pixel coordinates, the nearest pixel, and the edge repeated.
type Sampling struct {
	Normalized, Linear bool
	Outside            Outside
}

// Outside is what a read beyond an image's edge gives.
type Outside uint8

// The addressing modes.
const (
	Edge Outside = iota
	Border
	Repeat
	Mirror
	Unchecked
)

var outsideNames = [...]string{Edge: "clamp_to_edge", Border: "clamp", Repeat: "repeat", Mirror: "mirrored_repeat", Unchecked: "none"}

var samplingWords = map[string]func(*Sampling){
	"nearest": func(s *Sampling) { s.Linear = false }, "linear": func(s *Sampling) { s.Linear = true },
	"pixels": func(s *Sampling) { s.Normalized = false }, "normalized": func(s *Sampling) { s.Normalized = true },
	"clamp_to_edge": func(s *Sampling) { s.Outside = Edge }, "clamp": func(s *Sampling) { s.Outside = Border },
	"repeat": func(s *Sampling) { s.Outside = Repeat }, "mirrored_repeat": func(s *Sampling) { s.Outside = Mirror },
	"none": func(s *Sampling) { s.Outside = Unchecked },
}

var samplingSynonyms = map[string]string{
	"edge": "clamp_to_edge", "border": "clamp", "mirror": "mirrored_repeat", "normalised": "normalized",
	"normalized_coords_true": "normalized", "normalized_coords_false": "pixels",
}

var samplingPrefixes = strings.NewReplacer("clk_", "", "address_", "", "filter_", "", "-", "_")

// ParseSampling reads words such as "linear,normalized,repeat", or OpenCL's own CLK_ names.
func ParseSampling(text string) (s Sampling, err error) {
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",|+ \t", r) }) {
		plain := samplingPrefixes.Replace(strings.ToLower(word))
		if synonym, ok := samplingSynonyms[plain]; ok {
			plain = synonym
		}
		set, ok := samplingWords[plain]
		if !ok {
			return s, fmt.Errorf("%q is not one of: nearest, linear; pixels, normalized; %s", word, strings.Join(outsideNames[:], ", "))
		}
		set(&s)
	}
	if (s.Outside == Repeat || s.Outside == Mirror) && !s.Normalized {
		return s, errors.New("OpenCL repeats only coordinates from 0 to 1; add normalized")
	}
	return s, nil
}

func (s Sampling) String() string {
	return map[bool]string{false: "nearest", true: "linear"}[s.Linear] + "," +
		map[bool]string{false: "pixels", true: "normalized"}[s.Normalized] + "," + outsideNames[s.Outside]
}
