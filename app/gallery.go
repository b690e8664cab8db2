package app

import (
	"cmp"
	"slices"
	"time"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/kernels"
)

const (
	tileFPS = 15
	// cheapTile is the longest that a tile's frame may take for it to move unless it is pointed at.
	cheapTile = 10 * time.Millisecond
)

var tileSize = pixel.Size{W: 320, H: 200}

// Tile is a built-in, running on a small copy of the first input.
type Tile struct {
	Name, Help string
	Texture    uint32 // GL's name; zero until there is a picture
	Problem    string
}

// gallery runs its tiles one at a time in a worker of their own, so that the graph's device is left alone.
type gallery struct {
	keeper  keeper
	tiles   []*tile
	shown   bool // in the last draw
	hovered string
	busy    bool
}

type tile struct {
	Tile
	workspace *Workspace
	device    *device
	of        string // the name of its input
	due       time.Time
	took      time.Duration
}

// Gallery returns the built-ins, and keeps them running for as long as each draw calls it.
func (v *Viewer) Gallery(hovered string) (tiles []Tile) {
	g := &v.gallery
	g.shown = true
	g.hovered = hovered
	if g.tiles == nil {
		g.keeper.device = v.keeper.device
		for tenant, name := range kernels.Names() {
			d := newDevice(v.device.bridge, v.device.gl)
			d.live = true
			d.lazy = true
			d.flown = true
			d.remote = &remote{keeper: &g.keeper, tenant: tenant}
			g.tiles = append(g.tiles, &tile{Tile: Tile{Name: name}, device: d})
		}
	}
	for _, t := range g.tiles {
		tiles = append(tiles, t.Tile)
		if t.device.front != nil {
			tiles[len(tiles)-1].Texture = t.device.front.texture.Name()
		}
	}
	return tiles
}

func (v *Viewer) advanceGallery() {
	g := &v.gallery
	input := Input{}
	if !g.shown || g.busy {
		return
	}
	if inputs := v.workspace.Inputs; len(inputs) > 0 {
		input = inputs[0]
	}
	if i := slices.IndexFunc(g.tiles, func(t *tile) bool { return t.Problem == "" && (t.workspace == nil || t.of != input.Name) }); i >= 0 {
		v.openTile(g.tiles[i], input)
		return
	}
	moving := slices.DeleteFunc(slices.Clone(g.tiles), func(t *tile) bool {
		return t.Problem != "" || !t.device.plan.Animated || t.took > cheapTile && t.workspace.Frame > 1 && t.Name != g.hovered
	})
	if len(moving) == 0 {
		return
	}
	t := slices.MinFunc(moving, func(a, b *tile) int { return a.due.Compare(b.due) })
	if wait := time.Until(t.due); wait > 0 {
		v.within("gallery", wait, func() {})
		return
	}
	t.workspace.Frame++
	v.runTile(t, false)
}

func (v *Viewer) openTile(t *tile, input Input) {
	v.gallery.busy = true
	v.aside(func() func() {
		w, err := v.gallery.workspaceFor(t.Name, input)
		return func() {
			if err == nil {
				t.workspace = w
				t.of = input.Name
				t.Help = w.Nodes[0].Kernel.Help
				err = t.device.prepare(w, w.Inputs, tileSize, pixel.RGBA8)
			}
			v.landTile(t, err)
			if err == nil {
				v.runTile(t, true)
			}
		}
	})
}

func (g *gallery) workspaceFor(name string, input Input) (w *Workspace, err error) {
	if input.picture == nil {
		input, err = sampleInput()
	}
	if err != nil {
		return nil, err
	}
	w, err = newWorkspace(Pipeline{Kernels: []string{name}, FPS: tileFPS})
	if err != nil {
		return nil, err
	}
	w.Inputs = []Input{{Name: input.Name, picture: input.picture.Thumbnail(tileSize)}}
	if err := w.bindAll(g.keeper.kernelsOf); err != nil {
		return nil, err
	}
	for len(w.Inputs) < w.Nodes[0].Kernel.Inputs() {
		w.Inputs = append(w.Inputs, Input{Name: "a pattern", picture: stripes(w.Inputs[0].picture)})
	}
	w.Nodes[0].lendTables()
	return w, cmp.Or(w.makeExplicit(), w.mend())
}

// stripes is a picture to mix with another.
func stripes(like *pixel.Image) *pixel.Image {
	m := pixel.NewImage(like.Size, like.Format)
	for y := range m.Size.H {
		for x := range m.Size.W {
			m.Set(x, y, [][4]float32{{0.9, 0.5, 0.1, 0.7}, {0.1, 0.4, 0.8, 0.2}}[(x+y)/16%2])
		}
	}
	return m
}

func (v *Viewer) runTile(t *tile, first bool) {
	v.gallery.busy = true
	t.due = time.Now().Add(time.Second / tileFPS)
	if _, err := t.device.remote.attach(); err != nil {
		v.landTile(t, err)
		return
	}
	f := &flight{device: t.device, crew: v.crew, timeout: v.job.Timeout}
	f.landed = func(err error) {
		t.took = time.Since(f.started)
		v.landTile(t, err)
	}
	f.takeOff(t.workspace, first, plan.Show)
}

func (v *Viewer) landTile(t *tile, err error) {
	v.gallery.busy = false
	if err != nil {
		t.Problem = err.Error()
	}
	v.drawOnce()
}

func (g *gallery) close() {
	g.keeper.sweep()
	for _, t := range g.tiles {
		t.device.unload()
		t.device.painter.Close()
	}
}
