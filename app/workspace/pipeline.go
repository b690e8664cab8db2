package workspace

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/shadertoy"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/media/footage"
	"example.com/kernelscope/internal/mesh/meshfile"
)

// Pipeline is what the user has asked for on the command line. Each field that is set overrides what File says.
type Pipeline struct {
	File    string   // A pipeline file, if there is one.
	Inputs  []string // The pictures replace the file's inputs in order, and the meshes its meshes.
	Data    []string // The inputs that are not colours, each by its number from 1 or by its name.
	Layers  []nodeflag.Layer
	Kernels []string // Refs, whose nodes follow the file's nodes.
	Flags   nodeflag.Flags

	Defines   []string
	Includes  []string
	Unguarded bool // The kernels run without guards.
	Shaders   ShaderAPI

	Size      pixel.Size
	Format    pixel.Format
	Transfer  plan.Transfer
	Unclamped bool // The user's kernels get a video's values outside 0..1, as the built-ins do.
	FPS       float64
	Length    int       // The frames of the whole run, from which a transition takes its progress.
	Camera    []float64 // Yaw, pitch and distance.
	Mouse     []float64 // x, y, and 1 for a button that is down.
}

// IsEmpty reports whether the pipeline names no file, input or kernel.
func (p Pipeline) IsEmpty() bool { return p.File == "" && len(p.Inputs) == 0 && len(p.Kernels) == 0 }

// withExportAsFile makes an export of Shadertoy's that is given as the first kernel into the pipeline's file.
func (p Pipeline) withExportAsFile() Pipeline {
	if p.File != "" || len(p.Kernels) == 0 {
		return p
	}
	if file, _ := SplitRef(p.Kernels[0]); shadertoy.IsExport(file) {
		p.File = file
		p.Kernels = p.Kernels[1:]
	}
	return p
}

// KernelsOrDefault returns the kernels. A pipeline of pictures alone gets copy, or lut if a table is among its inputs.
// A pipeline with a mesh gets the MeshKernel.
func (p Pipeline) KernelsOrDefault() []string {
	switch {
	case len(p.Kernels) > 0 || p.File != "":
		return p.Kernels
	case slices.ContainsFunc(p.Inputs, meshfile.HasExtension):
		return []string{MeshKernel}
	case len(p.Inputs) > 1 && slices.ContainsFunc(p.Inputs, footage.IsTable):
		return []string{"lut"}
	}
	return []string{"copy"}
}

// checkBuildFlags refuses a -D or -I that is wrong whatever the kernels are.
func (p Pipeline) checkBuildFlags() error {
	for _, define := range p.Defines {
		if err := source.CheckDefine(define); err != nil {
			return UsageError{fmt.Errorf("-D: %w", err)}
		}
	}
	for _, folder := range p.Includes {
		if err := source.CheckInclude(folder); err != nil {
			return UsageError{fmt.Errorf("-I: %w", err)}
		}
	}
	return nil
}
