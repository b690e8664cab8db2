// Package app wires the parts of the window together, and runs the window's loop.
//
// [RunWindow] opens the window. A [Viewer] holds one of each part, and the interface reads and commands the parts through
// it. The parts are the packages below this one. Those for the commands without a window are headless, bench and kernelinfo.
//
// Whatever opens a device must run on a goroutine that is locked to its thread.
package app

import (
	"fmt"

	"example.com/kernelscope/app/debugger"
	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/export"
	"example.com/kernelscope/app/gallery"
	"example.com/kernelscope/app/inspector"
	"example.com/kernelscope/app/isolation"
	"example.com/kernelscope/app/mainloop"
	"example.com/kernelscope/app/playback"
	"example.com/kernelscope/app/profiler"
	"example.com/kernelscope/app/recovery"
	"example.com/kernelscope/app/reload"
	"example.com/kernelscope/app/session"
	"example.com/kernelscope/app/thumbnails"
	"example.com/kernelscope/app/userfiles"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render/window"
)

// Viewer holds the parts of one window. They must be used on the window's thread only.
type Viewer struct {
	Loop     *mainloop.Loop
	Messages *mainloop.Messages
	Document *workspace.Document // It is for reading. The commands below change it.

	// The commands that open, change and save the user's work.
	Opener   *session.Opener
	Browser  *session.FileHandler
	Graph    *session.GraphEditor
	Inputs   *session.InputLoader
	Saver    *session.Saver
	Editor   *editor.Editor
	Reloader *reload.Reloader
	Exporter *export.Exporter
	Recent   *userfiles.RecentFiles

	// The parts that run frames and show them.
	Player     *playback.Player
	Viewport   *playback.Viewport
	Navigator  *playback.Navigator
	Router     *playback.Router
	Inspector  *inspector.Inspector
	Gallery    *gallery.Gallery
	Thumbnails *thumbnails.Cache

	// The debugging tools.
	Debugger       *debugger.Session
	DebugTarget    *debugger.Target
	Console        *debugger.Console
	BufferTable    *debugger.BufferTable
	Intermediates  *debugger.Intermediates
	VertexPicker   *debugger.VertexPicker
	InteropMonitor *debugger.InteropMonitor
	Lab            *debugger.Lab
	Profiler       *profiler.Profiler

	// ShaderAPI is the user's choice for all shaders. They are rebuilt when it changes.
	ShaderAPI workspace.ShaderAPI

	job       WindowJob
	window    *window.Window
	engine    *engine.Engine
	workers   *isolation.WorkerSupervisor
	watcher   *reload.Watcher
	data      *reload.DataReloader
	autosaver *recovery.Autosaver
	exit      exitState
}

// wirePlayback creates the parts that run frames and show them. The window and the engine must be open.
func (v *Viewer) wirePlayback() {
	v.workers = isolation.NewWorkerSupervisor(compute.Number(v.engine.Bridge.CL.Device), isolation.ShaderBuildOptionsOf(v.engine.GL))
	v.Viewport = playback.NewViewport(v.window.Size())
	v.Player = playback.NewPlayer(playback.Dependencies{
		Loop: v.Loop, Messages: v.Messages, Document: v.Document, Engine: v.engine, Workers: v.workers, Viewport: v.Viewport,
	})
	v.Player.Timeout = v.job.Timeout
	v.Player.OnFatalFault = v.restartAfterFault
	v.Navigator = playback.NewNavigator(v.Player)
	v.Gallery = gallery.New(v.Loop, v.Document, v.engine, v.job.Timeout)
	v.Thumbnails = thumbnails.New(thumbnails.Dependencies{Loop: v.Loop, Document: v.Document, Engine: v.engine, Player: v.Player})

	v.Inspector = inspector.New(inspector.Dependencies{
		Loop: v.Loop, Messages: v.Messages, Engine: v.engine, Player: v.Player, Viewport: v.Viewport,
	})
	v.Viewport.PictureSize = v.Inspector.PictureSize
	v.Viewport.SideBySide = func() bool { return v.Inspector.Comparison() == inspector.SideBySide }

	v.Router = playback.NewRouter(v.Player, v.job.Route)
	v.Router.BeforeRunningInProcess = v.runKernelsInProcess
	v.Router.OnSwitched = func(bridge *interop.Bridge) {
		v.Gallery.SetBridge(bridge)
		v.job.Opened(bridge.Info())
	}
}

func (v *Viewer) wireDebugger() (err error) {
	parts := debugger.Dependencies{Loop: v.Loop, Messages: v.Messages, Document: v.Document, Engine: v.engine, Player: v.Player}
	v.DebugTarget = debugger.NewTarget(parts)
	v.BufferTable = debugger.NewBufferTable(parts)
	v.VertexPicker = debugger.NewVertexPicker(parts)
	v.wireStepDebugger(parts)
	v.InteropMonitor = debugger.NewInteropMonitor(parts)
	v.Lab = debugger.NewLab(parts)
	v.Console, err = debugger.NewConsole(parts)
	if err != nil {
		return err
	}

	v.engine.ReviseSource = v.Console.FilterSource
	v.Player.BeforePlan = func() {
		v.Console.BeforePlan(v.Document.Workspace)
		v.data.Check()
	}
	v.Player.BeforeFrame = func() {
		v.Console.MarkFrame(v.Document.Frame)
		v.InteropMonitor.BeforeFrame()
		v.DebugTarget.BeforeFrame()
	}
	v.Player.AfterFrame = v.DebugTarget.AfterFrame
	return nil
}

