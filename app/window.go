package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"sync"
	"time"

	"example.com/kernelscope/interop"
	"example.com/kernelscope/render"
	"example.com/kernelscope/render/window"
)

const windowFPS = 60

// settleDraws is how often an immediate-mode interface must be drawn after an event to come to rest.
const settleDraws = 3

// Overlay is the user interface over the picture.
type Overlay interface {
	// Layout reads the viewer, sends it commands, and returns the part of the window that is left for the picture.
	Layout(v *Viewer) image.Rectangle
	Paint()
	Close()
}

// WindowJob is a session in a window.
type WindowJob struct {
	Pipeline Pipeline
	Route    interop.Options
	Overlay  func(*window.Window) (Overlay, error)
	Opened   func(interop.Info) // called once the pipeline is ready to run
	Problem  func(error)        // called for each failure that the window shows
	Stuck    func(error)        // called on another goroutine if a fault has blocked the window for good; it should end the process
}

// Viewer is a workspace in a window. Its methods are for the overlay, on the window's thread.
type Viewer struct {
	workspace *Workspace
	job       WindowJob
	window    *window.Window
	device    *device

	inbox   chan func() // work that other goroutines hand to the window's thread
	closing chan struct{}
	player  player
	view    view
	reloads reloads
	problem error // of the chain as a whole
	draws   int   // how many are owed
	quit    bool
}

// RunWindow shows the pipeline until the window is closed or the context ends.
func RunWindow(ctx context.Context, job WindowJob) error {
	if p := &job.Pipeline; len(p.Kernels)+len(p.Inputs) == 0 && p.File == "" {
		p.Kernels = []string{"julia"}
	}
	job.Pipeline.Kernels = job.Pipeline.defaultKernel()
	job.Route.Profile = true
	if err := job.Route.Prepare(); err != nil {
		return err
	}
	w, err := newWorkspace(job.Pipeline)
	if err == nil {
		err = w.readInputs(ctx)
	}
	if err != nil {
		return err
	}
	w.FPS = cmp.Or(w.FPS, windowFPS)
	v := &Viewer{workspace: w, job: job, inbox: make(chan func(), 64), closing: make(chan struct{}), player: player{playing: true, inspect: true}}
	v.window, err = window.Open("Kernelscope", false)
	if errors.Is(err, window.ErrNoDisplay) {
		return fmt.Errorf("%w; open the viewer on a desktop, or write a file with: viewer render -i IN -k KERNEL -o OUT.png", err)
	} else if err != nil {
		return err
	}
	d, err := openDevice(ctx, v.window.GL, job.Route)
	if err != nil {
		v.window.GL.Close()
		return err
	}
	v.adopt(d)
	defer v.close()
	v.view.port = image.Rect(0, 0, v.window.Size().W, v.window.Size().H)
	if err := v.device.bindAll(w); err != nil {
		return err
	}
	if err := v.replan(); err != nil {
		return err
	}
	overlay, err := job.Overlay(v.window)
	if err != nil {
		return err
	}
	defer overlay.Close()
	v.startReloads()
	job.Opened(v.device.bridge.Info())
	defer context.AfterFunc(ctx, v.window.Wake)()
	v.window.Show()
	return v.loop(ctx, overlay)
}

func (v *Viewer) adopt(d *device) { v.device, d.lazy, d.live = d, true, true }

func (v *Viewer) loop(ctx context.Context, overlay Overlay) error {
	v.draws = settleDraws
	for !v.quit && !v.window.Dismissed() && ctx.Err() == nil {
		// An interface takes one event a draw, so that quick clicks are not lost.
		if events := v.window.Wait(v.sleep()); events > 0 {
			v.draws = max(v.draws, settleDraws) + events - 1
		}
		for len(v.inbox) > 0 {
			(<-v.inbox)()
		}
		if err := v.advance(ctx); err != nil {
			return err
		}
		if v.draws == 0 {
			continue
		}
		v.draws--
		v.setViewport(overlay.Layout(v))
		if err := v.advance(ctx); err != nil {
			return err
		}
		if err := v.show(); err != nil {
			return err
		}
		overlay.Paint()
		v.window.Swap()
	}
	return nil
}

// sleep is how long nothing is due. Negative means until an event.
func (v *Viewer) sleep() time.Duration {
	switch {
	case v.draws > 0:
		return 0
	case v.player.running:
		return slowTick
	case v.animating():
		return max(time.Until(v.player.due), 0)
	}
	return -1
}

func (v *Viewer) show() error {
	var picture *render.Texture
	var at render.Placement
	if v.device.front != nil {
		picture, at = v.device.front.texture, v.placement()
	}
	v.view.timer.Begin(v.window.GL)
	defer v.view.timer.End()
	return v.device.painter.Show(v.window.Size(), picture, at)
}

// post runs work on the window's thread, from any other.
func (v *Viewer) post(work func()) {
	select {
	case v.inbox <- work:
		v.window.Wake()
	case <-v.closing:
	}
}

// report shows a failure of the chain as a whole, or with nil clears it.
func (v *Viewer) report(err error) {
	if err != nil && (v.problem == nil || v.problem.Error() != err.Error()) {
		v.job.Problem(err)
	}
	v.problem, v.draws = err, max(v.draws, settleDraws)
}

// close leaves the handles to the system if a kernel or a build does not end, since freeing them would wait for it.
func (v *Viewer) close() {
	close(v.closing)
	v.reloads.watcher.close()
	if v.device.lost || !waitAWhile(&v.player.waiting) || !waitAWhile(&v.reloads.building) {
		return
	}
	v.view.timer.Close()
	v.device.close()
}

func waitAWhile(group *sync.WaitGroup) (done bool) {
	ended := make(chan struct{})
	go func() {
		group.Wait()
		close(ended)
	}()
	select {
	case <-ended:
		return true
	case <-time.After(time.Second):
		return false
	}
}
