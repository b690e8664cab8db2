package app

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/batch"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/interop"
)

// TimingJob times a pipeline's kernels on the device. Without inputs, they get opaque patterns of the pipeline's size and format.
type TimingJob struct {
	Pipeline Pipeline
	Frames   int
	Output   string // a picture file for the last frame; may be empty
	Route    interop.Options
	Board    *child.StatusPage // on which a ward tells its parent that kernels run; may be nil
}

// Timing is in milliseconds of the device's own clock. Each figure is a median over the frames.
type Timing struct {
	interop.Info
	Width    int           `json:"width"`
	Height   int           `json:"height"`
	Frames   int           `json:"frames"`
	Total    float64       `json:"device_ms"` // from the start of the first launch to the end of the last
	Launches []TimedLaunch `json:"launches"`
	Warnings []string      `json:"warnings"`
}

// TimedLaunch is all the launches of one kernel in a frame.
type TimedLaunch struct {
	Kernel  string  `json:"kernel"`
	Track   string  `json:"track"`
	Group   string  `json:"work_group,omitempty"`
	Lowered bool    `json:"lowered"`
	Time    float64 `json:"ms"`
}

// TimeKernels runs every node in every frame, whether or not its inputs have changed.
func TimeKernels(ctx context.Context, job TimingJob) (Timing, error) {
	w, err := newWorkspace(job.Pipeline)
	if err != nil {
		return Timing{}, err
	}
	if err := cmp.Or(job.Route.Prepare(), w.readInputs(ctx, nil)); err != nil {
		return Timing{}, err
	}
	if err := job.claim(w); err != nil {
		return Timing{}, err
	}
	job.Route.Profile = true
	w.FPS = cmp.Or(w.FPS, renderFPS)
	d, err := openHeadless(ctx, job.Route)
	if err != nil {
		return Timing{}, err
	}
	defer d.close()
	d.wary = true
	if err := d.bindAll(w); err != nil {
		return Timing{}, err
	}
	e, err := job.supply(ctx, w)
	if err != nil {
		return Timing{}, err
	}
	if err := d.prepareFor(w, w.Inputs, w.size, e.resultFormat); err != nil {
		return Timing{}, err
	}
	job.Board.SetActivity("a kernel") // to name each would take a wait between them
	timing, err := d.timeFrames(ctx, w, job.Frames, job.Board)
	if err != nil || job.Output == "" {
		return timing, err
	}
	picture := pixel.NewImage(d.result().Size(), e.format)
	if err := d.result().Read(picture); err != nil {
		return timing, err
	}
	notes, err := e.savePicture(job.Output, picture, OutputOptions{})
	timing.Warnings = append(timing.Warnings, notes...)
	return timing, err
}

func (job TimingJob) claim(w *Workspace) error {
	if job.Output == "" {
		return nil
	}
	if _, err := imagefile.Describe(job.Output); err != nil {
		return UsageError{err}
	}
	claims := batch.NewClaims(false)
	protect(claims, job.Pipeline, w)
	for _, in := range w.Inputs {
		if in.footage != nil {
			claims.Protect(in.footage.Files()...)
		}
	}
	_, err := claims.Claim(job.Output, "")
	return clashAsMisuse(err)
}

// supply makes up the inputs that are missing, holds a video's first frame, and returns the form of the result.
func (job TimingJob) supply(ctx context.Context, w *Workspace) (outputEncoding, error) {
	format := w.format
	if len(w.Inputs) == 0 {
		for i := range slices.MaxFunc(w.Nodes, func(a, b *Node) int { return a.Kernel.Inputs() - b.Kernel.Inputs() }).Kernel.Inputs() {
			w.Inputs = append(w.Inputs, Input{Name: "a pattern", picture: opaquePattern(cmp.Or(w.size, generatorSize), format, i)})
		}
	}
	if err := w.resolveBypasses(); err != nil {
		return outputEncoding{}, err
	}
	w.followClamping()
	for i := range w.Inputs {
		in := &w.Inputs[i]
		in.moves = false
		if in.frame == noFrame {
			if err := in.readFirstFrame(ctx); err != nil {
				return outputEncoding{}, err
			}
		}
	}

	lead := w.leads(1)[0]
	if job.Output != "" {
		return w.encodingFor(job.Output, lead, OutputOptions{})
	}
	if len(w.Inputs) > 0 {
		format = w.depth(w.Inputs[lead.input]).Format()
	}
	return outputEncoding{resultFormat: resultFormat{format: format}}, nil
}

func (d *device) timeFrames(ctx context.Context, w *Workspace, frames int, board *child.StatusPage) (Timing, error) {
	size := d.result().Size()
	timing := Timing{Info: d.bridge.Info(), Width: size.W, Height: size.H, Frames: frames, Warnings: append([]string{}, w.warnings(d.plan)...)}
	var events []Event
	d.tracer = &tracer{gl: d.gl, tell: func(e Event) {
		if e.Track == OpenCLTrack || e.Track == GLTrack {
			events = append(events, e)
		}
	}}
	var totals []float64
	times := map[TimedLaunch][]float64{}
	for w.Frame = 0; w.Frame < warmFrames+frames; w.Frame++ {
		events = events[:0]
		board.BeginFrame(w.Frame)
		if err := cmp.Or(d.explain(d.frame(w, false)), ctx.Err()); err != nil {
			return timing, err
		}
		d.tracer.stopwatch.Collect(true)
		if w.Frame < warmFrames {
			continue
		}
		slices.SortFunc(events, func(a, b Event) int { return cmp.Compare(a.Start, b.Start) })
		sums := map[TimedLaunch]time.Duration{}
		total := time.Duration(0)
		for _, e := range events {
			launch := TimedLaunch{Kernel: e.Name, Track: e.Track, Group: e.Group, Lowered: e.Lowered}
			sums[launch] += e.Duration
			if !slices.Contains(timing.Launches, launch) {
				timing.Launches = append(timing.Launches, launch)
			}
			total = max(total, e.Start+e.Duration-events[0].Start)
		}
		for launch, sum := range sums {
			times[launch] = append(times[launch], milliseconds(sum))
		}
		totals = append(totals, milliseconds(total))
	}
	for i, launch := range timing.Launches {
		timing.Launches[i].Time = median(slices.Sorted(slices.Values(times[launch])))
	}
	timing.Total = median(slices.Sorted(slices.Values(totals)))
	return timing, nil
}
