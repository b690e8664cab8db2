package cl

// #include "loader.h"
import "C"

import "fmt"

// ImageFormat is a cl_image_format: a channel order and a channel type.
type ImageFormat struct{ Order, Type uint32 }

// The channel orders that have a name here.
const (
	OrderR    = C.CL_R
	OrderRG   = C.CL_RG
	OrderRGBA = C.CL_RGBA
)

// The channel types that have a name here.
const (
	TypeUNorm8  = C.CL_UNORM_INT8
	TypeUNorm16 = C.CL_UNORM_INT16
	TypeSNorm8  = C.CL_SNORM_INT8
	TypeSNorm16 = C.CL_SNORM_INT16
	TypeHalf    = C.CL_HALF_FLOAT
	TypeFloat   = C.CL_FLOAT
	TypeUint8   = C.CL_UNSIGNED_INT8
	TypeUint16  = C.CL_UNSIGNED_INT16
	TypeUint32  = C.CL_UNSIGNED_INT32
	TypeInt8    = C.CL_SIGNED_INT8
	TypeInt16   = C.CL_SIGNED_INT16
	TypeInt32   = C.CL_SIGNED_INT32
)

func (f ImageFormat) native() *C.cl_image_format {
	return &C.cl_image_format{C.cl_channel_order(f.Order), C.cl_channel_type(f.Type)}
}

// The names of all channel orders and types, in the order of their values from CL_R and CL_SNORM_INT8 on.
var (
	orderNames = []string{"R", "A", "RG", "RA", "RGB", "RGBA", "BGRA", "ARGB", "INTENSITY", "LUMINANCE", "Rx", "RGx", "RGBx",
		"DEPTH", "DEPTH_STENCIL", "sRGB", "sRGBx", "sRGBA", "sBGRA", "ABGR"}
	typeNames = []string{"SNORM_INT8", "SNORM_INT16", "UNORM_INT8", "UNORM_INT16", "UNORM_SHORT_565", "UNORM_SHORT_555", "UNORM_INT_101010",
		"SIGNED_INT8", "SIGNED_INT16", "SIGNED_INT32", "UNSIGNED_INT8", "UNSIGNED_INT16", "UNSIGNED_INT32", "HALF_FLOAT", "FLOAT", "UNORM_INT24",
		"UNORM_INT_101010_2"}
)

func (f ImageFormat) String() string {
	name := func(names []string, first, value uint32) string {
		if i := value - first; i < uint32(len(names)) {
			return "CL_" + names[i]
		}
		return fmt.Sprintf("%#x", value)
	}
	return name(orderNames, C.CL_R, f.Order) + " " + name(typeNames, C.CL_SNORM_INT8, f.Type)
}
