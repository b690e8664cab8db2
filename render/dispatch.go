package render

import (
	"cmp"
	"fmt"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/shader"
)

// Argument is what one of a shader's uniforms is given.
type Argument struct {
	// Value holds the scalars of a plain uniform, tightly packed. A matrix is in column-major order.
	Value []byte
	// Picture is the texture for an image or a sampler.
	Picture *Texture
	// Initial is what Picture holds when the shader starts: Picture itself, another texture to copy, or nil for zeros.
	Initial *Texture
	// Buffer is a storage buffer or a set of counters, of which the shader sees the first Bytes.
	Buffer *Buffer
	Bytes  int
	// Sampling is the value of a sampler's option.
	Sampling pixel.Sampling
	// White is the value of white in an image of integers, if that is not 255.
	White int
	// SkipClear means that a Picture without an Initial need not be set to zeros.
	SkipClear bool
}

// A shader is run by three calls, Prepare, Dispatch and StoreResults, so that Dispatch can be timed alone. All three
// take the same arguments, one for each of the shader's Uniforms. The shader works on the pictures' own textures,
// unless it declares another format.

// Converts reports whether Prepare will copy a picture, and whether StoreResults will.
func (s *Shader) Converts(args []Argument) (before, after bool) {
	for i, a := range args {
		if u := &s.Uniforms[i]; a.Picture != nil && u.Unit != noUnit {
			converted := requiredFormat(u, a.Picture) != glFormats[a.Picture.format].internal
			before = before || a.Initial != nil && (converted || a.Initial != a.Picture)
			after = after || converted && u.Writes
		}
	}
	return before, after
}

// Prepare sets the uniforms for a pass, and gives the pictures their initial contents.
func (s *Shader) Prepare(args []Argument, pass int) (err error) {
	if s.Passes != nil && s.passIndex.Located {
		gl.ProgramUniform1i(s.name, int32(s.passIndex.Location), int32(pass))
	}
	for i, a := range args {
		switch u := &s.Uniforms[i]; {
		case a.Picture != nil:
			err = s.preparePicture(i, a)
		case a.Buffer != nil && u.Writes:
			err = a.Buffer.token.WriteInGL()
		case a.Buffer != nil:
			err = a.Buffer.token.ReadInGL()
		case u.Type.Opaque == shader.SamplerState:
			setSampling(s.samplers[i-1], a.Sampling) // The option follows its sampler.
		default:
			s.setUniform(u, a.Value)
		}
		if err != nil {
			return err
		}
	}
	for _, b := range s.blocks {
		if err := b.buffer.Write(b.bytes); err != nil {
			return err
		}
	}
	return check("ready a shader")
}

func (s *Shader) preparePicture(i int, a Argument) error {
	u := &s.Uniforms[i]
	use := a.Picture.token.ReadInGL
	if u.Writes {
		use = a.Picture.token.WriteInGL
	}
	if err := use(); err != nil || u.Unit == noUnit && !u.Writes {
		return err
	}

	target := s.surfaceFor(i, a.Picture)
	switch {
	case a.Initial == nil && !a.SkipClear:
		target.clear()
	case a.Initial != nil && a.Initial.name != target.name:
		if err := a.Initial.token.ReadInGL(); err != nil {
			return err
		}
		return s.converter.convert(a.Initial.surface(), target, a.White)
	}
	return nil
}

// Dispatch queues the shader, with the given number of work-groups across and down. For a fragment shader those are pixels,
// and the tiler, which may be nil, cuts up the draw.
func (s *Shader) Dispatch(args []Argument, groups [2]int, tiler *Tiler) error {
	for axis, n := range groups {
		if limit := maxGroups(axis); n > limit && !s.IsFragment() {
			return fmt.Errorf("%s: the shader needs %d work-groups along %c, and GL allows %d; make its local_size larger, or the picture smaller", s.Place, n, 'x'+axis, limit)
		}
	}

	var cancelled error
	gl.UseProgram(s.name)
	s.bind(args, func(name uint32) uint32 { return name })
	if s.IsFragment() {
		cancelled = s.draw(args, groups, tiler)
	} else {
		gl.DispatchCompute(uint32(groups[0]), uint32(groups[1]), 1)
	}
	gl.MemoryBarrier(gl.ALL_BARRIER_BITS)
	s.bind(args, func(uint32) uint32 { return 0 }) // drawing relies on no sampler objects being bound
	gl.UseProgram(0)
	if err := check("run the shader"); err != nil {
		return fmt.Errorf("%s: %w", s.Place, err)
	}
	return cancelled
}

func maxGroups(axis int) int {
	var most int32
	gl.GetIntegeri_v(gl.MAX_COMPUTE_WORK_GROUP_COUNT, uint32(axis), &most)
	return int(most)
}

// bind binds boundName(object) at each binding point that the shader uses, and so serves both to bind and to unbind.
func (s *Shader) bind(args []Argument, boundName func(name uint32) uint32) {
	for i, b := range s.blocks {
		gl.BindBufferBase(gl.UNIFORM_BUFFER, uint32(s.Blocks[i].Binding), boundName(b.buffer.name))
	}
	if s.loops.flag != nil {
		gl.BindBufferBase(gl.SHADER_STORAGE_BUFFER, uint32(s.loops.binding), boundName(s.loops.flag.name))
	}
	for i, a := range args {
		u := &s.Uniforms[i]
		if u.Unit == noUnit {
			continue
		}
		unit := uint32(u.Unit)
		switch u.Type.Opaque {
		case shader.Sampler:
			gl.BindTextureUnit(unit, boundName(s.surfaceFor(i, a.Picture).name))
			gl.BindSampler(unit, boundName(s.samplers[i]))
		case shader.Image:
			t := s.surfaceFor(i, a.Picture)
			gl.BindImageTexture(unit, boundName(t.name), 0, false, 0, imageAccess(u), t.internal)
		case shader.Buffer:
			gl.BindBufferRange(gl.SHADER_STORAGE_BUFFER, unit, boundName(a.Buffer.name), 0, a.Bytes)
		case shader.Counter:
			gl.BindBufferRange(gl.ATOMIC_COUNTER_BUFFER, unit, boundName(a.Buffer.name), 0, a.Bytes)
		}
	}
}

func imageAccess(u *shader.Uniform) uint32 {
	switch {
	case !u.Writes:
		return gl.READ_ONLY
	case !u.Reads:
		return gl.WRITE_ONLY
	}
	return gl.READ_WRITE
}

// StoreResults converts each image that the shader has written in another format back into its picture.
func (s *Shader) StoreResults(args []Argument) (err error) {
	for i, a := range args {
		if a.Picture == nil || !s.Uniforms[i].Writes {
			continue
		}
		if written := s.surfaceFor(i, a.Picture); written.name != a.Picture.name {
			err = cmp.Or(err, s.converter.convert(written, a.Picture.surface(), a.White))
		}
	}
	return cmp.Or(err, check("convert a shader's result"))
}
