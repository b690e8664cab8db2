// Package icc uses lcms2 to parse an ICC profile into a colorspace.Space, to make a profile from a Space, and to convert
// CMYK pictures. Everything here is safe for concurrent use.
package icc

// #cgo pkg-config: lcms2
// #include <lcms2.h>
//
// enum { gray_floats = TYPE_GRAY_FLT, rgb_floats = TYPE_RGB_FLT, xyz_floats = TYPE_XYZ_FLT,
//        cmyk_8 = TYPE_CMYK_8, rgba_8 = TYPE_RGBA_8, cmyk_16 = TYPE_CMYK_16, rgba_16 = TYPE_RGBA_16 };
import "C"

import (
	"errors"
	"unsafe"

	"example.com/kernelscope/internal/image/colorspace"
)

// The pixel layouts, as lcms numbers them.
const (
	greyFloats = C.gray_floats
	rgbFloats  = C.rgb_floats
	xyzFloats  = C.xyz_floats
	cmyk8      = C.cmyk_8
	rgba8      = C.rgba_8
	cmyk16     = C.cmyk_16
	rgba16     = C.rgba_16
)

var errDamaged = errors.New("the ICC profile is damaged")

// d50 is the white point of ICC's profile connection space.
var d50 = colorspace.Chromaticity{X: 0.9642 / (0.9642 + 1 + 0.8249), Y: 1 / (0.9642 + 1 + 0.8249)}

type profile struct{ handle C.cmsHPROFILE }

func openProfile(data []byte) (profile, error) {
	handle := C.cmsOpenProfileFromMem(unsafe.Pointer(unsafe.SliceData(data)), C.cmsUInt32Number(len(data)))
	if handle == nil {
		return profile{}, errDamaged
	}
	return profile{handle}, nil
}

func (p profile) close() { C.cmsCloseProfile(p.handle) }

// colorModel returns the four letters by which a profile's header names its colour model, such as "RGB " or "CMYK".
// It returns "" if the data is not a profile.
func colorModel(data []byte) string {
	const headerBytes = 128
	if len(data) < headerBytes || string(data[36:40]) != "acsp" {
		return ""
	}
	return string(data[16:20])
}

type transform struct{ handle C.cmsHTRANSFORM }

func newTransform(from profile, fromLayout C.cmsUInt32Number, to profile, toLayout, intent C.cmsUInt32Number) (transform, error) {
	// lcms's cache of the last pixel is not safe on several threads, so it is turned off.
	handle := C.cmsCreateTransform(from.handle, fromLayout, to.handle, toLayout, intent, C.cmsFLAGS_NOCACHE)
	if handle == nil {
		return transform{}, errDamaged
	}
	return transform{handle}, nil
}

func (t transform) close() { C.cmsDeleteTransform(t.handle) }

// transformFloats converts pixels of floats with the relative colorimetric intent. The result has three channels.
func transformFloats(from profile, fromLayout C.cmsUInt32Number, to profile, toLayout C.cmsUInt32Number, in []float32, pixels int) ([]float32, error) {
	t, err := newTransform(from, fromLayout, to, toLayout, C.INTENT_RELATIVE_COLORIMETRIC)
	if err != nil {
		return nil, err
	}
	defer t.close()
	out := make([]float32, 3*pixels)
	C.cmsDoTransform(t.handle, unsafe.Pointer(&in[0]), unsafe.Pointer(&out[0]), C.cmsUInt32Number(pixels))
	return out, nil
}
