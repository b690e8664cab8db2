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

// Shader is a compute shader that the user has written, built and ready to run.
type Shader struct {
	*shader.Shader
	Warnings []string // from the compiler

	name      uint32
	blocks    []uniformBlock
	samplers  []uint32          // by uniform
	scratch   []*scratchTexture // by uniform
	converter converter
}

// NewShader builds a shader from GLSL or SPIR-V. The error for a mistake in the source names the user's file and line.
func (c *Context) NewShader(src *source.Source) (s *Shader, err error) {
	for _, name := range []string{"GL_ARB_compute_shader", "GL_ARB_program_interface_query", "GL_ARB_clear_texture"} {
		if !c.HasExtension(name) {
			return nil, fmt.Errorf("%s needs GL 4.4, and %s (GL %s) lacks %s; update its driver, or set LIBGL_ALWAYS_SOFTWARE=1", src.Name(), c.Renderer, c.Version, name)
		}
	}

	s = &Shader{name: gl.CreateProgram()}
	build := s.compileGLSL
	if src.Module != nil {
		build = s.loadSPIRV
	}
	err = build(c, src)
	if err == nil {
		err = s.createResources()
	}
	if err != nil {
		takeErrors()
		s.Close()
		return nil, err
	}
	return s, nil
}

// compileGLSL builds the program from GLSL, and asks the driver about its uniforms.
func (s *Shader) compileGLSL(c *Context, src *source.Source) (err error) {
	text := shader.NewText(src)
	version := text.Version()
	switch {
	case version == 0:
		return fmt.Errorf("%s:1: a shader needs a version; start it with \"#version 430\"", src.Name())
	case version == 460 && !compiles("#version 460\nlayout(local_size_x = 1) in;\nvoid main() {}\n"):
		text.SetVersion(450) // 4.50 lacks only a few of the functions of 4.60
	}

	log, ok := s.link(compileStage(gl.COMPUTE_SHADER, text.String()))
	if !ok {
		return src.BuildError(c.Renderer, text.Explain(log))
	}

	linked := s.reflect()
	linked.Has = c.HasExtension
	s.Warnings = text.Warnings(log)
	s.Shader, err = text.Reflect(linked)
	if err != nil {
		return err
	}
	s.assignUnits()
	return nil
}

// loadSPIRV builds the program from a SPIR-V module, which describes its own uniforms.
func (s *Shader) loadSPIRV(c *Context, src *source.Source) (err error) {
	var entry string
	s.Shader, entry, err = shader.FromModule(src)
	if err != nil {
		return err
	}
	if !c.HasExtension("GL_ARB_gl_spirv") {
		return fmt.Errorf("%s is a shader in SPIR-V, and %s lacks GL_ARB_gl_spirv; give its GLSL instead", src.Name(), c.Renderer)
	}

	stage := gl.CreateShader(gl.COMPUTE_SHADER)
	module := spirv.WithoutLines(src.Module) // Mesa 22 refuses a module that has line information
	gl.ShaderBinary(1, &stage, gl.SHADER_BINARY_FORMAT_SPIR_V_ARB, unsafe.Pointer(&module[0]), int32(len(module)))
	gl.SpecializeShaderARB(stage, gl.Str(entry+"\x00"), 0, nil, nil)
	if log, ok := s.link(stage); !ok {
		return src.BuildError(c.Renderer,
			cmp.Or(strings.TrimSpace(log), "the driver gives no reason; check it with spirv-val --target-env opengl4.5"))
	}

	s.Group = s.workGroupSize() // specialization constants may have set the size
	s.dropUnusedUniforms()
	return nil
}

func compiles(text string) bool {
	stage := compileStage(gl.COMPUTE_SHADER, text)
	defer gl.DeleteShader(stage)
	_, ok := buildResult(stage, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog)
	return ok
}

// link links the program from one stage, and deletes that stage. It returns the linker's log if linking fails, and
// otherwise the compiler's log.
func (s *Shader) link(stage uint32) (log string, ok bool) {
	defer gl.DeleteShader(stage)
	log, ok = buildResult(stage, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog)
	if !ok {
		return log, false
	}
	gl.AttachShader(s.name, stage)
	gl.LinkProgram(s.name)
	if linkLog, ok := buildResult(s.name, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog); !ok {
		return linkLog, false
	}
	return log, true
}

func (s *Shader) workGroupSize() [3]int {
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
		s.scratch[i].close()
	}
	s.converter.close()
	*s = Shader{}
}
