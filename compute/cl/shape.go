package cl

/*
#include "loader.h"

static void lay_over(cl_image_desc *desc, cl_mem buffer) { desc->buffer = buffer; }
*/
import "C"

import "example.com/kernelscope/internal/image/pixel"

// The further types of image.
const (
	MemImage1D       = C.CL_MEM_OBJECT_IMAGE1D
	MemImage1DArray  = C.CL_MEM_OBJECT_IMAGE1D_ARRAY
	MemImage1DBuffer = C.CL_MEM_OBJECT_IMAGE1D_BUFFER
	MemImage2DArray  = C.CL_MEM_OBJECT_IMAGE2D_ARRAY
	MemImage3D       = C.CL_MEM_OBJECT_IMAGE3D
)

// Shape is an image of any type and format.
type Shape struct {
	Type   uint32
	Format ImageFormat
	Size   [3]int // an array's layers follow its last side, and the rest is 1
	Buffer Mem    // under a MemImage1DBuffer
	// RowPitch is the bytes from row to row of imported memory that has linear tiling, and otherwise zero.
	RowPitch int
}

// FormatOf is the driver's name for a format.
func FormatOf(f pixel.Format) ImageFormat {
	return ImageFormat{uint32(channelOrders[f.Channels]), uint32(channelTypes[f.Type])}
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
	C.lay_over(desc, s.Buffer.id)
	return &C.cl_image_format{C.cl_channel_order(s.Format.Order), C.cl_channel_type(s.Format.Type)}, desc
}

// NewShaped makes an image with undefined contents, or with its buffer's.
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
	return check("clEnqueueReadImage", C.ks_clEnqueueReadImage(q.id, m.id, C.size_t(s.Size[0]), C.size_t(s.Size[1]), C.size_t(s.Size[2]), pointer(host)))
}

// WriteShaped copies a whole image or buffer from the host and waits for it.
func (q Queue) WriteShaped(m Mem, s Shape, host []byte) error {
	if s.Type == MemBuffer {
		return q.WriteBuffer(m, host)
	}
	return check("clEnqueueWriteImage", C.ks_clEnqueueWriteImage(q.id, m.id, C.size_t(s.Size[0]), C.size_t(s.Size[1]), C.size_t(s.Size[2]), pointer(host)))
}
