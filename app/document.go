package app

import (
	"slices"
	"strconv"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/image/pixel"
)

// document is an explicit workspace as a pipeline file has it, without camera and pointer.
func (w *Workspace) document() *pipelinefile.Document {
	d := &pipelinefile.Document{Size: w.size, FPS: w.rate, Frames: w.length, Transfer: w.transfer, Unclamped: w.unclamped, Outputs: w.outputs}
	if w.format != pixel.RGBA32F {
		d.Format = w.format
	}
	for i, in := range w.Inputs {
		d.Inputs = append(d.Inputs, pipelinefile.Input{Name: w.names[i], File: in.Name, Data: in.data, Layer: in.layer})
		if in.footage == nil {
			d.Inputs[i].File = sampleFile(samplePicture)
		}
	}
	for _, n := range w.Nodes {
		d.Nodes = append(d.Nodes, w.describe(n))
	}
	return d
}

func (w *Workspace) fingerprint() string { return w.document().Text("") }

func (w *Workspace) describe(n *Node) pipelinefile.Node {
	spec := n.spec
	spec.Kernel.Text, spec.Inputs = n.Ref, append([]pipelinefile.Ref{}, n.wired()...)
	spec.Set = nil
	spec.Bind = nil
	spec.Tags = nil
	spec.Keys = nil
	if file, kernel := splitRef(n.Ref); file != "" {
		spec.Build = w.buildOptions(n)
		if kernel == "" && n.entry != "" {
			spec.Kernel.Text += ":" + n.entry
		}
	}
	if n.Kernel == nil {
		return spec
	}
	if !n.remembers() {
		spec.Seed = nil
		spec.Reset = 0
	}
	spec.Set = n.settings()
	spec.Keys = slices.DeleteFunc(slices.Clone(n.spec.Keys), func(t pipelinefile.Track) bool { return n.tracks[t.Name] == nil })
	for _, wish := range n.wishes {
		tag := wish.Tag
		switch {
		case tag.Name == "bind" && slices.Contains(n.Kernel.Params(), wish.Param):
			spec.Bind = withEntry(spec.Bind, wish.Param, tag.Text)
		case tag.Name == "init", tag.Name == "draw" && n.Kernel.Passes[len(n.Kernel.Passes)-1].Scene != nil:
			spec.Tags = withEntry(spec.Tags, tag.Name, tag.Text)
		}
	}
	return spec
}

func withEntry(entries []pipelinefile.Entry, name, text string) []pipelinefile.Entry {
	return append(slices.DeleteFunc(entries, func(e pipelinefile.Entry) bool { return e.Name == name }), pipelinefile.Entry{Name: name, Text: text})
}

// settings lists what the user has chosen. Lists come first, since controls may follow them.
func (n *Node) settings() (entries []pipelinefile.Entry) {
	for i, o := range n.Kernel.Options {
		if n.chosen[o.Param.Name] {
			entries = withEntry(entries, o.Param.Name, n.data[i].Text)
		}
	}
	for i, c := range n.Kernel.Controls {
		if n.chosen[c.Name] && n.tracks[c.Name] == nil {
			entries = withEntry(entries, c.Name, spell(c, n.Values[i]))
		}
	}
	return entries
}

// spell uses no more digits than the control's type holds.
func spell(c binding.Control, values []float64) string {
	if c.Type.Base == "float" {
		values = slices.Clone(values)
		for i, x := range values {
			values[i], _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', -1, 32), 64)
		}
	}
	return pipelinefile.Numbers(values)
}

// standpoint adds what the window supplies and a render would not have.
func (v *Viewer) standpoint(d *pipelinefile.Document) *pipelinefile.Document {
	w := v.workspace
	p := v.device.plan
	if hasScene(w.Nodes) {
		d.Camera = []float64{w.camera.Yaw, w.camera.Pitch, w.camera.Distance}
	}
	if p != nil && p.Pointed {
		d.Mouse = slices.Clone(w.mouse[:3])
	}
	if v.view.follows && v.device.front != nil {
		d.Size = v.pictureSize()
	}
	return d
}

// bringSamples puts the samples that a document names into a folder.
func bringSamples(d *pipelinefile.Document, folder string) (err error) {
	for i := range d.Inputs {
		if in := &d.Inputs[i]; in.File == sampleFile(samplePicture) && err == nil {
			in.File, err = writeSample(samplePicture, folder)
		}
	}
	for _, n := range d.Nodes {
		for i, e := range n.Set {
			if e.Text == "@"+sampleFile(sampleTable) && err == nil {
				e.Text, err = writeSample(sampleTable, folder)
				n.Set[i].Text = "@" + e.Text
			}
		}
	}
	return err
}
