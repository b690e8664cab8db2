package workspace

import (
	"slices"
	"strconv"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/image/pixel"
)

// ToFile returns an explicit graph as a pipeline file, without the mouse or a camera that stands still.
func (w *Workspace) ToFile() *pipelinefile.Document {
	file := &pipelinefile.Document{
		Size:      w.Size,
		FPS:       w.chosenFPS,
		Frames:    w.Length,
		Transfer:  w.transfer,
		Unclamped: w.unclamped,
		Outputs:   w.outputs,
		Groups:    w.Groups,
		Controls:  w.publishedToFile(),

		CameraKeys: w.cameraKeys,
	}
	if w.Format != pixel.RGBA32F {
		file.Format = w.Format
	}

	for i, in := range w.Inputs {
		path := in.Name
		if in.Footage == nil {
			path = samplePath(samplePicture)
		}
		file.Inputs = append(file.Inputs, pipelinefile.Input{Name: w.InputNames[i], File: path, Data: in.IsData, Layer: in.Layer})
	}
	for _, n := range w.Nodes {
		file.Nodes = append(file.Nodes, w.nodeToFile(n))
	}
	return file
}

// PipelineText returns the text of ToFile, with absolute paths.
func (w *Workspace) PipelineText() string { return w.ToFile().Text("") }

// nodeToFile leaves out whatever the node's present kernel cannot use.
func (w *Workspace) nodeToFile(n *Node) pipelinefile.Node {
	spec := n.Spec
	spec.Kernel.Text = n.Ref
	spec.Inputs = append([]pipelinefile.Ref{}, n.usedInputs()...)
	spec.Set = nil
	spec.Bind = nil
	spec.Tags = nil
	spec.Keys = nil
	if file, kernel := SplitRef(n.Ref); file != "" {
		spec.Build = w.BuildOptions(n)
		if kernel == "" && n.Entry != "" {
			spec.Kernel.Text += ":" + n.Entry
		}
	}
	if n.Kernel == nil {
		return spec
	}

	if !n.HasState() {
		spec.Seed = nil
		spec.Reset = 0
	}
	if !n.TakesMesh() {
		spec.Mesh = ""
	}
	spec.Set = n.chosenSettings()
	spec.Keys = n.tracksToFile()
	spec.Expressions = n.activeExpressions()

	drawsLast := n.Kernel.Passes[len(n.Kernel.Passes)-1].Scene != nil
	for _, override := range n.overrides {
		tag := override.Tag
		switch {
		case tag.Name == bindTag && slices.Contains(n.Kernel.Params(), override.Param):
			spec.Bind = withEntry(spec.Bind, override.Param, tag.Text)
		case tag.Name == initTag, tag.Name == drawTag && drawsLast:
			spec.Tags = withEntry(spec.Tags, tag.Name, tag.Text)
		}
	}
	return spec
}

func (n *Node) tracksToFile() []pipelinefile.Track {
	return slices.DeleteFunc(slices.Clone(n.Spec.Keys), func(t pipelinefile.Track) bool { return n.tracks[t.Name] == nil })
}

// withEntry appends an entry, in place of any earlier entry of that name.
func withEntry(entries []pipelinefile.Entry, name, text string) []pipelinefile.Entry {
	entries = slices.DeleteFunc(entries, func(e pipelinefile.Entry) bool { return e.Name == name })
	return append(entries, pipelinefile.Entry{Name: name, Text: text})
}

// chosenSettings lists what the user has set. The options come first, since a control's range may follow a list's length.
func (n *Node) chosenSettings() (entries []pipelinefile.Entry) {
	for i, option := range n.Kernel.Options {
		if n.chosen[option.Param.Name] {
			entries = withEntry(entries, option.Param.Name, n.Option(i))
		}
	}
	for i, c := range n.Kernel.Controls {
		if n.chosen[c.Name] && n.tracks[c.Name] == nil && n.Expression(i) == "" {
			entries = withEntry(entries, c.Name, formatValues(c, n.Values[i]))
		}
	}
	return entries
}

// formatValues writes no more digits than the control's type holds.
func formatValues(c binding.Control, values []float64) string {
	if c.Type.Base == "float" {
		values = slices.Clone(values)
		for i, x := range values {
			values[i], _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', -1, 32), 64)
		}
	}
	return pipelinefile.FormatNumbers(values)
}
