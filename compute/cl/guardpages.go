package cl

/*
#include <sys/mman.h>

#include "loader.h"

enum { page = 4096, min_slack = 1 << 20, max_slack = 64 << 20, guard = 16 << 20 };

typedef struct { char *start; size_t size; } mapping;

static void CL_CALLBACK unmap(cl_mem mem, void *data) {
    mapping *m = data;
    munmap(m->start, m->size);
    free(m);
}

// Makes an image, or a buffer if format is NULL, in a mapping that is freed with the object.
static cl_mem create_guarded(cl_context c, cl_mem_flags flags, size_t bytes, const cl_image_format *format, const cl_image_desc *desc, cl_int *err) {
    size_t whole = (bytes + page - 1) / page * page;
    size_t slack = whole;
    if (slack < min_slack) slack = min_slack;
    if (slack > max_slack) slack = max_slack;

    mapping *m = malloc(sizeof *m);
    *err = CL_OUT_OF_HOST_MEMORY;
    if (!m) return NULL;
    m->size = whole + 2 * (slack + guard);
    m->start = mmap(NULL, m->size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    cl_mem mem = NULL;
    if (m->start != MAP_FAILED && mprotect(m->start + guard, whole + 2 * slack, PROT_READ | PROT_WRITE) == 0) {
        void *host = m->start + guard + slack;
        flags |= CL_MEM_USE_HOST_PTR;
        mem = format ? ks_clCreateImage(c, flags, format, desc, host, err) : ks_clCreateBuffer(c, flags, bytes, host, err);
    }
    if (mem) ks_clSetMemObjectDestructorCallback(mem, unmap, m);
    else unmap(NULL, m);
    return mem;
}
*/
import "C"

// On a CPU, a kernel that writes outside its memory would damage the heap, and the process would die later and
// elsewhere. So the memory is surrounded by unused slack, where a small overrun harms nothing, and the slack is
// surrounded by guard pages, which fault at once:
//
//	| guard | slack | memory | slack | guard |

// NewGuardedBuffer is like NewBuffer, with guard pages. It is for CPU devices.
func (c Context) NewGuardedBuffer(bytes int, access Access) (Mem, error) {
	var code C.cl_int
	id := C.create_guarded(c.id, C.cl_mem_flags(access), C.size_t(bytes), nil, nil, &code)
	return Mem{id}, check("clCreateBuffer", code)
}

// NewGuardedImage is like NewImage, with guard pages. It is for CPU devices. bytes is the size of all the pixels.
func (c Context) NewGuardedImage(size Size, f ImageFormat, bytes int, access Access) (Mem, error) {
	var code C.cl_int
	format, desc := ShapeOf(size, f).native()
	id := C.create_guarded(c.id, C.cl_mem_flags(access), C.size_t(bytes), format, desc, &code)
	return Mem{id}, check("clCreateImage", code)
}
