// Package thumbnails keeps a small picture of each input and each node for the Graph panel.
//
// The window's own frames fuse nodes and leave out those that the result does not need. So the nodes that are not viewed run
// once more, at their full size, in a worker process of their own. That worker rests for most of the time, and its failures
// cost nothing but thumbnails. The viewed node, and the nodes that cannot run again, get the pictures of the window's frame.
package thumbnails

import (
	"slices"
	"time"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/mainloop"
	"example.com/kernelscope/app/playback"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

const (
	// period is the least time between two updates.
	period = 200 * time.Millisecond

	// These limit a picture that is read back from the window's engine, since the window waits meanwhile.
	maxReadWhilePlaying = 4 << 20
	maxReadWhilePaused  = 64 << 20
)

// maxSize is the size that every thumbnail fits into.
var maxSize = pixel.Size{W: 240, H: 136}

// Thumbnail is a small picture in sRGB.
type Thumbnail struct {
	Texture  uint32 // The GL name of the picture, or zero if there is none.
	Size     pixel.Size
	Outdated bool // It shows the node as it was earlier.
}

// Dependencies are the parts of the window that a Set works with.
type Dependencies struct {
	Loop     *mainloop.Loop
	Document *workspace.Document
	Engine   *engine.Engine
	Player   *playback.Player
}

// Cache holds the thumbnails of a window.
type Cache struct {
	deps    Dependencies
	runner  backgroundRunner
	nodes   map[*workspace.Node]*thumbnailTextures
	inputs  map[string]*thumbnailTextures // By the input's name.
	retired []thumbnailTextures

	wanted      bool // The last draw has asked for a thumbnail.
	due         time.Time
	shownSerial int  // The serial of the window's frame that the thumbnails have last been taken from.
	wasPlaying  bool // The picture was playing then.
}

// New returns a set that has no thumbnails until a draw asks for one.
func New(deps Dependencies) *Cache {
	return &Cache{deps: deps, runner: newRunner(deps), nodes: map[*workspace.Node]*thumbnailTextures{}, inputs: map[string]*thumbnailTextures{}}
}

// BeforeLayout stops the updates, unless the layout asks for a thumbnail. It must be called only if the interface is really
// laid out.
func (s *Cache) BeforeLayout() {
	s.wanted = false
	s.freeRetired()
}

// OfNode returns the thumbnail of a node's first output.
func (s *Cache) OfNode(n *workspace.Node) Thumbnail {
	s.wanted = true
	return s.nodes[n].thumbnail()
}

// OfInput returns the thumbnail of the named input.
func (s *Cache) OfInput(name string) Thumbnail {
	s.wanted = true
	return s.inputs[name].thumbnail()
}

// Busy reports whether nodes are being run for their thumbnails.
func (s *Cache) Busy() bool { return s.runner.busy }

// Update renews the thumbnails that are due. The player must not be busy.
func (s *Cache) Update() {
	player := s.deps.Player
	if !s.wanted || !s.deps.Document.Bound() {
		return
	}
	s.dropUnused()

	if wait := time.Until(s.due); wait > 0 {
		s.deps.Loop.WakeWithin("thumbnails", wait)
		return
	}
	s.updateInputs()
	if player.Shown().Serial != s.shownSerial || s.wasPlaying && !player.Animating() {
		s.updateFromFrame()
	}
	if player.UpToDate() && !player.Halted() {
		s.runner.update(s.storeResults)
	}
}

func (s *Cache) dropUnused() {
	for n, picture := range s.nodes {
		if !slices.Contains(s.deps.Document.Nodes, n) {
			s.retire(picture)
			delete(s.nodes, n)
		}
	}
	for name, picture := range s.inputs {
		if !slices.Contains(s.deps.Document.InputNames, name) {
			s.retire(picture)
			delete(s.inputs, name)
		}
	}
}

// retire takes a thumbnail's textures away. They are freed at the next layout, since the last layout is painted until then.
func (s *Cache) retire(picture *thumbnailTextures) {
	s.retired = append(s.retired, *picture)
	*picture = thumbnailTextures{madeFrom: picture.madeFrom}
}

func (s *Cache) freeRetired() {
	for i := range s.retired {
		s.retired[i].close()
	}
	s.retired = nil
}

func texturesOf[K comparable](textures map[K]*thumbnailTextures, key K) *thumbnailTextures {
	if textures[key] == nil {
		textures[key] = new(thumbnailTextures)
	}
	return textures[key]
}

// updateInputs shrinks each input that has a new picture, in the background.
func (s *Cache) updateInputs() {
	doc := s.deps.Document
	for i, in := range doc.Inputs {
		name := doc.InputNames[i]
		target := texturesOf(s.inputs, name)
		if target.madeFrom == in.Picture {
			continue
		}
		target.madeFrom = in.Picture
		s.due = time.Now().Add(period)
		s.deps.Loop.Background(func() func() {
			small := in.Picture.Thumbnail(fittedSize(in.Picture.Size))
			return func() {
				if s.inputs[name] == target && target.madeFrom == in.Picture {
					s.storePicture(target, small, in.Space())
				}
			}
		})
	}
}

func (s *Cache) storePicture(target *thumbnailTextures, picture *pixel.Image, space colorspace.Space) {
	if texture, err := engine.Upload(picture); err == nil {
		s.store(target, texture, space)
		texture.Close()
	}
}

// updateFromFrame takes what the window's last frame offers.
func (s *Cache) updateFromFrame() {
	shown := s.deps.Player.Shown()
	s.shownSerial = shown.Serial
	s.wasPlaying = s.deps.Player.Animating()
	s.due = time.Now().Add(period)

	front := s.deps.Engine.Front()
	repeatable := s.deps.Document.RepeatableNodes()
	for _, n := range s.deps.Document.Nodes {
		switch {
		case n == shown.Node && front != nil && !front.Size().IsVolume():
			s.store(texturesOf(s.nodes, n), front, shown.Space)
		case s.runner.failed || !slices.Contains(repeatable, n):
			s.storeKeptOutput(n)
		}
	}
}

// storeKeptOutput takes a node's picture from the window's engine. If that has none, the thumbnail is out of date.
func (s *Cache) storeKeptOutput(n *workspace.Node) {
	target := texturesOf(s.nodes, n)
	target.outdated = true
	if s.deps.Player.Halted() || s.deps.Player.Shown().Plan != s.deps.Engine.Plan {
		return
	}

	limit := maxReadWhilePaused
	if s.wasPlaying {
		limit = maxReadWhilePlaying
	}
	switch picture := s.deps.Engine.NodePicture(n, limit); {
	case picture.Texture != nil:
		s.store(target, picture.Texture, picture.Space)
	case picture.Pixels != nil:
		s.storePicture(target, picture.Pixels.Thumbnail(fittedSize(picture.Pixels.Size)), picture.Space)
	}
}

// storeResults takes the runner's textures, which are nil if it has failed.
func (s *Cache) storeResults(nodes []*workspace.Node, textures []*render.Texture) {
	for i, n := range nodes {
		if textures == nil {
			texturesOf(s.nodes, n).outdated = true
			s.shownSerial = 0 // The window's frame may offer the picture.
		} else {
			s.store(texturesOf(s.nodes, n), textures[i], colorspace.Space{})
		}
	}
	s.deps.Loop.DrawOnce()
}

func (s *Cache) store(target *thumbnailTextures, picture *render.Texture, space colorspace.Space) {
	if target.shrunk != nil && target.shrunk.Size() != fittedSize(picture.Size()) {
		s.retire(target)
	}
	target.outdated = target.draw(s.deps.Engine.Painter, picture, space) != nil
	s.deps.Loop.DrawIn(0)
}

// StopWorker ends the worker, and with it any background work that waits for the worker.
func (s *Cache) StopWorker() { s.runner.workers.Stop() }

// Close frees the thumbnails. StopWorker must have been called, and the background work must have ended.
func (s *Cache) Close() {
	s.runner.close()
	s.freeRetired()
	for _, picture := range s.nodes {
		picture.close()
	}
	for _, picture := range s.inputs {
		picture.close()
	}
}
