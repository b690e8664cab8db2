// Package kernelinfo describes what each argument of a kernel would get, for viewer inspect.
//
// [Inspect] binds a pipeline as a render would, but runs nothing. It returns an [Inspection].
package kernelinfo

import (
	"cmp"
	"fmt"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
)

// Inspection describes the kernels of a file or a pipeline.
type Inspection struct {
	Device   string   `json:"device"`       // The OpenCL device that built the kernels. It is empty if only their text could be read.
	GL       string   `json:"gl,omitempty"` // The device that built the shaders.
	Kernels  []Kernel `json:"kernels"`
	Warnings []string `json:"warnings"`
}

// Kernel describes one kernel function. A kernel that cannot be bound has only a name and an error.
type Kernel struct {
	Name   string `json:"name"`
	Place  string `json:"place,omitempty"`
	Launch string `json:"launch,omitempty"`
	Shader bool   `json:"shader,omitempty"`
	workspace.ShaderChoice
	Args  []Argument `json:"args"`
	Error string     `json:"error,omitempty"`
}

// Argument describes one parameter.
type Argument struct {
	Name   string `json:"name"`
	Type   string `json:"type"`
	Role   string `json:"role"` // It is written as --bind takes it.
	Detail string `json:"detail"`
	Why    string `json:"why"`
}

// Inspect binds the pipeline's kernels. Given a file with several kernels and no flags, it describes each of them.
// It needs GL only for shaders, and it works without OpenCL.
func Inspect(pipeline workspace.Pipeline, device string) (Inspection, error) {
	w, err := workspace.Load(workspace.LoadRequest{Pipeline: pipeline, Purpose: workspace.ForInspection})
	if err != nil {
		return Inspection{}, err
	}
	result := Inspection{Kernels: []Kernel{}, Warnings: append([]string{}, w.Notes()...)}
	compiler, err := newCompiler(device, &result)
	if err != nil {
		return result, err
	}
	defer compiler.close()

	flags := pipeline.Flags
	hasFlags := len(flags.Binds)+len(flags.Sets)+len(flags.Inits)+len(flags.Draws) > 0
	if first := w.Nodes[0]; w.Requested.File == "" && first.Entry == "" && !first.IsShader() && first.Pipeline == nil && !hasFlags {
		kernels, err := compiler.compile(first.Source)
		if err != nil {
			return result, err
		}
		if len(binding.Entries(kernels)) > 1 {
			result.addEach(first.Source, kernels)
			return result, nil
		}
	}

	w.Shaders.GPU = compiler.context != nil && compiler.context.Device.GPU
	if err := w.BindKernels(compiler.compile, workspace.RefuseInvalid); err != nil {
		return result, err
	}
	for _, n := range w.KernelNodes() {
		n.MakeChoicesDefaults()
		result.add(n.Kernel, n.Shader)
	}
	return result, nil
}

func (in *Inspection) addEach(src *source.Source, kernels []signature.Kernel) {
	for _, name := range binding.Entries(kernels) {
		node, err := binding.Bind(src.Name(), kernels, name)
		if err != nil {
			in.Kernels = append(in.Kernels, Kernel{Name: name, Args: []Argument{}, Error: err.Error()})
		} else {
			in.add(node, workspace.ShaderChoice{})
		}
	}
}

// add describes every pass of a node, and its init kernel.
func (in *Inspection) add(node *binding.Node, shader workspace.ShaderChoice) {
	for i, pass := range node.AllPasses() {
		kernel := Kernel{
			Name:         pass.Kernel.Name,
			Place:        pass.Kernel.Place,
			Launch:       describeLaunch(pass, shader),
			ShaderChoice: shader,
			Shader:       shader.API != "",
			Args:         []Argument{},
		}
		if i == 0 && node.Init != nil {
			kernel.Launch = "before frame 0 of " + node.Name + "; " + kernel.Launch
		}

		for j, param := range pass.Kernel.Params {
			typeName := param.Type.String()
			if param.Type.Image() {
				typeName = param.Type.Access + " " + typeName
			}
			kernel.Args = append(kernel.Args, Argument{
				Name:   param.Name,
				Type:   cmp.Or(param.Declared, typeName),
				Role:   node.BindText(pass.Args[j]),
				Detail: node.Describe(pass, j),
				Why:    pass.Args[j].Why,
			})
		}
		in.Kernels = append(in.Kernels, kernel)
	}
	in.Warnings = append(in.Warnings, node.Warnings...)
}

func describeLaunch(pass binding.Pass, shader workspace.ShaderChoice) string {
	kernel := pass.Kernel
	if shader.IsFragment {
		return shader.Summary() + "; a fragment a pixel"
	}

	var text string
	switch {
	case shader.API != "":
		text = fmt.Sprintf("%s; %dD, an invocation a pixel", shader.Summary(), kernel.LaunchDims())
	case pass.Scene != nil:
		text = fmt.Sprintf("%dD, a work-item for each of %v vertices, drawn as %s", kernel.LaunchDims(), pass.Scene.Grid, pass.Scene.Style)
	default:
		text = fmt.Sprintf("%dD, a work-item a pixel", kernel.LaunchDims())
	}

	if pass.Transposed() {
		text += ", with rows along dimension 0"
	}
	if required := plan.RequiredGroup(kernel); required[0] > 0 {
		text += fmt.Sprintf(", in groups of %v", required)
	}
	if pass.ChecksBounds {
		return text + ", rounded up to whole groups"
	}
	return text + ", never rounded up"
}
