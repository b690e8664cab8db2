package cl

/*
#include "loader.h"

static cl_int get_binary(cl_program p, unsigned char *out) {
    return ks_clGetProgramInfo(p, CL_PROGRAM_BINARIES, sizeof out, &out, NULL);
}

static cl_program from_il(void *f, cl_context c, const void *il, size_t size, cl_int *err) {
    return ((__typeof__(&clCreateProgramWithIL))f)(c, il, size, err);
}
*/
import "C"

import (
	"errors"
	"strings"
	"unsafe"
)

// Program is a cl_program.
type Program struct{ id C.cl_program }

// BuildSource compiles OpenCL C, and returns the compiler's log whether or not that succeeds.
// Prefer compute.BuildSource, which is safe when several processes build the same text.
func (c Context) BuildSource(d Device, text, options string) (p Program, log string, err error) {
	source := C.CString(text)
	defer C.free(unsafe.Pointer(source))
	var code C.cl_int
	p.id = C.ks_clCreateProgramWithSource(c.id, source, &code)
	if err := check("clCreateProgramWithSource", code); err != nil {
		return p, "", err
	}
	return p.build(d, options)
}

// BuildBinary loads a program from what Program.Binary returned.
func (c Context) BuildBinary(d Device, binary []byte, options string) (p Program, err error) {
	var code C.cl_int
	p.id = C.ks_clCreateProgramWithBinary(c.id, d.id, C.size_t(len(binary)), bytePointer(binary), &code)
	if err := check("clCreateProgramWithBinary", code); err != nil {
		return p, err
	}
	p, _, err = p.build(d, options)
	return p, err
}

// ILVersions returns the intermediate languages that the device claims to take, such as "SPIR-V_1.0". It may be empty.
func (d Device) ILVersions() string { return infoString(d.query(C.CL_DEVICE_IL_VERSION)) }

// AddressBits returns the width of the device's pointers. A module for BuildIL must use the same width.
func (d Device) AddressBits() int { return int(info[C.cl_uint](d.query(C.CL_DEVICE_ADDRESS_BITS))) }

// BuildIL compiles a module in an intermediate language. A driver older than OpenCL 2.1 may crash in this call.
func (c Context) BuildIL(d Device, il []byte) (p Program, log string, err error) {
	f := d.Platform.find("clCreateProgramWithILKHR")
	if f == nil {
		f = d.Platform.find("clCreateProgramWithIL")
	}
	if f == nil {
		return p, "", errors.New("the driver has no clCreateProgramWithIL")
	}
	var code C.cl_int
	p.id = C.from_il(f, c.id, unsafe.Pointer(&il[0]), C.size_t(len(il)), &code)
	if err := check("clCreateProgramWithIL", code); err != nil {
		return p, "", err
	}
	return p.build(d, "")
}

// build compiles the program, and closes it on failure.
func (p Program) build(d Device, options string) (built Program, log string, err error) {
	defer C.ks_restore_signals()
	text := C.CString(options)
	defer C.free(unsafe.Pointer(text))
	err = check("clBuildProgram", C.ks_clBuildProgram(p.id, d.id, text))
	log = infoString(func(size C.size_t, value unsafe.Pointer, got *C.size_t) C.cl_int {
		return C.ks_clGetProgramBuildInfo(p.id, d.id, C.CL_PROGRAM_BUILD_LOG, size, value, got)
	})
	if err != nil {
		p.Close()
	}
	return p, log, err
}

func (p Program) query(key C.cl_uint) query {
	return func(size C.size_t, value unsafe.Pointer, got *C.size_t) C.cl_int {
		return C.ks_clGetProgramInfo(p.id, key, size, value, got)
	}
}

// Binary returns the built program, or nil if the driver gives none.
func (p Program) Binary() []byte {
	defer C.ks_restore_signals()
	binary := make([]byte, info[C.size_t](p.query(C.CL_PROGRAM_BINARY_SIZES)))
	if len(binary) == 0 || C.get_binary(p.id, bytePointer(binary)) != C.CL_SUCCESS {
		return nil
	}
	return binary
}

// KernelNames lists the program's kernels.
func (p Program) KernelNames() []string {
	if info[C.size_t](p.query(C.CL_PROGRAM_NUM_KERNELS)) == 0 {
		return nil
	}
	return strings.FieldsFunc(infoString(p.query(C.CL_PROGRAM_KERNEL_NAMES)), func(r rune) bool { return r == ';' })
}

// Close releases the program. The driver frees it once its kernels are closed too.
func (p *Program) Close() {
	if p.id != nil {
		C.ks_clReleaseProgram(p.id)
		p.id = nil
	}
}
