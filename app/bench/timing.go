package bench

import (
	"cmp"
	"context"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/render"
)

// warmUpFrames run before each measurement, and are not counted.
const warmUpFrames = 10

func milliseconds(d time.Duration) float64 { return float64(d.Nanoseconds()) / 1e6 }

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

// timeEach returns the milliseconds of each of n frames, sorted. before is called ahead of each frame, and is not timed.
// It may be nil.
func timeEach(ctx context.Context, n int, before, frame func() error) ([]float64, error) {
	times := make([]float64, 0, warmUpFrames+n)
	for range warmUpFrames + n {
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
	return slices.Sorted(slices.Values(times[warmUpFrames:])), nil
}

// timeAndVerify is timeEach for the test frame. It fails if the frame has drawn wrong pixels.
func (f *testFrame) timeAndVerify(ctx context.Context, n int, before func() error) ([]float64, error) {
	times, err := timeEach(ctx, n, before, f.runAndWait)
	return times, cmp.Or(err, f.verify())
}

// timeBackToBack returns the milliseconds and the Go allocations per frame, with no wait between the frames.
func (f *testFrame) timeBackToBack(frames int) (ms, allocations float64, err error) {
	var before, after runtime.MemStats
	debug.FreeOSMemory() // This leaves the runtime no work of its own for which it would allocate.
	runtime.ReadMemStats(&before)
	start := time.Now()
	for i := 0; i < frames && err == nil; i++ {
		err = f.run()
	}
	render.Finish()
	took := time.Since(start)
	runtime.ReadMemStats(&after)

	count := float64(frames)
	return milliseconds(took) / count, float64(after.Mallocs-before.Mallocs) / count, err
}

// timeWithNewInput has GL draw into the input before each frame, so that the route cannot skip handing the input over.
func (f *testFrame) timeWithNewInput(ctx context.Context, frames int) (ms float64, err error) {
	original, err := engine.Upload(f.input)
	if err != nil {
		return 0, err
	}
	defer original.Close()

	times, err := f.timeAndVerify(ctx, frames, func() error {
		defer render.Finish()
		return f.engine.Painter.ShowOn(f.engine.InputTexture(0), original, actualSize)
	})
	if err != nil {
		return 0, err
	}
	return median(times), nil
}

// timeAsWindow waits for the kernel before the release, and draws the result with the inspector's look, as the window does.
func (f *testFrame) timeAsWindow(ctx context.Context, frames int) (ms float64, err error) {
	f.engine.Mode.Wait = engine.WaitInline
	f.asWindow = true
	defer func() {
		f.engine.Mode.Wait = engine.NoWait
		f.asWindow = false
	}()

	times, err := f.timeAndVerify(ctx, frames, nil)
	if err != nil {
		return 0, err
	}
	return median(times), nil
}
