package interop

import (
	"unsafe"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
)

// InPlace reports whether kernels work directly on GL's mapped pixel buffers, and so can work on any host memory.
func (b *Bridge) InPlace() bool { return b.info.Route == Copy && b.CL.Device.WorksInPlace() }

// isAligned reports whether the memory is aligned well enough for a kernel to load any pixel as one vector.
func isAligned(host []byte) bool { return uintptr(unsafe.Pointer(&host[0]))%16 == 0 }

// UseHostMemory makes kernels use the given pixels instead of the texture's, until ReleaseHostMemory or the next call.
// Handovers then copy nothing, and the texture keeps its contents. It reports false if the object cannot work that way,
// and the object then uses its texture again.
func (b *Bridge) UseHostMemory(o *Object, pixels []byte) bool {
	o.ReleaseHostMemory()
	if !o.inPlace || len(pixels) != o.layout.Bytes() || !isAligned(pixels) {
		return false
	}

	o.pinner.Pin(&pixels[0])
	var err error
	o.hostImage, err = b.CL.CL.NewImageOver(pixels, o.layout.Size, compute.ImageFormat(o.layout.Format), o.access)
	if err != nil {
		o.pinner.Unpin()
		return false
	}
	*o.Memory = *compute.Adopt(o.hostImage, o.layout, &o.token)
	return true
}

func (o *Object) usesHostMemory() bool { return o.hostImage != cl.Mem{} }

// ReleaseHostMemory undoes UseHostMemory, if that is in effect. The object must not be acquired.
func (o *Object) ReleaseHostMemory() {
	if o.usesHostMemory() {
		o.hostImage.Close()
		o.pinner.Unpin()
		*o.Memory = *compute.Adopt(o.mem, o.layout, &o.token)
		if o.access == cl.ReadOnly {
			o.token.Changed = true
		}
	}
}
