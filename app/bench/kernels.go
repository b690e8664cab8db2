package bench

import (
	"context"
	"time"

	"example.com/kernelscope/app/encode"
	"example.com/kernelscope/app/headless"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/media/batch"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/interop"
)

// Job is what timing a pipeline and comparing two pipelines both need. A pipeline without inputs gets opaque patterns of its
// size and format.
type Job struct {
	Pipeline   workspace.Pipeline
	Frames     int
	Route      interop.Options
	StatusPage *child.StatusPage // The page that a supervisor has given this process, or nil.
}

// KernelsJob times a pipeline's kernels.
type KernelsJob struct {
	Job
	Output string // A picture file for the last frame. It may be empty.
	Advise bool   // Changes to the user's kernels are tried and timed.
	// OnStuck is called on another goroutine, with the figures so far, if a changed kernel does not end. No kernel can be
	// cancelled, so it should end the process. It is needed only with Advise.
	OnStuck func(Timing)
}

// Timing is in milliseconds of the device's own clock. Each figure is a median over the frames.
type Timing struct {
	interop.Info
	Width    int                          `json:"width"`
	Height   int                          `json:"height"`
	Slices   int                          `json:"slices"` // The depth of a result that is a volume, or zero.
	Frames   int                          `json:"frames"`
	Total    float64                      `json:"device_ms"` // From the start of the first launch to the end of the last.
	Launches []TimedLaunch                `json:"launches"`
	Trials   []Trial                      `json:"trials"`
	Shaders  []workspace.NodeShaderChoice `json:"shaders"`
	Warnings []string                     `json:"warnings"`
}

// Kernels runs every node in every frame, whether or not the node's inputs have changed. It then times a copy for each launch
// to be held against, and runs the trials.
func Kernels(ctx context.Context, job KernelsJob) (Timing, error) {
	w, err := job.loadWorkspace(ctx, job.Pipeline)
	if err != nil {
		return Timing{}, err
	}
	if err := job.checkOutput(w); err != nil {
		return Timing{}, err
	}
	d, err := openDevice(ctx, job.Job)
	if err != nil {
		return Timing{}, err
	}
	defer d.close()

	run, err := d.bind(ctx, w)
	if err != nil {
		return Timing{}, err
	}
	defer run.close()
	timing, err := job.measure(ctx, run)
	if err != nil {
		return timing, err
	}

	run.engine.Unload() // The copy and the trials need the memory.
	if err := d.addCopies(timing.Launches); err != nil {
		timing.Warnings = append(timing.Warnings, "cannot time a copy: "+err.Error())
	}
	if job.Advise {
		timing.Trials, err = job.runTrials(ctx, run, timing)
	}
	return timing, err
}

// measure times the frames, and writes the last of them if the job has an output.
func (job KernelsJob) measure(ctx context.Context, run *pipelineRun) (Timing, error) {
	if err := job.checkOutput(run.workspace); err != nil { // Binding has found the files that annotations name.
		return Timing{}, err
	}
	encoding, err := job.resultEncoding(run.workspace)
	if err != nil {
		return Timing{}, err
	}
	if err := run.prepare(encoding.ResultFormat); err != nil {
		return Timing{}, err
	}

	timing, err := job.timeFrames(ctx, run)
	if err != nil || job.Output == "" {
		return timing, err
	}
	pictures, err := run.readResults()
	if err != nil {
		return timing, err
	}
	notes, err := encoding.SavePicture(job.Output, pictures[0], encode.Options{})
	timing.Warnings = append(timing.Warnings, notes...)
	return timing, err
}

// checkOutput refuses an output of no known format, or one that would overwrite an input.
func (job KernelsJob) checkOutput(w *workspace.Workspace) error {
	if job.Output == "" {
		return nil
	}
	if _, err := imagefile.OutputFormat(job.Output); err != nil {
		return workspace.UsageError{Err: err}
	}

	claims := batch.NewOutputChecker(false)
	claims.Protect(w.FilesRead()...)
	for _, in := range w.Inputs {
		if in.Footage != nil {
			claims.Protect(in.Footage.Files()...)
		}
	}
	_, err := claims.Claim(job.Output, "")
	return headless.ClashAsUsageError(err)
}

// resultEncoding returns the encoding of the output file, if there is a file.
func (job KernelsJob) resultEncoding(w *workspace.Workspace) (encode.Encoding, error) {
	from := w.ResultSources(1)[0]
	if job.Output == "" {
		return encode.Encoding{ResultFormat: plainResult(w, from)}, nil
	}
	return encode.For(w, job.Output, from, encode.Options{})
}

func (job KernelsJob) timeFrames(ctx context.Context, run *pipelineRun) (Timing, error) {
	if err := run.warmUp(ctx); err != nil {
		return Timing{}, err
	}
	samples := newLaunchSamples()
	var totals []time.Duration
	for range job.Frames {
		events, err := run.nextFrame(ctx)
		if err != nil {
			return Timing{}, err
		}
		samples.addFrame(events)
		totals = append(totals, timeFromFirstToLast(events))
	}

	size := run.engine.ResultSize()
	timing := Timing{
		Info: run.engine.Bridge.Info(), Width: size.W, Height: size.H, Slices: size.D, Frames: job.Frames,
		Total: medianMilliseconds(totals), Launches: samples.launches(run.engine), Warnings: run.warnings(),
		Trials: []Trial{}, Shaders: []workspace.NodeShaderChoice{},
	}
	for _, n := range run.workspace.Chain() {
		if n.IsShader() {
			timing.Shaders = append(timing.Shaders, n.DescribeShader())
		}
	}
	return timing, nil
}
