package workspace

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/files"
)

// AsFlags returns the command-line flags that describe a file which came from ToFile. ok is false if flags cannot say all
// that the file says.
func (w *Workspace) AsFlags(file *pipelinefile.Document) (args []string, ok bool) {
	chain, inputs := w.simpleChain(file)
	if chain == nil || file.CameraKeys != nil {
		return nil, false
	}

	var flags flagList
	for i, in := range file.Inputs[:inputs] {
		flags.add("-i", pipelinefile.AbsoluteInput(in.File))
		if in.Data {
			flags.add("--data", strconv.Itoa(i+1))
		}
		if in.Layer != "" {
			flags.add("--layer", fmt.Sprintf("%d=%s", i+1, in.Layer))
		}
	}
	for i, node := range chain {
		flags.addNode(node, strconv.Itoa(i+1))
	}
	for _, define := range w.build.Defines {
		flags.add("-D", define)
	}
	for _, folder := range w.build.Includes {
		flags.add("-I", files.Absolute(folder))
	}
	flags.addSettings(file)
	return flags, true
}

// simpleChain returns the nodes that lead to the file's output, and how many inputs they read. It returns nil unless each
// node reads just what it would read after -k: the node before it, and then the further inputs in order.
func (w *Workspace) simpleChain(file *pipelinefile.Document) (chain []pipelinefile.Node, inputs int) {
	last := w.NodeNamed(file.Outputs[0].Name)
	if last == nil || file.Outputs[0].Port != "" {
		return nil, 0
	}

	nodes := w.upstream(last)
	implied := slices.Clone(w.InputNames)
	if !meshesGoInOrder(nodes) {
		return nil, 0
	}
	for place, n := range nodes {
		spec := file.Nodes[slices.Index(w.Nodes, n)]
		if !readsImplied(spec, implied) || needsPipelineFile(n, spec) {
			return nil, 0
		}
		for other := range nodes {
			// The flags address nodes by number, so no node may have another node's number as a name.
			if other != place && n.MatchesName(strconv.Itoa(other+1), place) {
				return nil, 0
			}
		}

		chain = append(chain, spec)
		inputs = max(inputs, len(spec.Inputs))
		implied = append([]string{spec.Name}, implied[min(len(implied), 1):]...)
	}
	return chain, min(inputs, len(w.Inputs))
}

func readsImplied(spec pipelinefile.Node, implied []string) bool {
	if len(spec.Inputs) == 0 {
		return len(implied) == 0
	}
	implied = implied[:min(len(implied), len(spec.Inputs))]
	return slices.EqualFunc(spec.Inputs, implied, func(ref pipelinefile.Ref, name string) bool { return ref.String() == name })
}

// needsPipelineFile reports whether a node has a setting for which there is no flag.
func needsPipelineFile(n *Node, spec pipelinefile.Node) bool {
	hasOwnBuild := len(n.Spec.Build.Defines) > 0 || len(n.Spec.Build.Includes) > 0 || n.Spec.Build.Common != ""
	hasOwnLayout := n.hasOwnSize() || spec.Format != pixel.Format{}
	hasTiming := spec.Seed != nil || len(spec.Keys) > 0 || spec.Repeat != pipelinefile.RepeatCount{} || spec.Reset > 0
	return n.needsExplicitGraph() || spec.Bypass || hasOwnBuild || hasOwnLayout || hasTiming
}

type flagList []string

// add joins a value that starts with a dash to its flag, so that the value is not read as another flag.
func (f *flagList) add(name, value string) {
	if strings.HasPrefix(value, "-") {
		*f = append(*f, name+"="+value)
	} else {
		*f = append(*f, name, value)
	}
}

func (f *flagList) addNode(node pipelinefile.Node, number string) {
	f.add("-k", AbsoluteRef(node.Kernel.Text))
	if node.Mesh != "" {
		f.add("-i", files.Absolute(node.Mesh))
	}
	for _, entry := range node.Tags {
		f.add("--"+entry.Name, number+"="+entry.Text)
	}
	for _, entry := range node.Bind {
		f.add("--bind", number+"."+entry.Name+"="+entry.Text)
	}
	for _, entry := range node.Set {
		if path, isFile := strings.CutPrefix(entry.Text, "@"); isFile {
			entry.Text = "@" + files.Absolute(path)
		}
		f.add("--set", number+"."+entry.Name+"="+entry.Text)
	}
	for _, part := range plan.ShapeParts {
		if extent := *node.Shape.Part(part); extent != (plan.Extent{}) {
			f.add("--"+string(part), number+"="+extent.String())
		}
	}
}

func (f *flagList) addSettings(file *pipelinefile.Document) {
	if file.Size != (pixel.Size{}) {
		f.add("--size", file.Size.String())
	}
	if file.Format != (pixel.Format{}) {
		f.add("--format", file.Format.String())
	}
	if file.FPS > 0 {
		f.add("--fps", pipelinefile.FormatNumbers([]float64{file.FPS}))
	}
	if file.Frames > 0 {
		f.add("--length", strconv.Itoa(file.Frames))
	}
	if file.Camera != nil {
		f.add("--camera", pipelinefile.FormatNumbers(file.Camera))
	}
	if file.Mouse != nil {
		f.add("--mouse", pipelinefile.FormatNumbers(file.Mouse))
	}
	if file.Transfer == plan.LinearTransfer {
		*f = append(*f, "--linear")
	}
	if file.Unclamped {
		*f = append(*f, "--unclamped")
	}
}
