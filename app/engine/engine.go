// Package engine puts a workspace on a device and runs its frames. The window, render and bench all use it, and so give
// the same pixels.
//
// [Engine.Prepare] makes a plan, builds its programs and allocates its memory. A [Frame] then takes the plan through its
// stages: acquire the shared objects, run the kernels, release, draw geometry, run shaders. [Engine.Run] does that on the
// calling thread, and [Frame.Start] waits for the kernels and the shaders in the background. The [Mode] says what runs and
// who waits. A [Tracer] records the events of each frame. A frame can keep a [Snapshot] of a [Launch] for the debugger.
//
// All methods must be called on the thread that owns the GL context.
package engine

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"example.com/kernelscope/app/isolation"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render"
)

// Engine holds every handle that a workspace needs on one device.
type Engine struct {
	GL      *render.Context
	Bridge  *interop.Bridge
	Painter *render.Painter

	// The owner may set these fields between frames. The pointers and functions may be nil.
	Mode Mode
	// StatusPage is told which kernel runs in this process, so that a fault or a timeout can name the kernel.
	StatusPage *child.StatusPage
	Tracer     *Tracer
	// Check switches the check of the kernels on, from the next plan.
	Check bool
	// OnFinding is given what the check and the guards find, from the next plan. It is called where the kernels are waited for.
	OnFinding func(kernelcheck.Finding)
	// OnShaderTimed is given the time of each shader that Run has run.
	OnShaderTimed func(ShaderTiming)
	// NewShaderThread starts the thread on which Frame.Start runs shaders. It is needed only if a plan has shaders.
	NewShaderThread func() (*render.SharedContextThread, error)
	// ReviseSource returns the source to run in place of a node's own. size is that of the node's picture.
	ReviseSource func(n *workspace.Node, size pixel.Size) *source.Source
	// GuardsOnlyWarn lets a frame go on after a write out of bounds, from the next plan. The guards drop such a write.
	GuardsOnlyWarn bool
	// NoFusion gives every node launches of its own, from the next plan.
	NoFusion bool

	LoadedPlan

	// StateIsBlank means that the plan has state which no frame has written, so the clock must start again from frame 0.
	StateIsBlank bool
	// Lost means that a kernel has killed the context. Nothing is freed after that, because NVIDIA's driver would never return.
	Lost bool

	programs      programCache
	unfusable     []*source.Source // Fused sources that have failed to build or to run.
	front         *slot            // The last finished result, in a mode that waits in the background.
	volumePicture volumePicture    // The picture of the front result, if that is a volume.
	savedState    []savedResource  // Feedback and geometry on their way to a new bridge.
	workers       workerLinks

	debugger      *compute.Debugger // nil until a frame in this process takes a snapshot
	valuesPicture *slot             // The texture of DrawValues, or nil.

	frame     frameState
	inline    Frame // The frame of Run, which is kept here so that a frame allocates nothing.
	shaderRun shaderRunner

	shaderThread *render.SharedContextThread // nil until a background frame runs a shader
	rasterizer   sync.Mutex                  // The window and the shader thread hold it in turn while software GL draws.
}

// LoadedPlan is a plan with its memory, and what the plan was made from. It is zero before the first Prepare.
type LoadedPlan struct {
	Plan     *plan.Plan
	Schedule *plan.Schedule
	Graph    *workspace.UnrolledGraph
	Chain    []*workspace.Node // The node of each of the graph's instances. A step's Node is an index into Chain.
	Labels   []string          // The names that those nodes had when the plan was made.

	ResultSource workspace.ResultSource // What the first result takes its size and colours from.
	ResultSpace  colorspace.Space       // The colour space of the kernels' values in that result.

	// LacksStateOutputs means that some output of a node with state was not taken over from the plan before, so that the first
	// frame cannot be a Refresh.
	LacksStateOutputs bool
	// Captured lists the launches of which each frame that runs them keeps a snapshot. The owner may set it between frames.
	Captured []Launch

	kernels []*binding.Node        // The kernel that was planned for each node of the chain.
	sources map[int]*source.Source // By Step.Node.
	slots   []*slot                // By resource.
	stages  []stage
}

// stage is a stage of the plan, with the OpenCL kernels that run it.
type stage struct {
	*plan.Stage
	runner     *compute.Runner // nil until the stage's programs have been built
	drawTimer  render.Timer
	shaderTime time.Duration // how long the shaders took when the shader thread last ran them, or zero
}

// New returns an engine on a bridge that is already open.
func New(bridge *interop.Bridge, gl *render.Context) *Engine {
	e := &Engine{GL: gl, Bridge: bridge, Painter: render.NewPainter()}
	e.programs = newProgramCache(gl, func(src *source.Source) (*compute.Program, error) { return e.Bridge.CL.Build(src) })
	return e
}

// Open joins OpenCL to a GL context. Each route is tried in a child process before it is used.
func Open(ctx context.Context, gl *render.Context, options interop.Options) (*Engine, error) {
	bridge, err := interop.Open(ctx, gl, options, isolation.TryRoute)
	if err != nil {
		return nil, err
	}
	return New(bridge, gl), nil
}

// OpenHeadless opens an engine with a GL context of its own. The context is EGL's, unless the share route was forced and
// fails there. Some drivers share only under GLX, so a hidden window is tried next if there is a display.
func OpenHeadless(ctx context.Context, options interop.Options) (*Engine, error) {
	e, eglErr := openHidden(ctx, render.EGL, options)
	shareFailed := options.Route == interop.Share && errors.Is(eglErr, interop.ErrRoute)
	if !shareFailed || os.Getenv("DISPLAY") == "" || ctx.Err() != nil {
		return e, eglErr
	}

	e, glxErr := openHidden(ctx, render.GLX, options)
	if glxErr != nil && !errors.Is(glxErr, interop.ErrRoute) {
		return nil, errors.Join(eglErr, glxErr)
	}
	return e, glxErr
}

func openHidden(ctx context.Context, binding render.Binding, options interop.Options) (*Engine, error) {
	gl, err := isolation.OpenHiddenGL(binding)
	if err != nil {
		return nil, err
	}
	e, err := Open(ctx, gl, options)
	if err != nil {
		gl.Close()
	}
	return e, err
}

// Close frees everything, including the bridge and the GL context.
func (e *Engine) Close() {
	if e.Lost {
		return
	}
	e.CloseKeepingDevice()
	e.Bridge.Close()
	e.GL.Close()
	if e.workers.trial != nil { // RunInProcess has made the page.
		e.StatusPage.Close()
	}
}

// CloseKeepingDevice frees everything but the bridge and the GL context, which another engine may be using.
func (e *Engine) CloseKeepingDevice() {
	e.Unload()
	e.dropProgramsExcept(nil)
	e.shaderThread.Close()
	e.Painter.Close()
}
