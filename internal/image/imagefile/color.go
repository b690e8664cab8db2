package imagefile

import (
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/icc"
	"example.com/kernelscope/internal/image/pixel"
)

const maxICCBytes = 255 * 65519 // the largest profile that fits in a JPEG's 255 segments

// adobeRGB is the colour space of the specification "Adobe RGB (1998)".
var adobeRGB = colorspace.Space{
	Primaries: colorspace.Primaries{
		Red:   colorspace.Rec709.Red,
		Green: colorspace.Chromaticity{X: 0.21, Y: 0.71},
		Blue:  colorspace.Rec709.Blue,
		White: colorspace.Rec709.White,
	},
	Transfer: colorspace.Power,
	Gamma:    563.0 / 256,
}

// setProfile sets a picture's colour space from an ICC profile, and reports whether the profile exists and suits the
// picture. SourceInfo.Grey must already be set.
func setProfile(m *pixel.Image, profile []byte) bool {
	if len(profile) == 0 {
		return false
	}
	space, err := icc.Parse(profile)
	switch {
	case err != nil:
		ensureExtras(m).note("its colour profile is ignored: %v", err)
	case space.Profile.Grey && !m.SourceInfo.Grey && !isGrey(m):
		ensureExtras(m).note("its colour profile is ignored: it describes grey, and the picture is in colour")
	default:
		m.SourceInfo.Space = space
		return true
	}
	return false
}

// setProfileOrEXIF is setProfile for the formats that cameras write. Without a usable profile, it falls back to the EXIF
// mark for Adobe RGB. The picture's metadata must already be set.
func setProfileOrEXIF(m *pixel.Image, profile []byte) {
	if !setProfile(m, profile) && extrasOf(m).metadata.AdobeRGB() {
		m.SourceInfo.Space = adobeRGB
	}
}

// setPrimaries sets a picture's primaries from the x and y of red, green, blue and white, and reports whether they are valid.
func setPrimaries(m *pixel.Image, xy []float64) bool {
	var p colorspace.Primaries
	if len(xy) == 8 {
		for i, point := range []*colorspace.Chromaticity{&p.Red, &p.Green, &p.Blue, &p.White} {
			*point = colorspace.Chromaticity{X: xy[2*i], Y: xy[2*i+1]}
		}
	}
	if p == (colorspace.Primaries{}) || !p.Valid() {
		ensureExtras(m).note("its primaries are not valid, so sRGB's are assumed")
		return false
	}
	m.SourceInfo.Space.Primaries = p
	return true
}

// primariesXY lists the x and y of red, green, blue and white, in the order that setPrimaries takes.
func primariesXY(p colorspace.Primaries) []float64 {
	return []float64{p.Red.X, p.Red.Y, p.Green.X, p.Green.Y, p.Blue.X, p.Blue.Y, p.White.X, p.White.Y}
}

// convertCMYK turns a picture whose four channels hold cyan, magenta, yellow and black into opaque RGB.
// It goes through the profile where it can, and otherwise uses a plain formula.
func (r Reader) convertCMYK(m *pixel.Image, profile []byte) {
	e := ensureExtras(m)
	e.cmyk = true
	switch {
	case r.Data: // Data is never converted through a profile.
	case !icc.IsCMYK(profile):
		e.note("it is CMYK without a CMYK profile, so its colours are a plain formula's and not a printer's")
	default:
		err := icc.CMYKToSRGB(profile, m)
		if err == nil {
			m.SourceInfo.Space = colorspace.Space{Transfer: colorspace.SRGB}
			return
		}
		e.note("its CMYK profile is ignored, so its colours are a plain formula's: %v", err)
	}

	if m.Format == pixel.RGBA8 {
		cmykToRGB(m.Pix)
	} else {
		cmykToRGB(viewAs[uint16](m.Pix))
	}
}

// cmykToRGB converts pixels in place by the formula red = (1 - cyan) * (1 - black), and likewise for green and blue.
func cmykToRGB[T uint8 | uint16](cmyk []T) {
	full := uint32(^T(0))
	for ; len(cmyk) > 0; cmyk = cmyk[4:] {
		for c := range 3 {
			cmyk[c] = T((uint32(^cmyk[c])*uint32(^cmyk[3]) + full/2) / full)
		}
		cmyk[3] = ^T(0)
	}
}

// iccProfile returns the ICC profile to embed in an RGB or a grey file, or nil if the file needs none.
func (job *encodeJob) iccProfile(grey bool) ([]byte, error) {
	if !job.space.Tagged() {
		return nil, nil
	}
	space := job.space
	if space.Transfer == colorspace.Unspecified {
		space = space.Resolved(job.samples.Floating())
	}
	profile, err := icc.Profile(space, grey)
	if profile != nil || err != nil || !job.samples.Floating() {
		return profile, err
	}

	// A file of floats without a profile is taken for linear light, so sRGB's curve needs an explicit profile.
	curves := make([]float32, 3*colorspace.CurveSize)
	for i := range curves {
		curves[i] = float32(colorspace.DecodeSRGB(float64(i%colorspace.CurveSize) / (colorspace.CurveSize - 1)))
	}
	// Grey is the opposite of what is asked for, so that icc.Profile makes a profile and does not return the empty Data.
	tables := &colorspace.Profile{Curves: curves, Grey: !grey}
	return icc.Profile(colorspace.Space{Transfer: colorspace.ProfileCurves, Profile: tables}, grey)
}

// isGrey reports whether red, green and blue are the same in every pixel.
func isGrey(m *pixel.Image) bool {
	switch m.Format {
	case pixel.RGBA8:
		return greySamples(m.Pix)
	case pixel.RGBA32F:
		return greySamples(viewAs[uint32](m.Pix))
	}
	return greySamples(viewAs[uint16](m.Pix))
}

func greySamples[T sample](rgba []T) bool {
	for ; len(rgba) >= 4; rgba = rgba[4:] {
		if rgba[0] != rgba[1] || rgba[0] != rgba[2] {
			return false
		}
	}
	return true
}
