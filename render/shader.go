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

// Shader is a compute or fragment shader that the user has written, built and ready to run.
type Shader struct {
	*shader.Program
	Warnings []string // from the compiler

	name      uint32
	discards  bool // a fragment shader may leave pixels unwritten
	passIndex shader.UniformLayout
	blocks    []uniformBlock
	samplers  []uint32          // by uniform
	scratch   []*scratchTexture // by uniform
	converter converter
	loops     loopCheck
}

// NewShader builds a shader from GLSL or SPIR-V. The error for a mistake in the source names the user's file and line.
func (c *Context) NewShader(src *source.Source) (*Shader, error) {
	for _, name := range []string{"GL_ARB_compute_shader", "GL_ARB_program_interface_query", "GL_ARB_clear_texture"} {
		if !c.HasExtension(name) {
			return nil, fmt.Errorf("%s needs GL 4.4, and %s (GL %s) lacks %s; update its driver, or set LIBGL_ALWAYS_SOFTWARE=1", src.Name(), c.Renderer, c.Version, name)
		}
	}

	program, err := shader.Compile(src)
	if err != nil {
		return nil, err
	}
	if err := program.WhyNotGL(); err != nil {
		return nil, fmt.Errorf("%w; run it with --shaders opencl", err)
	}

	loops := c.loopCheckFor(program)
	s, err := c.buildShader(program, loops)
	if err == nil || loops == (loopCheck{}) {
		return s, err
	}

	// An error must be about the user's own text, so the shader is built again without the check.
	s, err = c.buildShader(program, loopCheck{})
	if err != nil {
		return nil, err
	}
	if loops.hasSentinel {
		s.Close()
		return nil, fmt.Errorf("%s: llvmpipe may cut the shader's loops short, and does not build it with a check for that; run it with --shaders opencl", program.Place)
	}
	s.Warnings = append(s.Warnings, program.Place+": GL does not build the shader with a time limit on its loops, so an endless loop would freeze the window")
	return s, nil
}

// buildShader has the driver build a program, with a check of its loops.
func (c *Context) buildShader(program *shader.Program, loops loopCheck) (*Shader, error) {
	s := &Shader{Program: program, name: gl.CreateProgram(), discards: program.Discards(), loops: loops}
	build := s.compileGLSL
	if program.Source.Module != nil {
		build = s.loadSPIRV
	}
	err := build(c)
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

// compileGLSL builds the program from GLSL, and asks the driver where its uniforms go.
func (s *Shader) compileGLSL(c *Context) error {
	filtering := shader.SteppedWeights
	if c.Software() {
		filtering = shader.FloatWeights
	}
	text := s.TextForGL(filtering)
	if err := s.loops.addToText(text); err != nil {
		return err
	}

	kind := uint32(gl.COMPUTE_SHADER)
	if s.IsFragment() {
		kind = gl.FRAGMENT_SHADER
		vertex := s.VertexTextForGL(filtering)
		if err := s.loops.addToText(vertex); err != nil {
			return err
		}
		if log, ok := s.attach(compileStage(gl.VERTEX_SHADER, forThisDriver(vertex))); !ok {
			return s.Source.BuildError(c.Renderer, vertex.Explain(log))
		}
	}

	log, ok := s.link(compileStage(kind, forThisDriver(text)))
	if !ok {
		return s.Source.BuildError(c.Renderer, text.Explain(log))
	}
	s.Warnings = text.Warnings(log)
	if err := s.locateUniforms(); err != nil {
		return err
	}
	return s.loops.locateFlag(s.name)
}

// forThisDriver returns a text in a version that the driver has. 4.50 lacks only a few of the functions of 4.60.
func forThisDriver(text *shader.Text) string {
	if text.Version() == 460 && !compiles("#version 460\nlayout(local_size_x = 1) in;\nvoid main() {}\n") {
		text.SetVersion(450)
	}
	return text.String()
}

// loadSPIRV builds the program from a SPIR-V module, which describes its own uniforms.
func (s *Shader) loadSPIRV(c *Context) error {
	if !c.HasExtension("GL_ARB_gl_spirv") {
		return fmt.Errorf("%s is a shader in SPIR-V, and %s lacks GL_ARB_gl_spirv; run it with --shaders opencl", s.Source.Name(), c.Renderer)
	}

	module, err := s.loops.addToModule(s.Program)
	if err != nil {
		return err
	}
	module = spirv.List(module).Bytes() // List leaves out the line information, which Mesa 22 would refuse.

	stage := gl.CreateShader(gl.COMPUTE_SHADER)
	gl.ShaderBinary(1, &stage, gl.SHADER_BINARY_FORMAT_SPIR_V_ARB, unsafe.Pointer(&module[0]), int32(len(module)))
	gl.SpecializeShaderARB(stage, gl.Str(s.Main.Entry.Name+"\x00"), 0, nil, nil)
	if log, ok := s.link(stage); !ok {
		return s.Source.BuildError(c.Renderer,
			cmp.Or(strings.TrimSpace(log), "the driver gives no reason; check it with spirv-val --target-env opengl4.5"))
	}
	s.dropUnusedUniforms()
	return nil
}

func compiles(text string) bool {
	stage := compileStage(gl.COMPUTE_SHADER, text)
	defer gl.DeleteShader(stage)
	_, ok := buildResult(stage, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog)
	return ok
}

// attach hands a stage over to the program, and returns the compiler's log.
func (s *Shader) attach(stage uint32) (log string, ok bool) {
	defer gl.DeleteShader(stage)
	gl.AttachShader(s.name, stage)
	return buildResult(stage, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog)
}

// link attaches the program's last stage, and links the program. It returns the linker's log if linking fails, and otherwise
// the compiler's log.
func (s *Shader) link(stage uint32) (log string, ok bool) {
	log, ok = s.attach(stage)
	if !ok {
		return log, false
	}
	gl.LinkProgram(s.name)
	if linkLog, ok := buildResult(s.name, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog); !ok {
		return linkLog, false
	}
	return log, true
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
	s.loops.flag.Close()
	*s = Shader{}
}
