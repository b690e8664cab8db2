package render

import (
	"cmp"
	"fmt"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/lang/shader"
)

// Argument is what one of a shader's uniforms gets.
type Argument struct {
	Value   []byte   // its scalars end to end, a matrix column by column
	Picture *Texture // of an image or sampler
	Start   *Texture // what the picture holds beforehand: itself, or one to copy; nil for zeros
	White   int      // of an image of integers, if that is not 255
	Dirty   bool     // without a Start, it need not be zeroed
}

// A shader runs in three calls with the same arguments, one for each of its Uniforms, so that the second can be timed alone:
// Ready, Dispatch and Deliver. It works on the pictures' own textures, unless it declares another format.

// Converts reports whether Ready, and Deliver, will copy a picture.
func (s *Shader) Converts(args []Argument) (before, after bool) {
	for i, a := range args {
		if u := &s.Uniforms[i]; a.Picture != nil && u.Unit != unused {
			other := wanted(u, a.Picture) != formats[a.Picture.format].internal
			before = before || a.Start != nil && (other || a.Start != a.Picture)
			after = after || other && u.Writes
		}
	}
	return before, after
}

// Ready sets the values, and brings the pictures to what the shader starts from.
func (s *Shader) Ready(args []Argument) error {
	for i, a := range args {
		u := &s.Uniforms[i]
		if a.Picture == nil {
			s.set(u, a.Value)
		} else if err := s.readyPicture(i, a); err != nil {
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

func (s *Shader) readyPicture(i int, a Argument) error {
	u := &s.Uniforms[i]
	use := a.Picture.token.ReadInGL
	if u.Writes {
		use = a.Picture.token.WriteInGL
	}
	if err := use(); err != nil || u.Unit == unused && !u.Writes {
		return err
	}
	target := s.surfaceFor(i, a.Picture)
	switch {
	case a.Start == nil && !a.Dirty:
		target.clear()
	case a.Start != nil && a.Start.name != target.name:
		if err := a.Start.token.ReadInGL(); err != nil {
			return err
		}
		return s.converter.convert(a.Start.surface(), target, a.White)
	}
	return nil
}

// Dispatch queues that many work-groups.
func (s *Shader) Dispatch(args []Argument, groups [2]int) error {
	for side, n := range groups {
		if most := maxGroups(side); n > most {
			return fmt.Errorf("%s: the shader needs %d work-groups along %c, and GL allows %d; make its local_size larger, or the picture smaller", s.Place, n, 'x'+side, most)
		}
	}
	gl.UseProgram(s.name)
	s.bind(args, true)
	gl.DispatchCompute(uint32(groups[0]), uint32(groups[1]), 1)
	gl.MemoryBarrier(gl.ALL_BARRIER_BITS)
	s.bind(args, false)
	gl.UseProgram(0)
	if err := check("run the shader"); err != nil {
		return fmt.Errorf("%s: %w", s.Place, err)
	}
	return nil
}

func maxGroups(side int) int {
	var most int32
	gl.GetIntegeri_v(gl.MAX_COMPUTE_WORK_GROUP_COUNT, uint32(side), &most)
	return int(most)
}

// bind fills the units, or empties them again, since drawing counts on having no sampler objects.
func (s *Shader) bind(args []Argument, on bool) {
	keep := uint32(truth(on))
	for i, b := range s.blocks {
		gl.BindBufferBase(gl.UNIFORM_BUFFER, uint32(s.Blocks[i].Binding), keep*b.buffer.name)
	}
	for i, a := range args {
		u := &s.Uniforms[i]
		if a.Picture == nil || u.Unit == unused {
			continue
		}
		unit := uint32(u.Unit)
		t := s.surfaceFor(i, a.Picture)
		if u.Type.Opaque == shader.Sampler {
			gl.BindTextureUnit(unit, keep*t.name)
			gl.BindSampler(unit, keep*s.samplers[i])
		} else {
			gl.BindImageTexture(unit, keep*t.name, 0, false, 0, access(u), t.internal)
		}
	}
}

func access(u *shader.Uniform) uint32 {
	switch {
	case !u.Writes:
		return gl.READ_ONLY
	case !u.Reads:
		return gl.WRITE_ONLY
	}
	return gl.READ_WRITE
}

// Deliver copies what the shader has written in another format to its picture.
func (s *Shader) Deliver(args []Argument) (err error) {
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
