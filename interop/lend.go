package interop

import (
	"unsafe"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
)

// InPlace reports whether kernels work on GL's mapped pixel buffers themselves, and so can on any host memory.
func (b *Bridge) InPlace() bool { return b.info.Route == Copy && b.CL.Device.WorksInPlace() }

// aligned reports whether a kernel can load any pixel of the memory as one vector.
func aligned(host []byte) bool { return uintptr(unsafe.Pointer(&host[0]))%16 == 0 }

// Lend has kernels use these pixels in place of a texture's, until Reclaim or the next Lend. Handovers then copy nothing,
// and the texture is left as it was. It reports false, and reclaims, if the object cannot work that way.
func (b *Bridge) Lend(o *Object, pixels []byte) bool {
	o.Reclaim()
	if !o.inPlace || len(pixels) != o.layout.Bytes() || !aligned(pixels) {
		return false
	}
	o.pinner.Pin(&pixels[0])
	var err error
	o.lent, err = b.CL.CL.NewImageOver(pixels, o.layout.Size, compute.ImageFormat(o.layout.Format), o.access)
	if err != nil {
		o.pinner.Unpin()
		return false
	}
	*o.Memory = *compute.Adopt(o.lent, o.layout, &o.token)
	return true
}

func (o *Object) onLoan() bool { return o.lent != cl.Mem{} }

// Reclaim ends a loan, if there is one. The object is not acquired.
func (o *Object) Reclaim() {
	if o.onLoan() {
		o.lent.Close()
		o.pinner.Unpin()
		*o.Memory, o.token.Changed = *compute.Adopt(o.mem, o.layout, &o.token), o.token.Changed || o.access == cl.ReadOnly
	}
}
