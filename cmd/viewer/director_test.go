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

// director runs the whole window in this process, panels and all, and lets a test act between its draws.
type director struct {
	app.Overlay
	t      testing.TB
	window *window.Window
	cues   chan func(v *app.Viewer) bool
	cue    func(v *app.Viewer) bool
	done   chan struct{}
	ended  chan error
	draws  int
	moved  time.Time // when a cue last came or went
}

func direct(t testing.TB, pipeline workspace.Pipeline) *director {
	d := &director{t: t, cues: make(chan func(*app.Viewer) bool, 1), done: make(chan struct{}, 1), ended: make(chan error, 1), moved: time.Now()}
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(d.ended)
		d.ended <- app.RunWindow(ctx, app.WindowJob{
			Pipeline: pipeline, Route: interop.Options{Route: interop.Auto}, Opened: func(interop.Info) {}, Problem: func(error) {},
			Stuck: func(err error) { panic(err) }, Restart: func() error { return errors.New("a test cannot restart") },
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

func (d *director) Layout(v *app.Viewer) image.Rectangle {
	if len(d.cues) > 0 {
		d.cue = <-d.cues
		d.moved = time.Now()
	}
	if d.cue != nil && d.cue(v) {
		d.cue = nil
		d.moved = time.Now()
		d.done <- struct{}{}
	}
	v.Loop.DrawIn(time.Millisecond + time.Since(d.moved)/8) // a long wait is a build's, which needs the cores
	return d.Overlay.Layout(v)
}

// Paint leaves out most draws, since the panels take a software GL far longer than a small frame does.
func (d *director) Paint() {
	d.draws++
	if d.draws%20 == 1 {
		d.Overlay.Paint()
	}
}

// until asks before each draw, on the window's thread.
func (d *director) until(what string, cue func(v *app.Viewer) bool) {
	d.t.Helper()
	start := time.Now()
	var stuck *app.Status
	d.cues <- func(v *app.Viewer) bool {
		if time.Since(start) > time.Minute {
			stuck = new(v.Status())
		}
		return stuck != nil || cue(v)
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

func (d *director) do(work func(v *app.Viewer)) {
	d.t.Helper()
	d.until("the window draws", func(v *app.Viewer) bool {
		work(v)
		return true
	})
}
