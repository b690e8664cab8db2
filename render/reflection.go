package render

import (
	"fmt"
	"strings"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/lang/shader"
)

var typeNames = map[int]string{
	gl.FLOAT: "float", gl.FLOAT_VEC2: "vec2", gl.FLOAT_VEC3: "vec3", gl.FLOAT_VEC4: "vec4",
	gl.DOUBLE: "double", gl.DOUBLE_VEC2: "dvec2", gl.DOUBLE_VEC3: "dvec3", gl.DOUBLE_VEC4: "dvec4",
	gl.INT: "int", gl.INT_VEC2: "ivec2", gl.INT_VEC3: "ivec3", gl.INT_VEC4: "ivec4",
	gl.UNSIGNED_INT: "uint", gl.UNSIGNED_INT_VEC2: "uvec2", gl.UNSIGNED_INT_VEC3: "uvec3", gl.UNSIGNED_INT_VEC4: "uvec4",
	gl.BOOL: "bool", gl.BOOL_VEC2: "bvec2", gl.BOOL_VEC3: "bvec3", gl.BOOL_VEC4: "bvec4",
	gl.FLOAT_MAT2: "mat2", gl.FLOAT_MAT2x3: "mat2x3", gl.FLOAT_MAT2x4: "mat2x4",
	gl.FLOAT_MAT3x2: "mat3x2", gl.FLOAT_MAT3: "mat3", gl.FLOAT_MAT3x4: "mat3x4",
	gl.FLOAT_MAT4x2: "mat4x2", gl.FLOAT_MAT4x3: "mat4x3", gl.FLOAT_MAT4: "mat4",
	gl.DOUBLE_MAT2: "dmat2", gl.DOUBLE_MAT2x3: "dmat2x3", gl.DOUBLE_MAT2x4: "dmat2x4",
	gl.DOUBLE_MAT3x2: "dmat3x2", gl.DOUBLE_MAT3: "dmat3", gl.DOUBLE_MAT3x4: "dmat3x4",
	gl.DOUBLE_MAT4x2: "dmat4x2", gl.DOUBLE_MAT4x3: "dmat4x3", gl.DOUBLE_MAT4: "dmat4",
	gl.IMAGE_2D: "image2D", gl.INT_IMAGE_2D: "iimage2D", gl.UNSIGNED_INT_IMAGE_2D: "uimage2D",
	gl.SAMPLER_2D: "sampler2D", gl.INT_SAMPLER_2D: "isampler2D", gl.UNSIGNED_INT_SAMPLER_2D: "usampler2D",
}

// reflect returns what the driver reports about a program that was built from GLSL. It also binds the uniform blocks
// to consecutive binding points, whatever bindings the source gives them.
func (s *Shader) reflect() shader.Linked {
	l := shader.Linked{Group: s.workGroupSize()}
	for i := range s.resourceCount(gl.UNIFORM_BLOCK) {
		gl.UniformBlockBinding(s.name, i, i)
		l.Blocks = append(l.Blocks, shader.Block{Binding: int(i), Bytes: s.resourceProperty(gl.UNIFORM_BLOCK, i, gl.BUFFER_DATA_SIZE)})
	}
	for i := range s.resourceCount(gl.UNIFORM) {
		u := s.activeUniform(i)
		addedByDriver := strings.HasPrefix(u.Path, "gl_") || strings.HasPrefix(u.Path, "__")
		if !addedByDriver {
			l.Uniforms = append(l.Uniforms, u)
		}
	}
	return l
}

func (s *Shader) resourceCount(kind uint32) uint32 {
	var n int32
	gl.GetProgramInterfaceiv(s.name, kind, gl.ACTIVE_RESOURCES, &n)
	return uint32(n)
}

func (s *Shader) resourceProperty(kind, index, key uint32) int {
	var value int32
	gl.GetProgramResourceiv(s.name, kind, index, 1, &key, 1, nil, &value)
	return int(value)
}

