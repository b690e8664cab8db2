package workspace

import (
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/graph/plan"
)

// Pages, numbered files and arrays are a volume if a kernel takes them as one, and frames otherwise.

// volumeWords matches the text of each kernel and each binding that takes a volume, and of few others.
var volumeWords = regexp.MustCompile(`(?i)image3d_t|_id\s*\(\s*[^01\s]|depth|slices|nz\b|\bd\b|(size|dim)_?z|dims\s*=\s*3`)

// MayReadVolumes reports whether an input may turn out to be a volume. It works before the kernels are bound.
func (w *Workspace) MayReadVolumes() bool {
	var texts []string
	for _, setting := range w.Requested.Flags.Binds {
		texts = append(texts, setting.Value)
	}
	for _, n := range w.KernelNodes() {
		switch {
		case n.Source.Module != nil:
			return true
		case n.BuiltIn() && strings.Contains(n.Source.Text, "image3d_t"):
			return true
		case !n.BuiltIn() && !n.IsShader():
			texts = append(texts, n.Source.Text)
		}
		for _, entry := range n.Spec.Bind {
			texts = append(texts, entry.Text)
		}
	}
	return len(w.Inputs) > 0 && slices.ContainsFunc(texts, volumeWords.MatchString)
}

// VolumeInputs reports, for each input of a bound workspace, whether a kernel takes it as a volume.
func (w *Workspace) VolumeInputs() []bool {
	volumes := make([]bool, len(w.Inputs))
	u, outputs, err := w.outline(make([]plan.File, len(w.Inputs)))
	if err != nil { // Making the plan will report the error.
		return volumes
	}
	for i := range volumes {
		isOutput := slices.Contains(outputs, plan.Wire{Node: plan.FromFile, Index: i})
		volumes[i] = u.Request.IsReadAsVolume(i) || isOutput && u.bypassesVolumeFilter(i)
	}
	return volumes
}

// bypassesVolumeFilter reports whether a bypassed node passes an input on in place of the volume that it would make of it.
func (u *UnrolledGraph) bypassesVolumeFilter(input int) bool {
	return slices.ContainsFunc(u.all, func(i *NodeInstance) bool {
		if !i.Node.Spec.Bypass || !i.Node.filtersVolume() {
			return false
		}
		passedOn, err := i.find(pipelinefile.Ref{})
		return err == nil && passedOn == pictureSource{index: input}
	})
}

// filtersVolume reports whether the node, or a node of its sub-pipeline, makes a volume of a volume.
func (n *Node) filtersVolume() bool {
	if n.Kernel == nil {
		return false
	}
	return n.Kernel.ReadsVolume(0) && slices.ContainsFunc(n.Kernel.Passes, binding.Pass.WritesVolume) || n.anyInner((*Node).filtersVolume)
}

// UpdateVolumes makes each input a volume or frames, as the graph now needs.
func (w *Workspace) UpdateVolumes() {
	for i, volume := range w.VolumeInputs() {
		w.Inputs[i].SetVolume(volume)
	}
}

// SetVolume chooses between a volume and frames, and reports whether that is a change. A change marks the input with NoFrame.
func (in *Input) SetVolume(volume bool) (changed bool) {
	if in.Footage == nil {
		return false
	}
	source := in.Footage.AsVolume(volume)
	if source == in.Footage {
		return false
	}
	in.Footage = source
	in.Moves = source.Frames > 1
	in.Frame = NoFrame
	if in.Picture != nil { // One slice suits any kernel, until the input has been read again.
		in.Picture = in.Picture.Slice(0)
	}
	return true
}
