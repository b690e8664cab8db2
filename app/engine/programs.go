package engine

import (
	"fmt"
	"slices"
	"sync"

	"example.com/kernelscope/app/isolation"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/render"
)

// programCache builds each source once, as an OpenCL program or as a GL shader.
type programCache struct {
	gl    *render.Context
	build func(*source.Source) (*compute.Program, error)

	programsLock sync.Mutex // guards programs, which are built side by side
	programs     map[*source.Source]*compute.Program
	shaders      map[*source.Source]*render.Shader
	converters   map[plan.Conversion]*source.Source
}

func newProgramCache(gl *render.Context, build func(*source.Source) (*compute.Program, error)) programCache {
	return programCache{
		gl:         gl,
		build:      build,
		programs:   map[*source.Source]*compute.Program{},
		shaders:    map[*source.Source]*render.Shader{},
		converters: map[plan.Conversion]*source.Source{},
	}
}

// program is safe on any goroutine, as long as no two goroutines ask for the same source at once.
func (c *programCache) program(src *source.Source) (*compute.Program, error) {
	c.programsLock.Lock()
	program := c.programs[src]
	c.programsLock.Unlock()
	if program != nil {
		return program, nil
	}

	program, err := c.build(src)
	if err != nil {
		return nil, err
	}
	c.programsLock.Lock()
	defer c.programsLock.Unlock()
	c.programs[src] = program
	return program, nil
}

func (c *programCache) shader(src *source.Source) (*render.Shader, error) {
	if c.shaders[src] == nil {
		shader, err := c.gl.NewShader(src)
		if err != nil {
			return nil, err
		}
		c.shaders[src] = shader
	}
	return c.shaders[src], nil
}

// converter returns the source of the kernel that carries out a conversion between formats or colour spaces.
func (c *programCache) converter(conversion plan.Conversion) *source.Source {
	if c.converters[conversion] == nil {
		c.converters[conversion] = compute.Converter(conversion)
	}
	return c.converters[conversion]
}

// buildShaders builds all shaders of a stage. sources is indexed by Step.Node.
func (c *programCache) buildShaders(s *plan.Stage, sources map[int]*source.Source) error {
	for _, dispatch := range s.Shaders {
		shader, err := c.shader(sources[dispatch.Node])
		if err != nil {
			return err
		}
		if len(shader.Uniforms) != len(dispatch.Args) {
			return fmt.Errorf("%s: the shader has other uniforms in this GL context than in the one that checked it", dispatch.Place)
		}
	}
	return nil
}

// dropExcept frees the programs and shaders of all sources that are not listed.
func (c *programCache) dropExcept(keep []*source.Source) {
	for src, shader := range c.shaders {
		if !slices.Contains(keep, src) {
			shader.Close()
			delete(c.shaders, src)
		}
	}
	for src, program := range c.programs {
		if !slices.Contains(keep, src) {
			program.Close()
			delete(c.programs, src)
		}
	}
}

func (e *Engine) dropProgramsExcept(keep []*source.Source) {
	e.shaderRun.stopwatch.Collect(true) // The pending timings refer to the shaders.
	e.programs.dropExcept(keep)
}

// ShaderPolicy returns the policy for the engine's device.
func (e *Engine) ShaderPolicy(api workspace.ShaderAPI, inspected bool) workspace.ShaderPolicy {
	return workspace.ShaderPolicy{API: api, GPU: e.Bridge.CL.Device.GPU, Inspected: inspected}
}

// Compile builds a source on the engine's device, and returns its kernels. It is a workspace.Compiler.
func (e *Engine) Compile(src *source.Source) ([]signature.Kernel, error) {
	if src.Language == source.GLSL {
		return e.compileShader(src)
	}
	program, err := e.programs.program(src)
	if err != nil {
		return nil, err
	}
	return program.Kernels, nil
}

// compileShader has a child try SPIR-V first, since drivers do not validate a module and may crash on a bad one.
func (e *Engine) compileShader(src *source.Source) ([]signature.Kernel, error) {
	if src.Module != nil && e.programs.shaders[src] == nil {
		if _, err := isolation.BuildShader(src, isolation.ShaderBuildOptionsOf(e.GL)); err != nil {
			return nil, err
		}
	}
	shader, err := e.programs.shader(src)
	if err != nil {
		return nil, err
	}
	return shader.Kernels(), nil
}
