package cl

// #include "loader.h"
import "C"

import "unsafe"

// Mem is a cl_mem: an image or a buffer.
type Mem struct{ id C.cl_mem }

// Access says what kernels may do with a memory object.
type Access uint64

// The kinds of access.
const (
	ReadWrite Access = C.CL_MEM_READ_WRITE
	ReadOnly  Access = C.CL_MEM_READ_ONLY
)

// Size is the size of an image in pixels. The depth is zero for a 2D image. Size is an alias of an unnamed struct, so that
// a caller's own size type can be passed without a conversion.
type Size = struct{ W, H, D int }

// ShapeOf describes a 2D or a 3D image.
func ShapeOf(size Size, f ImageFormat) Shape {
	if size.D > 0 {
		return Shape{Type: MemImage3D, Format: f, Size: [3]int{size.W, size.H, size.D}}
	}
	return Shape{Type: MemImage2D, Format: f, Size: [3]int{size.W, size.H, 1}}
}

// sliceCount returns the third side of the region that covers an image.
func sliceCount(size Size) C.size_t { return C.size_t(max(size.D, 1)) }

// ImageFormats lists the formats of 2D images that kernels can both read and write.
func (c Context) ImageFormats() []ImageFormat {
	var n C.cl_uint
	if C.ks_clGetSupportedImageFormats(c.id, 0, nil, &n) != C.CL_SUCCESS || n == 0 {
		return nil
	}
	formats := make([]ImageFormat, n)
	C.ks_clGetSupportedImageFormats(c.id, n, (*C.cl_image_format)(unsafe.Pointer(&formats[0])), nil)
	return formats
}

// NewImage makes a 2D or 3D image with undefined contents.
func (c Context) NewImage(size Size, f ImageFormat, access Access) (Mem, error) {
	var code C.cl_int
	format, desc := ShapeOf(size, f).native()
	id := C.ks_clCreateImage(c.id, C.cl_mem_flags(access), format, desc, nil, &code)
	return Mem{id}, check("clCreateImage", code)
}

// NewBuffer makes a buffer with undefined contents.
func (c Context) NewBuffer(bytes int, access Access) (Mem, error) {
	var code C.cl_int
	id := C.ks_clCreateBuffer(c.id, C.cl_mem_flags(access), C.size_t(bytes), nil, &code)
	return Mem{id}, check("clCreateBuffer", code)
}

// Close frees the memory.
func (m *Mem) Close() {
	if m.id != nil {
		C.ks_clReleaseMemObject(m.id)
		m.id = nil
	}
}

func bytePointer(host []byte) *C.uchar { return (*C.uchar)(unsafe.SliceData(host)) }

// ZeroImage queues the clearing of an image.
func (q Queue) ZeroImage(m Mem, size Size) error {
	return check("clEnqueueFillImage", C.ks_clEnqueueFillImage(q.id, m.id, C.size_t(size.W), C.size_t(size.H), sliceCount(size)))
}

// ZeroBuffer queues the clearing of a buffer.
func (q Queue) ZeroBuffer(m Mem, bytes int) error {
	return check("clEnqueueFillBuffer", C.ks_clEnqueueFillBuffer(q.id, m.id, C.size_t(bytes)))
}

// ReadImage copies a whole image to the host and waits for it.
func (q Queue) ReadImage(m Mem, size Size, host []byte) error {
	return check("clEnqueueReadImage", C.ks_clEnqueueReadImage(q.id, m.id, C.size_t(size.W), C.size_t(size.H), sliceCount(size), bytePointer(host)))
}

// WriteImage copies a whole image from the host and waits for it.
func (q Queue) WriteImage(m Mem, size Size, host []byte) error {
	return check("clEnqueueWriteImage", C.ks_clEnqueueWriteImage(q.id, m.id, C.size_t(size.W), C.size_t(size.H), sliceCount(size), bytePointer(host)))
}

// CopyImage queues a copy between two images of the same size and format.
func (q Queue) CopyImage(from, to Mem, size Size) error {
	return check("clEnqueueCopyImage", C.ks_clEnqueueCopyImage(q.id, from.id, to.id, C.size_t(size.W), C.size_t(size.H), sliceCount(size)))
}

// CopyBuffer queues a copy between buffers.
func (q Queue) CopyBuffer(from, to Mem, bytes int, done *Event) error {
	return done.received("clEnqueueCopyBuffer", C.ks_clEnqueueCopyBuffer(q.id, from.id, to.id, C.size_t(bytes), done.slot()))
}

// ReadBuffer fills host from a buffer and waits for it.
func (q Queue) ReadBuffer(m Mem, host []byte) error { return q.ReadBufferAt(m, 0, host) }

// ReadBufferAt is like ReadBuffer, but starts at an offset in bytes.
func (q Queue) ReadBufferAt(m Mem, from int, host []byte) error {
	return check("clEnqueueReadBuffer", C.ks_clEnqueueReadBuffer(q.id, m.id, C.size_t(from), C.size_t(len(host)), bytePointer(host)))
}

// WriteBuffer copies host into a buffer and waits for it.
func (q Queue) WriteBuffer(m Mem, host []byte) error {
	return check("clEnqueueWriteBuffer", C.ks_clEnqueueWriteBuffer(q.id, m.id, C.size_t(len(host)), bytePointer(host)))
}

// Pinned is host memory that the device reaches by DMA.
type Pinned struct {
	Bytes []byte
	mem   Mem
	queue Queue
}

// NewPinned allocates pinned memory.
func (c Context) NewPinned(q Queue, bytes int) (Pinned, error) {
	mem, err := c.NewBuffer(bytes, ReadWrite|C.CL_MEM_ALLOC_HOST_PTR)
	if err != nil {
		return Pinned{}, err
	}
	var code C.cl_int
	host := C.ks_clEnqueueMapBuffer(q.id, mem.id, C.size_t(bytes), &code)
	if err := check("clEnqueueMapBuffer", code); err != nil {
		mem.Close()
		return Pinned{}, err
	}
	return Pinned{unsafe.Slice((*byte)(host), bytes), mem, q}, nil
}

// Close frees the memory.
func (p *Pinned) Close() {
	if p.Bytes != nil {
		C.ks_clEnqueueUnmapMemObject(p.queue.id, p.mem.id, bytePointer(p.Bytes))
		C.ks_clFinish(p.queue.id)
		p.mem.Close()
		p.Bytes = nil
	}
}