// activeUniform describes one of the program's active uniforms, with its initial value.
func (s *Shader) activeUniform(index uint32) (u shader.Uniform) {
	ask := func(key uint32) int { return s.resourceProperty(gl.UNIFORM, index, key) }
	name := make([]byte, ask(gl.NAME_LENGTH)+1)
	length := int32(0)
	gl.GetProgramResourceName(s.name, gl.UNIFORM, index, int32(len(name)), &length, &name[0])
	path, array := strings.CutSuffix(string(name[:length]), "[0]")
	u.Path = path
	u.Slot = shader.Slot{
		Location:     ask(gl.LOCATION),
		Located:      ask(gl.LOCATION) >= 0,
		Block:        ask(gl.BLOCK_INDEX) + 1,
		Offset:       ask(gl.OFFSET),
		ArrayStride:  ask(gl.ARRAY_STRIDE),
		MatrixStride: ask(gl.MATRIX_STRIDE),
		RowMajor:     ask(gl.IS_ROW_MAJOR) == 1,
	}

	spelling, known := typeNames[ask(gl.TYPE)]
	if !known {
		return u
	}
	u.Type = shader.ParseType(spelling)
	if u.Located && u.Type.Opaque == "" {
		u.Initial = s.uniformValue(u.Type, int32(u.Location))
	}
	if array {
		u.Type.Length = ask(gl.ARRAY_SIZE)
	}
	for i := 1; i < u.Type.Length && u.Initial != nil; i++ {
		location := gl.GetUniformLocation(s.name, gl.Str(fmt.Sprintf("%s[%d]\x00", path, i)))
		u.Initial = append(u.Initial, s.uniformValue(u.Type, location)...)
	}
	return u
}

// uniformValue reads a uniform, or one element of a uniform array. It returns zeros for a negative location.
func (s *Shader) uniformValue(t shader.Type, location int32) []float64 {
	numbers := make([]float64, t.Rows*t.Columns)
	switch {
	case location < 0:
	case t.Scalar == "float":
		readUniform(gl.GetUniformfv, s.name, location, numbers)
	case t.Scalar == "double":
		readUniform(gl.GetUniformdv, s.name, location, numbers)
	case t.Scalar == "uint":
		readUniform(gl.GetUniformuiv, s.name, location, numbers)
	default:
		readUniform(gl.GetUniformiv, s.name, location, numbers)
	}
	if t.Scalar == "bool" {
		for i := range numbers {
			numbers[i] = boolToFloat(numbers[i] != 0)
		}
	}
	return numbers
}

func readUniform[T float32 | float64 | int32 | uint32](read func(uint32, int32, *T), program uint32, location int32, into []float64) {
	var raw [16]T
	read(program, location, &raw[0])
	for i := range into {
		into[i] = float64(raw[i])
	}
}

// assignUnits gives each active image and sampler a unit of its own, because a source without binding qualifiers
// leaves that to the host program.
func (s *Shader) assignUnits() {
	next := map[string]int{}
	for i := range s.Uniforms {
		u := &s.Uniforms[i]
		u.Unit = noUnit
		if u.Type.Opaque != "" && u.Located {
			u.Unit = next[u.Type.Opaque]
			next[u.Type.Opaque]++
			gl.ProgramUniform1i(s.name, int32(u.Location), int32(u.Unit))
		}
	}
}

// dropUnusedUniforms tries to set each plain uniform of a SPIR-V module, and forgets the locations that fail.
// GL may refuse the location of a uniform that it has optimised away.
func (s *Shader) dropUnusedUniforms() {
	for i := range s.Uniforms {
		if u := &s.Uniforms[i]; u.Type.Opaque == "" && u.Located {
			s.setUniform(u, make([]byte, u.Type.Numbers()*u.Type.ScalarBytes()))
			u.Located = takeErrors() == nil
		}
	}
}
