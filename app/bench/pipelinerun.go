package bench

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/kernelscope/app/encode"
	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
)

// pipelineRun is one version of a pipeline on the device. It has memory of its own, so several versions can run in turns.
type pipelineRun struct {
	device    *benchDevice
	engine    *engine.Engine
	workspace *workspace.Workspace
	activity  string // What the supervisor says has crashed, if a frame kills the process.

	frame     int           // The number of the next frame.
	frameTime time.Duration // How long the last frame took, on the host's clock.
	events    []engine.Event
	findings  []kernelcheck.Finding
}

// plainResult returns the form of a result that keeps the kernels' values, at the inputs' depth.
func plainResult(w *workspace.Workspace, from workspace.ResultSource) workspace.ResultFormat {
	if len(w.Inputs) == 0 {
		return workspace.ResultFormat{Format: w.Format}
	}
	return workspace.ResultFormat{Format: encode.InputDepth(w, from).Format()}
}

// prepare loads a plan, whose next frame is frame 0.
func (r *pipelineRun) prepare(results ...workspace.ResultFormat) error {
	r.frame = 0
	return r.engine.Prepare(r.workspace, r.workspace.Size, results...)
}

// prepareAllOutputs loads a plan that has a plain result for each of the pipeline's outputs.
func (r *pipelineRun) prepareAllOutputs() error {
	count, err := r.workspace.OutputCount()
	if err != nil {
		return err
	}
	var results []workspace.ResultFormat
	for _, from := range r.workspace.ResultSources(count) {
		results = append(results, plainResult(r.workspace, from))
	}
	return r.prepare(results...)
}

func (r *pipelineRun) record(event engine.Event) {
	if event.Track == engine.OpenCLTrack || event.Track == engine.GLTrack {
		r.events = append(r.events, event)
	}
}

// nextFrame runs a frame, and returns its launches in order. They are valid until the next frame.
func (r *pipelineRun) nextFrame(ctx context.Context) ([]engine.Event, error) {
	status := r.device.job.StatusPage
	status.SetActivity(r.activity) // Naming each kernel would take a wait between the kernels.
	status.BeginFrame(r.frame)
	r.events = r.events[:0]
	r.workspace.Frame = r.frame
	r.frame++

	start := time.Now()
	err := r.engine.Run(r.workspace, engine.NextFrame, plan.Show)
	if r.engine.Lost {
		r.device.owner.Lost = true
	}
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	r.engine.Tracer.Flush()
	r.frameTime = time.Since(start)

	slices.SortFunc(r.events, func(a, b engine.Event) int { return cmp.Compare(a.Start, b.Start) })
	return r.events, nil
}

// warmUp runs the first frames. A simulation starts again, so the same pipeline always ends with the same pictures.
func (r *pipelineRun) warmUp(ctx context.Context) error {
	r.frame = 0
	for range warmUpFrames {
		if _, err := r.nextFrame(ctx); err != nil {
			return err
		}
	}
	return nil
}

// warmUpAndRead returns the results of the last frame of a warm-up.
func (r *pipelineRun) warmUpAndRead(ctx context.Context) ([]*pixel.Image, error) {
	if err := r.warmUp(ctx); err != nil {
		return nil, err
	}
	return r.readResults()
}

// repeats reports whether another warm-up gives the same results as an earlier warm-up.
func (r *pipelineRun) repeats(ctx context.Context, earlier []*pixel.Image) (bool, error) {
	again, err := r.warmUpAndRead(ctx)
	return slices.EqualFunc(earlier, again, areIdentical), err
}

func (r *pipelineRun) readResults() (pictures []*pixel.Image, err error) {
	for _, resource := range r.engine.Plan.Results {
		texture := r.engine.Texture(resource)
		picture := pixel.NewImage(texture.Size(), texture.Format())
		if err := texture.Read(picture); err != nil {
			return nil, err
		}
		pictures = append(pictures, picture)
	}
	return pictures, nil
}

// warnings lists what the plan and the frames so far have given the user to think about. It is never nil.
func (r *pipelineRun) warnings() []string {
	warnings := append([]string{}, r.workspace.Warnings(r.engine.Plan)...)
	for _, f := range r.findings {
		warnings = append(warnings, f.String())
	}
	return warnings
}

// close frees the run's memory and programs, unless a kernel has killed the context.
func (r *pipelineRun) close() {
	if !r.device.owner.Lost {
		r.engine.CloseKeepingDevice()
	}
}
