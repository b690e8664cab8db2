package bridge

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/interop/dlpack"
)

var channelTypes = [...]dlpack.Type{
	pixel.UNorm8:  dlpack.Uint8,
	pixel.UNorm16: dlpack.Uint16,
	pixel.SNorm8:  dlpack.Int8,
	pixel.SNorm16: dlpack.Int16,
	pixel.Uint8:   dlpack.Uint8,
	pixel.Uint16:  dlpack.Uint16,
	pixel.Uint32:  dlpack.Uint32,
	pixel.Int8:    dlpack.Int8,
	pixel.Int16:   dlpack.Int16,
	pixel.Int32:   dlpack.Int32,
	pixel.Half:    dlpack.Float16,
	pixel.Float:   dlpack.Float32,
}

// tensorLayout returns the element type and the shape of the object as a tensor.
func (o *Object) tensorLayout() (dlpack.Type, []int) {
	if !o.isImage() {
		return dlpack.Uint8, []int{o.Bytes()}
	}
	return channelTypes[o.layout.Format.Type], []int{o.layout.Size.H, o.layout.Size.W, o.layout.Format.Channels}
}

// Read copies the contents into a new kDLCPU tensor, which outlives the bridge. An image gives height x width x
// channels elements of its own type, with row 0 first, and a buffer gives its bytes. Read works whether GL or OpenCL
// owns the object, and waits for the owner.
func (o *Object) Read() (*dlpack.Tensor, error) {
	var data []byte
	err := o.do("read", func() error {
		inGL, err := o.hostAccess()
		if err != nil {
			return err
		}
		data = allocAligned(o.Bytes())
		if inGL {
			return readInGL(o.shared, data)
		}
		if err := o.bridge.finish(); err != nil {
			return err
		}
		return o.bridge.inner.CL.Read(o.memory, 0, data)
	})
	if err != nil {
		return nil, err
	}
	t := &dlpack.Tensor{Data: unsafe.Pointer(&data[0]), Device: dlpack.CPU}
	t.Type, t.Shape = o.tensorLayout()
	return t, nil
}

// allocAligned allocates memory with the alignment that DLPack asks for.
func allocAligned(bytes int) []byte {
	const alignment = 256
	block := make([]byte, bytes+alignment)
	padding := -uintptr(unsafe.Pointer(&block[0])) % alignment
	return block[padding:][:bytes]
}

// Write replaces the contents with a copy of a kDLCPU tensor, which may have any strides. For an image the tensor must
// have the type and shape that Read returns. For a buffer it only needs the right number of bytes. Write works whether
// GL or OpenCL owns the object. The caller keeps the tensor.
func (o *Object) Write(t *dlpack.Tensor) error {
	return o.do("write", func() error {
		if err := o.checkTensor(t); err != nil {
			return err
		}
		inGL, err := o.hostAccess()
		if err != nil {
			return err
		}
		if o.access == ReadOnly && (o.isAcquired() || o.source != nil) {
			return errors.New("it is ReadOnly to OpenCL")
		}

		data, err := t.Packed()
		switch {
		case err != nil:
			return err
		case inGL:
			return writeInGL(o.shared, data)
		}
		return o.bridge.inner.CL.Write(o.memory, data)
	})
}

func (o *Object) checkTensor(t *dlpack.Tensor) error {
	bytes, err := t.Bytes()
	kind, shape := o.tensorLayout()
	switch {
	case err != nil:
		return err
	case t.Device != dlpack.CPU:
		return fmt.Errorf("the tensor is on %v; Write takes %v, and WrapTensor takes %v",
			t.Device, dlpack.CPU, dlpack.OpenCL)
	case o.isImage() && t.Type != kind:
		return fmt.Errorf("the tensor holds %v, and the format %v takes %v", t.Type, o.layout.Format, kind)
	case o.isImage() && !slices.Equal(t.Shape, shape):
		return fmt.Errorf("the tensor's shape is %v, not %v (height, width, channels)", t.Shape, shape)
	case bytes != o.Bytes():
		return fmt.Errorf("the tensor has %d bytes, not %d", bytes, o.Bytes())
	}
	return nil
}

// hostAccess reports whether the host must go through GL, rather than OpenCL, to reach the contents at this moment.
func (o *Object) hostAccess() (inGL bool, err error) {
	if o.shared == nil {
		return false, nil
	}
	mem, err := o.memory.Handle()
	if err != nil { // the object is not acquired
		return true, o.checkUnchanged()
	}
	if o.isImage() && o.bridge.info.Route == Share {
		native := mem.Describe().Format
		if format, _ := compute.PixelFormat(native); format != o.layout.Format {
			return false, fmt.Errorf("the driver shows it to OpenCL as %v: %w", native, ErrAcquired)
		}
	}
	return false, nil
}

func readInGL(shared *interop.Object, data []byte) error {
	texture, buffer := shared.GLHalf()
	if texture != nil {
		return texture.Read(&pixel.Image{Size: texture.Size(), Format: texture.Format(), Pix: data})
	}
	read, err := buffer.Read()
	copy(data, read)
	return err
}

func writeInGL(shared *interop.Object, data []byte) error {
	texture, buffer := shared.GLHalf()
	if texture != nil {
		return texture.Write(&pixel.Image{Size: texture.Size(), Format: texture.Format(), Pix: data})
	}
	return buffer.Replace(data)
}
