package engine

import "example.com/kernelscope/compute"

// Mode says how an engine runs its frames. The zero Mode runs every node and never waits, which is the fastest way to run
// frames back to back.
type Mode struct {
	Rerun       RerunPolicy
	Wait        WaitPolicy
	Controls    ControlPolicy
	LightGuards compute.LightBuildPolicy
}

// The modes of the window and of a render.
var (
	WindowMode = Mode{Rerun: ChangedNodes, Wait: WaitInBackground, Controls: LiveControls}
	RenderMode = Mode{Rerun: ChangedNodes, Wait: WaitInline, LightGuards: compute.LightLater}
)

// RerunPolicy says which nodes a frame runs.
type RerunPolicy int

// The rerun policies.
const (
	AllNodes     RerunPolicy = iota
	ChangedNodes             // Only the nodes whose inputs or controls have changed run.
)

// WaitPolicy says who waits for a stage's kernels before their objects are released to GL.
type WaitPolicy int

const (
	// NoWait releases as soon as the kernels are queued, and waits only where the route must.
	NoWait WaitPolicy = iota
	// WaitInline waits on the GL thread, so that a kernel which faults gives an error and not a hang.
	WaitInline
	// WaitInBackground waits, and builds programs, on another goroutine, and runs shaders on the shader thread. Frames are
	// run with Frame.Start, and the result is double-buffered so that the window can draw meanwhile.
	WaitInBackground
)

// ControlPolicy says whether the user can change controls and inputs while a plan is loaded.
type ControlPolicy int

// The control policies.
const (
	FixedControls ControlPolicy = iota
	LiveControls                // The plan keeps intermediate results, and moving inputs are uploaded when it loads.
)

// Step says whether the clock has advanced since the last frame.
type Step int

const (
	// NextFrame advances the clock. Feedback is double-buffered, and its buffers swap.
	NextFrame Step = iota
	// SameFrame runs the last frame again from the same past, as after a change to a control.
	SameFrame
)
