package app

import (
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/child"
	"example.com/kernelscope/internal/source"
	"example.com/kernelscope/interop"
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

	player    player
	view      view
	opening   opening
	reloads   reloads
	sheets    []*Sheet
	history   history
	browser   browser
	inspector inspector
	table     table
	console   console
	gallery   gallery
	journal   journal
	export    *export

	problem error // of the graph as a whole
	notice  Notice
	draws   int // how many are owed
	leaving bool
	quit    bool
	fatal   error
}

// RunWindow shows the pipeline until the window is closed or the context ends.
func RunWindow(ctx context.Context, job WindowJob) error {
	job.Route.Profile = true
	if err := job.Route.Prepare(); err != nil {
		return err
	}
	life, end := context.WithCancel(ctx)
	defer end()
	v := &Viewer{ctx: life, job: job, player: player{playing: true}, inspector: newInspector()}
	defer v.journal.close()
	first, err := v.firstOrigins()
	if err != nil {
		return err
	}
	if err := v.openWindow(); err != nil {
		return err
	}
	defer v.close()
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
	defer context.AfterFunc(ctx, v.window.Wake)()
	if v.awaitOpening(); v.fatal == nil {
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
	if v.device, err = openDevice(v.ctx, v.window.GL, v.job.Route); err == nil {
		err = v.employWorker()
	}
	if err != nil {
		v.window.GL.Close()
	}
	return err
}

// employWorker has a child build the user's kernels, and run them too where their crash would be this process's.
func (v *Viewer) employWorker() (err error) {
	d, cl := v.device, v.device.bridge.CL
	d.lazy, d.live, d.flown, d.revise = true, true, true, v.revise
	v.keeper = &keeper{device: compute.Number(cl.Device)}
	away := !cl.Device.GPU && d.bridge.Info().Route == interop.Copy
	if err := v.openConsole(!away); err != nil {
		return err
	}
	if away {
		v.keeper.prints, d.remote = v.console.in, &remote{keeper: v.keeper}
		return nil
	}
	v.sentry = &remote{keeper: v.keeper}
	d.build = func(src *source.Source) (*compute.Program, error) {
		if len(src.Depends) == 0 {
			return cl.Build(src)
		}
		built, err := v.keeper.build(src, true)
		if err != nil {
			return nil, err
		}
		return cl.Adopt(src, built.Binary, built.Kernels)
	}
	d.board, err = child.NewBoard()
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
		if v.advance(); v.draws == 0 {
			continue
		}
		v.draws--
		delete(v.alarms, "draw")
		v.gallery.shown, v.table.wanted = false, Excerpt{}
		v.setViewport(overlay.Layout(v))
		v.advance()
		if err := v.show(); err != nil {
			return err
		}
		overlay.Paint()
		v.window.Swap()
	}
	v.signOff()
	return v.fatal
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
	v.view.timer.Close()
	if v.device.board != nil {
		v.device.board.Close()
	}
	v.device.close()
}
