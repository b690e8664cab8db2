package export

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/userfiles"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/sys/shell"
)

// Command returns a shell command that renders the picture on the screen, and that works from any folder.
// It tells the user that the command has been copied, or why there is none.
func (x *Exporter) Command() (command string, ok bool) {
	player := x.deps.Player
	frame := player.Shown().Frame
	var span *frames.Range
	if player.Animated() || x.deps.Document.Length > 0 {
		span = &frames.Range{First: frame, Last: frame}
	}

	args, err := x.RenderArgs(span, "out.png")
	switch {
	case err != nil:
		x.deps.Messages.Warn(err)
		return "", false
	case player.Halted():
		x.deps.Messages.Inform("Copied the command. It has the graph that failed, not that of the picture.")
	case player.Stateful() && frame > 0:
		x.deps.Messages.Inform("Copied the command. It runs from frame 0 with the controls as they are now.")
	default:
		x.deps.Messages.Inform("Copied the command.")
	}
	return shell.Join(append([]string{"viewer"}, args...)), true
}

// RenderArgs returns the arguments with which viewer renders the viewed picture. span is nil for a still picture.
func (x *Exporter) RenderArgs(span *frames.Range, output string) ([]string, error) {
	lastFrame := x.deps.Player.Shown().Frame
	if span != nil {
		lastFrame = span.Last
	}
	args, err := x.PipelineArgs(lastFrame)
	if err != nil {
		return nil, err
	}

	if span != nil {
		args = append(args, "--frames", fmt.Sprintf("%d-%d", span.First, span.Last))
	}
	return slices.Concat([]string{"render"}, args, []string{"-o", output}), nil
}

// PipelineArgs returns the arguments that give a command the viewed picture's graph and device, for frames up to lastFrame.
// A graph that flags cannot describe is saved as a snapshot of its pipeline file.
func (x *Exporter) PipelineArgs(lastFrame int) ([]string, error) {
	w := x.deps.Document.Workspace
	if !w.Bound() || x.deps.Engine.Front() == nil {
		return nil, engine.ErrNoPicture
	}
	file := x.deps.Player.PipelineAsShown()
	file.Outputs = []pipelinefile.Ref{w.Viewed()}
	if err := workspace.WriteSamples(file, userfiles.StateFolder()); err != nil {
		return nil, err
	}
	if err := pinSources(w, file); err != nil {
		return nil, err
	}

	args, ok := w.AsFlags(file)
	if !ok {
		path, err := userfiles.SaveSnapshot("pipeline.toml", file.Text(""))
		if err != nil {
			return nil, err
		}
		args = []string{path}
	}

	if w.TransitionLength() == 0 && lastFrame > 0 && slices.ContainsFunc(w.Chain(), (*workspace.Node).HasTransition) {
		// A transition without a length stands still in the window, so it must stand still in the render too.
		args = append(args, "--length", "1")
	}
	if api := x.deps.ShaderAPI(); api != workspace.AutoShaders && slices.ContainsFunc(w.Chain(), (*workspace.Node).IsShader) {
		args = append(args, "--shaders", string(api))
	}
	if w.Requested.Unguarded {
		args = append(args, "--unguarded")
	}
	if x.deps.Device != "" {
		args = append(args, "--device="+x.deps.Device)
	}
	return args, nil
}

// pinSources makes the file's nodes name the very sources that are running. A source that is unsaved, or that depends on the
// current folder, is replaced by a snapshot. A node that has never built is bypassed.
func pinSources(w *workspace.Workspace, file *pipelinefile.Document) error {
	for i, n := range w.Nodes {
		spec := &file.Nodes[i]
		requested, _ := workspace.SplitRef(n.Ref)
		switch {
		case n.Kernel == nil:
			spec.Kernel.Text = "copy"
			spec.Bypass = true
		case n.Pipeline != nil:
			if requested != n.Source.Name() || !n.Source.UpToDate(nil) {
				return fmt.Errorf("%s runs a pipeline whose files are not saved as they run; save them first", n.Label())
			}
		case workspace.IsBuiltInFile(n.Source.Name()):
			spec.Kernel.Text = strings.TrimPrefix(n.Source.Name(), source.BuiltInPrefix)
		case requested != n.Source.Name() || !n.Source.UpToDate(nil) || n.Source.Original().FromCurrentFolder:
			if err := useSnapshot(n, spec); err != nil {
				return err
			}
		}
	}
	return nil
}
