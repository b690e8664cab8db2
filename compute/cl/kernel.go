package cl

/*
#include "loader.h"

static cl_int set_handle(cl_kernel k, cl_uint i, cl_mem m, cl_sampler s) {
    return ks_clSetKernelArg(k, i, sizeof m, m ? (unsigned char *)&m : (unsigned char *)&s);
}

typedef struct { size_t at[3]; } extent;

static cl_int launch(cl_command_queue q, cl_kernel k, cl_uint dims, extent offset, extent global, extent local, cl_event *event) {
    _Bool has_offset = offset.at[0] || offset.at[1] || offset.at[2];
    return ks_clEnqueueNDRangeKernel(q, k, dims, has_offset ? offset.at : NULL, global.at, local.at[0] ? local.at : NULL, event);
}
*/
import "C"

import "unsafe"

// Kernel is a cl_kernel.
type Kernel struct{ id C.cl_kernel }

// NewKernel makes a kernel object, which has its own set of argument values.
func (p Program) NewKernel(name string) (Kernel, error) {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	var code C.cl_int
	id := C.ks_clCreateKernel(p.id, text, &code)
	return Kernel{id}, check("clCreateKernel", code)
}

// KernelInfo is what the driver reports about a kernel.
type KernelInfo struct {
	Name          string
	ArgCount      int
	Args          []ArgInfo // nil unless the program was built from source with -cl-kernel-arg-info
	MaxGroup      int       // the most work-items in a work-group
	RequiredGroup [3]int    // from reqd_work_group_size, or zeros
	LocalBytes    int       // of a work-group, with the local arguments that have been set
	PrivateBytes  int       // of a work-item
}

// ArgInfo is what the driver reports about one argument of a kernel.
type ArgInfo struct {
	Name string
	Type string // with its qualifiers, as in "global const float*"
}

// Describe asks the driver about the kernel.
func (k Kernel) Describe(d Device) KernelInfo {
	ask := func(key C.cl_uint) query {
		return func(size C.size_t, value unsafe.Pointer, got *C.size_t) C.cl_int {
			return C.ks_clGetKernelInfo(k.id, key, size, value, got)
		}
	}
	askGroup := func(key C.cl_uint) query {
		return func(size C.size_t, value unsafe.Pointer, got *C.size_t) C.cl_int {
			return C.ks_clGetKernelWorkGroupInfo(k.id, d.id, key, size, value, got)
		}
	}

	required := info[[3]C.size_t](askGroup(C.CL_KERNEL_COMPILE_WORK_GROUP_SIZE))
	r := KernelInfo{
		Name:          infoString(ask(C.CL_KERNEL_FUNCTION_NAME)),
		ArgCount:      int(info[C.cl_uint](ask(C.CL_KERNEL_NUM_ARGS))),
		MaxGroup:      int(info[C.size_t](askGroup(C.CL_KERNEL_WORK_GROUP_SIZE))),
		RequiredGroup: [3]int{int(required[0]), int(required[1]), int(required[2])},
		LocalBytes:    int(info[C.cl_ulong](askGroup(C.CL_KERNEL_LOCAL_MEM_SIZE))),
		PrivateBytes:  int(info[C.cl_ulong](askGroup(C.CL_KERNEL_PRIVATE_MEM_SIZE))),
	}
	for i := range r.ArgCount {
		arg := k.describeArg(i)
		if arg.Name == "" {
			r.Args = nil
			break
		}
		r.Args = append(r.Args, arg)
	}
	return r
}

var qualifiers = map[C.cl_uint]string{
	C.CL_KERNEL_ARG_ADDRESS_GLOBAL: "global ", C.CL_KERNEL_ARG_ADDRESS_LOCAL: "local ", C.CL_KERNEL_ARG_ADDRESS_CONSTANT: "constant ",
	C.CL_KERNEL_ARG_ACCESS_READ_ONLY: "read_only ", C.CL_KERNEL_ARG_ACCESS_WRITE_ONLY: "write_only ", C.CL_KERNEL_ARG_ACCESS_READ_WRITE: "read_write ",
}

func (k Kernel) describeArg(i int) ArgInfo {
	ask := func(key C.cl_uint) query {
		return func(size C.size_t, value unsafe.Pointer, got *C.size_t) C.cl_int {
			return C.ks_clGetKernelArgInfo(k.id, C.cl_uint(i), key, size, value, got)
		}
	}
	declared := qualifiers[info[C.cl_uint](ask(C.CL_KERNEL_ARG_ADDRESS_QUALIFIER))]
	declared += qualifiers[info[C.cl_uint](ask(C.CL_KERNEL_ARG_ACCESS_QUALIFIER))]
	if info[C.cl_bitfield](ask(C.CL_KERNEL_ARG_TYPE_QUALIFIER))&C.CL_KERNEL_ARG_TYPE_CONST != 0 {
		declared += "const "
	}
	return ArgInfo{Name: infoString(ask(C.CL_KERNEL_ARG_NAME)), Type: declared + infoString(ask(C.CL_KERNEL_ARG_TYPE_NAME))}
}

// SetBytes sets a scalar or vector argument.
func (k Kernel) SetBytes(i int, value []byte) error {
	return check("clSetKernelArg", C.ks_clSetKernelArg(k.id, C.cl_uint(i), C.size_t(len(value)), bytePointer(value)))
}

// SetLocal sets a local pointer argument to the given number of bytes.
func (k Kernel) SetLocal(i, bytes int) error {
	return check("clSetKernelArg", C.ks_clSetKernelArg(k.id, C.cl_uint(i), C.size_t(bytes), nil))
}

// SetMem sets an image or pointer argument.
func (k Kernel) SetMem(i int, m Mem) error {
	return check("clSetKernelArg", C.set_handle(k.id, C.cl_uint(i), m.id, nil))
}

// SetSampler sets a sampler argument.
func (k Kernel) SetSampler(i int, s Sampler) error {
	return check("clSetKernelArg", C.set_handle(k.id, C.cl_uint(i), nil, s.id))
}

// Launch queues a kernel in one or two dimensions. If the local size is zero, the driver chooses it.
func (q Queue) Launch(k Kernel, dims int, global, local [2]int, done *Event) error {
	return q.LaunchAt(k, dims, [3]int{}, [3]int{global[0], global[1]}, [3]int{local[0], local[1]}, done)
}

// LaunchAt is like Launch, in up to three dimensions and with global IDs that start at an offset. In a size, a second or a
// third number of zero stands for 1.
func (q Queue) LaunchAt(k Kernel, dims int, offset, global, local [3]int, done *Event) error {
	from := C.extent{at: [3]C.size_t{C.size_t(offset[0]), C.size_t(offset[1]), C.size_t(offset[2])}}
	return done.received("clEnqueueNDRangeKernel", C.launch(q.id, k.id, C.cl_uint(dims), from, nativeSize(global), nativeSize(local), done.slot()))
}

func nativeSize(size [3]int) C.extent {
	return C.extent{at: [3]C.size_t{C.size_t(size[0]), C.size_t(max(size[1], 1)), C.size_t(max(size[2], 1))}}
}

// Close frees the kernel.
func (k *Kernel) Close() {
	if k.id != nil {
		C.ks_clReleaseKernel(k.id)
		k.id = nil
	}
}
