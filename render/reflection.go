package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/lang/shader"
)

// locateUniforms asks the driver where each uniform of a program in GLSL goes. It gives blocks, buffers, images and samplers
// consecutive binding points, whatever the source says, because a source may leave that to the host program.
func (s *Shader) locateUniforms() error {
	s.Blocks = nil
	for i := range s.resourceCount(gl.UNIFORM_BLOCK) {
		gl.UniformBlockBinding(s.name, i, i)
		s.Blocks = append(s.Blocks, shader.UniformBlock{Binding: int(i), Bytes: s.resourceProperty(gl.UNIFORM_BLOCK, i, gl.BUFFER_DATA_SIZE)})
	}
	active, err := s.activeUniforms()
	if err != nil {
		return err
	}

	next := map[string]int{}
	for i := range s.Uniforms {
		u := &s.Uniforms[i]
		if u.Type.Opaque == shader.Counter { // A counter's binding cannot be changed.
			continue
		}
		u.UniformLayout = active[u.Path]
		u.Unit = noUnit
		name := gl.Str(u.Path + "\x00")
		switch kind := u.Type.Opaque; {
		case kind == shader.Attachment:
			u.Unit = int(gl.GetFragDataLocation(s.name, name))
		case kind == shader.Buffer:
			if index := gl.GetProgramResourceIndex(s.name, gl.SHADER_STORAGE_BLOCK, name); index != gl.INVALID_INDEX {
				u.Unit = int(index)
				gl.ShaderStorageBlockBinding(s.name, index, index)
			}
		case kind != "" && u.Located:
			u.Unit = next[kind]
			next[kind]++
			gl.ProgramUniform1i(s.name, int32(u.Location), int32(u.Unit))
		}
	}
	s.passIndex = active[shader.PassIndex]
	return nil
}

// activeUniforms returns the slot of each uniform that the driver has kept, by its path.
func (s *Shader) activeUniforms() (map[string]shader.UniformLayout, error) {
	slots := map[string]shader.UniformLayout{}
	for index := range s.resourceCount(gl.UNIFORM) {
		ask := func(key uint32) int { return s.resourceProperty(gl.UNIFORM, index, key) }
		name := make([]byte, ask(gl.NAME_LENGTH)+1)
		length := int32(0)
		gl.GetProgramResourceName(s.name, gl.UNIFORM, index, int32(len(name)), &length, &name[0])
		path := strings.TrimSuffix(string(name[:length]), "[0]")
		slots[path] = shader.UniformLayout{
			Location:     ask(gl.LOCATION),
			Located:      ask(gl.LOCATION) >= 0,
			Block:        ask(gl.BLOCK_INDEX) + 1,
			Offset:       ask(gl.OFFSET),
			ArrayStride:  ask(gl.ARRAY_STRIDE),
			MatrixStride: ask(gl.MATRIX_STRIDE),
			RowMajor:     ask(gl.IS_ROW_MAJOR) == 1,
		}

		declares := func(stage *shader.Stage) bool {
			return slices.ContainsFunc(stage.Declared, func(u shader.Uniform) bool { return u.Path == path })
		}
		addedByDriver := strings.HasPrefix(path, "gl_") || strings.HasPrefix(path, "__")
		if slots[path].Located && !addedByDriver && !slices.ContainsFunc(s.Stages(), declares) {
			return nil, fmt.Errorf("%s: the driver sees a uniform %s, and glslang does not; declare it outside any #if on the driver's macros", s.Place, path)
		}
	}
	return slots, nil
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
