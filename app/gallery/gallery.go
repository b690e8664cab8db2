// Package gallery shows a live preview of every built-in kernel, on a small copy of the user's first input.
//
// The [Gallery] runs one [Tile] at a time, in a worker process of its own, so that it never disturbs the user's graph.
package gallery

import (
	"slices"
	"time"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/isolation"
	"example.com/kernelscope/app/mainloop"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/kernels"
)

const (
	tileFPS = 15
	// cheapFrameTime is the longest frame time at which a tile plays by itself. A slower tile plays only under the pointer.
	cheapFrameTime = 10 * time.Millisecond
)

var tileSize = pixel.Size{W: 320, H: 200}

// Tile is the preview of one built-in.
type Tile struct {
	Name, Help string
	Texture    uint32 // The GL name of the picture, or zero until there is a picture.
	Frame      int
	Problem    string
}

// preview is a Tile with the workspace and the engine that make its picture.
type preview struct {
	Tile
	workspace *workspace.Workspace // nil until the tile has been opened
	engine    *engine.Engine
	inputName string // The input that the workspace was made from.
	due       time.Time
	frameTime time.Duration
}

// Gallery holds the previews. It creates them when they are first shown.
type Gallery struct {
	loop    *mainloop.Loop
	doc     *workspace.Document
	main    *engine.Engine // The window's engine, whose GL context and bridge the previews share.
	timeout time.Duration

	workers  *isolation.WorkerSupervisor
	previews []*preview
	visible  bool // The last draw showed the gallery.
	hovered  string
	busy     bool
}

// New returns a gallery on the device of the window's engine. The timeout limits each frame.
func New(loop *mainloop.Loop, doc *workspace.Document, main *engine.Engine, timeout time.Duration) *Gallery {
	workers := isolation.NewWorkerSupervisor(compute.Number(main.Bridge.CL.Device), isolation.ShaderBuildOptionsOf(main.GL))
	return &Gallery{loop: loop, doc: doc, main: main, timeout: timeout, workers: workers}
}

// BeforeLayout stops the previews, unless the coming draw calls Tiles.
func (g *Gallery) BeforeLayout() { g.visible = false }

// Tiles returns the previews, and keeps them playing for as long as each draw calls it. hovered names the tile under the
// pointer, and may be empty.
func (g *Gallery) Tiles(hovered string) (tiles []Tile) {
	g.visible = true
	g.hovered = hovered
	if g.previews == nil {
		g.createPreviews()
	}

	for _, p := range g.previews {
		tile := p.Tile
		if front := p.engine.Front(); front != nil {
			tile.Texture = front.Name()
			tile.Frame = p.workspace.Frame
		}
		tiles = append(tiles, tile)
	}
	return tiles
}

func (g *Gallery) createPreviews() {
	for planID, name := range kernels.Names() {
		e := engine.New(g.main.Bridge, g.main.GL)
		e.Mode = engine.WindowMode
		e.RunInWorker(g.workers, planID)
		g.previews = append(g.previews, &preview{Tile: Tile{Name: name}, engine: e})
	}
}

// Busy reports whether a preview is being opened or run.
func (g *Gallery) Busy() bool { return g.busy }

// SetBridge follows a change of route. The gallery must not be busy.
func (g *Gallery) SetBridge(bridge *interop.Bridge) {
	for _, p := range g.previews {
		p.engine.Bridge = bridge
	}
}

// Update opens a preview that is out of date, or else runs the next frame of the animated preview that is due first.
func (g *Gallery) Update() {
	if !g.visible || g.busy {
		return
	}
	var input workspace.Input
	if len(g.doc.Inputs) > 0 {
		input = g.doc.Inputs[0]
	}
	for _, p := range g.previews {
		if p.Problem == "" && (p.workspace == nil || p.inputName != input.Name) {
			g.open(p, input)
			return
		}
	}

	playing := slices.DeleteFunc(slices.Clone(g.previews), func(p *preview) bool { return !g.plays(p) })
	if len(playing) == 0 {
		return
	}
	next := slices.MinFunc(playing, func(a, b *preview) int { return a.due.Compare(b.due) })
	if wait := time.Until(next.due); wait > 0 {
		g.loop.WakeWithin("gallery", wait)
		return
	}
	next.workspace.Frame++
	g.runFrame(next, engine.NextFrame)
}

func (g *Gallery) plays(p *preview) bool {
	if p.Problem != "" || !p.engine.Plan.Animated {
		return false
	}
	// The first frames include the compiler's time, so they say nothing about the kernel's cost.
	return p.frameTime <= cheapFrameTime || p.workspace.Frame <= 1 || p.Name == g.hovered
}

func (g *Gallery) open(p *preview, input workspace.Input) {
	g.busy = true
	g.loop.Background(func() func() {
		w, err := previewWorkspace(p.Name, input, g.workers.Kernels)
		return func() {
			if err == nil {
				p.workspace = w
				p.inputName = input.Name
				p.Help = w.Nodes[0].Kernel.Help
				err = p.engine.Prepare(w, tileSize, w.PlainResultFormat(pixel.RGBA8))
			}
			g.finish(p, err)
			if err == nil {
				g.runFrame(p, engine.SameFrame)
			}
		}
	})
}

func (g *Gallery) runFrame(p *preview, step engine.Step) {
	g.busy = true
	start := time.Now()
	p.due = start.Add(time.Second / tileFPS)
	if err := p.engine.AttachWorker(); err != nil {
		g.finish(p, err)
		return
	}

	frame := p.engine.NewFrame(engine.BackgroundOptions{
		Background: g.loop.Background,
		Timeout:    g.timeout,
		OnDone: func(err error) {
			p.frameTime = time.Since(start)
			g.finish(p, err)
		},
	})
	frame.Start(p.workspace, step, plan.Show)
}

func (g *Gallery) finish(p *preview, err error) {
	g.busy = false
	if err != nil {
		p.Problem = err.Error()
	}
	g.loop.DrawOnce()
}

// StopWorker ends the gallery's worker, and with it any background work that waits for the worker.
func (g *Gallery) StopWorker() { g.workers.Stop() }

// Close frees the previews. StopWorker must have been called, and the background work must have ended.
func (g *Gallery) Close() {
	g.workers.FreeDead()
	for _, p := range g.previews {
		p.engine.Unload()
		p.engine.Painter.Close()
	}
}
