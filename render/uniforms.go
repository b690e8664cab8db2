package render

import (
	"fmt"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/shader"
)

// noUnit is the unit of an image, a sampler, a buffer or an output that the driver has optimised away.
const noUnit = -1

// uniformBlock holds the contents of a uniform block, on the host and in GL.
type uniformBlock struct {
	bytes  []byte
	buffer *Buffer
}

// createResources makes the buffers and samplers that the uniforms need. Textures are made later, once their sizes are known.
func (s *Shader) createResources() error {
	n := len(s.Uniforms)
	s.samplers = make([]uint32, n)
	s.scratch = make([]*scratchTexture, n)

	for _, b := range s.Blocks {
		if limit := getInteger(gl.MAX_UNIFORM_BUFFER_BINDINGS); b.Binding >= limit {
			return fmt.Errorf("%s: a block has binding %d, and GL has 0 to %d", s.Source.Name(), b.Binding, limit-1)
		}
		size := max(b.Bytes, 16)
		buffer, err := NewBuffer(size, nil)
		if err != nil {
			return err
		}
		s.blocks = append(s.blocks, uniformBlock{make([]byte, size), buffer})
	}

	units := map[string]int{
		shader.Image: getInteger(gl.MAX_IMAGE_UNITS), shader.Sampler: getInteger(gl.MAX_COMBINED_TEXTURE_IMAGE_UNITS),
		shader.Buffer: getInteger(gl.MAX_SHADER_STORAGE_BUFFER_BINDINGS), shader.Counter: getInteger(gl.MAX_ATOMIC_COUNTER_BUFFER_BINDINGS),
	}
	for i, u := range s.Uniforms {
		if limit, opaque := units[u.Type.Opaque]; opaque && u.Unit >= limit {
			return fmt.Errorf("%s: %s has binding %d, and GL has 0 to %d", u.Place, u.Path, u.Unit, limit-1)
		}
		if u.Type.Opaque == shader.Sampler {
			sampling, _ := u.Sampling() // Compile has refused a bad annotation.
			gl.CreateSamplers(1, &s.samplers[i])
			setSampling(s.samplers[i], sampling)
		}
	}
	return check("ready " + s.Source.Name())
}

func setSampling(name uint32, how pixel.Sampling) {
	filter := int32(gl.NEAREST)
	if how.Linear {
		filter = gl.LINEAR
	}
	wrap := int32(gl.CLAMP_TO_EDGE)
	switch how.Outside {
	case pixel.ClampToBorder:
		wrap = gl.CLAMP_TO_BORDER
	case pixel.Repeat:
		wrap = gl.REPEAT
	case pixel.Mirror:
		wrap = gl.MIRRORED_REPEAT
	}

	gl.SamplerParameteri(name, gl.TEXTURE_MIN_FILTER, filter)
	gl.SamplerParameteri(name, gl.TEXTURE_MAG_FILTER, filter)
	gl.SamplerParameteri(name, gl.TEXTURE_WRAP_S, wrap)
	gl.SamplerParameteri(name, gl.TEXTURE_WRAP_T, wrap)
}

// GL's functions for setting uniforms. Vectors are indexed by [rows-1], and matrices by [columns-2][rows-2].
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

// setUniform gives a uniform its value. A uniform in a block reaches GL later, when the whole block is uploaded.
func (s *Shader) setUniform(u *shader.Uniform, value []byte) {
	t := u.Type
	at := int32(u.Location)
	count := int32(max(u.Type.Length, 1))
	data := unsafe.Pointer(&value[0])
	switch {
	case u.Block > 0:
		u.CopyToBlock(s.blocks[u.Block-1].bytes, value)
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
