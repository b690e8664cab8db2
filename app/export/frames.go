package export

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"strings"
	"time"

	"example.com/kernelscope/app/headless"
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/internal/sys/files"
)

// progressInterval is how often the window is drawn to show an export's progress.
const progressInterval = 200 * time.Millisecond

// Progress counts the frames of an export. Total is zero if no export is running.
type Progress struct{ Done, Total int }

// childRender is a viewer render command that the window has started.
type childRender struct {
	supervisor *headless.Supervisor
	stderr     bytes.Buffer
	frames     int
	cancelled  bool
}

// ExportFrames writes a video, or pictures whose name has a number such as %04d.
func (x *Exporter) ExportFrames(path string, span frames.Range) {
	render, err := x.startRender(path, span)
	if err != nil {
		x.deps.Messages.Warn(err)
		return
	}

	x.running = render
	x.drawProgress()
	x.deps.Loop.BackgroundToEnd(func() func() {
		report, err := render.wait()
		return func() {
			x.running = nil
			render.supervisor.Close()
			if render.cancelled {
				x.showOutcome(nil, "The export was stopped.", report.Warnings)
			} else {
				x.showOutcome(err, report.DescribeOutputs(), report.Warnings)
			}
		}
	})
}

func (x *Exporter) startRender(path string, span frames.Range) (*childRender, error) {
	args, err := x.RenderArgs(&span, files.Absolute(path))
	if err != nil {
		return nil, err
	}
	if x.running != nil {
		return nil, errors.New("another export cannot start now")
	}

	args = append(args, "--timeout", x.deps.Timeout.String())
	render := &childRender{frames: span.Count()}
	render.supervisor, err = headless.Supervise(func() *exec.Cmd {
		cmd := child.Command("", args...)
		cmd.Stderr = &render.stderr
		return cmd
	})
	return render, err
}

// wait returns the render's report, and the first thing that has failed.
func (r *childRender) wait() (headless.Report, error) {
	if _, err := r.supervisor.Wait(); err != nil {
		return headless.Report{}, err
	}
	report, err := r.supervisor.Result()
	switch {
	case errors.Is(err, headless.ErrNoResult): // The command has refused its arguments.
		err = errors.New(r.lastMessage())
	case err == nil && len(report.Failures) > 0:
		err = errors.New(report.Failures[0].Error)
	}
	return report, err
}

// lastMessage returns the last line of the child's standard error, without the program's name.
func (r *childRender) lastMessage() string {
	lines := strings.Split(strings.TrimSpace(r.stderr.String()), "\n")
	return strings.TrimPrefix(lines[len(lines)-1], "viewer: ")
}

func (x *Exporter) drawProgress() {
	x.deps.Loop.DrawOnce()
	if x.running != nil {
		x.deps.Loop.After("export", progressInterval, x.drawProgress)
	}
}

// Running reports whether frames are being exported.
func (x *Exporter) Running() bool { return x.running != nil }

// Progress tells how far ExportFrames has come.
func (x *Exporter) Progress() Progress {
	if x.running == nil {
		return Progress{}
	}
	return Progress{Done: x.running.supervisor.FramesDone(), Total: x.running.frames}
}

// Cancel stops ExportFrames.
func (x *Exporter) Cancel() {
	if x.running != nil {
		x.running.cancelled = true
		x.running.supervisor.Stop(os.Interrupt)
	}
}