// placeKernels chooses the process in which the kernels run. On a CPU device with the copy route they run in the worker,
// where a crash costs nothing. A GPU or a sharing route needs the kernels in this process.
func (v *Viewer) placeKernels() error {
	v.engine.Mode = engine.WindowMode
	v.engine.NewShaderThread = v.window.NewThread
	bridge := v.engine.Bridge
	if bridge.CL.Device.GPU || bridge.Info().Route != interop.Copy {
		return v.runKernelsInProcess()
	}
	v.workers.SetStdout(v.Console.Output())
	v.engine.RunInWorker(v.workers, 0)
	return nil
}

func (v *Viewer) runKernelsInProcess() error {
	if err := v.Console.CaptureStdout(); err != nil {
		return err
	}
	return v.engine.RunInProcess(v.workers)
}

// wireSession creates the parts that open, change and save the user's work, and starts to build the first workspace.
func (v *Viewer) wireSession(start *session.InitialWorkspace) {
	var err error
	v.watcher, err = reload.NewWatcher(func(paths []string) {
		v.Loop.Post(func() { v.Opener.FilesChanged(paths) })
	})
	if err != nil {
		v.Messages.Warn(fmt.Errorf("saving a kernel will not reload it: %w", err))
	}
	reloading := reload.Dependencies{
		Loop: v.Loop, Messages: v.Messages, Document: v.Document, Editor: v.Editor, Player: v.Player, Workers: v.workers, Watcher: v.watcher,
	}
	v.Reloader = reload.New(reloading)
	v.data = reload.NewDataReloader(reloading)
	v.Reloader.FollowShaderPolicy(v.shaderPolicy())
	v.DebugTarget.IsBuilding = v.Reloader.Building
	v.autosaver = recovery.NewAutosaver(recovery.Dependencies{
		Loop: v.Loop, Messages: v.Messages, Document: v.Document, Editor: v.Editor, Player: v.Player,
	})
	v.Exporter = export.New(export.Dependencies{
		Loop: v.Loop, Messages: v.Messages, Document: v.Document, Engine: v.engine, Player: v.Player,
		Device: v.job.Route.Device, Timeout: v.job.Timeout, ShaderAPI: func() workspace.ShaderAPI { return v.ShaderAPI },
	})
	v.Profiler = profiler.New(profiler.Dependencies{Loop: v.Loop, Document: v.Document, Player: v.Player, Engine: v.engine, Exporter: v.Exporter})
	v.Document.OnChange = func() {
		v.autosaver.Changed()
		v.Profiler.NoteChange()
	}
	v.Recent = userfiles.LoadRecent()

	parts := session.Dependencies{
		Loop: v.Loop, Messages: v.Messages, Document: v.Document, Editor: v.Editor, Player: v.Player, Viewport: v.Viewport,
		Reloader: v.Reloader, Data: v.data, Watcher: v.watcher, Workers: v.workers, Autosaver: v.autosaver, Recent: v.Recent,
	}
	v.Opener = session.NewOpener(parts, start)
	v.Editor.OnRebuild = v.Opener.SourcesChanged
	v.Graph = session.NewGraphEditor(parts)
	v.Inputs = session.NewInputLoader(v.Graph)
	v.Browser = session.NewFileHandler(v.Opener, v.Graph, v.Inputs)
	v.Saver = session.NewSaver(v.Opener, v.Graph)
}

// shaderPolicy returns the policy that the window's device and tools call for now.
func (v *Viewer) shaderPolicy() workspace.ShaderPolicy {
	return v.engine.ShaderPolicy(v.ShaderAPI, v.Player.Checking() || v.Debugger.On())
}

// close frees everything. If a kernel, a shader or a build does not end, it leaves the handles to the operating system,
// since freeing them would wait for that work.
func (v *Viewer) close() {
	defer v.Opener.Close()
	defer v.autosaver.Close()
	v.watcher.Close()
	v.Player.Cancel()
	v.workers.Stop()
	v.Gallery.StopWorker()
	v.Thumbnails.StopWorker()
	v.Exporter.Cancel()
	v.Profiler.Cancel()
	if ended := v.Loop.Close(); !ended || v.engine.Lost {
		return
	}

	v.workers.FreeDead()
	v.Player.Close()
	v.Console.Close()
	v.Gallery.Close()
	v.Thumbnails.Close()
	v.Inspector.Close()
	v.Lab.Close()
	v.engine.Close()
}
