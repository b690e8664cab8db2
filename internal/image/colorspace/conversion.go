package colorspace

import (
	"cmp"
	_ "embed" // for ShaderSource
)

// ShaderSource is the source of the function convert_color, which carries out a Conversion given its Parameters.
// It compiles both as OpenCL C and as GLSL.
//
//go:embed convert.inc
var ShaderSource string

// Conversion converts colours from one resolved space to another. The zero value changes nothing.
// PQ and HLG are tone mapped unless the target is PQ, HLG or linear light.
type Conversion struct {
	From, To Space
	Clips    bool // the results are clamped to the range 0 to 1
}

// NewConversion returns the conversion from one resolved space to another. It returns the zero Conversion if the spaces are
// equivalent, or if either is zero, which stands for values that are not colours.
func NewConversion(from, to Space) Conversion {
	if !from.Tagged() || !to.Tagged() {
		return Conversion{}
	}
	c := Conversion{From: from, To: to}
	if from.sameCurve(to) && c.keepsLight() {
		return Conversion{}
	}
	return c
}

// Changes reports whether the conversion does anything.
func (c Conversion) Changes() bool { return c != Conversion{} }

// ChangesOnlyCurve reports whether the conversion does nothing but replace the curve from with the curve to.
func (c Conversion) ChangesOnlyCurve(from, to Transfer) bool {
	return c.From.Transfer == from && c.To.Transfer == to && c.keepsLight() && !c.Clips
}

// keepsLight reports whether linear light passes through unchanged, so that at most the curve differs.
func (c Conversion) keepsLight() bool {
	return c.From.Primaries.ApproxEqual(c.To.Primaries) && c.From.Exposure == c.To.Exposure && !c.ToneMaps()
}

// ToneMaps reports whether bright light is compressed into the range of an ordinary display.
func (c Conversion) ToneMaps() bool {
	return c.From.Peak > referenceWhite && !c.To.IsHDR() && c.To.Transfer != Linear
}

// Parameters returns the numbers that ShaderSource reads, in the order that convert.inc lists. The target must be Writable.
func (c Conversion) Parameters() []float32 {
	const headerLength = 17
	decodeTable := c.From.tables()[0]
	encodeTable := c.To.tables()[1]

	var peak, clips float32
	if c.ToneMaps() {
		peak = float32(c.From.Peak / referenceWhite)
	}
	if c.Clips {
		clips = 1
	}
	parameters := []float32{
		float32(c.From.Transfer), float32(c.From.Gamma), headerLength,
		float32(c.To.Transfer), float32(c.To.Gamma), float32(headerLength + len(decodeTable)),
		peak, clips,
	}

	gain := cmp.Or(c.To.Exposure, 1) / cmp.Or(c.From.Exposure, 1)
	for _, row := range c.From.Primaries.MatrixTo(c.To.Primaries) {
		for _, entry := range row {
			parameters = append(parameters, float32(gain*entry))
		}
	}
	parameters = append(parameters, decodeTable...)
	return append(parameters, encodeTable...)
}

// tables returns the table that decodes the space's curve, and the table that encodes it. Both are nil for a named curve.
func (s Space) tables() [2][]float32 {
	switch s.Transfer {
	case ProfileCurves:
		return [2][]float32{s.Profile.Curves, s.Profile.Curves}
	case ProfileGrid:
		return [2][]float32{s.Profile.ToLight, s.Profile.FromLight}
	}
	return [2][]float32{}
}
