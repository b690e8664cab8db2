package cl

/*
#include <sys/mman.h>

#include "loader.h"

enum { page = 4096, least_slack = 1 << 20, most_slack = 64 << 20, moat = 16 << 20 };

typedef struct { char *start; size_t size; } mapping;

static void CL_CALLBACK unmap(cl_mem mem, void *data) {
    mapping *m = data;
    munmap(m->start, m->size);
    free(m);
}

// A buffer if format is NULL.
static cl_mem moated(cl_context c, cl_mem_flags flags, size_t bytes, const cl_image_format *format, const cl_image_desc *desc, cl_int *err) {
    size_t whole = (bytes + page - 1) / page * page;
    size_t slack = whole < least_slack ? least_slack : whole > most_slack ? most_slack : whole;
    mapping *m = malloc(sizeof *m);
    *err = CL_OUT_OF_HOST_MEMORY;
    if (!m) return NULL;
    m->size = whole + 2 * (slack + moat);
    m->start = mmap(NULL, m->size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cl_mem mem = NULL;
    if (m->start != MAP_FAILED && mprotect(m->start + moat, whole + 2 * slack, PROT_READ | PROT_WRITE) == 0) {
        void *host = m->start + moat + slack;
        flags |= CL_MEM_USE_HOST_PTR;
        mem = format ? ks_clCreateImage(c, flags, format, desc, host, err) : ks_clCreateBuffer(c, flags, bytes, host, err);
    }
    if (mem) ks_clSetMemObjectDestructorCallback(mem, unmap, m);
    else unmap(NULL, m);
    return mem;
}
*/
import "C"

import "example.com/kernelscope/internal/image/pixel"

// On a CPU, a kernel that leaves its memory would write over the heap, and the process would die later and elsewhere.
// So that memory lies between unused pages, where a small slip harms nothing, and those between pages that fault at once.

// NewMoatedBuffer is NewBuffer for a CPU device.
func (c Context) NewMoatedBuffer(bytes int, access Access) (Mem, error) {
	var code C.cl_int
	id := C.moated(c.id, C.cl_mem_flags(access), C.size_t(bytes), nil, nil, &code)
	return Mem{id}, check("clCreateBuffer", code)
}

// NewMoatedImage is NewImage for a CPU device.
func (c Context) NewMoatedImage(size pixel.Size, f pixel.Format, access Access) (Mem, error) {
	var code C.cl_int
	format, desc := imageShape(size, f)
	id := C.moated(c.id, C.cl_mem_flags(access), C.size_t(size.Pixels()*f.Bytes()), format, desc, &code)
	return Mem{id}, check("clCreateImage", code)
}
