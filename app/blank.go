package app

import (
	"cmp"
	"image"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

const (
	transparentWarning = "the result is wholly transparent; check that the input has an alpha above 0, and that the kernel writes one, or render with --alpha drop"
	nanWarning         = "every pixel of the result is NaN; look for 0/0, or the root or logarithm of a negative number"
)

func noAlpha(c [4]float32) bool { return c[3] == 0 }

// isTransparent reads one pixel first, which mostly settles it.
func isTransparent(result *render.Texture) bool {
	if corner, err := result.ReadArea(image.Rect(0, 0, 1, 1)); err != nil || !corner.Every(noAlpha) {
		return false
	}
	picture := pixel.NewImage(result.Size(), result.Format())
	return result.Read(picture) == nil && picture.Every(noAlpha)
}

// blankFrames notices a run's results that show nothing.
type blankFrames struct {
	looking     sync.WaitGroup
	transparent atomic.Bool // any frame
	dark        atomic.Bool // the last frame, which is how NaN looks in integers
	nan         atomic.Bool
}

func (b *blankFrames) see(picture *pixel.Image, last bool) {
	transparent := picture.Every(noAlpha)
	if transparent {
		b.transparent.Store(true)
	}
	if last {
		b.dark.Store(transparent || picture.Every(func(c [4]float32) bool { return c[0]+c[1]+c[2] == 0 || hasNaN(c) }))
	}
}

func (b *blankFrames) warnings() []string {
	switch {
	case b.nan.Load():
		return []string{nanWarning}
	case b.transparent.Load():
		return []string{transparentWarning}
	}
	return nil
}

func hasNaN(c [4]float32) bool { return math.IsNaN(float64(c[0] + c[1] + c[2] + c[3])) }

// allNaN runs the frame again into floats, unless that would repeat what a kernel prints.
func (d *device) allNaN(w *Workspace) bool {
	if slices.ContainsFunc(w.Nodes, func(n *Node) bool { return strings.Contains(n.source.Text, "printf") }) {
		return false
	}
	if d.prepare(w, w.Inputs, w.size, pixel.RGBA32F) != nil {
		return false
	}
	picture := pixel.NewImage(d.result().Size(), pixel.RGBA32F)
	return cmp.Or(d.frame(w, true), d.result().Read(picture)) == nil && picture.Every(hasNaN)
}
