package render

import (
	"cmp"
	"fmt"
	"strings"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/lang/shader"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/lang/spirv"
)

// Shader is a compute shader of the user's.
type Shader struct {
	*shader.Shader
	Warnings []string // the compiler's

	name      uint32
	blocks    []block
	samplers  []uint32   // by uniform
	standIns  []*standIn // by uniform
	converter converter
}

// NewShader builds GLSL or SPIR-V. The error for a mistake in the source names the user's file and line.
func (c *Context) NewShader(src *source.Source) (s *Shader, err error) {
	for _, name := range []string{"GL_ARB_compute_shader", "GL_ARB_program_interface_query", "GL_ARB_clear_texture"} {
		if !c.Has(name) {
			return nil, fmt.Errorf("%s needs GL 4.4, and %s (GL %s) lacks %s; update its driver, or set LIBGL_ALWAYS_SOFTWARE=1", src.Name(), c.Renderer, c.Version, name)
		}
	}
	s = &Shader{name: gl.CreateProgram()}
	build := s.compile
	if src.Module != nil {
		build = s.specialize
	}
	err = build(c, src)
	if err == nil {
		err = s.equip()
	}
	if err != nil {
		takeErrors()
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Shader) compile(c *Context, src *source.Source) (err error) {
	text := shader.NewText(src)
	version := text.Version()
	switch {
	case version == 0:
		return fmt.Errorf("%s:1: a shader needs a version; start it with \"#version 430\"", src.Name())
	case version == 460 && !compiles("#version 460\nlayout(local_size_x = 1) in;\nvoid main() {}\n"):
		text.SetVersion(450) // which lacks only a few functions
	}
	log, ok := s.link(newCompiled(gl.COMPUTE_SHADER, text.String()))
	if !ok {
		return fmt.Errorf("%s does not build on %s:\n%s", src.Name(), c.Renderer, text.Explain(log))
	}
	linked := s.linked()
	linked.Has, s.Warnings = c.Has, text.Warnings(log)
	s.Shader, err = text.Reflect(linked)
	if err != nil {
		return err
	}
	s.handOutUnits()
	return nil
}

func (s *Shader) specialize(c *Context, src *source.Source) (err error) {
	var entry string
	s.Shader, entry, err = shader.FromModule(src)
	if err != nil {
		return err
	}
	if !c.Has("GL_ARB_gl_spirv") {
		return fmt.Errorf("%s is a shader in SPIR-V, and %s lacks GL_ARB_gl_spirv; give its GLSL instead", src.Name(), c.Renderer)
	}
	// which Mesa 22 refuses
	stage := gl.CreateShader(gl.COMPUTE_SHADER)
	module := spirv.WithoutLines(src.Module)
	gl.ShaderBinary(1, &stage, gl.SHADER_BINARY_FORMAT_SPIR_V_ARB, unsafe.Pointer(&module[0]), int32(len(module)))
	gl.SpecializeShaderARB(stage, gl.Str(entry+"\x00"), 0, nil, nil)
	if log, ok := s.link(stage); !ok {
		return fmt.Errorf("%s does not build on %s:\n%s", src.Name(), c.Renderer,
			cmp.Or(strings.TrimSpace(log), "the driver gives no reason; check it with spirv-val --target-env opengl4.5"))
	}
	s.Group = s.group() // which specialization constants may have set
	s.dropUnused()
	return nil
}

func compiles(text string) bool {
	stage := newCompiled(gl.COMPUTE_SHADER, text)
	defer gl.DeleteShader(stage)
	_, ok := outcome(stage, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog)
	return ok
}

// link takes over a stage.
func (s *Shader) link(stage uint32) (log string, ok bool) {
	defer gl.DeleteShader(stage)
	log, ok = outcome(stage, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog)
	if !ok {
		return log, false
	}
	gl.AttachShader(s.name, stage)
	gl.LinkProgram(s.name)
	if linkLog, ok := outcome(s.name, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog); !ok {
		return linkLog, false
	}
	return log, true
}

func (s *Shader) group() [3]int {
	var sides [3]int32
	gl.GetProgramiv(s.name, gl.COMPUTE_WORK_GROUP_SIZE, &sides[0])
	return [3]int{int(sides[0]), int(sides[1]), int(sides[2])}
}

// Close frees the shader.
func (s *Shader) Close() {
	gl.DeleteProgram(s.name)
	for _, b := range s.blocks {
		b.buffer.Close()
	}
	for i := range s.samplers {
		gl.DeleteSamplers(1, &s.samplers[i])
		s.standIns[i].close()
	}
	s.converter.close()
	*s = Shader{}
}
