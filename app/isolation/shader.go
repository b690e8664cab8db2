package isolation

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"example.com/kernelscope/compute/worker"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/render"
)

// BuiltShader is what GL's compiler says of a shader.
type BuiltShader struct {
	worker.BuildResult
	Renderer string // The GL device that built the shader.
}

type shaderRequest struct {
	Source  *source.Source
	Binding render.Binding
}

type shaderReply struct {
	BuiltShader
	Error string
}

var shaderJob = child.Job[shaderRequest, shaderReply]{Name: "shader", Do: child.SingleReply(buildShaderHere)}

// BuildShader compiles a shader in a child, where the compiler holds up no window and its crash does no harm.
// It is safe on any goroutine.
func BuildShader(src *source.Source, binding render.Binding) (BuiltShader, error) {
	reply, err := shaderJob.Run(context.Background(), shaderRequest{src, binding}, childDeadline)
	switch {
	case err != nil:
		return BuiltShader{}, fmt.Errorf("%s: GL's compiler has failed on it: %w", src.Name(), err)
	case reply.Error != "":
		return BuiltShader{}, errors.New(reply.Error)
	}
	return reply.BuiltShader, nil
}

func buildShaderHere(request shaderRequest) shaderReply {
	runtime.LockOSThread()
	gl, err := OpenHiddenGL(request.Binding)
	if err != nil {
		return shaderReply{Error: fmt.Sprintf("%s is a shader, which only GL can build: %v", request.Source.Name(), err)}
	}
	// Closing the context makes the driver finish writing its cache, from which the parent then builds.
	defer gl.Close()

	shader, err := gl.NewShader(request.Source)
	if err != nil {
		return shaderReply{Error: err.Error()}
	}
	built := worker.BuildResult{Kernels: []signature.Kernel{shader.Kernel()}, Warnings: shader.Warnings}
	return shaderReply{BuiltShader: BuiltShader{BuildResult: built, Renderer: gl.Renderer}}
}
