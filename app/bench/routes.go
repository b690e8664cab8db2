// Package bench measures the viewer on this machine, for viewer bench.
//
// [Routes] times one small kernel on each interop route, and counts leaks. [Kernels] times the kernels of a user's pipeline
// by the device's own clock. Both run the same engine as the window and render.
package bench

import (
	"context"
	"errors"
	"slices"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/interop"
)

// RoutesJob times a frame of the invert kernel and an off-screen draw, on each route that is asked for and works.
type RoutesJob struct {
	Size       pixel.Size
	Format     pixel.Format
	Frames     int
	SoakFrames int // The number of small frames over which leaks are counted, or zero.
	Route      interop.Options
	OnRow      func(RouteRow)
}

// RouteRow holds one route's figures. Times are in milliseconds per frame.
type RouteRow struct {
	interop.Info
	Skipped     string  `json:"skipped,omitempty"`
	Median      float64 `json:"median_ms"` // Each frame is waited for.
	P95         float64 `json:"p95_ms"`
	BackToBack  float64 `json:"back_to_back_ms"`         // Only the last frame is waited for.
	NewInput    float64 `json:"new_input_ms"`            // Like Median, but GL draws the input anew for each frame.
	WindowWay   float64 `json:"window_way_ms"`           // Like Median, but with clFinish before the release, and the window's draw.
	Naive       float64 `json:"naive_copy_ms,omitempty"` // A copy both ways through pageable memory, with no draw.
	Allocations float64 `json:"allocations_per_frame"`
	Leaks       *Leaks  `json:"leaks,omitempty"`
}

// Routes runs the job. It fails if a route gives wrong pixels, or if no route works.
func Routes(ctx context.Context, job RoutesJob) (rows []RouteRow, err error) {
	if err := job.Route.Prepare(); err != nil {
		return nil, err
	}

	var lastRefusal error
	for _, options := range job.Route.Combinations() {
		row := RouteRow{Info: interop.Info{Route: options.Route, Sync: options.Sync, Reasons: []string{}}}
		e, err := engine.OpenHeadless(ctx, options)
		switch {
		case err == nil:
			row, err = measureRoute(ctx, e, job)
			e.Close()
		case errors.Is(err, interop.ErrRoute):
			row.Skipped = err.Error()
			lastRefusal = err
			err = ctx.Err()
		}
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
		job.OnRow(row)
	}

	if !slices.ContainsFunc(rows, func(row RouteRow) bool { return row.Skipped == "" }) {
		return nil, lastRefusal
	}
	return rows, nil
}

func measureRoute(ctx context.Context, e *engine.Engine, job RoutesJob) (row RouteRow, err error) {
	row.Info = e.Bridge.Info()
	frame, err := newTestFrame(e, job.Size, job.Format)
	if err != nil {
		return row, err
	}
	defer frame.close()

	times, err := frame.timeAndVerify(ctx, job.Frames, nil)
	if err != nil {
		return row, err
	}
	row.Median = median(times)
	row.P95 = times[len(times)*95/100]

	row.BackToBack, row.Allocations, err = frame.timeBackToBack(job.Frames)
	if err != nil {
		return row, err
	}
	row.NewInput, err = frame.timeWithNewInput(ctx, job.Frames)
	if err != nil {
		return row, err
	}
	row.WindowWay, err = frame.timeAsWindow(ctx, job.Frames)
	if err != nil {
		return row, err
	}

	if row.Route == interop.Copy {
		row.Naive, err = frame.timeNaiveCopy(ctx, job.Frames)
		if err != nil {
			return row, err
		}
	}
	if job.SoakFrames > 0 {
		row.Leaks, err = soak(ctx, e, job.SoakFrames)
	}
	return row, err
}
