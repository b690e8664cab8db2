// Package profiler measures how far the window's launches are from the device's limit, and tries changes to the user's kernels.
//
// The [Profiler] runs viewer bench on the viewed picture's graph in a child process. The child has its own memory and its own
// frames, so it cannot block the window, crash it, or advance its simulation.
package profiler

import (
	"slices"
	"strconv"
	"time"

	"example.com/kernelscope/app/bench"
	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/export"
	"example.com/kernelscope/app/mainloop"
	"example.com/kernelscope/app/playback"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/plan"
)

// The child times as many frames as fit in measuringTime, within these bounds.
const (
	measuringTime = time.Second
	minFrames     = 10
	maxFrames     = 200
)

// Dependencies are the parts of the window that a Profiler works with.
type Dependencies struct {
	Loop     *mainloop.Loop
	Document *workspace.Document
	Engine   *engine.Engine
	Player   *playback.Player
	Exporter *export.Exporter
}

// Task is what the user has asked of the profiler.
type Task int

// The tasks.
const (
	Idle       Task = iota
	Measure         // Time the launches and a copy.
	TryChanges      // Do that, and then run the trials.
)

// Status is what the Profile panel shows.
type Status struct {
	Running  Task
	Timing   *bench.Timing // The result of the last task, or nil.
	Err      error         // Why the last task has failed, or nil.
	Outdated bool          // The graph, a control or a source has changed since that task started.
}

// Profiler runs one task at a time.
type Profiler struct {
	deps   Dependencies
	status Status
	child  *benchProcess // nil while the profiler is idle
	plan   *plan.Plan    // The window's plan when the last task started.
}

// New returns a profiler for the window.
func New(deps Dependencies) *Profiler { return &Profiler{deps: deps} }

// Status describes this moment.
func (p *Profiler) Status() Status {
	status := p.status
	status.Outdated = status.Outdated || p.plan != p.deps.Engine.Plan
	return status
}

// NoteChange is called after each change to the document.
func (p *Profiler) NoteChange() { p.status.Outdated = true }

// Start starts a task, unless another task is running. A moving picture is paused meanwhile, since its frames would disturb
// the times.
func (p *Profiler) Start(task Task) {
	if p.child != nil {
		return
	}
	args, err := p.benchArgs(task)
	if err == nil {
		p.child, err = startBench(args)
	}
	if err != nil {
		p.status = Status{Err: err}
		return
	}

	player := p.deps.Player
	wasAnimating := player.Animating()
	if wasAnimating {
		player.Play(false)
	}
	p.status = Status{Running: task}
	p.plan = p.deps.Engine.Plan

	child := p.child
	p.deps.Loop.Background(func() func() {
		timing, err := child.wait()
		return func() {
			p.finish(timing, err)
			if wasAnimating && !player.Halted() {
				player.Play(true)
			}
		}
	})
}

func (p *Profiler) benchArgs(task Task) ([]string, error) {
	args, err := p.deps.Exporter.PipelineArgs(maxFrames)
	if err != nil {
		return nil, err
	}

	frameTime := max(p.deps.Player.Shown().KernelTime, time.Microsecond)
	frames := min(max(int(measuringTime/frameTime), minFrames), maxFrames)
	args = slices.Concat([]string{"bench", "--json", "--frames", strconv.Itoa(frames)}, args)
	if len(p.deps.Document.Inputs) == 0 && !slices.Contains(args, "--size") { // Without a size, bench would choose its own.
		args = append(args, "--size", p.deps.Engine.FrontSize().String())
	}
	if task == Measure {
		args = append(args, "--no-advice")
	}
	return args, nil
}

func (p *Profiler) finish(timing *bench.Timing, err error) {
	if !p.child.cancelled {
		p.status.Timing = timing
		p.status.Err = err
	}
	p.status.Running = Idle
	p.child.supervisor.Close()
	p.child = nil
	p.deps.Loop.Redraw()
}

// Cancel stops the running task, if there is one.
func (p *Profiler) Cancel() {
	if p.child != nil {
		p.child.cancel()
	}
}
