package main

import (
	"strings"
	"testing"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/profiler"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/screen"
)

// openProfiledWindow opens a small window on a kernel, and waits for its first picture.
func openProfiledWindow(t *testing.T, kernel string) *windowDriver {
	t.Helper()
	testkit.Slow(t, "it opens a window, which starts viewer bench")
	t.Setenv(runAsViewer, "1")
	screen.Start(t)
	path := testkit.Write(t, t.TempDir(), "k.cl", kernel)
	d := startWindowDriver(t, workspace.Pipeline{Kernels: []string{path}, Size: pixel.Size{W: 64, H: 32}, Unguarded: true})
	d.waitFor("there is a picture", func(v *app.Viewer) bool { return v.Status().HasPicture })
	return d
}

func (d *windowDriver) waitForProfiler() (status profiler.Status) {
	d.t.Helper()
	d.waitFor("the profiler has ended", func(v *app.Viewer) bool {
		status = v.Profiler.Status()
		return status.Running == profiler.Idle
	})
	return status
}

func TestProfilerPausesThePictureAndSaysWhenItIsOutdated(t *testing.T) {
	d := openProfiledWindow(t, strings.Replace(wavesKernel, "float time", "float time, float gain", 1))
	var frame int
	d.do(func(v *app.Viewer) { v.Player.Play(false) })
	d.waitFor("the last frame has ended", func(v *app.Viewer) bool { return v.Player.UpToDate() })
	d.do(func(v *app.Viewer) {
		frame = v.Player.Shown().Serial
		v.Profiler.Start(profiler.TryChanges)
	})
	status := d.waitForProfiler()
	testkit.Must(t, status.Err)
	if got := status.Timing; got.Width != 64 || got.Launches[0].Copy == nil || got.Trials[0].Speed == nil || status.Outdated {
		t.Errorf("%+v, with the trials %+v; outdated: %v", got.Launches, got.Trials, status.Outdated)
	}

	d.do(func(v *app.Viewer) {
		if v.Player.Shown().Serial != frame || !v.Player.Paused() {
			t.Error("the trials have run a frame in the window")
		}
		v.Graph.SetControl(v.Document.Nodes[0], 0, []float64{0.25})
		if !v.Profiler.Status().Outdated {
			t.Error("a control has changed, and the figures are not outdated")
		}

		v.Player.Play(true)
		v.Profiler.Start(profiler.Measure)
		if !v.Player.Paused() {
			t.Error("the picture plays while it is measured")
		}
		v.Profiler.Cancel()
	})
	if status := d.waitForProfiler(); status.Err != nil || status.Timing != nil {
		t.Errorf("a stopped task has left %+v", status)
	}
	d.do(func(v *app.Viewer) {
		if v.Player.Paused() {
			t.Error("the picture has not resumed")
		}
	})
}

func TestWindowOutlivesATrialThatCrashes(t *testing.T) {
	// In single precision 16777217 rounds to 16777216, and the write goes far outside the buffer.
	d := openProfiledWindow(t, `kernel void exact(global float4 *out, int width) {
    long i = get_global_id(1) * width + get_global_id(0);
    out[i + (long)(width * 16777217.0 - width * 16777216.0 - width) * 10000000000] = 1;
}`)
	d.do(func(v *app.Viewer) { v.Profiler.Start(profiler.TryChanges) })
	status := d.waitForProfiler()
	failedOnGPU := status.Timing != nil && status.Timing.Trials[0].Verdict == "failed"
	if !failedOnGPU {
		testkit.WantError(t, status.Err, "the trial of single-precision literals", "crashed")
	}
	d.do(func(v *app.Viewer) {
		if problems := v.Status().Problems; len(problems) > 0 {
			t.Error(problems)
		}
	})
}
