package cl

// #include "loader.h"
import "C"

import (
	"fmt"
	"unsafe"

	"example.com/kernelscope/internal/image/pixel"
)

// RetainMem adds a reference to a native cl_mem, which Close takes away again.
func RetainMem(native unsafe.Pointer) (Mem, error) {
	if err := check("clRetainMemObject", C.ks_clRetainMemObject(C.cl_mem(native))); err != nil {
		return Mem{}, err
	}
	return Mem{C.cl_mem(native)}, nil
}

// Pointer is the native handle.
func (m Mem) Pointer() unsafe.Pointer { return unsafe.Pointer(m.id) }

// Pointer is the native handle.
func (q Queue) Pointer() unsafe.Pointer { return unsafe.Pointer(q.id) }

// Pointer is the native handle.
func (d Device) Pointer() unsafe.Pointer { return unsafe.Pointer(d.id) }

// ImageFormat is a cl_image_format.
type ImageFormat struct{ Order, Type uint32 }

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

// Pixel is the format in the program's own terms, if it has one.
func (f ImageFormat) Pixel() (pixel.Format, bool) {
	for channels, order := range channelOrders {
		for t, kind := range channelTypes {
			if uint32(order) == f.Order && uint32(kind) == f.Type && order != 0 {
				return pixel.Format{Channels: channels, Type: pixel.Type(t)}, true
			}
		}
	}
	return pixel.Format{}, false
}

// MemInfo is what the driver says of a memory object. What does not apply to its type is zero.
type MemInfo struct {
	Type                         uint32 // cl_mem_object_type
	Context                      unsafe.Pointer
	Bytes                        int
	Format                       ImageFormat
	Width, Height, Depth, Layers int
}

// The types of memory object that the routes carry.
const (
	MemBuffer  = C.CL_MEM_OBJECT_BUFFER
	MemImage2D = C.CL_MEM_OBJECT_IMAGE2D
)

func (m Mem) ask(key C.cl_uint) query {
	return func(size C.size_t, value unsafe.Pointer, got *C.size_t) C.cl_int {
		if key >= C.CL_IMAGE_FORMAT {
			return C.ks_clGetImageInfo(m.id, key, size, value, got)
		}
		return C.ks_clGetMemObjectInfo(m.id, key, size, value, got)
	}
}

// Describe asks the driver.
func (m Mem) Describe() MemInfo {
	count := func(key C.cl_uint) int { return int(info[C.size_t](m.ask(key))) }
	d := MemInfo{Type: info[uint32](m.ask(C.CL_MEM_TYPE)), Context: unsafe.Pointer(info[C.cl_context](m.ask(C.CL_MEM_CONTEXT))), Bytes: count(C.CL_MEM_SIZE)}
	if d.Type != MemBuffer {
		d.Format = info[ImageFormat](m.ask(C.CL_IMAGE_FORMAT))
		d.Width, d.Height, d.Depth, d.Layers = count(C.CL_IMAGE_WIDTH), count(C.CL_IMAGE_HEIGHT), count(C.CL_IMAGE_DEPTH), count(C.CL_IMAGE_ARRAY_SIZE)
	}
	return d
}

// Access is what the memory was made for.
func (m Mem) Access() (reads, writes bool) {
	flags := info[C.cl_mem_flags](m.ask(C.CL_MEM_FLAGS))
	return flags&C.CL_MEM_WRITE_ONLY == 0, flags&C.CL_MEM_READ_ONLY == 0
}
