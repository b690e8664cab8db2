package ui

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/media/footage"
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/media/video"
	"example.com/kernelscope/internal/sys/files"
)

// beside is a name in the folder of the first input, if that is a file.
func (o *overlay) beside(name string) string {
	if inputs := o.viewer.Document.Inputs; len(inputs) > 0 {
		return filepath.Dir(inputs[0].Name) + "/" + name
	}
	return name
}

func (o *overlay) askToOpen() {
	o.ask(question{title: "Open a picture, video, kernel, table or pipeline", verb: "Open", start: o.beside(""), footage: true, answer: func(path string) { o.viewer.Browser.Open(path) },
		wanted: func(name string) bool {
			return footage.HasExtension(name) || footage.IsTable(name) || source.HasExtension(name) || pipelinefile.HasExtension(name)
		}})
}

func (o *overlay) askForKernel(use func(ref string)) {
	o.ask(question{title: "Choose a kernel", verb: "Open", wanted: source.HasExtension, answer: use})
}

func (o *overlay) askForInput(input int) {
	o.ask(question{title: "Choose a picture or video", verb: "Open", start: o.beside(""), footage: true, wanted: footage.HasExtension,
		answer: func(path string) { o.viewer.Inputs.Load(input, path) }})
}

func (o *overlay) newKernel(from string) {
	o.viewer.Browser.NewKernel(from)
	sheets := o.viewer.Editor.Buffers()
	o.goTo(sheets[len(sheets)-1], 0, 0)
}

func (o *overlay) saveSource() {
	s := o.editor.sheet
	switch {
	case s == nil:
	case s.Untitled || s.ReadOnly:
		o.askToSaveSource(s)
	default:
		o.viewer.Editor.Save(s)
	}
}

func (o *overlay) askToSaveSource(s *editor.Buffer) {
	start := s.Path
	if s.ReadOnly {
		start = s.BuiltInName()
	}
	o.ask(question{title: "Save the source", verb: "Save", start: start, ending: cmp.Or(filepath.Ext(start), ".cl"), wanted: source.HasExtension, answer: func(path string) { o.viewer.Saver.SaveSourceAs(s, path) }})
}

func (o *overlay) savePipeline() {
	if o.status.File == "" {
		o.askToSavePipeline()
	} else {
		o.viewer.Saver.SavePipeline(o.status.File)
	}
}

func (o *overlay) askToSavePipeline() {
	o.ask(question{title: "Save the pipeline", verb: "Save", start: cmp.Or(o.status.File, "pipeline"), ending: ".toml", wanted: pipelinefile.HasExtension,
		answer: func(path string) { o.viewer.Saver.SavePipeline(path) }})
}

func (o *overlay) askToExport() {
	o.ask(question{title: "Export the picture; the ending chooses the format", verb: "Export", start: "out", ending: ".png", wanted: footage.HasExtension,
		answer: func(path string) { o.viewer.Exporter.ExportPicture(path) }})
}

func (o *overlay) askToExportFrames() {
	ends := [2]int32{0, int32(cmp.Or(o.status.Frames, int(5*o.viewer.Document.FPS), 1) - 1)}
	span := func() frames.Range {
		return frames.Range{First: int(max(ends[0], 0)), Last: int(max(ends[0], ends[1], 0))}
	}
	o.ask(question{
		title: "Export a video, or pictures with a number as in out%04d.png", verb: "Export", start: "out", ending: ".mp4", wanted: footage.HasExtension,
		more: func() {
			o.label("Frames")
			imgui.SetNextItemWidth(o.px(200))
			imgui.InputInt2("first and last", &ends)
		},
		spell:  func(path string) (string, string) { return numbered(path, span()) },
		answer: func(path string) { o.viewer.Exporter.ExportFrames(path, span()) },
	})
}

// numbered gives a picture's name a number if it has none, and finds a file that writing those frames would replace.
func numbered(path string, r frames.Range) (pattern, taken string) {
	p := frames.Pattern(path)
	ending := filepath.Ext(path)
	if !video.HasExtension(path) && !p.Numbered() {
		p = frames.Pattern(frames.Escape(strings.TrimSuffix(path, ending)) + "%04d" + ending)
	}
	if !p.Numbered() {
		r.Last = r.First
	}
	const mostLooks = 100_000
	for frame := r.First; frame <= min(r.Last, r.First+mostLooks); frame++ {
		if files.Exists(p.Name(frame)) {
			return string(p), p.Name(frame)
		}
	}
	return string(p), ""
}

func (o *overlay) copyCommand() {
	if command, ok := o.viewer.Exporter.Command(); ok {
		imgui.SetClipboardText(command)
	}
}

func (o *overlay) zoom(factor float64) {
	middle := o.status.Pane.Min.Add(o.status.Pane.Max).Div(2)
	o.viewer.Viewport.Zoom(factor, float64(middle.X), float64(middle.Y))
}

// step moves through time if there is any, and else through the folder.
func (o *overlay) step(by int) {
	v := o.viewer
	switch {
	case !o.status.Animated:
		v.Inputs.StepFolder(by)
	case by > 0:
		v.Player.Step()
	default:
		v.Player.Play(false)
		v.Player.Seek(v.Document.Frame - 1)
	}
}
