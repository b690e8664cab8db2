package cl

// #include "loader.h"
import "C"

import "unsafe"

// RetainMem adds a reference to a native cl_mem. Close removes that reference again.
func RetainMem(native unsafe.Pointer) (Mem, error) {
	if err := check("clRetainMemObject", C.ks_clRetainMemObject(C.cl_mem(native))); err != nil {
		return Mem{}, err
	}
	return Mem{C.cl_mem(native)}, nil
}

// Pointer returns the native handle.
func (m Mem) Pointer() unsafe.Pointer { return unsafe.Pointer(m.id) }

// Pointer returns the native handle.
func (q Queue) Pointer() unsafe.Pointer { return unsafe.Pointer(q.id) }

// Pointer returns the native handle.
func (d Device) Pointer() unsafe.Pointer { return unsafe.Pointer(d.id) }

// MemInfo is what the driver reports about a memory object. Fields that do not apply to its type are zero.
type MemInfo struct {
	Type                         uint32 // cl_mem_object_type
	Context                      unsafe.Pointer
	Bytes                        int
	Format                       ImageFormat
	Width, Height, Depth, Layers int
}

// The types of memory object that the interop routes carry.
const (
	MemBuffer  = C.CL_MEM_OBJECT_BUFFER
	MemImage2D = C.CL_MEM_OBJECT_IMAGE2D
)

// query returns the query for a key of either clGetImageInfo or clGetMemObjectInfo.
func (m Mem) query(key C.cl_uint) query {
	return func(size C.size_t, value unsafe.Pointer, got *C.size_t) C.cl_int {
		if key >= C.CL_IMAGE_FORMAT {
			return C.ks_clGetImageInfo(m.id, key, size, value, got)
		}
		return C.ks_clGetMemObjectInfo(m.id, key, size, value, got)
	}
}

// Describe asks the driver about the memory object.
func (m Mem) Describe() MemInfo {
	count := func(key C.cl_uint) int { return int(info[C.size_t](m.query(key))) }
	d := MemInfo{
		Type:    info[uint32](m.query(C.CL_MEM_TYPE)),
		Context: unsafe.Pointer(info[C.cl_context](m.query(C.CL_MEM_CONTEXT))),
		Bytes:   count(C.CL_MEM_SIZE),
	}
	if d.Type != MemBuffer {
		d.Format = info[ImageFormat](m.query(C.CL_IMAGE_FORMAT))
		d.Width = count(C.CL_IMAGE_WIDTH)
		d.Height = count(C.CL_IMAGE_HEIGHT)
		d.Depth = count(C.CL_IMAGE_DEPTH)
		d.Layers = count(C.CL_IMAGE_ARRAY_SIZE)
	}
	return d
}

// Access reports whether kernels may read the memory, and whether they may write it.
func (m Mem) Access() (reads, writes bool) {
	flags := info[C.cl_mem_flags](m.query(C.CL_MEM_FLAGS))
	return flags&C.CL_MEM_WRITE_ONLY == 0, flags&C.CL_MEM_READ_ONLY == 0
}
