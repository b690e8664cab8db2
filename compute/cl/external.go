package cl

/*
#include "loader.h"

// These are given as numbers, because the headers of 2023 have the provisional extensions and later headers rename the types.
enum { memory_fd = 0x2060, semaphore_type = 0x203D, semaphore_binary = 1, semaphore_fd = 0x2055, assume_linear_handle_types = 0x2052 };

typedef struct {
    __typeof__(&clCreateImageWithProperties) image;
    __typeof__(&clCreateBufferWithProperties) buffer;
    cl_int (*acquire)(cl_command_queue, cl_uint, const cl_mem *, KS_WAIT);
    cl_int (*release)(cl_command_queue, cl_uint, const cl_mem *, KS_WAIT);
    void *(*semaphore)(cl_context, const cl_ulong *, cl_int *);
    cl_int (*wait)(cl_command_queue, cl_uint, void *const *, const cl_ulong *, KS_WAIT);
    cl_int (*signal)(cl_command_queue, cl_uint, void *const *, const cl_ulong *, KS_WAIT);
    cl_int (*close)(void *);
} external;

// Fills in the table. Returns NULL on success, and otherwise the name of a function that is missing.
static const char *find_external(external *x, cl_platform_id p) {
#define FIND(field, name) if (!(x->field = ks_cl_find(p, name))) return name
    FIND(image, "clCreateImageWithProperties");
    FIND(buffer, "clCreateBufferWithProperties");
    FIND(acquire, "clEnqueueAcquireExternalMemObjectsKHR");
    FIND(release, "clEnqueueReleaseExternalMemObjectsKHR");
    FIND(semaphore, "clCreateSemaphoreWithPropertiesKHR");
    FIND(wait, "clEnqueueWaitSemaphoresKHR");
    FIND(signal, "clEnqueueSignalSemaphoresKHR");
    FIND(close, "clReleaseSemaphoreKHR");
    return NULL;
}

static cl_mem import_image(external *x, cl_context c, int fd, cl_mem_flags flags, cl_image_format *format, cl_image_desc *desc, cl_int *err) {
    return x->image(c, (cl_mem_properties[]){memory_fd, fd, 0}, flags, format, desc, NULL, err);
}
static cl_mem import_buffer(external *x, cl_context c, int fd, cl_mem_flags flags, size_t size, cl_int *err) {
    return x->buffer(c, (cl_mem_properties[]){memory_fd, fd, 0}, flags, size, NULL, err);
}
// The properties have no device list, because NVIDIA refuses one.
static uintptr_t import_semaphore(external *x, cl_context c, int fd, cl_int *err) {
    return (uintptr_t)x->semaphore(c, (cl_ulong[]){semaphore_type, semaphore_binary, semaphore_fd, fd, 0}, err);
}
static cl_int hand_over(external *x, _Bool acquire, cl_command_queue q, cl_uint n, const cl_mem *m) {
    return (acquire ? x->acquire : x->release)(q, n, m, 0, NULL, NULL);
}
static cl_int use_semaphore(external *x, _Bool wait, cl_command_queue q, uintptr_t s) {
    return (wait ? x->wait : x->signal)(q, 1, (void *[]){(void *)s}, NULL, 0, NULL, NULL);
}
static void close_semaphore(external *x, uintptr_t s) { x->close((void *)s); }
*/
import "C"

import (
	"fmt"
	"slices"
)

// External imports memory and semaphores from file descriptors. An import that succeeds takes ownership of its descriptor.
type External struct {
	table  C.external
	linear bool
}

// External looks up the extensions for importing. The error says which one the device lacks.
func (d Device) External() (*External, error) {
	for _, name := range []string{"cl_khr_external_memory_opaque_fd", "cl_khr_external_semaphore_opaque_fd"} {
		if !d.HasExtension(name) {
			return nil, fmt.Errorf("%s lacks %s", d.Name, name)
		}
	}
	x := &External{linear: d.assumesLinearImages()}
	if missing := C.find_external(&x.table, d.Platform.id); missing != nil {
		return nil, fmt.Errorf("%s lacks %s", d.Name, C.GoString(missing))
	}
	return x, nil
}

