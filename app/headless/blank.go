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
	anyVaried      atomic.Bool
	last           pixel.Appearance // The last frame's appearance. It may be read once scanning is done.

	// explanations holds the warning for each appearance. It is filled when the last frame runs, because the workspace has
	// moved on to the next task by the time that the frame is scanned.
	explanations map[pixel.Appearance]string
	outOfView    string
	lastIsNaN    bool
}

// scan looks at one result. It is safe on any goroutine.
func (b *blankDetector) scan(picture *pixel.Image, isLastFrame bool) {
	appearance := picture.Appearance(pixel.AsStored)
	if appearance == pixel.Transparent {
		b.anyTransparent.Store(true)
	}
	if appearance == pixel.Varied {
		b.anyVaried.Store(true)
	}
	if isLastFrame {
		b.last = appearance
	}
}

// noteLastFrame must be called right after the task's last frame has run.
func (b *blankDetector) noteLastFrame(e *engine.Engine, w *workspace.Workspace) {
	b.outOfView = e.OutOfViewWarning(w)
	b.explanations = w.BlankExplanations()
}

func (b *blankDetector) warnings() (warnings []string) {
	switch {
	case b.lastIsNaN:
		return []string{nanWarning}
	case b.outOfView != "":
		return []string{b.outOfView}
	case b.anyTransparent.Load():
		warnings = append(warnings, engine.TransparentWarning)
	}
	if explanation := b.explanations[b.last]; explanation != "" && !b.anyVaried.Load() {
		warnings = append(warnings, explanation)
	}
	return warnings
}

// checkForNaN runs a black last frame again into floats, to see whether it is NaN. It does not if the check of the kernels is
// on, which finds NaN itself, or if that would repeat what a kernel prints.
func (b *blankDetector) checkForNaN(e *engine.Engine, w *workspace.Workspace) {
	b.scanning.Wait()
	prints := slices.ContainsFunc(w.Nodes, func(n *workspace.Node) bool { return strings.Contains(n.Source.Text, "printf") })
	if b.last != pixel.Black && b.last != pixel.Transparent || e.Check || prints {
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
		b.lastIsNaN = picture.Every(hasNaN)
	}
}

func hasNaN(c [4]float32) bool { return math.IsNaN(float64(c[0] + c[1] + c[2] + c[3])) }
