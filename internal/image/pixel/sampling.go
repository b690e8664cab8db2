package pixel

import (
	"errors"
	"fmt"
	"strings"
)

// Sampling is how a kernel reads an image: the state of an OpenCL sampler. The zero value means pixel coordinates, the
// nearest pixel, and clamping to the edge.
type Sampling struct {
	Normalized, Linear bool
	Outside            AddressMode
}

// AddressMode is what a read beyond an image's edge returns.
type AddressMode uint8

// The addressing modes.
const (
	ClampToEdge AddressMode = iota
	ClampToBorder
	Repeat
	Mirror
	Unchecked
)

var addressModeNames = [...]string{ClampToEdge: "clamp_to_edge", ClampToBorder: "clamp", Repeat: "repeat", Mirror: "mirrored_repeat", Unchecked: "none"}

// samplingWords holds, for each word that ParseSampling accepts, the change that the word makes.
var samplingWords = map[string]func(*Sampling){
	"nearest":         func(s *Sampling) { s.Linear = false },
	"linear":          func(s *Sampling) { s.Linear = true },
	"pixels":          func(s *Sampling) { s.Normalized = false },
	"normalized":      func(s *Sampling) { s.Normalized = true },
	"clamp_to_edge":   func(s *Sampling) { s.Outside = ClampToEdge },
	"clamp":           func(s *Sampling) { s.Outside = ClampToBorder },
	"repeat":          func(s *Sampling) { s.Outside = Repeat },
	"mirrored_repeat": func(s *Sampling) { s.Outside = Mirror },
	"none":            func(s *Sampling) { s.Outside = Unchecked },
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
			return s, fmt.Errorf("%q is not one of: nearest, linear; pixels, normalized; %s", word, strings.Join(addressModeNames[:], ", "))
		}
		set(&s)
	}

	if (s.Outside == Repeat || s.Outside == Mirror) && !s.Normalized {
		return s, errors.New("OpenCL repeats only coordinates from 0 to 1; add normalized")
	}
	return s, nil
}

// String returns the sampling in the form that ParseSampling reads.
func (s Sampling) String() string {
	filter := "nearest"
	if s.Linear {
		filter = "linear"
	}
	coordinates := "pixels"
	if s.Normalized {
		coordinates = "normalized"
	}
	return filter + "," + coordinates + "," + addressModeNames[s.Outside]
}