// assumesLinearImages queries CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR. Drivers from
// before revision 0.9.3 of cl_khr_external_memory refuse the query, and the result is then false.
func (d Device) assumesLinearImages() bool {
	const mostHandleTypes = 64
	handleTypes := info[[mostHandleTypes]C.cl_uint](d.query(C.assume_linear_handle_types))
	return slices.Contains(handleTypes[:], C.memory_fd)
}

// AssumesLinear reports whether the device expects an imported image to be stored row by row. If it does not, the
// layout is the driver's own, and only a trial can show whether that layout is Vulkan's optimal tiling.
func (x *External) AssumesLinear() bool { return x.linear }

// ImportImage makes a 2D or 3D image on memory that has optimal tiling.
func (x *External) ImportImage(c Context, fd int, size Size, f ImageFormat, access Access) (Mem, error) {
	format, desc := ShapeOf(size, f).native()
	return x.importImage(c, fd, format, desc, access)
}

// ImportShaped makes an image of any shape on the descriptor's memory.
func (x *External) ImportShaped(c Context, fd int, s Shape) (Mem, error) {
	format, desc := s.native()
	return x.importImage(c, fd, format, desc, ReadWrite)
}

func (x *External) importImage(c Context, fd int, format *C.cl_image_format, desc *C.cl_image_desc, access Access) (Mem, error) {
	var code C.cl_int
	id := C.import_image(&x.table, c.id, C.int(fd), C.cl_mem_flags(access), format, desc, &code)
	return Mem{id}, check("clCreateImageWithProperties", code)
}

// ImportBuffer makes a buffer on the descriptor's memory.
func (x *External) ImportBuffer(c Context, fd, bytes int, access Access) (Mem, error) {
	var code C.cl_int
	id := C.import_buffer(&x.table, c.id, C.int(fd), C.cl_mem_flags(access), C.size_t(bytes), &code)
	return Mem{id}, check("clCreateBufferWithProperties", code)
}

// Acquire queues a command that hands imported memory to OpenCL.
func (x *External) Acquire(q Queue, mems []Mem) error {
	return check("clEnqueueAcquireExternalMemObjectsKHR", C.hand_over(&x.table, true, q.id, C.cl_uint(len(mems)), memList(mems)))
}

// Release queues a command that hands imported memory back.
func (x *External) Release(q Queue, mems []Mem) error {
	return check("clEnqueueReleaseExternalMemObjectsKHR", C.hand_over(&x.table, false, q.id, C.cl_uint(len(mems)), memList(mems)))
}

// Semaphore is an imported binary semaphore. Signals and waits must alternate.
type Semaphore struct {
	id C.uintptr_t
	x  *External
}

// ImportSemaphore imports the descriptor's semaphore.
func (x *External) ImportSemaphore(c Context, fd int) (Semaphore, error) {
	var code C.cl_int
	id := C.import_semaphore(&x.table, c.id, C.int(fd), &code)
	return Semaphore{id, x}, check("clCreateSemaphoreWithPropertiesKHR", code)
}

// Wait makes later commands of the queue wait for a signal.
func (s Semaphore) Wait(q Queue) error {
	return check("clEnqueueWaitSemaphoresKHR", C.use_semaphore(&s.x.table, true, q.id, s.id))
}

// Signal queues a signal.
func (s Semaphore) Signal(q Queue) error {
	return check("clEnqueueSignalSemaphoresKHR", C.use_semaphore(&s.x.table, false, q.id, s.id))
}

// Close frees the semaphore.
func (s *Semaphore) Close() {
	if s.id != 0 {
		C.close_semaphore(&s.x.table, s.id)
		s.id = 0
	}
}
