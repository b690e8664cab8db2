package workspace

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/keyframe"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/mesh"
)

// Node is one kernel of the graph, with its values and wires.
type Node struct {
	Ref    string            // The kernel that the user has chosen: a built-in's name, FILE or FILE:KERNEL.
	Source *source.Source    // The source of Kernel.
	Entry  string            // The kernel that Ref names within its file, if Ref names one.
	Kernel *binding.Node     // The last kernel that has built, or nil. It lags behind Ref while Ref does not build.
	Shader ShaderChoice      // How Source came to run on its API. It is zero unless the node is a shader.
	Values [][]float64       // By control.
	Spec   pipelinefile.Node // The node as a pipeline file describes it, with the launch flags applied.
	// Pipeline is the sub-pipeline that the node runs in place of a kernel, or nil.
	Pipeline *Workspace

	id         int
	outer      *Node                // The node whose sub-pipeline this node is in, or nil.
	kernelName string               // The name of the kernel in Source, once it is known.
	overrides  []binding.Override   // Bindings from flags and from the pipeline file, which outrank the annotations.
	tables     []pipelinefile.Entry // The .cube files among the inputs that were given to this node's arguments.

	mesh *mesh.Mesh // What Spec.Mesh holds, once it has been read.

	optionValues  []binding.OptionValue     // By option.
	chosen        map[string]bool           // The names of the controls and options that the user has set.
	tracks        map[string]keyframe.Track // The keyframes, by the control's name.
	previous      previousSettings
	clampedValues []clampedValue
}

// ID returns a number that no other node of the window has had.
func (n *Node) ID() int { return n.id }

// Name returns the name by which wires refer to the node. It may be empty until the graph is explicit.
func (n *Node) Name() string { return n.Spec.Name }

// Label returns the best name for the node in a message. A node of a sub-pipeline is called OUTER/INNER.
func (n *Node) Label() string {
	label := cmp.Or(n.Spec.Name, n.kernelName, n.Ref)
	if n.outer != nil {
		return n.outer.Label() + "/" + label
	}
	return label
}

// Outermost returns the node of the outermost pipeline that is this node, or that contains it.
func (n *Node) Outermost() *Node {
	if n.outer != nil {
		return n.outer.Outermost()
	}
	return n
}

// Overrides returns the bindings that a new build of the node's kernel must be bound with.
func (n *Node) Overrides() []binding.Override { return n.overrides }

// BuiltIn reports whether the node runs one of the viewer's own kernels.
func (n *Node) BuiltIn() bool {
	file, _ := SplitRef(n.Ref)
	return file == ""
}

// IsShader reports whether the user has given the node a shader, whichever API runs it.
func (n *Node) IsShader() bool { return n.Source != nil && n.Source.Original().Language == source.GLSL }

// RunsOnGL reports whether the node is a shader that has not been translated.
func (n *Node) RunsOnGL() bool { return n.Source != nil && n.Source.Language == source.GLSL }

// Bypassed reports whether the node passes on its first input in place of running.
func (n *Node) Bypassed() bool { return n.Spec.Bypass }

// SetBypassed changes that.
func (n *Node) SetBypassed(bypassed bool) { n.Spec.Bypass = bypassed }

// Runs reports whether the node has a kernel and is not bypassed.
func (n *Node) Runs() bool { return n.Kernel != nil && !n.Spec.Bypass }

// HasState reports whether a frame of the node may depend on earlier frames, through feedback or geometry.
func (n *Node) HasState() bool {
	if n.anyInner((*Node).HasState) {
		return true
	}
	for _, pass := range n.Kernel.Passes {
		if slices.ContainsFunc(pass.Args, func(a binding.Arg) bool { return a.Previous != nil || a.Role.Geometry() }) {
			return true
		}
	}
	return slices.ContainsFunc(n.Spec.Inputs, func(ref pipelinefile.Ref) bool { return ref.Previous })
}

// DrawsGeometry reports whether the node's picture is a scene that GL draws.
func (n *Node) DrawsGeometry() bool {
	draws := func(p binding.Pass) bool { return p.Scene != nil }
	return n.Runs() && (slices.ContainsFunc(n.Kernel.Passes, draws) || n.anyInner((*Node).DrawsGeometry))
}

// Scales reports whether the node fits all of its input into its own size. Most kernels crop the input instead.
func (n *Node) Scales() bool {
	return n.Runs() && (n.Kernel.Resizes || n.BuiltIn() && n.Kernel.Name == "copy" || n.anyInner((*Node).Scales))
}

// MemoryName returns the name of the plan's resource for an argument that is geometry or state.
func (n *Node) MemoryName(arg binding.Arg) string {
	return plan.MemoryName(n.Kernel.Name, n.id, arg.Buffer)
}

// MatchesName reports whether a flag's NODE means this node, which is at that index. A node answers to its number from 1, its
// own name, its kernel's name, and its file's name with or without the ending.
func (n *Node) MatchesName(name string, index int) bool {
	if n.outer != nil {
		return name == n.Label()
	}
	file := filepath.Base(n.Source.Name())
	stem := strings.TrimSuffix(file, filepath.Ext(file))
	return slices.Contains([]string{strconv.Itoa(index + 1), n.Spec.Name, n.kernelName, file, stem}, name)
}

// EffectiveKernel returns the kernel to run: the @shortcut that suits the controls' values, or else Kernel. No shortcut is
// taken if the clock moves a control, or if the user has chosen the launch's shape.
func (n *Node) EffectiveKernel() *binding.Node { return n.kernelFor(n.Values) }

func (n *Node) kernelFor(values [][]float64) *binding.Node {
	if len(n.tracks) > 0 || n.HasTransition() || n.Spec.Shape.Chosen() {
		return n.Kernel
	}
	return n.Kernel.For(values)
}

// SetBuild gives the node a newly built kernel. The user's values are kept as far as the kernel has their controls.
func (n *Node) SetBuild(build BuiltSource, entry string, kernel *binding.Node) {
	n.Source = build.Source
	n.Shader = build.Shader
	n.setPipeline(build.Pipeline)
	n.Entry = entry
	n.kernelName = kernel.Name
	n.setKernel(kernel)
}

// MoveSource makes the node run the same kernel from another file. The kernel must then be built again.
func (n *Node) MoveSource(path string) {
	n.Ref = refInFile(n.Ref, path)
	if source.IsGLSL(path) {
		// A shader is named after its file. Its settings must survive the new name.
		n.Ref = path
		n.previous.ref = path
	}
}

// RestartsAt reports whether the node's feedback and state start from their seeds in a frame.
func (n *Node) RestartsAt(frame int) bool {
	return frame == 0 || n.Spec.Reset > 0 && frame%n.Spec.Reset == 0
}
