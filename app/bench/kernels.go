package bench

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/kernelscope/app/encode"
	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/headless"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/batch"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/interop"
)

// KernelsJob times a pipeline's kernels. A pipeline without inputs gets opaque patterns of its size and format.
type KernelsJob struct {
	Pipeline   workspace.Pipeline
	Frames     int
	Output     string // A picture file for the last frame. It may be empty.
	Route      interop.Options
	StatusPage *child.StatusPage // The page that a supervisor has given this process, or nil.
}

// Timing is in milliseconds of the device's own clock. Each figure is a median over the frames.
type Timing struct {
	interop.Info
	Width    int                          `json:"width"`
	Height   int                          `json:"height"`
	Frames   int                          `json:"frames"`
	Total    float64                      `json:"device_ms"` // From the start of the first launch to the end of the last.
	Launches []TimedLaunch                `json:"launches"`
	Shaders  []workspace.NodeShaderChoice `json:"shaders"`
	Warnings []string                     `json:"warnings"`
}

// TimedLaunch is the sum of one kernel's launches in a frame.
type TimedLaunch struct {
	Kernel  string  `json:"kernel"`
	Track   string  `json:"track"`
	Group   string  `json:"work_group,omitempty"`
	Lowered bool    `json:"lowered"`
	Time    float64 `json:"ms"`
}

// Kernels runs every node in every frame, whether or not the node's inputs have changed.
func Kernels(ctx context.Context, job KernelsJob) (Timing, error) {
	w, err := job.loadWorkspace(ctx)
	if err != nil {
		return Timing{}, err
	}
	job.Route.Profile = true
	e, err := engine.OpenHeadless(ctx, job.Route)
	if err != nil {
		return Timing{}, err
	}
	defer e.Close()
	e.Mode.Wait = engine.WaitInline
	e.Mode.LightGuards = compute.LightAtOnce
	var caught []kernelcheck.Finding
	e.OnFinding = func(f kernelcheck.Finding) { caught = kernelcheck.Add(caught, f) }

	if err := bindWithStills(ctx, w, e); err != nil {
		return Timing{}, err
	}
	if err := job.checkOutput(w); err != nil { // Binding has found the files that annotations name.
		return Timing{}, err
	}
	encoding, err := job.resultEncoding(w)
	if err != nil {
		return Timing{}, err
	}
	if err := e.Prepare(w, w.Size, encoding.ResultFormat); err != nil {
		return Timing{}, err
	}

	job.StatusPage.SetActivity("a kernel") // Naming each kernel would take a wait between the kernels.
	timing, err := job.timeFrames(ctx, e, w)
	for _, f := range caught {
		timing.Warnings = append(timing.Warnings, f.String())
	}
	if err != nil || job.Output == "" {
		return timing, err
	}

	picture := pixel.NewImage(e.ResultSize(), encoding.Format)
	if err := e.Result().Read(picture); err != nil {
		return timing, err
	}
	notes, err := encoding.SavePicture(job.Output, picture, encode.Options{})
	timing.Warnings = append(timing.Warnings, notes...)
	return timing, err
}

func (job KernelsJob) loadWorkspace(ctx context.Context) (*workspace.Workspace, error) {
	w, err := workspace.Load(workspace.LoadRequest{Pipeline: job.Pipeline})
	if err != nil {
		return nil, err
	}
	w.FPS = cmp.Or(w.FPS, workspace.DefaultFPS)
	if err := cmp.Or(job.Route.Prepare(), w.ReadInputs(ctx, nil)); err != nil {
		return nil, err
	}
	return w, job.checkOutput(w)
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

// bindWithStills binds the workspace with patterns if it has no inputs. A video stands still at its first frame.
func bindWithStills(ctx context.Context, w *workspace.Workspace, e *engine.Engine) error {
	w.Shaders = e.ShaderPolicy(w.Shaders.API, false)
	options := workspace.BindOptions{Compile: e.Compile}
	if len(w.Inputs) == 0 {
		options.Placeholder = func(input int) *pixel.Image {
			return opaquePattern(cmp.Or(w.Size, workspace.DefaultSize), w.Format, input)
		}
	}
	if err := w.Bind(options); err != nil {
		return err
	}

	w.UpdateClamping()
	for i := range w.Inputs {
		in := &w.Inputs[i]
		in.Moves = false
		if in.Frame != workspace.NoFrame {
			continue
		}
		if err := in.ReadFirstFrame(ctx); err != nil {
			return err
		}
	}
	return nil
}

// resultEncoding returns the encoding of the output file. Without a file, the result keeps the kernels' values at the inputs' depth.
func (job KernelsJob) resultEncoding(w *workspace.Workspace) (encoding encode.Encoding, err error) {
	from := w.ResultSources(1)[0]
	if job.Output != "" {
		return encode.For(w, job.Output, from, encode.Options{})
	}
	encoding.Format = w.Format
	if len(w.Inputs) > 0 {
		encoding.Format = encode.InputDepth(w, from).Format()
	}
	return encoding, nil
}

func (job KernelsJob) timeFrames(ctx context.Context, e *engine.Engine, w *workspace.Workspace) (Timing, error) {
	size := e.ResultSize()
	timing := Timing{Info: e.Bridge.Info(), Width: size.W, Height: size.H, Frames: job.Frames}
	timing.Warnings = append([]string{}, w.Warnings(e.Plan)...)
	timing.Shaders = []workspace.NodeShaderChoice{}
	for _, n := range w.Chain() {
		if n.IsShader() {
			timing.Shaders = append(timing.Shaders, n.DescribeShader())
		}
	}

	var events []engine.Event
	e.Tracer = engine.NewTracer(e.GL, engine.TracedRun{})
	e.Tracer.OnEvent = func(event engine.Event) {
		if event.Track == engine.OpenCLTrack || event.Track == engine.GLTrack {
			events = append(events, event)
		}
	}

	samples := launchSamples{times: map[TimedLaunch][]float64{}}
	for frame := range warmUpFrames + job.Frames {
		events = events[:0]
		w.Frame = frame
		job.StatusPage.BeginFrame(frame)
		if err := cmp.Or(e.Run(w, engine.NextFrame, plan.Show), ctx.Err()); err != nil {
			return timing, err
		}
		e.Tracer.Flush()
		if frame >= warmUpFrames {
			samples.addFrame(events)
		}
	}

	for _, launch := range samples.order {
		launch.Time = median(samples.times[launch])
		timing.Launches = append(timing.Launches, launch)
	}
	timing.Total = median(samples.totals)
	return timing, nil
}

// launchSamples collects one time per frame for each launch. Its TimedLaunch keys have no Time.
type launchSamples struct {
	order  []TimedLaunch
	times  map[TimedLaunch][]float64
	totals []float64
}

func (s *launchSamples) addFrame(events []engine.Event) {
	slices.SortFunc(events, func(a, b engine.Event) int { return cmp.Compare(a.Start, b.Start) })
	sums := map[TimedLaunch]time.Duration{}
	var total time.Duration
	for _, event := range events {
		launch := TimedLaunch{Kernel: event.Name, Track: event.Track, Group: event.Group, Lowered: event.Lowered}
		sums[launch] += event.Duration
		if !slices.Contains(s.order, launch) {
			s.order = append(s.order, launch)
		}
		total = max(total, event.Start+event.Duration-events[0].Start)
	}

	for launch, sum := range sums {
		s.times[launch] = append(s.times[launch], milliseconds(sum))
	}
	s.totals = append(s.totals, milliseconds(total))
}
