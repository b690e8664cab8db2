package app

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/shader"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/sys/shell"
)

var errNoPicture = errors.New("there is no picture yet")

// Command returns the viewer render command that writes what is on the screen, from any folder.
func (v *Viewer) Command() (string, bool) {
	frame := v.player.last.frame
	args, err := v.renderArgs(frames.Range{First: frame, Last: frame}, v.animated() || v.workspace.length > 0, "out.png")
	switch {
	case err != nil:
		v.warn(err)
		return "", false
	case v.player.held:
		v.tell("Copied the command. It has the graph that failed, not that of the picture.")
	case v.device.plan != nil && v.device.plan.Stateful && frame > 0:
		v.tell("Copied the command. It runs from frame 0 with the controls as they are now.")
	default:
		v.tell("Copied the command.")
	}
	return shell.Join(append([]string{"viewer"}, args...)), true
}

func (v *Viewer) renderArgs(r frames.Range, nameFrames bool, output string) ([]string, error) {
	w := v.workspace
	if !w.explicit || v.device.front == nil {
		return nil, errNoPicture
	}
	d := v.standpoint(w.document())
	d.Outputs = []pipelinefile.Ref{w.viewed()}
	if err := bringSamples(d, stateFolder()); err != nil {
		return nil, err
	}
	if err := v.freezeSources(d); err != nil {
		return nil, err
	}
	args, plain := w.asFlags(d)
	if !plain {
		path, err := keepSnapshot("pipeline.toml", d.Text(""))
		args = []string{path}
		if err != nil {
			return nil, err
		}
	}
	if nameFrames {
		args = append(args, "--frames", fmt.Sprintf("%d-%d", r.First, r.Last))
	}
	if w.span() == 0 && r.Last > 0 && slices.ContainsFunc(w.chain(), (*Node).fading) {
		args = append(args, "--length", "1") // so that it stands still, as here
	}
	if device := v.job.Route.Device; device != "" {
		args = append(args, "--device="+device)
	}
	return slices.Concat([]string{"render"}, args, []string{"-o", output}), nil
}

// freezeSources points the nodes whose running source is not on disk, or needs the current folder, at a copy of it, and leaves out those that have none.
func (v *Viewer) freezeSources(d *pipelinefile.Document) error {
	for i, n := range v.workspace.Nodes {
		spec := &d.Nodes[i]
		file, _ := splitRef(n.Ref)
		switch {
		case n.Kernel == nil:
			spec.Kernel.Text = "copy"
			spec.Bypass = true
		case isBuiltInFile(n.source.Name()):
			spec.Kernel.Text = strings.TrimPrefix(n.source.Name(), source.BuiltInPrefix)
		case file != n.source.Name() || !n.source.Current(nil) || n.source.FromCurrentFolder:
			path, err := keepSnapshot(filepath.Base(n.source.Name()), oneFile(n.source))
			if err != nil {
				return err
			}
			spec.Kernel.Text = path
			spec.Build.Defines = nil
			if n.source.Language == source.OpenCL { // which is named after its file
				spec.Kernel.Text += ":" + n.Kernel.Name
			}
		}
	}
	return nil
}

// oneFile is the contents of a file that builds as the program does, with no header and no -D.
func oneFile(src *source.Source) string {
	switch {
	case src.Module != nil:
		return string(src.Module)
	case src.Language == source.GLSL:
		return shader.NewText(src).String()
	}
	return src.Flat()
}

// keepSnapshot saves a text under a name that no other text gets.
func keepSnapshot(name, text string) (string, error) {
	sum := sha256.Sum256([]byte(text))
	path := filepath.Join(stateFolder(), "snapshots", fmt.Sprintf("%x-%s", sum[:5], name))
	return path, files.WriteOwn(path, []byte(text))
}

