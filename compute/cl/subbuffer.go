package cl

// #include "loader.h"
import "C"

import "fmt"

// From returns a new reference to the part of a buffer that starts at an offset in bytes. That is a sub-buffer of the
// given size, or the buffer itself if the offset is 0.
func (m Mem) From(d Device, from, bytes int) (Mem, error) {
	if from == 0 {
		return RetainMem(m.Pointer())
	}
	alignment := int(info[C.cl_uint](d.query(C.CL_DEVICE_MEM_BASE_ADDR_ALIGN))) / 8
	if alignment > 0 && from%alignment != 0 {
		return Mem{}, fmt.Errorf("on %s a part of a buffer starts at a multiple of %d bytes, not at %d", d.Name, alignment, from)
	}

	// OpenCL allows no sub-buffer of a sub-buffer, so the new one is made from the parent.
	whole := m.id
	access := C.cl_mem_flags(0)
	if parent := info[C.cl_mem](m.query(C.CL_MEM_ASSOCIATED_MEMOBJECT)); parent != nil {
		whole = parent
		from += int(info[C.size_t](m.query(C.CL_MEM_OFFSET)))
		access = info[C.cl_mem_flags](m.query(C.CL_MEM_FLAGS)) & (C.CL_MEM_READ_ONLY | C.CL_MEM_WRITE_ONLY)
	}

	var code C.cl_int
	id := C.ks_clCreateSubBuffer(whole, access, C.size_t(from), C.size_t(bytes), &code)
	return Mem{id}, check("clCreateSubBuffer", code)
}
