package playback

import (
	"slices"
	"time"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/instrument"
)

// Busy reports whether a frame is being decoded or run, or the debugger is at work. The engine must be left alone while it is.
func (p *Player) Busy() bool { return p.running != nil || p.decoding || p.debugging }

// UpToDate reports whether the shown picture follows every change so far.
func (p *Player) UpToDate() bool {
	return !p.Busy() && p.clock.pending == noWork && !p.planOutdated
}

// Running returns the frame that is under way, or nil.
func (p *Player) Running() *engine.Frame { return p.running }

// Shown describes the frame on the screen.
func (p *Player) Shown() ShownFrame { return p.shown }

// Paused reports whether the user has stopped the clock.
func (p *Player) Paused() bool { return !p.clock.playing }

// Halted reports whether a failure has stopped the graph.
func (p *Player) Halted() bool { return p.halted }

// Problem returns the failure that has stopped the graph, or nil.
func (p *Player) Problem() error { return p.problem }

// Animated reports whether the picture depends on the frame number.
func (p *Player) Animated() bool {
	return p.planHas(func(p *plan.Plan) bool { return p.Animated }) || p.deps.Document.FirstMovingInput() != nil
}

// Animating reports whether the picture is moving now.
func (p *Player) Animating() bool {
	return p.clock.playing && !p.halted && p.deps.Document.Bound() && p.deps.Engine.Plan != nil && p.Animated()
}

// Stateful reports whether each frame builds on the frame before it.
func (p *Player) Stateful() bool { return p.planHas(isStateful) }

// UsesMouse reports whether a kernel takes the mouse's position.
func (p *Player) UsesMouse() bool { return p.planHas(func(p *plan.Plan) bool { return p.UsesMouse }) }

func (p *Player) usesHover() bool { return p.planHas(func(p *plan.Plan) bool { return p.UsesHover }) }

// Checking reports whether the kernels are being checked.
func (p *Player) Checking() bool { return p.checking }

// Checked reports whether the check has seen the shown frame, and that frame has the current kernels.
func (p *Player) Checked() bool {
	return p.checking && !p.planOutdated && !p.halted && p.shown.Plan != nil && p.shown.Plan == p.deps.Engine.Plan
}

// Findings returns what the check and the guards have found, with the mistakes first.
func (p *Player) Findings() []Finding { return p.findings.all() }

// BlankWarnings explains a shown picture that has little or nothing to see.
func (p *Player) BlankWarnings() []string {
	// The check stops a work-group at a divergent barrier, so that finding is the explanation.
	if slices.ContainsFunc(p.findings.findings, func(f Finding) bool { return f.Kind == instrument.Barrier && !f.Earlier }) {
		return nil
	}
	return p.blankWarnings
}

// NodeTime returns how long the named node took when it last ran.
func (p *Player) NodeTime(name string) time.Duration { return p.nodeTimes[name] }

// Rate returns the finished frames per second, or zero while the picture is not moving.
func (p *Player) Rate() float64 {
	if !p.Animating() {
		return 0
	}
	return p.clock.rate()
}

// SlowFrameTime returns how long the running frame has taken, or zero until that is long enough to notice.
func (p *Player) SlowFrameTime() time.Duration {
	if p.running == nil || p.running.KernelTime() < slowFrameRedraw {
		return 0
	}
	return p.running.KernelTime()
}

// Compiling reports whether the running frame is the first of a new plan, which waits for the driver's compiler.
func (p *Player) Compiling() bool {
	return p.running != nil && p.shown.Plan != p.deps.Engine.Plan && p.SlowFrameTime() == 0
}

// PipelineAsShown returns the workspace as a pipeline file. It adds the settings that the window supplies and a render
// would lack: the camera, the mouse and the size of a scene.
func (p *Player) PipelineAsShown() *pipelinefile.Document {
	w := p.deps.Document.Workspace
	file := w.ToFile()
	if w.HasScene() && w.CameraKeys() == nil {
		file.Camera = workspace.CameraValues(w.Camera)
	}
	if p.UsesMouse() {
		file.Mouse = slices.Clone(w.Mouse[:3])
	}
	if front := p.deps.Engine.Front(); front != nil && p.deps.Viewport.sizesResult {
		file.Size = front.Size()
	}
	return file
}
