package cl

// #include "loader.h"
import "C"

import "unsafe"

// WorksInPlace reports whether kernels work directly on the host memory that an image or buffer is made over, with no
// copy. OpenCL does not promise that, but PoCL's CPU devices do it.
func (d Device) WorksInPlace() bool { return d.CPU && d.IsPoCL() }

// NewImageOver makes an image that lives in the caller's memory. That memory must outlast the image, and must not move.
func (c Context) NewImageOver(host []byte, size Size, f ImageFormat, access Access) (Mem, error) {
	var code C.cl_int
	format, desc := ShapeOf(size, f).native()
	id := C.ks_clCreateImage(c.id, C.cl_mem_flags(access)|C.CL_MEM_USE_HOST_PTR, format, desc, unsafe.Pointer(&host[0]), &code)
	return Mem{id}, check("clCreateImage", code)
}

// Host returns the first bytes of the host memory that the object was made over, or nil if there is none.
func (m Mem) Host(bytes int) []byte {
	host := info[*byte](m.query(C.CL_MEM_HOST_PTR))
	if host == nil {
		return nil
	}
	return unsafe.Slice(host, bytes)
}