// plainChain returns the nodes that lead to the output, if flags can say all about them, and how many inputs they take.
func (w *Workspace) plainChain(d *pipelinefile.Document) (chain []pipelinefile.Node, inputs int) {
	last := w.node(d.Outputs[0].Name)
	if last == nil || d.Outputs[0].Port != "" {
		return nil, 0
	}
	nodes := w.upstream(last)
	feed := slices.Clone(w.names)
	for place, n := range nodes {
		spec := d.Nodes[slices.Index(w.Nodes, n)]
		fed := slices.EqualFunc(spec.Inputs, feed[:min(len(feed), len(spec.Inputs))], func(ref pipelinefile.Ref, name string) bool { return ref.String() == name })
		if !fed || len(spec.Inputs) == 0 && len(feed) > 0 || spec.Bypass || spec.Seed != nil || len(spec.Keys) > 0 || spec.Repeat+spec.Reset > 0 ||
			n.sized() || spec.Format != (pixel.Format{}) || len(n.spec.Build.Defines)+len(n.spec.Build.Includes) > 0 {
			return nil, 0
		}
		for other := range nodes {
			if other != place && n.answersTo(strconv.Itoa(other+1), place) {
				return nil, 0
			}
		}
		chain = append(chain, spec)
		inputs = max(inputs, len(spec.Inputs))
		feed = append([]string{spec.Name}, feed[min(len(feed), 1):]...)
	}
	return chain, min(inputs, len(w.Inputs))
}

// asFlags spells a document of the workspace's without a pipeline file, if that can be done.
func (w *Workspace) asFlags(d *pipelinefile.Document) (args []string, ok bool) {
	chain, inputs := w.plainChain(d)
	flag := func(name, value string, wanted bool) {
		if wanted && strings.HasPrefix(value, "-") {
			args = append(args, name+"="+value)
		} else if wanted {
			args = append(args, name, value)
		}
	}
	for i, in := range d.Inputs[:inputs] {
		flag("-i", pipelinefile.AbsoluteFootage(in.File), true)
		flag("--data", strconv.Itoa(i+1), in.Data)
		flag("--layer", fmt.Sprintf("%d=%s", i+1, in.Layer), in.Layer != "")
	}
	for i, n := range chain {
		nodeFlags(n, strconv.Itoa(i+1), flag)
	}
	for _, define := range w.build.Defines {
		flag("-D", define, true)
	}
	for _, folder := range w.build.Includes {
		flag("-I", files.Absolute(folder), true)
	}
	flag("--size", d.Size.String(), d.Size != pixel.Size{})
	flag("--format", cmp.Or(d.Format, pixel.RGBA32F).String(), d.Format != pixel.Format{})
	flag("--fps", pipelinefile.Numbers([]float64{d.FPS}), d.FPS > 0)
	flag("--length", strconv.Itoa(d.Frames), d.Frames > 0)
	flag("--camera", pipelinefile.Numbers(d.Camera), d.Camera != nil)
	flag("--mouse", pipelinefile.Numbers(d.Mouse), d.Mouse != nil)
	if d.Transfer == plan.LinearTransfer {
		args = append(args, "--linear")
	}
	if d.Unclamped {
		args = append(args, "--unclamped")
	}
	return args, chain != nil
}

func nodeFlags(n pipelinefile.Node, place string, flag func(name, value string, wanted bool)) {
	flag("-k", absoluteRef(n.Kernel.Text), true)
	for _, e := range n.Tags {
		flag("--"+e.Name, place+"="+e.Text, true)
	}
	for _, e := range n.Bind {
		flag("--bind", place+"."+e.Name+"="+e.Text, true)
	}
	for _, e := range n.Set {
		if path, isFile := strings.CutPrefix(e.Text, "@"); isFile {
			e.Text = "@" + files.Absolute(path)
		}
		flag("--set", place+"."+e.Name+"="+e.Text, true)
	}
	for _, part := range plan.ShapeParts {
		extent := *n.Shape.Part(part)
		flag("--"+string(part), place+"="+extent.String(), extent != plan.Extent{})
	}
}
