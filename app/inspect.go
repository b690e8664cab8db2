package app

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
)

// Inspection is how the kernels of a file would bind.
type Inspection struct {
	Device   string            `json:"device"`       // empty if only the source could be read
	GL       string            `json:"gl,omitempty"` // the device that built the shaders
	Kernels  []InspectedKernel `json:"kernels"`
	Warnings []string          `json:"warnings"`
}

// InspectedKernel is one kernel function. If it cannot be bound, it has only a name and an error.
type InspectedKernel struct {
	Name   string         `json:"name"`
	Place  string         `json:"place,omitempty"`
	Launch string         `json:"launch,omitempty"`
	Shader bool           `json:"shader,omitempty"`
	Args   []InspectedArg `json:"args"`
	Error  string         `json:"error,omitempty"`
}

// InspectedArg is one parameter.
type InspectedArg struct {
	Name   string `json:"name"`
	Type   string `json:"type"`
	Role   string `json:"role"` // as --bind takes it
	Detail string `json:"detail"`
	Why    string `json:"why"`
}

// Inspect binds the pipeline's kernels, or every one of a file that has several. It needs GL only for shaders, and makes do without OpenCL.
func Inspect(p Pipeline, device string) (Inspection, error) {
	w, err := newWorkspace(p)
	if err != nil {
		return Inspection{}, err
	}
	result := Inspection{Kernels: []InspectedKernel{}, Warnings: []string{}}
	build, done, err := result.compiler(device)
	if err != nil {
		return result, err
	}
	defer done()
	build = result.withShaders(build)
	if n := w.Nodes[0]; p.File == "" && n.entry == "" && len(p.Flags.Binds)+len(p.Flags.Sets)+len(p.Flags.Inits)+len(p.Flags.Draws) == 0 {
		kernels, err := build(n.source)
		if err != nil {
			return result, err
		}
		if entries := binding.Entries(kernels); len(entries) > 1 {
			for _, name := range entries {
				node, err := binding.Bind(n.source.Name(), kernels, name)
				if err != nil {
					result.Kernels = append(result.Kernels, InspectedKernel{Name: name, Args: []InspectedArg{}, Error: err.Error()})
					continue
				}
				result.add(node)
			}
			return result, nil
		}
	}
	if err := w.bindAll(build); err != nil {
		return result, err
	}
	for _, n := range w.Nodes {
		for i, c := range n.Kernel.Controls {
			if n.chosen[c.Name] {
				n.Kernel.Controls[i] = binding.Control{Default: n.Values[i], Min: c.Min, Max: c.Max, Limit: c.Limit}
			}
		}
		for i, o := range n.Kernel.Options {
			if n.chosen[o.Param.Name] {
				n.Kernel.Options[i].Default = &n.data[i]
			}
		}
		result.add(n.Kernel)
	}
	return result, nil
}

func (in *Inspection) compiler(choice string) (build kernelsOf, done func(), err error) {
	devices, err := compute.Devices(choice)
	if err != nil && choice != "" {
		return nil, nil, err
	}
	if err != nil {
		in.Warnings = append(in.Warnings, fmt.Sprintf("only the source was read, with no macro expanded and no mistake found: %v", err))
		return func(src *source.Source) ([]signature.Kernel, error) {
			return append(signature.Parse(src).Unconfirmed(), signature.InModule(src)...), nil
		}, func() {}, nil
	}
	context, err := compute.NewContext(devices[max(slices.IndexFunc(devices, func(d cl.Device) bool { return d.GPU }), 0)], cl.GLContext{}, false)
	if err != nil {
		return nil, nil, err
	}
	in.Device = context.Device.Name
	built := map[*source.Source][]signature.Kernel{}
	return func(src *source.Source) ([]signature.Kernel, error) {
		if _, known := built[src]; !known {
			p, err := context.Compile(src)
			if err != nil {
				return nil, err
			}
			p.Close()
			built[src] = p.Kernels
		}
		return built[src], nil
	}, context.Close, nil
}

func (in *Inspection) add(node *binding.Node) {
	for i, pass := range node.All() {
		k := InspectedKernel{Name: pass.Kernel.Name, Place: pass.Kernel.Place, Launch: describeLaunch(pass), Shader: pass.Kernel.Language == source.GLSL, Args: []InspectedArg{}}
		if i == 0 && node.Init != nil {
			k.Launch = "before frame 0 of " + node.Name + "; " + k.Launch
		}
		for j, param := range pass.Kernel.Params {
			t := param.Type.String()
			if param.Type.Image() {
				t = param.Type.Access + " " + t
			}
			k.Args = append(k.Args, InspectedArg{param.Name, cmp.Or(param.Declared, t), node.Spelling(pass.Args[j]), node.Describe(pass, j), pass.Args[j].Why})
		}
		in.Kernels = append(in.Kernels, k)
	}
	in.Warnings = append(in.Warnings, node.Warnings...)
}

func describeLaunch(pass binding.Pass) string {
	k := pass.Kernel
	text := fmt.Sprintf("%dD, a work-item a pixel", k.LaunchDims())
	if pass.Scene != nil {
		text = fmt.Sprintf("%dD, a work-item for each of %v vertices, drawn as %s", k.LaunchDims(), pass.Scene.Grid, pass.Scene.Style)
	}
	if k.Language == source.GLSL {
		text = fmt.Sprintf("a shader that GL runs; %dD, an invocation a pixel", k.LaunchDims())
	}
	if pass.Transposed() {
		text += ", with rows along dimension 0"
	}
	if required := plan.Extent(k.RequiredGroup); required[0] > 0 {
		text += fmt.Sprintf(", in groups of %v", required)
	}
	if pass.ChecksBounds {
		return text + ", rounded up to whole groups"
	}
	return text + ", never rounded up"
}
