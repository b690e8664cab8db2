package colorspace

import (
	"bytes"
	"cmp"
	"math"
)

// Luminances in cd/m².
const (
	// referenceWhite is the light of PQ and HLG that counts as 1, which is their diffuse white by ITU-R BT.2408.
	referenceWhite = 203
	// usualPeak is that of HLG's reference display, and stands in for that of PQ content which states none.
	usualPeak = 1000
)

// Resolved spells out what the space leaves unsaid, and drops what makes no difference to its colours.
// floats is whether its file holds floats. A resolved space is never zero, so that zero can stand for values that are not colours.
func (s Space) Resolved(floats bool) Space {
	if s.Primaries.Like(Rec709) {
		s.Primaries = Rec709
	}
	// Countless sRGB pictures call their curve a gamma of 2.2, and viewers show them as sRGB.
	looseSRGB := s.Transfer == Power && s.Profile == nil && s.Primaries == Rec709 && math.Abs(s.Gamma-2.2) < 0.001
	switch {
	case s.Transfer == Unspecified && floats, s.Transfer == Power && s.Gamma == 1:
		s.Transfer = Linear
	case s.Transfer == Unspecified, looseSRGB:
		s.Transfer = SRGB
	case s.Transfer == PQ:
		s.Peak = cmp.Or(s.Peak, usualPeak)
	case s.Transfer == HLG:
		s.Peak = usualPeak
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

// Light returns the space of a resolved space's colours once their curve has been decoded.
func (s Space) Light() Space {
	return Space{Primaries: s.Primaries, Transfer: Linear, Exposure: s.Exposure, Peak: s.Peak}
}

// Plain reports whether the values of a resolved space are sRGB, or linear light with sRGB's primaries.
func (s Space) Plain() bool {
	return s == Space{Primaries: Rec709, Transfer: SRGB} || s == Space{Primaries: Rec709, Transfer: Linear}
}

// Writable reports whether colours can be converted into the space. A camera's or scanner's profile may only lead out of it.
func (s Space) Writable() bool { return s.Transfer != ProfileGrid || s.Profile.FromLight != nil }

// sameCurve compares the transfers of two resolved spaces.
func (s Space) sameCurve(other Space) bool {
	if s.Transfer != other.Transfer || math.Abs(s.Gamma-other.Gamma) > 0.002 {
		return false
	}
	return s.Profile == other.Profile || bytes.Equal(s.Profile.Data, other.Profile.Data)
}
