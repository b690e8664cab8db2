// Package thumbnails keeps a small picture of each input and each node for the Graph panel.
//
// The viewed node's thumbnail is drawn from the window's result. The window's own frames fuse nodes and leave out those that
// the result does not need, so the other nodes run once more, at their full size, in a worker process of their own. That
// worker rests for most of the time, and its failures cost nothing but thumbnails.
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

// period is the least time between two updates.
const period = 200 * time.Millisecond

// maxSize is the size that every thumbnail fits into.
var maxSize = pixel.Size{W: 240, H: 136}

// Thumbnail is a small picture in sRGB.
type Thumbnail struct {
	Texture  uint32 // The GL name of the picture, or zero if there is none.
	Size     pixel.Size
	Outdated bool // It shows the node as it was when it was last viewed.
}

// Dependencies are the parts of the window that a Set works with.
type Dependencies struct {
	Loop     *mainloop.Loop
	Document *workspace.Document
	Engine   *engine.Engine
	Player   *playback.Player
}

// Set holds the thumbnails of a window.
type Set struct {
	deps    Dependencies
	runner  runner
	nodes   map[*workspace.Node]*image
	inputs  map[string]*image // By the input's name.
	retired []image

	wanted      bool // The last draw has asked for a thumbnail.
	due         time.Time
	shownSerial int // The serial of the frame that the viewed node's thumbnail was drawn from.
}

// New returns a set that has no thumbnails until a draw asks for one.
func New(deps Dependencies) *Set {
	return &Set{deps: deps, runner: newRunner(deps), nodes: map[*workspace.Node]*image{}, inputs: map[string]*image{}}
}

// BeforeLayout stops the updates, unless the layout asks for a thumbnail. It must be called only if the interface is really
// laid out.
func (s *Set) BeforeLayout() {
	s.wanted = false
	s.freeRetired()
}

// OfNode returns the thumbnail of a node's first output.
func (s *Set) OfNode(n *workspace.Node) Thumbnail {
	s.wanted = true
	return s.nodes[n].thumbnail()
}

// OfInput returns the thumbnail of the named input.
func (s *Set) OfInput(name string) Thumbnail {
	s.wanted = true
	return s.inputs[name].thumbnail()
}

// Busy reports whether nodes are being run for their thumbnails.
func (s *Set) Busy() bool { return s.runner.busy }

// Update renews the thumbnails that are due. The player must not be busy.
func (s *Set) Update() {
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
	if player.Shown().Serial != s.shownSerial {
		s.updateViewed()
	}
	if player.UpToDate() && !player.Halted() {
		s.runner.update(s.storeResults)
	}
}

func (s *Set) dropUnused() {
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

// retire takes an image's textures away. They are freed at the next layout, since the last layout is painted until then.
func (s *Set) retire(picture *image) {
	s.retired = append(s.retired, *picture)
	*picture = image{madeFrom: picture.madeFrom}
}

func (s *Set) freeRetired() {
	for i := range s.retired {
		s.retired[i].close()
	}
	s.retired = nil
}

func imageOf[K comparable](images map[K]*image, key K) *image {
	if images[key] == nil {
		images[key] = new(image)
	}
	return images[key]
}

// updateInputs shrinks each input that has a new picture, in the background.
func (s *Set) updateInputs() {
	doc := s.deps.Document
	for i, in := range doc.Inputs {
		name := doc.InputNames[i]
		target := imageOf(s.inputs, name)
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

func (s *Set) storePicture(target *image, picture *pixel.Image, space colorspace.Space) {
	if texture, err := engine.Upload(picture); err == nil {
		s.store(target, texture, space)
		texture.Close()
	}
}

func (s *Set) updateViewed() {
	shown := s.deps.Player.Shown()
	s.shownSerial = shown.Serial
	s.due = time.Now().Add(period)

	repeatable := s.deps.Document.RepeatableNodes()
	for n, picture := range s.nodes {
		picture.outdated = !slices.Contains(repeatable, n) || s.runner.failed
	}
	if front := s.deps.Engine.Front(); front != nil && !front.Size().IsVolume() && shown.Node != nil {
		s.store(imageOf(s.nodes, shown.Node), front, shown.Space)
	}
}

// storeResults takes the runner's textures, which are nil if it has failed.
func (s *Set) storeResults(nodes []*workspace.Node, textures []*render.Texture) {
	for i, n := range nodes {
		if textures == nil {
			imageOf(s.nodes, n).outdated = true
		} else {
			s.store(imageOf(s.nodes, n), textures[i], colorspace.Space{})
		}
	}
	s.deps.Loop.DrawOnce()
}

func (s *Set) store(target *image, picture *render.Texture, space colorspace.Space) {
	if target.shrunk != nil && target.shrunk.Size() != fittedSize(picture.Size()) {
		s.retire(target)
	}
	target.outdated = target.draw(s.deps.Engine.Painter, picture, space) != nil
	s.deps.Loop.DrawIn(0)
}

// StopWorker ends the worker, and with it any background work that waits for the worker.
func (s *Set) StopWorker() { s.runner.workers.Stop() }

// Close frees the thumbnails. StopWorker must have been called, and the background work must have ended.
func (s *Set) Close() {
	s.runner.close()
	s.freeRetired()
	for _, picture := range s.nodes {
		picture.close()
	}
	for _, picture := range s.inputs {
		picture.close()
	}
}
