package app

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

type shaderOrder struct {
	Source  *source.Source
	Binding render.Binding
}

type shaderReply struct {
	worker.Built
	GL    string // the device
	Error string
}

var shaderJob = child.Job[shaderOrder, shaderReply]{Name: "shader", Do: child.SingleReply(func(o shaderOrder) shaderReply {
	runtime.LockOSThread()
	gl, err := openGL(o.Binding)
	if err != nil {
		return shaderReply{Error: fmt.Sprintf("%s is a shader, which only GL can build: %v", o.Source.Name(), err)}
	}
	defer gl.Close() // which completes the driver's cache, for the parent's build
	s, err := gl.NewShader(o.Source)
	if err != nil {
		return shaderReply{Error: err.Error()}
	}
	return shaderReply{Built: worker.Built{Kernels: []signature.Kernel{s.Kernel()}, Warnings: s.Warnings}, GL: gl.Renderer}
})}

// withShaders makes a builder for OpenCL take shaders too, with no GL in this process.
func (in *Inspection) withShaders(build kernelsOf) kernelsOf {
	tried := map[*source.Source]shaderReply{}
	return func(src *source.Source) (kernels []signature.Kernel, err error) {
		if src.Language == source.OpenCL {
			return build(src)
		}
		if tried[src].Kernels == nil {
			tried[src], err = tryShader(src, render.EGL)
			in.GL = tried[src].GL
		}
		return tried[src].Kernels, err
	}
}

// tryShader builds a shader in a child, where the compiler holds up no window and its crash does no harm. It is safe on any goroutine.
func tryShader(src *source.Source, binding render.Binding) (shaderReply, error) {
	reply, err := shaderJob.Run(context.Background(), shaderOrder{src, binding}, trialDeadline)
	switch {
	case err != nil:
		return reply, fmt.Errorf("%s: GL's compiler has failed on it: %w", src.Name(), err)
	case reply.Error != "":
		return reply, errors.New(reply.Error)
	}
	return reply, nil
}
