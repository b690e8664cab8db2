package cl

// #include "loader.h"
import "C"

import "fmt"

// From makes a reference to a buffer from an offset on: a sub-buffer of that many bytes, unless the offset is 0.
func (m Mem) From(d Device, from, bytes int) (Mem, error) {
	if from == 0 {
		return RetainMem(m.Pointer())
	}
	if alignment := int(info[C.cl_uint](d.ask(C.CL_DEVICE_MEM_BASE_ADDR_ALIGN))) / 8; alignment > 0 && from%alignment != 0 {
		return Mem{}, fmt.Errorf("on %s a part of a buffer starts at a multiple of %d bytes, not at %d", d.Name, alignment, from)
	}
	whole := m.id
	access := C.cl_mem_flags(0)
	if parent := info[C.cl_mem](m.ask(C.CL_MEM_ASSOCIATED_MEMOBJECT)); parent != nil { // a sub-buffer can have none of its own
		whole = parent
		from = from + int(info[C.size_t](m.ask(C.CL_MEM_OFFSET)))
		access = info[C.cl_mem_flags](m.ask(C.CL_MEM_FLAGS)) & (C.CL_MEM_READ_ONLY | C.CL_MEM_WRITE_ONLY)
	}
	var code C.cl_int
	id := C.ks_clCreateSubBuffer(whole, access, C.size_t(from), C.size_t(bytes), &code)
	return Mem{id}, check("clCreateSubBuffer", code)
}
