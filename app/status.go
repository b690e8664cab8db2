package app

import (
	"image"
	"slices"
	"time"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/export"
	"example.com/kernelscope/app/mainloop"
	"example.com/kernelscope/app/playback"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/problem"
	"example.com/kernelscope/internal/sys/remark"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render"
)

// Status gathers what the interface shows from all parts of the viewer, once for each layout.
type Status struct {
	Route    interop.Info
	Isolated bool // The kernels run in a child process.

	Problems []problem.Error
	Refusals []*workspace.RefusedKernelError // The problems that another role for an argument may solve.
	Warnings []string
	Findings []playback.Finding // What the check and the guards have found, with the mistakes first.
	Notice   mainloop.Notice

	Building  bool
	Loading   bool
	Debugging bool // The user is waiting for a record or a picture of the debugger's.
	Checking  bool
	Checked   bool          // The check has seen the shown frame.
	Slow      time.Duration // How long the running frame has taken, once that is long enough to notice.
	Export    export.Progress

	Playing  bool
	Animated bool
	Frames   int     // The length of the timeline, or zero if it has no end.
	Rate     float64 // Finished frames per second, while playing.
	Times    []engine.StepTime

	HasPicture bool
	Substitute string          // What is shown in place of the result. It is empty while the result is shown.
	ShownNode  *workspace.Node // The node whose picture is shown, or nil for an input.
	Size       pixel.Size
	Placement  render.Placement
	Pane       image.Rectangle // The result's part of the window.
	Scene      bool            // The picture shows geometry through a camera.
	UsesMouse  bool            // A kernel takes the mouse's position.

	File         string // The pipeline's file, if it has one.
	Modified     bool   // The pipeline has changed since it was opened or saved.
	AskingToExit bool
}

// Status describes this moment.
func (v *Viewer) Status() Status {
	player := v.Player
	showsResult := v.Inspector.Substituted() == nil
	return Status{
		Route:    v.engine.Bridge.Info(),
		Isolated: v.engine.RunsInWorker(),

		Problems: v.problems(),
		Refusals: v.refusals(),
		Warnings: v.warnings(),
		Findings: player.Findings(),
		Notice:   v.Messages.Latest(),

		Building:  v.Opener.Busy() || player.Compiling() || slices.ContainsFunc(v.Document.Nodes, v.Reloader.Building),
		Loading:   v.Inputs.Loading() || v.Inspector.Loading(),
		Debugging: v.Debugger.Waiting(),
		Checking:  player.Checking(),
		Checked:   player.Checked(),
		Slow:      player.SlowFrameTime(),
		Export:    v.Exporter.Progress(),

		Playing:  !player.Paused() && !player.Halted(),
		Animated: player.Animated(),
		Frames:   v.Document.TimelineLength(),
		Rate:     player.Rate(),
		Times:    v.stepTimes(),

		HasPicture: v.Inspector.HasPicture(),
		Substitute: v.Inspector.SubstituteCaption(),
		ShownNode:  player.Shown().Node,
		Size:       v.Inspector.PictureSize(),
		Placement:  v.Viewport.Placement(),
		Pane:       v.Viewport.Pane(),
		Scene:      v.Document.ShowsScene() && showsResult,
		UsesMouse:  player.UsesMouse() && showsResult,

		File:         v.Document.File,
		Modified:     v.Document.Modified,
		AskingToExit: v.exit == exitAsked,
	}
}

// stepTimes returns the steps of the shown frame, and then the drawing of the window.
func (v *Viewer) stepTimes() []engine.StepTime {
	times := v.Player.Shown().Times
	if len(times) == 0 {
		return nil
	}
	last := times[len(times)-1]
	display := engine.StepTime{Name: engine.DisplayEvent, Start: last.Start + last.Duration, Duration: v.Inspector.DisplayTime()}
	return append(slices.Clone(times), display)
}

// problemErrors returns the error of each part that can have a problem. Most of them are nil.
func (v *Viewer) problemErrors() []error {
	errs := []error{v.Opener.Problem()}
	for _, n := range v.Document.Nodes {
		errs = append(errs, v.Reloader.Problem(n))
	}
	return append(errs, v.Player.Problem(), v.autosaver.Fault())
}

func (v *Viewer) problems() (problems []problem.Error) {
	for _, err := range v.problemErrors() {
		if err != nil {
			problems = remark.Add(problems, problem.Of(err))
		}
	}
	return problems
}

func (v *Viewer) warnings() (texts []string) {
	for _, n := range v.Document.Nodes {
		texts = remark.Add(texts, v.Reloader.Warnings(n)...)
		texts = remark.Add(texts, n.LimitWarnings()...)
	}
	texts = remark.Add(texts, v.Document.InputNotes()...)
	texts = remark.Add(texts, v.Exporter.Notes()...)
	texts = remark.Add(texts, v.Document.Warnings(v.engine.Plan)...)
	return remark.Add(texts, v.Player.BlankWarnings()...)
}
