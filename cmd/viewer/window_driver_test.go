package main

import (
	"context"
	"errors"
	"image"
	"runtime"
	"testing"
	"time"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render/window"
	"example.com/kernelscope/ui"
)

// windowDriver runs the whole window in this process, with its panels, and lets a test act between its draws. It does
// so by wrapping the real overlay.
type windowDriver struct {
	app.Overlay
	t            testing.TB
	window       *window.Window
	conditions   chan func(v *app.Viewer) bool // conditions that the test hands to the window's thread
	condition    func(v *app.Viewer) bool      // the condition being waited for, or nil
	done         chan struct{}                 // signals that the condition has become true
	ended        chan error                    // the result of app.RunWindow
	draws        int
	lastActivity time.Time // when a condition last arrived or became true
}

// startWindowDriver opens the window, and closes it when the test ends.
func startWindowDriver(t testing.TB, pipeline workspace.Pipeline) *windowDriver {
	d := &windowDriver{
		t:            t,
		conditions:   make(chan func(*app.Viewer) bool, 1),
		done:         make(chan struct{}, 1),
		ended:        make(chan error, 1),
		lastActivity: time.Now(),
	}
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(d.ended)
		d.ended <- app.RunWindow(ctx, app.WindowJob{
			Pipeline: pipeline, Route: interop.Options{Route: interop.Auto},
			Opened:  func(interop.Info) {},
			Problem: func(error) {},
			Stuck:   func(err error) { panic(err) },
			Restart: func() error { return errors.New("a test cannot restart") },
			Overlay: func(w *window.Window) (_ app.Overlay, err error) {
				d.Overlay, err = ui.New(w)
				d.window = w
				return d, err
			},
		})
	}()
	t.Cleanup(func() {
		stop()
		testkit.Must(t, <-d.ended)
	})
	return d
}

func (d *windowDriver) Layout(v *app.Viewer) image.Rectangle {
	if len(d.conditions) > 0 {
		d.condition = <-d.conditions
		d.lastActivity = time.Now()
	}
	if d.condition != nil && d.condition(v) {
		d.condition = nil
		d.lastActivity = time.Now()
		d.done <- struct{}{}
	}

	// Draws get rarer as the wait gets longer, since a long wait means a build, which needs the cores.
	v.Loop.DrawIn(time.Millisecond + time.Since(d.lastActivity)/8)
	return d.Overlay.Layout(v)
}

// Paint skips most draws, since a software GL takes far longer over the panels than over a small frame.
func (d *windowDriver) Paint() {
	d.draws++
	if d.draws%20 == 1 {
		d.Overlay.Paint()
	}
}

// waitFor waits until a condition is true. The condition is called before each draw, on the window's thread.
func (d *windowDriver) waitFor(what string, condition func(v *app.Viewer) bool) {
	d.t.Helper()
	start := time.Now()
	var stuck *app.Status
	d.conditions <- func(v *app.Viewer) bool {
		if time.Since(start) > time.Minute {
			stuck = new(v.Status())
		}
		return stuck != nil || condition(v)
	}

	select {
	case <-d.done:
	case err := <-d.ended:
		d.t.Fatalf("the window closed before %s: %v", what, err)
	}
	if stuck != nil {
		d.t.Fatalf("gave up waiting until %s, on %s: %q", what, stuck.Route.Label(), stuck.Problems)
	}
}

// do runs work once on the window's thread.
func (d *windowDriver) do(work func(v *app.Viewer)) {
	d.t.Helper()
	d.waitFor("the window draws", func(v *app.Viewer) bool {
		work(v)
		return true
	})
}
