package isolation

import (
	"context"
	"fmt"
	"runtime"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/worker"
	"example.com/kernelscope/internal/lang/loopguard"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/internal/sys/problem"
	"example.com/kernelscope/render"
)

// BuiltShader is what GL's compiler says of a shader.
type BuiltShader struct {
	worker.BuildResult
	Renderer string // The GL device that built the shader.
}

// ShaderBuildOptions are what a child must know to build a shader as its parent's GL context would.
type ShaderBuildOptions struct {
	Binding   render.Binding
	LoopLimit loopguard.ClockCycles
}

// ShaderBuildOptionsOf describes a context for a child.
func ShaderBuildOptionsOf(gl *render.Context) ShaderBuildOptions {
	return ShaderBuildOptions{Binding: gl.Binding, LoopLimit: gl.LoopLimit}
}

type shaderRequest struct {
	Source  *source.Source
	Options ShaderBuildOptions
}

type shaderReply struct {
	BuiltShader
	Error *problem.Error
}

var shaderJob = child.Job[shaderRequest, shaderReply]{Name: "shader", Do: child.SingleReply(buildShaderHere)}

// BuildShader compiles a shader in a child, where the compiler holds up no window and its crash does no harm.
// It is safe on any goroutine.
func BuildShader(src *source.Source, options ShaderBuildOptions) (BuiltShader, error) {
	reply, err := shaderJob.Run(context.Background(), shaderRequest{src, options}, childDeadline)
	switch {
	case err != nil:
		return BuiltShader{}, fmt.Errorf("%s: GL's compiler has failed on it: %w", src.Name(), err)
	case reply.Error != nil:
		return BuiltShader{}, *reply.Error
	}
	return reply.BuiltShader, nil
}

func buildShaderHere(request shaderRequest) shaderReply {
	runtime.LockOSThread()
	gl, err := OpenHiddenGL(request.Options.Binding)
	if err != nil {
		err = fmt.Errorf("%s is a shader, which only GL can build: %w", request.Source.Name(), err)
		return shaderReply{Error: new(problem.Of(err))}
	}
	// Closing the context makes the driver finish writing its cache, from which the parent then builds.
	defer gl.Close()

	gl.LoopLimit = request.Options.LoopLimit
	shader, err := gl.NewShader(request.Source)
	if err != nil {
		return shaderReply{Error: new(problem.Of(err))}
	}
	built := worker.BuildResult{ProgramInfo: compute.ProgramInfo{Kernels: shader.Kernels()}, Warnings: shader.Warnings}
	return shaderReply{BuiltShader: BuiltShader{BuildResult: built, Renderer: gl.Renderer}}
}
