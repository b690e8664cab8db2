package interop

import (
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/sys/ownership"
	"example.com/kernelscope/render"
)

// BorrowTexture is NewObject around another program's texture, which Close leaves alive.
func (b *Bridge) BorrowTexture(name string, texture uint32, writes bool) (_ *Object, err error) {
	o := &Object{token: ownership.Token{Name: name, Changed: true}}
	o.Texture, err = render.BorrowTexture(texture, &o.token)
	if err != nil {
		return nil, err
	}
	o.layout = plan.Layout{Size: o.Texture.Size(), Format: o.Texture.Format()}
	return b.borrow(o, writes)
}

// BorrowBuffer is BorrowTexture for a buffer.
func (b *Bridge) BorrowBuffer(name string, buffer uint32, writes bool) (_ *Object, err error) {
	o := &Object{token: ownership.Token{Name: name, Changed: true}}
	o.Buffer, err = render.BorrowBuffer(buffer, &o.token)
	if err != nil {
		return nil, err
	}
	o.layout = plan.BytesLayout(o.Buffer.Bytes())
	return b.borrow(o, writes)
}

// GL cannot export its memory, so the external route mirrors the borrowed half in one of its own.
func (b *Bridge) borrow(o *Object, writes bool) (*Object, error) {
	if b.info.Route == External {
		o.mirror()
	}
	return b.complete(o, writes)
}

func (o *Object) mirror() {
	o.original = &Object{Texture: o.Texture, Buffer: o.Buffer}
	o.Texture = nil
	o.Buffer = nil
}

// Mirrored reports whether each handover copies the object on the device, beside what its route does.
func (o *Object) Mirrored() bool { return o.original != nil }

// Front is the GL half that the program uses: the borrowed one, if there is one. One of the two is nil.
func (o *Object) Front() (*render.Texture, *render.Buffer) {
	if o.original != nil {
		o = o.original
	}
	return o.Texture, o.Buffer
}

// Touch notes that GL may have written the object by its name.
func (o *Object) Touch() { o.token.Changed = true }

func (o *Object) copyFrom(from *Object) {
	if o.Texture != nil {
		o.Texture.CopyFrom(from.Texture)
	} else {
		o.Buffer.CopyFrom(from.Buffer)
	}
}

func (h *held) copyFromOriginals() {
	for _, o := range h.objects {
		if o.original != nil && o.token.Changed {
			o.copyFrom(o.original)
		}
	}
}

func (h *held) copyToOriginals() {
	for _, o := range h.objects {
		if o.original != nil && o.access != cl.ReadOnly {
			o.original.copyFrom(o)
		}
	}
}
