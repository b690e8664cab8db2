package interop

import (
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/sys/ownership"
	"example.com/kernelscope/render"
)

// BorrowTexture is like NewObject, but wraps another program's texture. Close leaves that texture alive.
func (b *Bridge) BorrowTexture(name string, texture uint32, writes bool) (_ *Object, err error) {
	o := &Object{token: ownership.Token{Name: name, Changed: true}}
	o.Texture, err = render.BorrowTexture(texture, &o.token)
	if err != nil {
		return nil, err
	}
	o.layout = plan.Layout{Size: o.Texture.Size(), Format: o.Texture.Format()}
	return b.borrow(o, writes)
}

// BorrowBuffer is like BorrowTexture, for a buffer.
func (b *Bridge) BorrowBuffer(name string, buffer uint32, writes bool) (_ *Object, err error) {
	o := &Object{token: ownership.Token{Name: name, Changed: true}}
	o.Buffer, err = render.BorrowBuffer(buffer, &o.token)
	if err != nil {
		return nil, err
	}
	o.layout = plan.BytesLayout(o.Buffer.Bytes())
	return b.borrow(o, writes)
}

// borrow finishes an object whose GL half is borrowed. GL cannot export its memory, so the external route makes a GL
// half of its own, which mirrors the borrowed half.
func (b *Bridge) borrow(o *Object, writes bool) (*Object, error) {
	if b.info.Route == External {
		o.mirror()
	}
	return b.createHalves(o, writes)
}

// mirror moves the borrowed GL half to o.original, so that the route makes a new one.
func (o *Object) mirror() {
	o.original = &Object{Texture: o.Texture, Buffer: o.Buffer}
	o.Texture = nil
	o.Buffer = nil
}

// Mirrored reports whether each handover also copies the object on the device, in addition to what its route does.
func (o *Object) Mirrored() bool { return o.original != nil }

// GLHalf returns the GL half that the caller should use, which is the borrowed half if there is one.
// One of the two results is nil.
func (o *Object) GLHalf() (*render.Texture, *render.Buffer) {
	if o.original != nil {
		o = o.original
	}
	return o.Texture, o.Buffer
}

// MarkChanged records that GL may have written the object directly, through its GL name.
func (o *Object) MarkChanged() { o.token.Changed = true }

func (o *Object) copyFrom(from *Object) {
	if o.Texture != nil {
		o.Texture.CopyFrom(from.Texture)
	} else {
		o.Buffer.CopyFrom(from.Buffer)
	}
}

func (h *heldObjects) copyFromOriginals() {
	for _, o := range h.objects {
		if o.original != nil && o.token.Changed {
			o.copyFrom(o.original)
		}
	}
}

func (h *heldObjects) copyToOriginals() {
	for _, o := range h.objects {
		if o.original != nil && o.access != cl.ReadOnly {
			o.original.copyFrom(o)
		}
	}
}
