package render

import (
	"sync"
	"time"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
)

// Tiler cuts the draw of a fragment shader into scissored tiles, and waits for each tile. Between two tiles another context
// can draw, and the draw can be cancelled. A second context alone is not enough, because all of llvmpipe's contexts queue for
// the same threads, and NVIDIA's driver never interrupts a draw.
type Tiler struct {
	Context *Context
	// Stopwatch is kept from counting the time between the tiles.
	Stopwatch *Stopwatch
	// Rasterizer is held while software GL draws a tile. A context that holds it for a whole frame of its own waits for one
	// tile, and not for another tile at each of its flushes.
	Rasterizer *sync.Mutex
	// Expected is how long the last such draw took, or zero if that is not known.
	Expected time.Duration
	// Cancelled returns the reason to draw no further tile, or nil.
	Cancelled func() error
}

// draw calls drawAll once for each tile of a picture. A nil Tiler calls it once, and does not wait.
func (t *Tiler) draw(size pixel.Size, drawAll func()) error {
	if t == nil {
		drawAll()
		return nil
	}

	gl.Enable(gl.SCISSOR_TEST)
	defer gl.Disable(gl.SCISSOR_TEST)
	tiles := newTileSequence(size, tileLimitsFor(t.Context, size, t.Expected))
	for !tiles.tile.Empty() {
		if err := t.Cancelled(); err != nil {
			return err
		}
		tile := tiles.tile
		gl.Scissor(int32(tile.Min.X), int32(tile.Min.Y), int32(tile.Dx()), int32(tile.Dy()))
		drawAll() // The driver may compile here, so the rasterizer must not be held yet.
		tiles.advance(t.finishTile())
	}
	return nil
}

// finishTile waits for the tile that has been queued, and returns how long that tile took.
func (t *Tiler) finishTile() time.Duration {
	if !t.Context.Software() {
		start := time.Now()
		t.Stopwatch.exclude(Finish)
		return time.Since(start)
	}

	t.Stopwatch.exclude(t.Rasterizer.Lock)
	defer t.Rasterizer.Unlock()
	start := time.Now()
	Finish() // llvmpipe starts to draw only when it is flushed.
	return time.Since(start)
}
