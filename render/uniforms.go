package render

import (
	"fmt"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/shader"
)

// unused is the unit of an image or sampler that the driver has dropped.
const unused = -1

// block is the memory of a uniform block.
type block struct {
	bytes  []byte
	buffer *Buffer
}

// equip makes what the uniforms need, but for textures, whose sizes are not known yet.
func (s *Shader) equip() error {
	n := len(s.Uniforms)
	s.samplers, s.standIns = make([]uint32, n), make([]*standIn, n)
	for _, b := range s.Blocks {
		if most := integer(gl.MAX_UNIFORM_BUFFER_BINDINGS); b.Binding >= most {
			return fmt.Errorf("%s: a block has binding %d, and GL has 0 to %d", s.File, b.Binding, most-1)
		}
		size := max(b.Bytes, 16)
		buffer, err := NewBuffer(size, nil)
		if err != nil {
			return err
		}
		s.blocks = append(s.blocks, block{make([]byte, size), buffer})
	}
	units := map[string]int{shader.Image: integer(gl.MAX_IMAGE_UNITS), shader.Sampler: integer(gl.MAX_COMBINED_TEXTURE_IMAGE_UNITS)}
	for i, u := range s.Uniforms {
		if most, opaque := units[u.Type.Opaque]; opaque && u.Unit >= most {
			return fmt.Errorf("%s: %s has binding %d, and GL has 0 to %d", u.Place, u.Path, u.Unit, most-1)
		}
		sampling, err := u.Sampling()
		if err != nil {
			return err
		}
		if u.Type.Opaque == shader.Sampler {
			s.samplers[i] = newSampler(sampling)
		}
	}
	return check("ready " + s.File)
}

func newSampler(how pixel.Sampling) (name uint32) {
	filter := int32(gl.NEAREST)
	wrap := int32(gl.CLAMP_TO_EDGE)
	if how.Linear {
		filter = gl.LINEAR
	}
	if other, ok := map[pixel.Outside]int32{pixel.Border: gl.CLAMP_TO_BORDER, pixel.Repeat: gl.REPEAT, pixel.Mirror: gl.MIRRORED_REPEAT}[how.Outside]; ok {
		wrap = other
	}
	gl.CreateSamplers(1, &name)
	for key, value := range map[uint32]int32{gl.TEXTURE_MIN_FILTER: filter, gl.TEXTURE_MAG_FILTER: filter, gl.TEXTURE_WRAP_S: wrap, gl.TEXTURE_WRAP_T: wrap} {
		gl.SamplerParameteri(name, key, value)
	}
	return name
}

// The setters go by columns, and then by rows.
var (
	floatVectors  = [...]func(uint32, int32, int32, *float32){gl.ProgramUniform1fv, gl.ProgramUniform2fv, gl.ProgramUniform3fv, gl.ProgramUniform4fv}
	doubleVectors = [...]func(uint32, int32, int32, *float64){gl.ProgramUniform1dv, gl.ProgramUniform2dv, gl.ProgramUniform3dv, gl.ProgramUniform4dv}
	intVectors    = [...]func(uint32, int32, int32, *int32){gl.ProgramUniform1iv, gl.ProgramUniform2iv, gl.ProgramUniform3iv, gl.ProgramUniform4iv}
	uintVectors   = [...]func(uint32, int32, int32, *uint32){gl.ProgramUniform1uiv, gl.ProgramUniform2uiv, gl.ProgramUniform3uiv, gl.ProgramUniform4uiv}
	floatMatrices = [...][3]func(uint32, int32, int32, bool, *float32){
		{gl.ProgramUniformMatrix2fv, gl.ProgramUniformMatrix2x3fv, gl.ProgramUniformMatrix2x4fv},
		{gl.ProgramUniformMatrix3x2fv, gl.ProgramUniformMatrix3fv, gl.ProgramUniformMatrix3x4fv},
		{gl.ProgramUniformMatrix4x2fv, gl.ProgramUniformMatrix4x3fv, gl.ProgramUniformMatrix4fv},
	}
	doubleMatrices = [...][3]func(uint32, int32, int32, bool, *float64){
		{gl.ProgramUniformMatrix2dv, gl.ProgramUniformMatrix2x3dv, gl.ProgramUniformMatrix2x4dv},
		{gl.ProgramUniformMatrix3x2dv, gl.ProgramUniformMatrix3dv, gl.ProgramUniformMatrix3x4dv},
		{gl.ProgramUniformMatrix4x2dv, gl.ProgramUniformMatrix4x3dv, gl.ProgramUniformMatrix4dv},
	}
)

// set gives a uniform its value. One in a block reaches GL with that block.
func (s *Shader) set(u *shader.Uniform, value []byte) {
	t := u.Type
	at := int32(u.Location)
	count := int32(max(u.Type.Length, 1))
	data := unsafe.Pointer(&value[0])
	switch {
	case u.Block > 0:
		u.Lay(s.blocks[u.Block-1].bytes, value)
	case !u.Located:
	case t.Columns > 1 && t.Scalar == "double":
		doubleMatrices[t.Columns-2][t.Rows-2](s.name, at, count, false, (*float64)(data))
	case t.Columns > 1:
		floatMatrices[t.Columns-2][t.Rows-2](s.name, at, count, false, (*float32)(data))
	case t.Scalar == "float":
		floatVectors[t.Rows-1](s.name, at, count, (*float32)(data))
	case t.Scalar == "double":
		doubleVectors[t.Rows-1](s.name, at, count, (*float64)(data))
	case t.Scalar == "uint":
		uintVectors[t.Rows-1](s.name, at, count, (*uint32)(data))
	default:
		intVectors[t.Rows-1](s.name, at, count, (*int32)(data))
	}
}
