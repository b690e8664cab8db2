package workspace

import (
	"errors"
	"math"

	"example.com/kernelscope/internal/lang/loopguard"
	"example.com/kernelscope/internal/lang/shader"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/lang/translate"
	"example.com/kernelscope/internal/sys/problem"
	"example.com/kernelscope/kernels"
)

// ShaderAPI is what runs shaders, as --shaders names it.
type ShaderAPI string

// The choices. An empty ShaderAPI is the same as AutoShaders.
const (
	AutoShaders   ShaderAPI = "auto"
	GLShaders     ShaderAPI = "gl"
	OpenCLShaders ShaderAPI = "opencl"
)

var errLimitedDerivatives = errors.New("it takes derivatives in a loop, of which OpenCL keeps only so many")

// ShaderPolicy decides whether GL runs a shader, or OpenCL runs its translation.
type ShaderPolicy struct {
	API       ShaderAPI
	GPU       bool // The OpenCL device is a GPU.
	Inspected bool // The check or the debugger is on, and both need OpenCL.
}

// BuiltSource is the source that a node runs, with its kernels.
type BuiltSource struct {
	Source   *source.Source
	Kernels  []signature.Kernel
	Shader   ShaderChoice
	Pipeline *Workspace // It is set in place of Kernels if the source is a pipeline file.
}

// Build builds a source. For a shader, it builds either the shader or its translation.
func (p ShaderPolicy) Build(src *source.Source, compile Compiler) (built BuiltSource, err error) {
	built.Source = src.Original()
	if built.Source.Language != source.GLSL {
		built.Kernels, err = compile(built.Source)
		return built, err
	}

	program, err := shader.Compile(built.Source)
	if err != nil {
		return built, err
	}
	built.Shader.Form = program.Form
	built.Shader.IsFragment = program.IsFragment()
	built.Shader.API, built.Shader.Why = p.choose(program)
	triesGLFirst := built.Shader.API == GLShaders
	if !triesGLFirst {
		translated, err := p.buildTranslation(built, program, compile)
		if err == nil || p.API == OpenCLShaders || program.WhyNotGL() != nil {
			return translated, err
		}
		built.Shader.API = GLShaders
		built.Shader.Why = problem.Of(err).Summary
		built.Shader.Untranslated = !errors.Is(err, errLimitedDerivatives)
	}
	built.Kernels, err = compile(built.Source)
	if err != nil && triesGLFirst && p.API != GLShaders && program.IsFragment() {
		return p.buildAfterGLFailed(built, program, compile, err)
	}
	return built, err
}

// buildAfterGLFailed tries the translation of a shader that glslang has accepted and the GL driver has not. For example, Mesa
// hides a built-in function once a shader overloads it, and WebGL does not. If that fails too, it returns GL's error.
func (p ShaderPolicy) buildAfterGLFailed(built BuiltSource, program *shader.Program, compile Compiler, glErr error) (BuiltSource, error) {
	translated, err := p.buildTranslation(built, program, compile)
	if err != nil {
		return built, glErr
	}
	translated.Shader.API = OpenCLShaders
	translated.Shader.Why = "the GL driver does not build it"
	return translated, nil
}

// choose returns the API to try first, and the reason.
func (p ShaderPolicy) choose(program *shader.Program) (ShaderAPI, string) {
	whyNotGL := program.WhyNotGL()
	switch {
	case p.API == GLShaders || p.API == OpenCLShaders:
		return p.API, "it was chosen with --shaders " + string(p.API)
	case whyNotGL != nil:
		return OpenCLShaders, whyNotGL.Error()
	case p.Inspected:
		return OpenCLShaders, "the check and the debugger need OpenCL"
	case program.UsesSubgroups() && !p.GPU:
		return OpenCLShaders, "GL has no subgroups on a CPU"
	case !program.IsFragment():
		return GLShaders, "a compute shader stays on GL"
	case p.GPU:
		return OpenCLShaders, "OpenCL is faster on a GPU"
	case countsPastLLVMPipe(program):
		return OpenCLShaders, "its loops can run for longer than GL allows on a CPU"
	}
	return GLShaders, "GL is faster on a CPU"
}

// countsPastLLVMPipe reports whether a program's loops have constant bounds that llvmpipe would not reach, even if they
// may end earlier.
func countsPastLLVMPipe(program *shader.Program) bool {
	iterations := program.MaxIterations()
	return iterations > loopguard.LLVMPipeIterations && !math.IsInf(iterations, 1)
}

func (p ShaderPolicy) buildTranslation(built BuiltSource, program *shader.Program, compile Compiler) (BuiltSource, error) {
	translation, err := translate.Program(program, kernels.Headers)
	if err != nil {
		return built, err
	}
	if translation.LimitsDerivatives && p.API != OpenCLShaders && !p.Inspected && program.WhyNotGL() == nil {
		return built, errLimitedDerivatives
	}

	compiled, err := compile(translation.Source)
	if err != nil {
		return built, err
	}
	built.Source = translation.Source
	built.Kernels, err = translation.Describe(compiled)
	return built, err
}
