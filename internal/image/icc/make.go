package icc

// #include <stdlib.h>
// #include <lcms2.h>
import "C"

import (
	"errors"
	"math"
	"unsafe"

	"example.com/kernelscope/internal/image/colorspace"
)

var errNoProfile = errors.New("an ICC profile cannot describe these colours")

// Profile returns the profile to embed in an RGB or a grey file. That is the space's own profile if it is of the right
// kind, and otherwise a new profile. The result is nil if the space is plain sRGB and has no suitable profile of its own.
func Profile(space colorspace.Space, grey bool) ([]byte, error) {
	if own := space.Profile; own != nil && own.Grey == grey {
		return own.Data, nil
	}
	space = space.Resolved(false)
	if space.Transfer == colorspace.SRGB && (grey || space.Primaries == colorspace.Rec709) {
		return nil, nil
	}
	p, err := newProfile(space, grey)
	if err != nil {
		return nil, err
	}
	defer p.close()
	return p.bytes()
}

func newProfile(space colorspace.Space, grey bool) (profile, error) {
	var curves [3]*C.cmsToneCurve
	defer C.cmsFreeToneCurveTriple(&curves[0])
	for channel := range curves {
		curves[channel] = newCurve(space, channel)
		if curves[channel] == nil {
			return profile{}, errNoProfile
		}
	}

	var p profile
	if grey {
		p.handle = C.cmsCreateGrayProfile(C.cmsD50_xyY(), curves[1])
	} else {
		p.handle = newRGBProfile(space.Primaries, &curves)
	}
	if p.handle == nil {
		return p, errNoProfile
	}
	return p, nil
}

// newRGBProfile makes a matrix profile. It computes the colorants itself, so that they agree with the conversions in package
// colorspace even for the XYZ primaries.
func newRGBProfile(primaries colorspace.Primaries, curves *[3]*C.cmsToneCurve) C.cmsHPROFILE {
	handle := C.cmsCreate_sRGBProfile()
	if handle == nil {
		return nil
	}
	toXYZ := colorspace.Rec709.ToXYZ().Times(primaries.MatrixTo(colorspace.Rec709))
	toXYZ = colorspace.Adaptation(colorspace.Rec709.White, d50).Times(toXYZ)

	colorantTags := []C.cmsTagSignature{C.cmsSigRedColorantTag, C.cmsSigGreenColorantTag, C.cmsSigBlueColorantTag}
	curveTags := []C.cmsTagSignature{C.cmsSigRedTRCTag, C.cmsSigGreenTRCTag, C.cmsSigBlueTRCTag}
	for channel, curve := range curves {
		colorant := C.cmsCIEXYZ{X: C.double(toXYZ[0][channel]), Y: C.double(toXYZ[1][channel]), Z: C.double(toXYZ[2][channel])}
		C.cmsWriteTag(handle, colorantTags[channel], unsafe.Pointer(&colorant))
		C.cmsWriteTag(handle, curveTags[channel], unsafe.Pointer(curve))
	}
	C.cmsWriteTag(handle, C.cmsSigChromaticityTag, nil) // This removes sRGB's tag.
	profile{handle}.setDescription("RGB, from the picture's primaries and curve")
	return handle
}

func (p profile) setDescription(description string) {
	text := C.CString(description)
	defer C.free(unsafe.Pointer(text))
	language := [3]C.char{'e', 'n'}
	country := [3]C.char{'U', 'S'}
	localized := C.cmsMLUalloc(nil, 1)
	defer C.cmsMLUfree(localized)
	C.cmsMLUsetASCII(localized, &language[0], &country[0], text)
	C.cmsWriteTag(p.handle, C.cmsSigProfileDescriptionTag, unsafe.Pointer(localized))
}

// newCurve returns the tone curve of one channel, or nil if a curve cannot express the space's transfer.
func newCurve(space colorspace.Space, channel int) *C.cmsToneCurve {
	switch space.Transfer {
	case colorspace.SRGB:
		const powerWithLinearToe = 4
		parameters := [5]C.double{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045}
		return C.cmsBuildParametricToneCurve(nil, powerWithLinearToe, &parameters[0])
	case colorspace.Linear:
		return C.cmsBuildGamma(nil, 1)
	case colorspace.Power:
		return C.cmsBuildGamma(nil, C.double(space.Gamma))
	case colorspace.ProfileCurves:
		var table [colorspace.CurveSize]C.cmsUInt16Number
		for i, light := range space.Profile.Curves[channel*len(table):][:len(table)] {
			table[i] = C.cmsUInt16Number(min(max(light, 0), 1)*math.MaxUint16 + 0.5)
		}
		return C.cmsBuildTabulatedToneCurve16(nil, colorspace.CurveSize, &table[0])
	}
	return nil
}

func (p profile) bytes() ([]byte, error) {
	var size C.cmsUInt32Number
	if C.cmsSaveProfileToMem(p.handle, nil, &size) == 0 {
		return nil, errNoProfile
	}
	data := make([]byte, size)
	if C.cmsSaveProfileToMem(p.handle, unsafe.Pointer(&data[0]), &size) == 0 {
		return nil, errNoProfile
	}

	// lcms stamps the current time into the header. A fixed date keeps a render's bytes the same in every run.
	const dateAt = 24
	copy(data[dateAt:], []byte{2000 >> 8, 2000 & 0xff, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0})
	return data, nil
}
