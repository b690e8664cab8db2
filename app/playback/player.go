// Package playback decides when the window runs a frame, and where the picture sits in the window.
//
// The [Player] keeps the engine's plan in step with the workspace, moves the clock, decodes video inputs and starts frames.
// It never waits for a kernel. The [Viewport] holds the zoom and the pan, the [Navigator] turns the mouse into camera
// moves and kernel input, and the [Router] switches the interop route while the window runs.
package playback

import (
	"cmp"
	"time"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/isolation"
	"example.com/kernelscope/app/mainloop"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/graph/plan"
)

// Dependencies are the parts of the window that a Player works with.
type Dependencies struct {
	Loop     *mainloop.Loop
	Messages *mainloop.Messages
	Document *workspace.Document
	Engine   *engine.Engine
	Workers  *isolation.WorkerSupervisor
	Viewport *Viewport
}

// Player runs the document's frames on the engine, one at a time.
type Player struct {
	// Timeout limits the time that the kernels of one frame may take. Zero means no limit.
	Timeout time.Duration
	// BeforePlan and BeforeFrame are called before a plan is made and before a frame starts.
	BeforePlan, BeforeFrame func()
	// AfterFrame is called when a frame has ended, with its error.
	AfterFrame func(*engine.Frame, error)
	// OnFatalFault is called on another goroutine when a kernel in this process faults or hangs. The device cannot be
	// used after that.
	OnFatalFault func(FatalFault)

	deps      Dependencies
	clock     clock
	videos    videoReaders
	reference *workspace.Input // A video or a sequence that the result is compared with, or nil.
	trials    trialRecord
	hold      retainedNodes

	planOutdated bool
	replanWanted bool            // The plan must be made again, but no state may change.
	plannedView  *workspace.Node // The node whose picture the plan makes, or nil for an input.
	halted       bool            // The graph has failed, and must not run again until something changes.
	problem      error           // The failure of the graph as a whole, if there is one.
	decoding     bool
	debugging    bool          // The debugger is using the engine.
	running      *engine.Frame // nil between frames

	checking      bool
	frameFindings []kernelcheck.Finding // What the check and the guards have found in the running frame.
	findings      findingList

	shown         ShownFrame
	nodeTimes     map[string]time.Duration // How long each node took when it last ran, by the node's name.
	blankWarnings []string
}

// NewPlayer returns a player whose clock is running.
func NewPlayer(deps Dependencies) *Player {
	return &Player{deps: deps, clock: clock{playing: true}, videos: videoReaders{}}
}

// Close stops the video decoders.
func (p *Player) Close() { p.videos.keepOnly(nil) }

// Update starts a frame if one is needed and none is running. The window calls it on every pass of its loop.
func (p *Player) Update() {
	if p.Busy() {
		p.watchSlowFrame()
		return
	}
	if !p.Animating() {
		// Time during which the picture stands still must not count as frames that are late.
		p.clock.due = time.Now().Add(p.period())
	}
	if p.halted || !p.deps.Document.Bound() {
		return
	}
	if err := p.prepareEngine(); err != nil {
		p.haltOn(err)
		return
	}

	w := p.deps.Document.Workspace
	e := p.deps.Engine
	frame, todo := p.clock.tick(timeline{
		frame:     w.Frame,
		length:    w.TimelineLength(),
		period:    p.period(),
		advancing: p.Animating() && p.shown.Plan == e.Plan,
		stateful:  e.Plan.Stateful,
		stateLost: e.StateIsBlank,
	}, time.Now())
	w.Frame = frame
	if todo != noWork {
		p.decodeThenStart(todo)
	}
}

// SleepTime returns the time until the next frame is due, or mainloop.Forever.
func (p *Player) SleepTime() time.Duration {
	if p.Animating() && !p.Busy() {
		return max(time.Until(p.clock.due), 0)
	}
	return mainloop.Forever
}

