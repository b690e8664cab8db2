// Package rawgl makes GL objects of every target and format, and the mistakes that package render refuses to make.
//
// Everything here runs on the thread where the GL context is current, and changes that context's bindings.
package rawgl

import (
	"fmt"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/render"
)

// Samples is how many a multisample texture has.
const Samples = 4

// Specimen is one GL object.
type Specimen struct {
	Target Target
	Format Format
	Name   uint32 // of the texture or renderbuffer
	Buffer uint32 // if the target is Linear
	// ThroughCopy has reads go through a new object. NVIDIA answers a second read of imported memory from a stale copy on the host.
	ThroughCopy bool
	// flat is the texture that transfers use: Name, or for a renderbuffer a twin.
	flat uint32
}

// New makes a complete object whose contents are zero, in the calls that most programs use.
func New(t Target, f Format) (*Specimen, error) {
	s := &Specimen{Target: t, Format: f}
	switch {
	case t.Linear():
		gl.CreateBuffers(1, &s.Buffer)
		gl.NamedBufferData(s.Buffer, s.Bytes(), gl.Ptr(make([]byte, s.Bytes())), gl.DYNAMIC_COPY)
		s.layOver()
	case t.Renderbuffer():
		gl.CreateRenderbuffers(1, &s.Name)
		gl.NamedRenderbufferStorage(s.Name, f.internal, int32(t.Size[0]), int32(t.Size[1]))
		s.flat = newTexture(gl.TEXTURE_2D)
		gl.TextureStorage2D(s.flat, 1, f.internal, int32(t.Size[0]), int32(t.Size[1]))
	default:
		s.Name = newTexture(t.Binding)
		s.flat = s.Name
		s.Store()
		s.complete()
	}
	return s.made()
}

// Import makes a Whole object on another API's memory.
func Import(t Target, f Format, memory *render.Memory) (*Specimen, error) {
	s := &Specimen{Target: t, Format: f, ThroughCopy: true}
	if t.Linear() {
		buffer, err := memory.NewBuffer(s.Bytes(), nil)
		if err != nil {
			return nil, err
		}
		s.Buffer = buffer.Name()
		s.layOver()
		return s.made()
	}
	s.Name = newTexture(t.Binding)
	s.flat = s.Name
	memory.Store(s.Name, f.internal, t.Dims(), t.Size)
	s.complete()
	return s.made()
}

func newTexture(binding uint32) (name uint32) {
	gl.CreateTextures(binding, 1, &name)
	return name
}

func (s *Specimen) made() (*Specimen, error) {
	if err := Failure("make the object"); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Flush starts GL's commands and does not wait for them.
func Flush() { gl.Flush() }

// Failure reports GL's pending errors as a failure of the operation.
func Failure(operation string) error {
	code := gl.GetError()
	if code == gl.NO_ERROR {
		return nil
	}
	for range 8 { // a lost context repeats its error for ever
		gl.GetError()
	}
	name := map[uint32]string{gl.INVALID_ENUM: "GL_INVALID_ENUM", gl.INVALID_VALUE: "GL_INVALID_VALUE", gl.INVALID_OPERATION: "GL_INVALID_OPERATION"}[code]
	return fmt.Errorf("GL failed to %s: %s (%#x)", operation, name, code)
}

func (s *Specimen) layOver() {
	if s.Target.Binding != 0 {
		s.Name = newTexture(gl.TEXTURE_BUFFER)
		gl.TextureBuffer(s.Name, s.Format.internal, s.Buffer)
	}
}

// Store gives every level and face of a texture new storage, of the target's size, and clears it.
func (s *Specimen) Store() {
	t := s.Target
	f := s.Format
	gl.BindTexture(t.Binding, s.Name)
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
			gl.ClearTexImage(s.Name, level, f.layout, f.channel, nil)
		}
	}
}

func (s *Specimen) complete() {
	if s.Target.Multisample() {
		return
	}
	gl.TextureParameteri(s.Name, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
	gl.TextureParameteri(s.Name, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
	if s.Target.Levels > 0 {
		gl.TextureParameteri(s.Name, gl.TEXTURE_MAX_LEVEL, int32(s.Target.Levels))
		s.WantMipmaps()
	}
}

// WantMipmaps gives a texture the filter that it has by default, with which it is incomplete unless it has every level.
func (s *Specimen) WantMipmaps() {
	gl.TextureParameteri(s.Name, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_LINEAR)
}

// Close frees the object.
func (s *Specimen) Close() {
	if s.Target.Renderbuffer() {
		gl.DeleteRenderbuffers(1, &s.Name)
		s.Name = s.flat
	}
	gl.DeleteTextures(1, &s.Name)
	gl.DeleteBuffers(1, &s.Buffer)
	*s = Specimen{}
}
