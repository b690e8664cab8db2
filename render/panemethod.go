package render

import (
	"cmp"
	"math"
	"time"

	"github.com/go-gl/gl/v4.5-core/gl"
)

// paneDrawMethod is a way to bring a pane to the screen. Both ways run the same shader.
type paneDrawMethod int

const (
	// fasterMethod times both ways on a GPU, and takes the faster. Software GL always rasterises.
	fasterMethod paneDrawMethod = iota
	// rasterise runs a fragment shader on the screen.
	rasterise
	// computeAndBlit runs a compute shader into a texture, and blits that to the screen. A data-centre GPU runs fragment
	// shaders on only a few of its cores, so this wins there unless the shader is cheap.
	computeAndBlit
)

// drawMethodTrial is the outcome of timing both methods with one variant of the shader.
type drawMethodTrial struct {
	pixels int // of the pane that was timed
	faster paneDrawMethod
}

const (
	// minPixelsForTrial is the size below which a pane is quick either way.
	minPixelsForTrial = 1 << 19
	// growthForNewTrial is how much larger a pane must be than the last one that was timed. Fixed costs weigh less on it.
	growthForNewTrial = 3
	// winningRatio is the fraction of the rasteriser's time that the blit must beat, so that noise picks no winner.
	winningRatio = 0.9
)

// methodFor returns rasterise or computeAndBlit.
func (p *Painter) methodFor(d *paneDraw) paneDrawMethod {
	pixels := d.area.Dx() * d.area.Dy()
	switch {
	case p.forcedMethod != fasterMethod:
		return p.forcedMethod
	case !p.hasCompute || p.isSoftware || pixels < minPixelsForTrial:
		return rasterise
	}

	variant := d.features(rasterise)
	if last := p.trials[variant]; pixels < growthForNewTrial*last.pixels {
		return last.faster
	}

	trial := drawMethodTrial{pixels: pixels, faster: rasterise}
	if d.screen.hasEightBits() && p.timePane(d, computeAndBlit) < winningRatio*p.timePane(d, rasterise) {
		trial.faster = computeAndBlit
	} else {
		p.closeBlitSource()
	}
	p.trials[variant] = trial
	return trial.faster
}

// timePane returns the least seconds of a few draws, since the first one links a program and a kernel may delay any of them.
// A method that fails takes for ever.
func (p *Painter) timePane(d *paneDraw, method paneDrawMethod) float64 {
	least := math.Inf(1)
	for range 5 {
		gl.Finish()
		start := time.Now()
		err := p.drawPane(d, method)
		gl.Finish()
		if cmp.Or(check("time a draw"), err) != nil {
			return math.Inf(1)
		}
		least = min(least, time.Since(start).Seconds())
	}
	return least
}
