package headless

import (
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
)

const nanWarning = "every pixel of the result is NaN; look for 0/0, or the root or logarithm of a negative number"

// blankDetector notices a task's results that show nothing.
type blankDetector struct {
	scanning       sync.WaitGroup
	anyTransparent atomic.Bool
	lastIsBlack    atomic.Bool // The last frame is black, which is how NaN looks in integers.
	lastIsNaN      atomic.Bool
}

// scan looks at one result. It is safe on any goroutine.
func (b *blankDetector) scan(picture *pixel.Image, isLastFrame bool) {
	transparent := picture.Every(engine.HasZeroAlpha)
	if transparent {
		b.anyTransparent.Store(true)
	}
	if isLastFrame {
		isBlack := func(c [4]float32) bool { return c[0]+c[1]+c[2] == 0 || hasNaN(c) }
		b.lastIsBlack.Store(transparent || picture.Every(isBlack))
	}
}

func (b *blankDetector) warnings() []string {
	switch {
	case b.lastIsNaN.Load():
		return []string{nanWarning}
	case b.anyTransparent.Load():
		return []string{engine.TransparentWarning}
	}
	return nil
}

// checkForNaN runs a black last frame again into floats, to see whether it is NaN. It does not if the check of the kernels is
// on, which finds NaN itself, or if that would repeat what a kernel prints.
func (b *blankDetector) checkForNaN(e *engine.Engine, w *workspace.Workspace) {
	b.scanning.Wait()
	prints := slices.ContainsFunc(w.Nodes, func(n *workspace.Node) bool { return strings.Contains(n.Source.Text, "printf") })
	if !b.lastIsBlack.Load() || e.OnFinding != nil || prints {
		return
	}

	// The outputs are written already, so a failure here only means that there is no warning.
	if err := e.Prepare(w, w.Size, w.PlainResultFormat(pixel.RGBA32F)); err != nil {
		return
	}
	if err := e.Run(w, engine.SameFrame, plan.Show); err != nil {
		return
	}
	picture := pixel.NewImage(e.ResultSize(), pixel.RGBA32F)
	if err := e.Result().Read(picture); err == nil {
		b.lastIsNaN.Store(picture.Every(hasNaN))
	}
}

func hasNaN(c [4]float32) bool { return math.IsNaN(float64(c[0] + c[1] + c[2] + c[3])) }
