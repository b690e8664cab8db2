package app

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/render"
)

const transparentWarning = "the result is wholly transparent; check that the kernel writes its output, with an alpha above 0"

func noAlpha(c [4]float32) bool { return c[3] == 0 }

func isTransparent(result *render.Texture) bool {
	picture := pixel.NewImage(result.Size(), result.Format())
	return result.Read(picture) == nil && picture.Every(noAlpha)
}

// blankFrames notices results that show nothing.
type blankFrames struct {
	transparent bool // any frame
	dark        bool // the last frame, which is how NaN looks in integers
}

func (b *blankFrames) see(picture *pixel.Image) {
	transparent := picture.Every(noAlpha)
	b.transparent = b.transparent || transparent
	b.dark = transparent || picture.Every(func(c [4]float32) bool { return c[0]+c[1]+c[2] == 0 })
}

func (b *blankFrames) warnings(d *device, w *Workspace) []string {
	switch {
	case b.dark && d.allNaN(w):
		return []string{"every pixel of the result is NaN; look for 0/0, or the root or logarithm of a negative number"}
	case b.transparent:
		return []string{transparentWarning}
	}
	return nil
}

// allNaN runs the frame again into floats, unless that would repeat what a kernel prints.
func (d *device) allNaN(w *Workspace) bool {
	if slices.ContainsFunc(w.Nodes, func(n *Node) bool { return strings.Contains(n.source.Text, "printf") }) {
		return false
	}
	size := d.result().Size()
	if d.prepare(w, w.Inputs, size, pixel.RGBA32F) != nil {
		return false
	}
	picture := pixel.NewImage(size, pixel.RGBA32F)
	return cmp.Or(d.frame(w, true), d.result().Read(picture)) == nil &&
		picture.Every(func(c [4]float32) bool { return math.IsNaN(float64(c[0] + c[1] + c[2] + c[3])) })
}
