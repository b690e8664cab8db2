package rawgl

import (
	"encoding/binary"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"
)

// Bytes is the size of the shared part, in its own format.
func (s *Specimen) Bytes() int { return s.Target.Count() * s.Format.bytes }

// Write replaces the shared part.
func (s *Specimen) Write(texels Texels) error {
	f := s.Format
	switch {
	case f.Depth || s.Target.Multisample():
		return s.paint(texels)
	case f.signedFraction():
		return s.WriteRaw(f.packSigned(texels))
	}
	layout, channel := f.wide()
	return s.put(layout, channel, texels.AsBytes())
}

// Read returns the shared part.
func (s *Specimen) Read() (Texels, error) {
	f := s.Format
	texels := make(Texels, s.Target.Count())
	raw := make([]byte, s.Target.Count()*max(f.bytes, 4))
	switch {
	case f.signedFraction():
		err := s.ReadRaw(raw)
		return f.unpackSigned(raw, len(texels)), err
	case f.Depth:
		err := s.get(gl.DEPTH_COMPONENT, gl.FLOAT, raw)
		for i := range texels {
			texels[i] = [4]uint32{0: binary.NativeEndian.Uint32(raw[4*i:]), 3: f.word(1)}
		}
		return texels, err
	}
	layout, channel := f.wide()
	return texels, s.get(layout, channel, texels.AsBytes())
}

// WriteRaw is Write for bytes in the object's own format.
func (s *Specimen) WriteRaw(raw []byte) error { return s.put(s.Format.layout, s.Format.channel, raw) }

// ReadRaw is Read for bytes in the object's own format.
func (s *Specimen) ReadRaw(raw []byte) error { return s.get(s.Format.layout, s.Format.channel, raw) }

func (s *Specimen) box() (level, w, h, d int32) {
	t := s.Target
	return int32(t.Level), int32(t.Size[0]), int32(t.Size[1]), int32(t.Size[2])
}

// bind returns the target for a transfer. NVIDIA's calls by name overrun their buffer on the later faces of a cube map.
func (s *Specimen) bind() uint32 {
	if s.Target.Renderbuffer() {
		gl.BindTexture(gl.TEXTURE_2D, s.flat)
		return gl.TEXTURE_2D
	}
	gl.BindTexture(s.Target.Binding, s.flat)
	return s.Target.Shared()
}

func (s *Specimen) put(layout, channel uint32, data []byte) error {
	level, w, h, d := s.box()
	t := s.Target
	switch {
	case t.Linear():
		gl.NamedBufferSubData(s.Buffer, 0, len(data), gl.Ptr(data))
	case t.Dims() == 3:
		gl.TexSubImage3D(s.bind(), level, 0, 0, 0, w, h, d, layout, channel, gl.Ptr(data))
	case t.Dims() == 2:
		gl.TexSubImage2D(s.bind(), level, 0, 0, w, h, layout, channel, gl.Ptr(data))
	default:
		gl.TexSubImage1D(s.bind(), level, 0, w, layout, channel, gl.Ptr(data))
	}
	if s.Target.Renderbuffer() {
		gl.CopyImageSubData(s.flat, gl.TEXTURE_2D, 0, 0, 0, 0, s.Name, gl.RENDERBUFFER, 0, 0, 0, 0, w, h, 1)
	}
	return Failure("write the object")
}

func (s *Specimen) get(layout, channel uint32, data []byte) error {
	level, w, h, d := s.box()
	t := s.Target
	switch {
	case t.Linear():
		return s.getBuffer(data)
	case t.Renderbuffer():
		gl.CopyImageSubData(s.Name, gl.RENDERBUFFER, 0, 0, 0, 0, s.flat, gl.TEXTURE_2D, 0, 0, 0, 0, w, h, 1)
	case s.ThroughCopy:
		fresh, err := New(t, s.Format)
		if err != nil {
			return err
		}
		defer fresh.Close()
		if t.Binding == gl.TEXTURE_1D_ARRAY {
			h, d = 1, h
		}
		gl.CopyImageSubData(s.Name, t.Binding, 0, 0, 0, 0, fresh.Name, t.Binding, 0, 0, 0, 0, w, h, d)
		return fresh.get(layout, channel, data)
	}
	gl.GetTexImage(s.bind(), level, layout, channel, gl.Ptr(data))
	return Failure("read the object")
}

func (s *Specimen) getBuffer(data []byte) error {
	if !s.ThroughCopy {
		gl.GetNamedBufferSubData(s.Buffer, 0, len(data), gl.Ptr(data))
		return Failure("read the object")
	}
	var fresh uint32
	gl.CreateBuffers(1, &fresh)
	defer gl.DeleteBuffers(1, &fresh)
	gl.NamedBufferData(fresh, len(data), nil, gl.STREAM_READ)
	gl.CopyNamedBufferSubData(s.Buffer, fresh, 0, 0, len(data))
	gl.GetNamedBufferSubData(fresh, 0, len(data), gl.Ptr(data))
	return Failure("read the object")
}

// paint clears texel by texel, which is the one way into every depth and multisample texture that takes no shader.
func (s *Specimen) paint(texels Texels) error {
	var framebuffer uint32
	gl.GenFramebuffers(1, &framebuffer)
	defer gl.DeleteFramebuffers(1, &framebuffer)
	gl.BindFramebuffer(gl.FRAMEBUFFER, framebuffer)
	gl.Enable(gl.SCISSOR_TEST)
	defer gl.Disable(gl.SCISSOR_TEST)
	attachment := uint32(gl.COLOR_ATTACHMENT0)
	plane := uint32(gl.COLOR)
	if s.Format.Depth {
		attachment = gl.DEPTH_ATTACHMENT
		plane = gl.DEPTH
	}
	_, w, h, d := s.box()
	for i := range w * h * d {
		switch {
		case i%(w*h) != 0:
		case d > 1:
			gl.FramebufferTextureLayer(gl.FRAMEBUFFER, attachment, s.Name, 0, i/(w*h))
		default:
			gl.FramebufferTexture(gl.FRAMEBUFFER, attachment, s.Name, 0)
		}
		gl.Scissor(i%w, i/w%h, 1, 1)
		gl.ClearBufferfv(plane, 0, (*float32)(unsafe.Pointer(&texels[i][0])))
	}
	return Failure("draw into the object")
}

// Fill queues the setting of every texel of a 2D texture.
func (s *Specimen) Fill(texel [4]uint32) {
	layout, channel := s.Format.wide()
	gl.ClearTexImage(s.Name, 0, layout, channel, unsafe.Pointer(&texel))
}

// CopyFrom queues a copy of a box between 2D textures of one format.
func (s *Specimen) CopyFrom(source *Specimen, from, to, size [2]int) {
	gl.CopyImageSubData(source.Name, gl.TEXTURE_2D, 0, int32(from[0]), int32(from[1]), 0,
		s.Name, gl.TEXTURE_2D, 0, int32(to[0]), int32(to[1]), 0, int32(size[0]), int32(size[1]), 1)
}
