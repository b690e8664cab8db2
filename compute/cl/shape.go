package cl

/*
#include "loader.h"

static void set_buffer(cl_image_desc *desc, cl_mem buffer) { desc->buffer = buffer; }
*/
import "C"

// The types of image other than MemImage2D.
const (
	MemImage1D       = C.CL_MEM_OBJECT_IMAGE1D
	MemImage1DArray  = C.CL_MEM_OBJECT_IMAGE1D_ARRAY
	MemImage1DBuffer = C.CL_MEM_OBJECT_IMAGE1D_BUFFER
	MemImage2DArray  = C.CL_MEM_OBJECT_IMAGE2D_ARRAY
	MemImage3D       = C.CL_MEM_OBJECT_IMAGE3D
)

// Shape describes an image of any type and format.
type Shape struct {
	Type   uint32 // a cl_mem_object_type, such as MemImage2D
	Format ImageFormat
	// Size holds the image's sides, then the number of layers if it is an array. The remaining elements are 1.
	Size [3]int
	// Buffer holds the pixels of a MemImage1DBuffer.
	Buffer Mem
	// RowPitch is the distance in bytes between the rows of imported memory with linear tiling. Otherwise it is zero.
	RowPitch int
}

func (s Shape) native() (*C.cl_image_format, *C.cl_image_desc) {
	desc := &C.cl_image_desc{image_type: C.cl_mem_object_type(s.Type), image_width: C.size_t(s.Size[0])}
	second := C.size_t(s.Size[1])
	third := C.size_t(s.Size[2])
	switch s.Type {
	case MemImage1DArray:
		desc.image_array_size = second
	case MemImage2D:
		desc.image_height = second
	case MemImage2DArray:
		desc.image_height = second
		desc.image_array_size = third
	case MemImage3D:
		desc.image_height = second
		desc.image_depth = third
	}
	desc.image_row_pitch = C.size_t(s.RowPitch)
	C.set_buffer(desc, s.Buffer.id)
	return s.Format.native(), desc
}

// NewShaped makes an image of any shape. Its contents are undefined, unless the shape names a buffer that holds them.
func (c Context) NewShaped(s Shape) (Mem, error) {
	var code C.cl_int
	format, desc := s.native()
	id := C.ks_clCreateImage(c.id, C.CL_MEM_READ_WRITE, format, desc, nil, &code)
	return Mem{id}, check("clCreateImage", code)
}

// ReadShaped copies a whole image or buffer to the host and waits for it.
func (q Queue) ReadShaped(m Mem, s Shape, host []byte) error {
	if s.Type == MemBuffer {
		return q.ReadBuffer(m, host)
	}
	return check("clEnqueueReadImage", C.ks_clEnqueueReadImage(q.id, m.id, C.size_t(s.Size[0]), C.size_t(s.Size[1]), C.size_t(s.Size[2]), bytePointer(host)))
}

// WriteShaped copies a whole image or buffer from the host and waits for it.
func (q Queue) WriteShaped(m Mem, s Shape, host []byte) error {
	if s.Type == MemBuffer {
		return q.WriteBuffer(m, host)
	}
	return check("clEnqueueWriteImage", C.ks_clEnqueueWriteImage(q.id, m.id, C.size_t(s.Size[0]), C.size_t(s.Size[1]), C.size_t(s.Size[2]), bytePointer(host)))
}
