package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/mainloop"
	"example.com/kernelscope/app/session"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render/window"
)

// firstBuildWait is how long the window stays hidden while the first kernels build, so that a quick start never shows an
// empty window.
const firstBuildWait = time.Second

// Overlay is the user interface that is drawn over the picture.
type Overlay interface {
	// Layout reads the viewer, sends it commands, and returns the part of the window that is left for the picture.
	Layout(v *Viewer) image.Rectangle
	// Paint draws the last layout.
	Paint()
	Close()
}

// WindowJob describes a window to open.
type WindowJob struct {
	Pipeline workspace.Pipeline
	Route    interop.Options
	Check    bool          // The window starts with the kernels being checked.
	Timeout  time.Duration // The limit for the kernels of one frame, or zero for no limit.
	Trace    string        // A file for the timeline of events, written when the window closes. It may be empty.

	Overlay func(*window.Window) (Overlay, error)
	// Opened is called when the device is open, and after each change of route.
	Opened func(interop.Info)
	// Problem is called for each failure that the window shows.
	Problem func(error)
	// Restart replaces the process by a new one with the same arguments. It returns only if that fails.
	Restart func() error
	// Stuck is called on another goroutine if Restart has failed after a fault. It should end the process.
	Stuck func(error)
}

// RunWindow shows the pipeline until the window is closed or the context ends.
func RunWindow(ctx context.Context, job WindowJob) (err error) {
	job.Route.Profile = true
	tracer, err := engine.NewFileTracer(job.Trace)
	if err := cmp.Or(err, job.Route.Prepare()); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	v := &Viewer{job: job, Document: new(workspace.Document), ShaderAPI: cmp.Or(job.Pipeline.Shaders, workspace.AutoShaders)}
	v.Loop = mainloop.New(ctx, func() { v.window.Wake() })
	v.Messages = mainloop.NewMessages(v.Loop, job.Problem)
	v.Editor = editor.New(v.Loop, v.Messages, v.Document)
	start, err := session.ReadInitialWorkspace(ctx, job.Pipeline, v.Document, v.Editor, job.Problem)
	if err != nil {
		return err
	}

	if err := v.openWindow(ctx); err != nil {
		return err
	}
	v.engine.StartTracing(tracer)
	v.Player.SetChecking(job.Check)
	v.wireSession(start)
	defer func() {
		cancel()
		err = errors.Join(err, v.engine.SaveTrace())
		v.close()
	}()

	overlay, err := job.Overlay(v.window)
	if err != nil {
		return err
	}
	defer overlay.Close()
	job.Opened(v.engine.Bridge.Info())
	stopWaking := context.AfterFunc(ctx, v.window.Wake)
	defer stopWaking()

	v.Loop.RunWhile(v.Opener.Busy, firstBuildWait)
	if v.Opener.Fatal() == nil {
		v.window.Show()
	}
	return v.run(overlay)
}

func (v *Viewer) openWindow(ctx context.Context) (err error) {
	v.window, err = window.Open("Kernelscope", false)
	if errors.Is(err, window.ErrNoDisplay) {
		return fmt.Errorf("%w; open the viewer on a desktop, or write a file with: viewer render -i IN -k KERNEL -o OUT.png", err)
	} else if err != nil {
		return err
	}

	v.window.GL.LimitLoops()
	v.engine, err = engine.Open(ctx, v.window.GL, v.job.Route)
	if err == nil {
		v.wirePlayback()
		err = v.wireDebugger()
	}
	if err == nil {
		err = v.placeKernels()
	}
	if err != nil {
		v.window.GL.Close()
	}
	return err
}

// run is the window's loop. It sleeps until there is an event, a result from the background, a timer or a frame that is due.
func (v *Viewer) run(overlay Overlay) error {
	v.Loop.Redraw()
	for v.exit != exitConfirmed && v.Opener.Fatal() == nil && v.Loop.Context.Err() == nil {
		events := v.window.Wait(v.sleepTime())
		v.Loop.DrawForEvents(events)
		if v.window.CloseRequested() {
			v.window.CancelClose()
			v.RequestExit()
		}
		v.Browser.Open(v.window.TakeDroppedFiles()...)
		v.Loop.RunDue()
		v.update()
		if !v.Loop.TakeDraw() {
			continue
		}

		v.Gallery.BeforeLayout()
		v.BufferTable.BeforeLayout()
		v.Intermediates.BeforeLayout()
		v.Viewport.SetArea(overlay.Layout(v))
		if v.Viewport.Settling() {
			v.Loop.Redraw()
		}
		v.update() // The layout has carried out the user's commands.
		if err := v.present(overlay); err != nil {
			return err
		}
	}
	v.saveBeforeExit()
	return v.Opener.Fatal()
}

func (v *Viewer) sleepTime() time.Duration { return v.Loop.SleepTime(v.Player.SleepTime()) }

// update lets each part start the work that is due. The router and the table need an idle engine, so they go before the player.
func (v *Viewer) update() {
	v.Reloader.FollowShaderPolicy(v.shaderPolicy())
	v.Debugger.Update()
	v.Inspector.Update()
	v.Gallery.Update()
	v.Intermediates.Update()
	if !v.Player.Busy() {
		if !v.Gallery.Busy() && !v.Thumbnails.Busy() {
			v.Router.Update()
		}
		v.Thumbnails.Update()
		v.Exporter.Update()
		v.BufferTable.Update()
		v.VertexPicker.Update()
		v.DebugTarget.Update()
	}
	v.Player.Update()
}

// present draws the picture and the interface, and swaps the buffers.
func (v *Viewer) present(overlay Overlay) error {
	draw := func() error {
		if err := v.Inspector.Draw(v.window.Size()); err != nil {
			return err
		}
		overlay.Paint()
		return nil
	}
	return v.engine.BetweenTiles(func() error {
		return v.engine.Tracer.Present(v.Player.Shown().Run, draw, v.window.Swap)
	})
}
