package ui

import (
	"cmp"
	"path/filepath"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/lang/shadertoy"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/media/footage"
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/mesh/meshfile"
	"example.com/kernelscope/ui/filechooser"
)

// This file holds the actions behind the menus and buttons that take more than a single call to the viewer.

// inputFolder returns the folder of the first input with a trailing slash, or an empty string if there is no input.
func inputFolder(ctx *drawContext) string {
	inputs := ctx.viewer.Document.Inputs
	if len(inputs) == 0 {
		return ""
	}
	return filepath.Dir(inputs[0].Name) + "/"
}

func askToOpen(ctx *drawContext) {
	canOpen := func(name string) bool {
		return footage.HasExtension(name) || footage.IsTable(name) || meshfile.HasExtension(name) ||
			source.HasExtension(name) || pipelinefile.HasExtension(name) || shadertoy.HasExtension(name)
	}
	ctx.chooseFile(fileRequest{
		title:    "Open a picture, video, kernel, shader, table, mesh or pipeline",
		options:  filechooser.Options{Verb: "Open", Start: inputFolder(ctx), Filter: canOpen, Footage: true},
		onChosen: func(path string) { ctx.viewer.Browser.Open(path) },
	})
}

func askForKernel(ctx *drawContext, onChosen func(path string)) {
	ctx.chooseFile(fileRequest{
		title:    "Choose a kernel or shader",
		options:  filechooser.Options{Verb: "Open", Filter: source.HasExtension},
		onChosen: onChosen,
	})
}

// askForKernelOrPipeline asks for any file that a node can run.
func askForKernelOrPipeline(ctx *drawContext, onChosen func(path string)) {
	canRun := func(path string) bool { return source.HasExtension(path) || pipelinefile.HasExtension(path) }
	ctx.chooseFile(fileRequest{
		title:    "Choose a kernel, shader or pipeline",
		options:  filechooser.Options{Verb: "Open", Filter: canRun},
		onChosen: onChosen,
	})
}

// askForFootage asks for a picture, a sequence or a video.
func askForFootage(ctx *drawContext, title string, onChosen func(path string)) {
	ctx.chooseFile(fileRequest{
		title:    title,
		options:  filechooser.Options{Verb: "Open", Start: inputFolder(ctx), Filter: footage.HasExtension, Footage: true},
		onChosen: onChosen,
	})
}

// askForInput asks for the file of the input at that index. An index just past the last input adds an input.
func askForInput(ctx *drawContext, index int) {
	askForFootage(ctx, "Choose a picture or video", func(path string) { ctx.viewer.Inputs.Load(index, path) })
}

// newKernel starts an untitled kernel from a built-in, or from the starter kernel if the name is empty.
func newKernel(ctx *drawContext, builtIn string) {
	ctx.viewer.Browser.NewKernel(builtIn)
	goToNewestBuffer(ctx)
}

func goToNewestBuffer(ctx *drawContext) {
	buffers := ctx.viewer.Editor.Buffers()
	ctx.goToSource(buffers[len(buffers)-1], 0, 0)
}

// saveSource saves a buffer, and first asks for a path if the buffer has no file. A nil buffer is ignored.
func saveSource(ctx *drawContext, buffer *editor.Buffer) {
	switch {
	case buffer == nil:
	case buffer.Untitled || buffer.ReadOnly || buffer.InExport():
		askToSaveSource(ctx, buffer)
	default:
		ctx.viewer.Editor.Save(buffer)
	}
}

func askToSaveSource(ctx *drawContext, buffer *editor.Buffer) {
	start := buffer.Path
	if buffer.ReadOnly {
		start = buffer.BuiltInName()
	} else if buffer.InExport() {
		start = filepath.Join(filepath.Dir(source.DiskFile(start)), filepath.Base(start))
	}
	extension := cmp.Or(filepath.Ext(start), ".cl")
	ctx.chooseFile(fileRequest{
		title:    "Save the source",
		options:  filechooser.Options{Verb: "Save", Start: start, Extension: extension, Filter: source.HasExtension},
		onChosen: func(path string) { ctx.viewer.Saver.SaveSourceAs(buffer, path) },
	})
}

func savePipeline(ctx *drawContext) {
	if ctx.status.File == "" {
		askToSavePipeline(ctx)
	} else {
		ctx.viewer.Saver.SavePipeline(ctx.status.File)
	}
}

func askToSavePipeline(ctx *drawContext) {
	start := cmp.Or(ctx.status.File, "pipeline")
	ctx.chooseFile(fileRequest{
		title:    "Save the pipeline",
		options:  filechooser.Options{Verb: "Save", Start: start, Extension: ".toml", Filter: pipelinefile.HasExtension},
		onChosen: func(path string) { ctx.viewer.Saver.SavePipeline(path) },
	})
}

func askToExportPicture(ctx *drawContext) {
	ctx.chooseFile(fileRequest{
		title:    "Export the picture; the ending chooses the format",
		options:  filechooser.Options{Verb: "Export", Start: "out", Extension: ".png", Filter: footage.HasExtension},
		onChosen: func(path string) { ctx.viewer.Exporter.ExportPicture(path) },
	})
}

// askToExportFrames asks for a file and a range of frames. It offers the whole timeline, or five seconds of a timeline
// that has no end.
func askToExportFrames(ctx *drawContext) {
	count := cmp.Or(ctx.status.Frames, int(5*ctx.viewer.Document.FPS), 1)
	firstAndLast := [2]int32{0, int32(count - 1)}
	chosenFrames := func() frames.Range {
		first := max(firstAndLast[0], 0)
		last := max(firstAndLast[1], first)
		return frames.Range{First: int(first), Last: int(last)}
	}

	ctx.chooseFile(fileRequest{
		title: "Export a video, or pictures with a number as in out%04d.png",
		options: filechooser.Options{
			Verb: "Export", Start: "out", Extension: ".mp4", Filter: footage.HasExtension, Frames: chosenFrames,
		},
		drawExtraRow: func() {
			ctx.rowLabel("Frames")
			imgui.SetNextItemWidth(ctx.px(200))
			imgui.InputInt2("first and last", &firstAndLast)
		},
		onChosen: func(path string) { ctx.viewer.Exporter.ExportFrames(path, chosenFrames()) },
	})
}

func copyRenderCommand(ctx *drawContext) {
	if command, ok := ctx.viewer.Exporter.Command(); ok {
		imgui.SetClipboardText(command)
	}
}

// zoomAtCentre zooms the picture about the centre of the result's pane.
func zoomAtCentre(ctx *drawContext, factor float64) {
	centre := ctx.status.Pane.Min.Add(ctx.status.Pane.Max).Div(2)
	ctx.viewer.Viewport.Zoom(factor, float64(centre.X), float64(centre.Y))
}

// step goes to the next frame if the direction is 1, and to the previous frame if it is -1. With a still picture it goes
// through the files in the folder instead.
func step(ctx *drawContext, direction int) {
	v := ctx.viewer
	switch {
	case !ctx.showsTimeline():
		v.Inputs.StepFolder(direction)
	case direction > 0:
		v.Player.Step()
	default:
		goToFrame(ctx, v.Document.Frame-1)
	}
}
