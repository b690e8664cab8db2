// Package rawgl makes GL objects of every target and format, for the doctor and the lab. Unlike package render, it
// also lets its caller make mistakes. An [Object] has a [Target] and a [Format], and is written and read as [Texels].
//
// Everything here runs on the thread where the GL context is current, and changes that context's bindings.
package rawgl

import (
	"fmt"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/render"
)

// Samples is the number of samples in a multisample texture.
const Samples = 4

// Object is a GL texture, renderbuffer or buffer.
type Object struct {
	Target Target
	Format Format
	Name   uint32 // of the texture or renderbuffer
	Buffer uint32 // the buffer that holds the texels, if the target is buffer-backed

	// ThroughCopy makes reads go through a copy in a new object. NVIDIA answers a second read of imported memory from a
	// stale copy on the host.
	ThroughCopy bool

	// transferTexture is the texture that reads and writes use: Name, or a staging texture for a renderbuffer.
	transferTexture uint32
}

// New makes a complete object filled with zeros, using the calls that most programs use.
func New(t Target, f Format) (*Object, error) {
	o := &Object{Target: t, Format: f}
	switch {
	case t.BufferBacked():
		gl.CreateBuffers(1, &o.Buffer)
		gl.NamedBufferData(o.Buffer, o.Bytes(), gl.Ptr(make([]byte, o.Bytes())), gl.DYNAMIC_COPY)
		o.attachBufferTexture()
	case t.Renderbuffer():
		gl.CreateRenderbuffers(1, &o.Name)
		gl.NamedRenderbufferStorage(o.Name, f.internal, int32(t.Size[0]), int32(t.Size[1]))
		o.transferTexture = newTexture(gl.TEXTURE_2D)
		gl.TextureStorage2D(o.transferTexture, 1, f.internal, int32(t.Size[0]), int32(t.Size[1]))
	default:
		o.Name = newTexture(t.Binding)
		o.transferTexture = o.Name
		o.Allocate()
		o.makeComplete()
	}
	return o.checkCreated()
}

// Import makes an object on memory that another API has allocated. The target must be Whole.
func Import(t Target, f Format, memory *render.Memory) (*Object, error) {
	o := &Object{Target: t, Format: f, ThroughCopy: true}
	if t.BufferBacked() {
		buffer, err := memory.NewBuffer(o.Bytes(), nil)
		if err != nil {
			return nil, err
		}
		o.Buffer = buffer.Name()
		o.attachBufferTexture()
		return o.checkCreated()
	}
	o.Name = newTexture(t.Binding)
	o.transferTexture = o.Name
	memory.Store(o.Name, f.internal, t.Dims(), t.Size)
	o.makeComplete()
	return o.checkCreated()
}

func newTexture(binding uint32) (name uint32) {
	gl.CreateTextures(binding, 1, &name)
	return name
}

// checkCreated returns the object, or frees it and returns the error if GL failed to make it.
func (o *Object) checkCreated() (*Object, error) {
	if err := CheckError("make the object"); err != nil {
		o.Close()
		return nil, err
	}
	return o, nil
}

// Flush starts GL's commands and does not wait for them.
func Flush() { gl.Flush() }

// CheckError clears GL's pending errors, and returns the first as a failure of the operation.
func CheckError(operation string) error {
	code := gl.GetError()
	if code == gl.NO_ERROR {
		return nil
	}
	for range 8 { // a lost context repeats its error for ever
		gl.GetError()
	}
	names := map[uint32]string{
		gl.INVALID_ENUM:      "GL_INVALID_ENUM",
		gl.INVALID_VALUE:     "GL_INVALID_VALUE",
		gl.INVALID_OPERATION: "GL_INVALID_OPERATION",
	}
	return fmt.Errorf("GL failed to %s: %s (%#x)", operation, names[code], code)
}

// attachBufferTexture makes the texture that views the buffer, unless the target is a plain buffer.
func (o *Object) attachBufferTexture() {
	if o.Target.Binding != 0 {
		o.Name = newTexture(gl.TEXTURE_BUFFER)
		gl.TextureBuffer(o.Name, o.Format.internal, o.Buffer)
	}
}

// Allocate gives every level and face of a texture new storage of the target's size, and clears it.
func (o *Object) Allocate() {
	t := o.Target
	f := o.Format
	gl.BindTexture(t.Binding, o.Name)
	defer gl.BindTexture(t.Binding, 0)
	for level := range int32(t.Levels + 1) {
		w := int32(t.Size[0]<<t.Level) >> level
		h := int32(t.Size[1]<<t.Level) >> level
		d := int32(t.Size[2])
		internal := int32(f.internal)
		switch {
		case t.Binding == gl.TEXTURE_2D_MULTISAMPLE:
			gl.TexImage2DMultisample(t.Binding, Samples, f.internal, w, h, true)
		case t.Multisample():
			gl.TexImage3DMultisample(t.Binding, Samples, f.internal, w, h, d, true)
		case t.Binding == gl.TEXTURE_CUBE_MAP:
			for face := range uint32(6) {
				gl.TexImage2D(gl.TEXTURE_CUBE_MAP_POSITIVE_X+face, level, internal, w, h, 0, f.layout, f.channel, nil)
			}
		case t.Dims() == 1:
			gl.TexImage1D(t.Binding, level, internal, w, 0, f.layout, f.channel, nil)
		case t.Dims() == 2:
			gl.TexImage2D(t.Binding, level, internal, w, h, 0, f.layout, f.channel, nil)
		default:
			gl.TexImage3D(t.Binding, level, internal, w, h, d, 0, f.layout, f.channel, nil)
		}
		if !t.Multisample() {
			gl.ClearTexImage(o.Name, level, f.layout, f.channel, nil)
		}
	}
}

// makeComplete sets the filters and the range of levels so that the texture is complete.
func (o *Object) makeComplete() {
	if o.Target.Multisample() {
		return
	}
	gl.TextureParameteri(o.Name, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
	gl.TextureParameteri(o.Name, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
	if o.Target.Levels > 0 {
		gl.TextureParameteri(o.Name, gl.TEXTURE_MAX_LEVEL, int32(o.Target.Levels))
		o.UseMipmapFilter()
	}
}

// UseMipmapFilter sets GL's default minification filter. With it, a texture is incomplete unless it has every level.
func (o *Object) UseMipmapFilter() {
	gl.TextureParameteri(o.Name, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_LINEAR)
}

// Close frees the object.
func (o *Object) Close() {
	if o.Target.Renderbuffer() {
		gl.DeleteRenderbuffers(1, &o.Name)
		o.Name = o.transferTexture
	}
	gl.DeleteTextures(1, &o.Name)
	gl.DeleteBuffers(1, &o.Buffer)
	*o = Object{}
}
