package headless

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/footage"
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/interop"
)

// PauseOptions asks for one node in one frame. The fields that it shares with Job mean the same.
type PauseOptions struct {
	Pipeline workspace.Pipeline
	Frames   frames.Range // The last of them is the frame. With AllFrames it is frame 0.
	Span     Span
	Node     string // Empty for the last node.
	Pass     string // A launch's number or kernel. Empty for the last launch of each of the node's kernels.

	Route      interop.Options
	Timeout    time.Duration
	StatusPage *child.StatusPage
	OnTimeout  func(error)
}

// PausedFrame is a render that has stopped just before a frame. Its kernels get the values that a render gives them.
// All methods must be called on the thread that has called PauseAtFrame.
type PausedFrame struct {
	Number   int
	Node     *workspace.Node
	Launches []engine.Launch // Those that the job's Pass has chosen, in the order in which they run.
	Device   interop.Info
	Warnings []string

	engine       *engine.Engine
	workspace    *workspace.Workspace
	stopWatching func()
	result       workspace.ResultFormat
	planned      []plan.File // The inputs for which the plan was made.
	nextStep     engine.Step
}

// PauseAtFrame opens the device and the inputs. If the node builds on earlier frames, it runs those.
func PauseAtFrame(ctx context.Context, job PauseOptions) (*PausedFrame, error) {
	if job.Pipeline.IsEmpty() {
		return nil, usageErrorf("there is nothing to debug; give a kernel with -k, or a pipeline file")
	}
	if err := job.Route.Prepare(); err != nil {
		return nil, err
	}
	job.Pipeline.Kernels = job.Pipeline.KernelsOrDefault()
	w, err := workspace.Load(workspace.LoadRequest{Pipeline: job.Pipeline})
	if err != nil {
		return nil, err
	}
	f := &PausedFrame{workspace: w, stopWatching: func() {}}
	if err := f.openInputs(ctx); err != nil {
		return nil, err
	}

	f.engine, err = engine.OpenHeadless(ctx, job.Route)
	if err != nil {
		return nil, err
	}
	if err := f.start(ctx, job); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// openInputs opens the footage.
func (f *PausedFrame) openInputs(ctx context.Context) (err error) {
	w := f.workspace
	for i := range w.Inputs {
		in := &w.Inputs[i]
		in.Footage, err = footage.Open(ctx, in.Name, in.Options())
		if err != nil {
			return workspace.AtPlace(in.Place, err)
		}
		in.Moves = in.Footage.Frames > 0
		in.Frame = workspace.NoFrame
	}
	return nil
}

// setTiming sets the frame's number, the rate and the length as a render's task does. The kernels must be bound.
func (f *PausedFrame) setTiming(job PauseOptions) error {
	w := f.workspace
	w.UpdateVolumes()
	t := new(task)
	for _, in := range w.Inputs {
		t.sources = append(t.sources, in.Footage)
	}

	if err := t.planTiming(w, job.Frames, job.Span); err != nil {
		return workspace.UsageError{Err: err}
	}
	w.FPS = t.fps
	w.Length = t.length
	if job.Span != AllFrames {
		f.Number = t.frames.Last
	}
	return nil
}

func (f *PausedFrame) start(ctx context.Context, job PauseOptions) error {
	e := f.engine
	w := f.workspace
	e.Mode = engine.RenderMode
	e.NoFusion = true
	f.Device = e.Bridge.Info()
	w.Shaders = e.ShaderPolicy(w.Shaders.API, true)
	if err := w.Bind(workspace.BindOptions{Compile: e.Compile}); err != nil {
		return err
	}
	if err := f.setTiming(job); err != nil {
		return err
	}
	places, err := findNodes(w, job.Node)
	if err != nil {
		return err
	}
	place := places[len(places)-1]
	f.Node = w.Chain()[place]
	f.result = resultOfNode(place)

	stop, err := watchKernels(e, job.StatusPage, job.Timeout, func(_ int, err error) { job.OnTimeout(err) })
	if err != nil {
		return err
	}
	f.stopWatching = stop
	if err := f.runEarlierFrames(ctx); err != nil {
		return err
	}
	f.Warnings = w.Warnings(e.Plan)
	return f.chooseLaunches(place, job.Pass)
}

// runEarlierFrames leaves the workspace and the engine at the paused frame.
func (f *PausedFrame) runEarlierFrames(ctx context.Context) error {
	w := f.workspace
	readers := make([]footage.FrameReader, len(w.Inputs))
	for i, unclamped := range w.UnclampedInputs() {
		readers[i].Source = w.Inputs[i].Footage.Unclamped(unclamped)
		defer readers[i].Close()
	}

	first := f.Number
	if slices.ContainsFunc(w.Chain(), (*workspace.Node).HasState) {
		first = 0
	}
	for number := first; number < f.Number; number++ {
		if err := cmp.Or(ctx.Err(), f.loadFrame(ctx, number, readers)); err != nil {
			return err
		}
		if err := f.engine.Run(w, engine.NextFrame, plan.Advance); err != nil {
			return fmt.Errorf("frame %d: %w", number, err)
		}
	}
	return f.loadFrame(ctx, f.Number, readers)
}

// loadFrame decodes and uploads a frame's pictures, and makes a new plan if they call for one.
func (f *PausedFrame) loadFrame(ctx context.Context, number int, readers []footage.FrameReader) (err error) {
	e := f.engine
	w := f.workspace
	w.Frame = number
	e.StatusPage.BeginFrame(number)
	var inputs []plan.File
	for i := range w.Inputs {
		in := &w.Inputs[i]
		if in.NeedsDecoding(number) {
			in.Frame = in.FrameAt(number)
			in.Picture, err = readers[i].Read(ctx, in.Frame, new(pixel.Pool))
			if err != nil {
				return err
			}
			in.Translucent = workspace.IsTranslucent(in.Footage, in.Picture)
		}
		inputs = append(inputs, in.PlanFile())
	}

	if isFirstPlan := e.Plan == nil; isFirstPlan || !slices.Equal(inputs, f.planned) {
		if err := e.Prepare(w, w.Size, f.result); err != nil {
			return err
		}
		if e.StateIsBlank && !isFirstPlan {
			return lostFeedbackError(number)
		}
		f.planned = inputs
	}
	for i, in := range w.Inputs {
		if !in.Moves {
			continue
		}
		if err := e.SetInputPicture(i, in.Picture); err != nil {
			return err
		}
	}
	return nil
}

func (f *PausedFrame) chooseLaunches(place int, pass string) error {
	launches, err := f.engine.Launches(f.engine.Graph.IndexOfPlace(place))
	if err != nil {
		return workspace.UsageError{Err: err}
	}
	if pass == "" {
		f.Launches = lastOfEachKernel(launches)
		return nil
	}

	launch, err := findPass(launches, pass)
	if err != nil {
		return fmt.Errorf("--pass: %w", err)
	}
	if launch.IsInit && !f.Node.RestartsAt(f.Number) {
		return usageErrorf("--pass: %s fills the state at the start, and does not run in frame %d; leave out --frames", launch.Kernel, f.Number)
	}
	f.Launches = []engine.Launch{launch}
	return nil
}

// Capture runs the frame up to one of its launches, and returns the snapshot of that launch. No state moves on, so the
// launches may be captured in any order.
func (f *PausedFrame) Capture(launch engine.Launch) (engine.Snapshot, error) {
	step := f.nextStep
	f.nextStep = engine.SameFrame
	if err := f.engine.CaptureOnly(f.workspace, step, launch); err != nil {
		return engine.Snapshot{}, fmt.Errorf("frame %d: %w", f.Number, err)
	}
	return f.engine.Snapshot(launch), nil
}

// Close frees the device.
func (f *PausedFrame) Close() {
	f.stopWatching()
	f.engine.Close()
}
