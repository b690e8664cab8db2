package app

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render"
)

const warmFrames = 10

// BenchJob times one frame, of the invert kernel and an off-screen draw, on each route that is asked for and works.
type BenchJob struct {
	Size     pixel.Size
	Format   pixel.Format
	Frames   int
	Soak     int // small frames over which leaks are counted
	Route    interop.Options
	Progress func(BenchRow)
}

// BenchRow is one route's figures. Times are milliseconds a frame.
type BenchRow struct {
	interop.Info
	Skipped     string  `json:"skipped,omitempty"`
	Median      float64 `json:"median_ms"` // each frame is waited for
	P95         float64 `json:"p95_ms"`
	BackToBack  float64 `json:"back_to_back_ms"`         // only the last frame is waited for
	NewInput    float64 `json:"new_input_ms"`            // as Median, but GL draws the input anew each frame
	WindowWay   float64 `json:"window_way_ms"`           // as Median, but with clFinish before the release, and rasterised
	Naive       float64 `json:"naive_copy_ms,omitempty"` // both ways through pageable memory, with no draw
	Allocations float64 `json:"allocations_per_frame"`
	Leaks       *Leaks  `json:"leaks,omitempty"`
}

// Bench runs the job. It fails if a route gives wrong pixels, or if none works.
func Bench(ctx context.Context, job BenchJob) (rows []BenchRow, err error) {
	if err := job.Route.Prepare(); err != nil {
		return nil, err
	}
	var refusal error
	for _, o := range everyRoute(job.Route) {
		row := BenchRow{Info: interop.Info{Route: o.Route, Sync: o.Sync, Reasons: []string{}}}
		d, err := openHeadless(ctx, o)
		switch {
		case err == nil:
			row, err = d.bench(ctx, job)
			d.close()
		case errors.Is(err, interop.ErrRoute):
			row.Skipped = err.Error()
			refusal = err
			err = ctx.Err()
		}
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
		job.Progress(row)
	}
	if !slices.ContainsFunc(rows, func(r BenchRow) bool { return r.Skipped == "" }) {
		return nil, refusal
	}
	return rows, nil
}

// everyRoute lists the routes and sync modes that the wishes leave open.
func everyRoute(wish interop.Options) (all []interop.Options) {
	for _, route := range []interop.Route{interop.Share, interop.External, interop.Copy} {
		for _, sync := range []interop.Sync{interop.Events, interop.Implicit, interop.Finish} {
			o := wish
			o.Route = route
			o.Sync = sync
			if (wish.Route == interop.Auto || wish.Route == route) && cmp.Or(wish.Sync, sync) == sync && o.Check() == nil {
				all = append(all, o)
			}
		}
	}
	return all
}

// timeEach returns sorted milliseconds. before is not timed, and may be nil.
func timeEach(ctx context.Context, n int, before, frame func() error) ([]float64, error) {
	times := make([]float64, 0, warmFrames+n)
	for range cap(times) {
		if before != nil {
			if err := before(); err != nil {
				return nil, err
			}
		}
		start := time.Now()
		if err := cmp.Or(frame(), ctx.Err()); err != nil {
			return nil, err
		}
		times = append(times, milliseconds(time.Since(start)))
	}
	return slices.Sorted(slices.Values(times[warmFrames:])), nil
}

// timeVerified is timeEach for the rig's frame, and fails if that drew wrong pixels.
func (r *rig) timeVerified(ctx context.Context, n int, before func() error) ([]float64, error) {
	times, err := timeEach(ctx, n, before, r.runAndWait)
	return times, cmp.Or(err, r.verify())
}

func median(sorted []float64) float64 { return sorted[len(sorted)/2] }

func milliseconds(d time.Duration) float64 { return float64(d.Nanoseconds()) / 1e6 }

func (d *device) bench(ctx context.Context, job BenchJob) (row BenchRow, err error) {
	row.Info = d.bridge.Info()
	r, err := d.newRig(job.Size, job.Format)
	if err != nil {
		return row, err
	}
	defer r.screen.Close()
	times, err := r.timeVerified(ctx, job.Frames, nil)
	if err != nil {
		return row, err
	}
	row.Median = median(times)
	row.P95 = times[len(times)*95/100]
	row.BackToBack, row.Allocations, err = r.backToBack(job.Frames)
	if err != nil {
		return row, err
	}
	row.NewInput, err = r.withNewInput(ctx, job.Frames)
	if err != nil {
		return row, err
	}
	r.rasterise = true
	d.wary = true
	times, err = r.timeVerified(ctx, job.Frames, nil)
	if err != nil {
		return row, err
	}
	row.WindowWay = median(times)
	d.wary = false
	if row.Route == interop.Copy {
		row.Naive, err = r.naiveCopy(ctx, job.Frames)
		if err != nil {
			return row, err
		}
	}
	if job.Soak > 0 {
		row.Leaks, err = d.soak(ctx, job.Soak)
	}
	return row, err
}

func (r *rig) backToBack(frames int) (ms, allocations float64, err error) {
	var before, after runtime.MemStats
	debug.FreeOSMemory() // leaves the runtime no work of its own to allocate for
	runtime.ReadMemStats(&before)
	start := time.Now()
	for i := 0; i < frames && err == nil; i++ {
		err = r.run()
	}
	render.Finish()
	took := time.Since(start)
	runtime.ReadMemStats(&after)
	return milliseconds(took) / float64(frames), float64(after.Mallocs-before.Mallocs) / float64(frames), err
}

func (r *rig) withNewInput(ctx context.Context, frames int) (ms float64, err error) {
	input := r.slots[slices.IndexFunc(r.slots, func(s *slot) bool { return s.holds != nil })]
	original, err := render.NewTexture(input.holds.Size, input.holds.Format, nil)
	if err != nil {
		return 0, err
	}
	defer original.Close()
	if err := original.Write(input.holds); err != nil {
		return 0, err
	}
	times, err := r.timeVerified(ctx, frames, func() error {
		defer render.Finish()
		return r.painter.ShowOn(input.texture, original, render.Placement{Zoom: 1})
	})
	if err != nil {
		return 0, err
	}
	return median(times), nil
}
