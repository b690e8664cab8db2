package colorspace

import (
	"bytes"
	"cmp"
	"math"
)

// Luminances in cd/m².
const (
	// referenceWhite is the luminance in PQ and HLG that counts as 1. It is their diffuse white according to ITU-R BT.2408.
	referenceWhite = 203
	// defaultPeak is the peak of HLG's reference display. It is also assumed for PQ content that states no peak.
	defaultPeak = 1000
)

// Resolved fills in the defaults for whatever the space does not state, and clears whatever makes no difference to its
// colours. floats says whether the picture's file holds floats. A resolved space is never zero, so that zero can stand
// for values that are not colours.
func (s Space) Resolved(floats bool) Space {
	if s.Primaries.ApproxEqual(Rec709) {
		s.Primaries = Rec709
	}

	// Very many sRGB pictures describe their curve as a gamma of 2.2, and viewers show them as sRGB.
	looseSRGB := s.Transfer == Power && s.Profile == nil && s.Primaries == Rec709 && math.Abs(s.Gamma-2.2) < 0.001
	switch {
	case s.Transfer == Unspecified && floats, s.Transfer == Power && s.Gamma == 1:
		s.Transfer = Linear
	case s.Transfer == Unspecified, looseSRGB:
		s.Transfer = SRGB
	case s.Transfer == PQ:
		s.Peak = cmp.Or(s.Peak, defaultPeak)
	case s.Transfer == HLG:
		s.Peak = defaultPeak
	}

	if s.Transfer != Power {
		s.Gamma = 0
	}
	if s.Transfer != ProfileCurves && s.Transfer != ProfileGrid {
		s.Profile = nil
	}
	if s.Exposure == 1 {
		s.Exposure = 0
	}
	return s
}

// Linearized returns the space that a resolved space's colours are in once their curve has been decoded.
func (s Space) Linearized() Space {
	return Space{Primaries: s.Primaries, Transfer: Linear, Exposure: s.Exposure, Peak: s.Peak}
}

// IsPlainSRGB reports whether a resolved space is sRGB, or linear light with sRGB's primaries.
func (s Space) IsPlainSRGB() bool {
	return s == Space{Primaries: Rec709, Transfer: SRGB} || s == Space{Primaries: Rec709, Transfer: Linear}
}

// Writable reports whether colours can be converted into the space. A camera's or scanner's profile may only convert out of it.
func (s Space) Writable() bool { return s.Transfer != ProfileGrid || s.Profile.FromLight != nil }

// sameCurve reports whether two resolved spaces have the same transfer curve.
func (s Space) sameCurve(other Space) bool {
	if s.Transfer != other.Transfer || math.Abs(s.Gamma-other.Gamma) > 0.002 {
		return false
	}
	return s.Profile == other.Profile || bytes.Equal(s.Profile.Data, other.Profile.Data)
}
