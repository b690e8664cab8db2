package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"example.com/kernelscope/interop"
	"example.com/kernelscope/interop/lab"
	"example.com/kernelscope/render/window"
)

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
	Opened   func(interop.Info) // called once the device is open
	Problem  func(error)        // called for each failure that the window shows
	Stuck    func(error)        // called on another goroutine if a fault has blocked the window for good; it should end the process

	Check   bool          // start with the kernels checked
	Timeout time.Duration // for the kernels of one frame; zero for none
	Trace   string        // a file for the timeline of events, written when the window closes; may be empty
	// Restart is for the viewer command, and replaces the process with a new one. With it the window takes
	// standard output for its console, keeps work in the user's folders, asks before it loses any, and exports sequences.
	Restart func() error
}

// Viewer is a workspace in a window. Its methods are for the overlay, on the window's thread.
type Viewer struct {
	*crew
	ctx       context.Context
	workspace *Workspace
	job       WindowJob
	window    *window.Window
	device    *device
	keeper    *keeper
	sentry    *remote // tries frames first, where the kernels run in this process

	player      player
	view        view
	opening     opening
	reloads     reloads
	sheets      []*Sheet
	history     history
	browser     browser
	inspector   inspector
	table       table
	console     console
	gallery     gallery
	journal     journal
	export      *export
	exportNotes []string // what the last export has had to say
	routing     routing

	pipelineFile pipelineFile
	experiments  map[lab.Mistake]*experiment

	problem error // of the graph as a whole
	notice  Notice
	draws   int // how many are owed
	leaving bool
	quit    bool
	fatal   error
}

// RunWindow shows the pipeline until the window is closed or the context ends.
func RunWindow(ctx context.Context, job WindowJob) (err error) {
	job.Route.Profile = true
	tracer, err := newTracer(job.Trace)
	err = cmp.Or(err, job.Route.Prepare())
	if err != nil {
		return err
	}
	life, end := context.WithCancel(ctx)
	defer end()
	v := &Viewer{ctx: life, job: job, player: player{playing: true}, inspector: newInspector(), experiments: map[lab.Mistake]*experiment{}}
	defer v.journal.close()
	first, err := v.firstOrigins()
	if err != nil {
		return err
	}
	if err := v.openWindow(); err != nil {
		return err
	}
	defer v.close()
	defer v.device.trace(tracer, job.Trace, &err)()
	defer end()
	v.Check(job.Check)
	v.startReloads()
	v.begin(first)
	overlay, err := job.Overlay(v.window)
	if err != nil {
		return err
	}
	defer overlay.Close()
	job.Opened(v.device.bridge.Info())
	defer context.AfterFunc(life, v.window.Wake)() // not ctx, which ends a moment before the loop can see it
	v.awaitOpening()
	if v.fatal == nil {
		v.window.Show()
	}
	return v.loop(overlay)
}

func (v *Viewer) standalone() bool { return v.job.Restart != nil }

func (v *Viewer) openWindow() (err error) {
	v.window, err = window.Open("Kernelscope", false)
	if errors.Is(err, window.ErrNoDisplay) {
		return fmt.Errorf("%w; open the viewer on a desktop, or write a file with: viewer render -i IN -k KERNEL -o OUT.png", err)
	} else if err != nil {
		return err
	}
	v.crew, v.view.port = newCrew(v.window.Wake), image.Rect(0, 0, v.window.Size().W, v.window.Size().H)
	v.device, err = openDevice(v.ctx, v.window.GL, v.job.Route)
	if err == nil {
		err = v.employWorker()
	}
	if err != nil {
		v.window.GL.Close()
	}
	return err
}

func (v *Viewer) loop(overlay Overlay) error {
	v.redraw()
	for !v.quit && v.fatal == nil && v.ctx.Err() == nil {
		// An interface takes one event a draw, so that quick clicks are not lost.
		if events := v.window.Wait(v.sleep()); events > 0 {
			v.draws = max(v.draws, settleDraws) + events - 1
		}
		if v.window.Dismissed() {
			v.window.Stay()
			v.Leave()
		}
		v.Open(v.window.Dropped()...)
		v.serve()
		v.advance()
		if v.draws == 0 {
			continue
		}
		v.draws--
		delete(v.alarms, "draw")
		v.gallery.shown = false
		v.table.wanted = Excerpt{}
		v.setViewport(overlay.Layout(v))
		v.advance()
		if err := v.present(overlay); err != nil {
			return err
		}
	}
	v.signOff()
	return v.fatal
}

func (v *Viewer) present(overlay Overlay) error {
	t := v.device.tracer
	defer t.about(t.about(v.player.last.tick))
	err := t.onGL(displayEvent, func() error {
		err := v.show()
		if err == nil {
			overlay.Paint()
		}
		return err
	})
	if err != nil {
		return err
	}
	return t.onHost(swapEvent, func() error {
		v.window.Swap()
		return nil
	})
}

// sleep is how long nothing is due. Negative means until an event.
func (v *Viewer) sleep() time.Duration {
	switch {
	case v.draws > 0 || len(v.inbox) > 0:
		return 0
	case v.animating() && !v.player.busy():
		return v.quiet(max(time.Until(v.player.due), 0))
	}
	return v.quiet(-1)
}

func (v *Viewer) redraw() { v.draws = max(v.draws, settleDraws) }

func (v *Viewer) drawOnce() { v.draws = max(v.draws, 1) }

// DrawIn has the window drawn again within that time, since otherwise nothing is drawn between events.
func (v *Viewer) DrawIn(delay time.Duration) { v.within("draw", delay, v.drawOnce) }

// Leave closes the window, or if that would lose work sets Status.Leaving until Quit or Stay.
func (v *Viewer) Leave() {
	v.leaving = v.standalone() && v.unsavedWork()
	v.quit = !v.leaving
	v.redraw()
}

// Stay takes back a Leave.
func (v *Viewer) Stay() { v.leaving = false }

// Quit closes the window.
func (v *Viewer) Quit() { v.quit = true }

// close leaves the handles to the system if a kernel or a build does not end, since freeing them would wait for it.
func (v *Viewer) close() {
	v.reloads.watcher.close()
	v.keeper.dismiss()
	v.gallery.keeper.dismiss()
	v.CancelExport()
	if !v.disband() || v.device.lost {
		return
	}
	v.keeper.sweep()
	v.player.closeReels()
	v.console.close()
	v.gallery.close()
	v.inspector.close()
	for _, e := range v.experiments {
		e.close()
	}
	v.view.timer.Close()
	if v.device.board != nil {
		v.device.board.Close()
	}
	v.device.close()
}