func (p *Player) period() time.Duration {
	return time.Duration(float64(time.Second) / p.deps.Document.FPS)
}

func (p *Player) request(todo work) {
	p.clock.pending = max(p.clock.pending, todo)
	p.deps.Loop.DrawOnce()
}

// retry is request after a change by the user, which may have mended what had failed.
func (p *Player) retry(todo work) {
	p.problem = nil
	p.halted = false
	p.findings.noteChange()
	p.request(todo)
}

// RequestRerun runs the current frame again, unless the graph has failed.
func (p *Player) RequestRerun() { p.request(rerunFrame) }

// ValuesChanged runs the current frame again after a change that leaves the plan valid, such as a moved slider.
func (p *Player) ValuesChanged() { p.retry(rerunFrame) }

// InvalidatePlan makes a new plan before the next frame. It must follow any other change to the workspace.
func (p *Player) InvalidatePlan() {
	p.planOutdated = true
	p.retry(noWork)
	p.deps.Loop.Redraw()
}

// SetChecking switches the check of the kernels on or off.
func (p *Player) SetChecking(on bool) {
	p.checking = on
	p.InvalidatePlan()
}

// SetReference names a video or a sequence that is decoded along with the inputs, or with nil names none.
// ShownFrame.Reference then holds the picture with the shown frame's number.
func (p *Player) SetReference(clip *workspace.Input) {
	p.reference = clip
	if clip != nil {
		p.shown.Reference = workspace.Input{}
		p.RequestRerun()
	}
}

// Halt keeps frames from running until the user changes something.
func (p *Player) Halt() { p.halted = true }

// haltOn stops the graph, and shows the error until the user changes something.
func (p *Player) haltOn(err error) {
	p.Halt()
	p.clock.pendingSteps = 0
	if p.problem == nil || p.problem.Error() != err.Error() {
		p.deps.Messages.Log(err)
	}
	p.problem = err
	p.deps.Loop.Redraw()
}

// RecycleWorker is called before each build. It replaces a worker that has made many builds, unless the worker holds the
// state of a running simulation.
func (p *Player) RecycleWorker() {
	e := p.deps.Engine
	holdsState := e.RunsInWorker() && p.planHas(isStateful) && p.deps.Document.Frame > 0
	replaced := p.deps.Workers.CountBuild(holdsState)
	if replaced && e.RunsInWorker() {
		// The worker's buffers are gone, and a build that fails would bring no new frame to fill them.
		p.RequestRerun()
	}
}

func isStateful(p *plan.Plan) bool { return p.Stateful }

// planHas reports whether there is a plan, and the plan has the property.
func (p *Player) planHas(property func(*plan.Plan) bool) bool {
	current := p.deps.Engine.Plan
	return current != nil && property(current)
}

// Play starts or stops the clock.
func (p *Player) Play(on bool) {
	p.clock.playing = on
	p.clock.due = time.Now()
	p.clock.finished = nil
	if on && p.halted {
		p.retry(rerunFrame)
	}
}

// Step pauses, and goes to the next frame.
func (p *Player) Step() {
	p.clock.playing = false
	p.clock.pendingSteps++
	p.retry(noWork)
}

// Rewind goes to frame 0.
func (p *Player) Rewind() { p.Seek(0) }

// Seek goes to a frame. A graph with state runs through the frames before that one.
func (p *Player) Seek(frame int) {
	last := cmp.Or(p.deps.Document.TimelineLength(), frame+1) - 1
	p.clock.seekTo = new(max(min(frame, last), 0))
	p.clock.pendingSteps = 0
	p.retry(noWork)
}

// PauseOnPages stops the clock if the timeline is the pages of a document, which are for reading and not for playing.
func (p *Player) PauseOnPages() {
	source := p.deps.Document.FirstMovingInput()
	if source != nil && source.Paged() && source.Rate() == 0 {
		p.Play(false)
	}
}
