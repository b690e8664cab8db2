// Package colorspace describes what a picture's numbers mean as colours. A Space is such a description, made of Primaries
// and a Transfer curve. A Conversion leads from one Space to another, and is carried out on the device by convert.inc.
// OutputCapabilities chooses the Space that an output file is written in.
//
// The package is plain data and arithmetic. Package icc reads and makes ICC profiles.
package colorspace

// Space is a colour description. The zero value is an untagged picture, which counts as sRGB if its file holds integers,
// and as linear light with sRGB's primaries if its file holds floats.
type Space struct {
	Primaries Primaries // zero stands for sRGB's
	Transfer  Transfer
	Gamma     float64  // for the transfer Power: light is the value to this power
	Exposure  float64  // Radiance's: the values are light times this factor; zero stands for 1
	Peak      float64  // for PQ: the content's peak luminance in cd/m², or zero if it is unknown
	Profile   *Profile // the ICC profile from which the other fields were read, if there was one
}

// Transfer is the curve between a picture's values and linear light.
type Transfer uint8

// The transfer curves. Standard-range video (BT.601, BT.709 and BT.2020) counts as SRGB, which is how players show it.
const (
	Unspecified Transfer = iota
	SRGB
	Linear
	Power
	PQ
	HLG
	ProfileCurves // given by Profile.Curves
	ProfileGrid   // given by Profile.ToLight and Profile.FromLight, which also account for the primaries
)

// Profile is an ICC profile of RGB or grey. Its tables hold whatever the other fields of a Space cannot express.
type Profile struct {
	Data []byte // the profile as files hold it
	Grey bool

	// Curves holds the linear light of red, then green, then blue, each at CurveSize even steps from 0 to 1.
	Curves []float32

	// ToLight and FromLight are 3D lookup tables of GridSize³ colours, with red changing fastest. They convert between
	// the picture's values and light that has the Space's primaries and is encoded with sRGB's curve.
	ToLight, FromLight []float32
}

// The sizes of a Profile's tables.
const (
	CurveSize = 4096
	GridSize  = 33
)

// Tagged reports whether the picture has a description of its own.
func (s Space) Tagged() bool { return s != Space{} }

// IsHDR reports whether the values are PQ or HLG, which need tone mapping for an ordinary display.
func (s Space) IsHDR() bool { return s.Transfer == PQ || s.Transfer == HLG }

// TagKinds is a set of the kinds of colour description that a file format can carry.
type TagKinds uint8

// The kinds of description.
const (
	TagProfile    TagKinds = 1 << iota // an ICC profile, which describes any primaries and any curve but PQ and HLG
	TagCodePoints                      // the primaries and curves that ITU-T H.273 numbers, as in video and PNG's cICP
	TagPrimaries                       // the primaries of linear light
	TagExposure                        // Radiance's exposure
)
