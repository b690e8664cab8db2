package rawgl

import (
	"encoding/binary"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"
)

// Bytes returns the size of the shared part, in the object's own format.
func (o *Object) Bytes() int { return o.Target.Count() * o.Format.bytes }

// Write replaces the shared part.
func (o *Object) Write(texels Texels) error {
	f := o.Format
	switch {
	case f.Depth || o.Target.Multisample():
		return o.writeByClearing(texels)
	case f.isSNorm():
		return o.WriteRaw(f.packSigned(texels))
	}
	layout, channel := f.texelsLayout()
	return o.upload(layout, channel, texels.AsBytes())
}

// Read returns the shared part.
func (o *Object) Read() (Texels, error) {
	f := o.Format
	texels := make(Texels, o.Target.Count())
	raw := make([]byte, o.Target.Count()*max(f.bytes, 4))
	switch {
	case f.isSNorm():
		err := o.ReadRaw(raw)
		return f.unpackSigned(raw, len(texels)), err
	case f.Depth:
		err := o.download(gl.DEPTH_COMPONENT, gl.FLOAT, raw)
		for i := range texels {
			texels[i] = [4]uint32{0: binary.NativeEndian.Uint32(raw[4*i:]), 3: f.encode(1)}
		}
		return texels, err
	}
	layout, channel := f.texelsLayout()
	return texels, o.download(layout, channel, texels.AsBytes())
}

// WriteRaw is like Write, for bytes in the object's own format.
func (o *Object) WriteRaw(raw []byte) error { return o.upload(o.Format.layout, o.Format.channel, raw) }

// ReadRaw is like Read, for bytes in the object's own format.
func (o *Object) ReadRaw(raw []byte) error { return o.download(o.Format.layout, o.Format.channel, raw) }

func (o *Object) levelAndSize() (level, w, h, d int32) {
	t := o.Target
	return int32(t.Level), int32(t.Size[0]), int32(t.Size[1]), int32(t.Size[2])
}

// bind binds the texture for a transfer and returns the target to use. Transfers do not use direct state access,
// because on NVIDIA those calls overrun their buffer on the later faces of a cube map.
func (o *Object) bind() uint32 {
	if o.Target.Renderbuffer() {
		gl.BindTexture(gl.TEXTURE_2D, o.transferTexture)
		return gl.TEXTURE_2D
	}
	gl.BindTexture(o.Target.Binding, o.transferTexture)
	return o.Target.SharedTarget()
}

func (o *Object) upload(layout, channel uint32, data []byte) error {
	level, w, h, d := o.levelAndSize()
	t := o.Target
	switch {
	case t.BufferBacked():
		gl.NamedBufferSubData(o.Buffer, 0, len(data), gl.Ptr(data))
	case t.Dims() == 3:
		gl.TexSubImage3D(o.bind(), level, 0, 0, 0, w, h, d, layout, channel, gl.Ptr(data))
	case t.Dims() == 2:
		gl.TexSubImage2D(o.bind(), level, 0, 0, w, h, layout, channel, gl.Ptr(data))
	default:
		gl.TexSubImage1D(o.bind(), level, 0, w, layout, channel, gl.Ptr(data))
	}
	if o.Target.Renderbuffer() {
		gl.CopyImageSubData(o.transferTexture, gl.TEXTURE_2D, 0, 0, 0, 0, o.Name, gl.RENDERBUFFER, 0, 0, 0, 0, w, h, 1)
	}
	return CheckError("write the object")
}

func (o *Object) download(layout, channel uint32, data []byte) error {
	level, w, h, d := o.levelAndSize()
	t := o.Target
	switch {
	case t.BufferBacked():
		return o.downloadBuffer(data)
	case t.Renderbuffer():
		gl.CopyImageSubData(o.Name, gl.RENDERBUFFER, 0, 0, 0, 0, o.transferTexture, gl.TEXTURE_2D, 0, 0, 0, 0, w, h, 1)
	case o.ThroughCopy:
		fresh, err := New(t, o.Format)
		if err != nil {
			return err
		}
		defer fresh.Close()
		if t.Binding == gl.TEXTURE_1D_ARRAY { // glCopyImageSubData counts the layers as depth
			d = h
			h = 1
		}
		gl.CopyImageSubData(o.Name, t.Binding, 0, 0, 0, 0, fresh.Name, t.Binding, 0, 0, 0, 0, w, h, d)
		return fresh.download(layout, channel, data)
	}
	gl.GetTexImage(o.bind(), level, layout, channel, gl.Ptr(data))
	return CheckError("read the object")
}

func (o *Object) downloadBuffer(data []byte) error {
	if !o.ThroughCopy {
		gl.GetNamedBufferSubData(o.Buffer, 0, len(data), gl.Ptr(data))
		return CheckError("read the object")
	}
	var fresh uint32
	gl.CreateBuffers(1, &fresh)
	defer gl.DeleteBuffers(1, &fresh)
	gl.NamedBufferData(fresh, len(data), nil, gl.STREAM_READ)
	gl.CopyNamedBufferSubData(o.Buffer, fresh, 0, 0, len(data))
	gl.GetNamedBufferSubData(fresh, 0, len(data), gl.Ptr(data))
	return CheckError("read the object")
}

// writeByClearing clears one texel at a time. That is the only way to fill every depth and multisample texture without
// a shader.
func (o *Object) writeByClearing(texels Texels) error {
	var framebuffer uint32
	gl.GenFramebuffers(1, &framebuffer)
	defer gl.DeleteFramebuffers(1, &framebuffer)
	gl.BindFramebuffer(gl.FRAMEBUFFER, framebuffer)
	gl.Enable(gl.SCISSOR_TEST)
	defer gl.Disable(gl.SCISSOR_TEST)

	attachment := uint32(gl.COLOR_ATTACHMENT0)
	plane := uint32(gl.COLOR)
	if o.Format.Depth {
		attachment = gl.DEPTH_ATTACHMENT
		plane = gl.DEPTH
	}

	_, w, h, d := o.levelAndSize()
	for i := range w * h * d {
		switch {
		case i%(w*h) != 0: // the layer is already attached
		case d > 1:
			gl.FramebufferTextureLayer(gl.FRAMEBUFFER, attachment, o.Name, 0, i/(w*h))
		default:
			gl.FramebufferTexture(gl.FRAMEBUFFER, attachment, o.Name, 0)
		}
		gl.Scissor(i%w, i/w%h, 1, 1)
		gl.ClearBufferfv(plane, 0, (*float32)(unsafe.Pointer(&texels[i][0])))
	}
	return CheckError("draw into the object")
}

// Fill queues a command that sets every texel of a 2D texture.
func (o *Object) Fill(texel [4]uint32) {
	layout, channel := o.Format.texelsLayout()
	gl.ClearTexImage(o.Name, 0, layout, channel, unsafe.Pointer(&texel))
}

// CopyFrom queues a copy of a rectangle between 2D textures of the same format.
func (o *Object) CopyFrom(source *Object, from, to, size [2]int) {
	gl.CopyImageSubData(source.Name, gl.TEXTURE_2D, 0, int32(from[0]), int32(from[1]), 0,
		o.Name, gl.TEXTURE_2D, 0, int32(to[0]), int32(to[1]), 0, int32(size[0]), int32(size[1]), 1)
}
