package render

import (
	"image"
	"slices"
	"testing"
	"time"

	"example.com/kernelscope/internal/image/pixel"
)

// drawTiles goes through the tiles of a picture whose pixels take the given time, by row. It fails unless each pixel is
// in exactly one tile, and returns the time of each tile.
func drawTiles(t *testing.T, size pixel.Size, limits tileLimits, pixelTime func(row int) time.Duration) (times []time.Duration) {
	t.Helper()
	covered := make([]byte, size.Pixels())
	for tiles := newTileSequence(size, limits); !tiles.tile.Empty(); {
		tile := tiles.tile
		if tile.Min.X%2 != 0 || tile.Min.Y%2 != 0 || !tile.In(image.Rect(0, 0, size.W, size.H)) {
			t.Fatalf("the tile %v cuts a quad, or leaves a picture of %v", tile, size)
		}

		var took time.Duration
		for y := tile.Min.Y; y < tile.Max.Y; y++ {
			for x := tile.Min.X; x < tile.Max.X; x++ {
				covered[y*size.W+x]++
				took += pixelTime(y)
			}
		}
		times = append(times, took)
		tiles.advance(took)
	}

	if slices.Min(covered) != 1 || slices.Max(covered) != 1 {
		t.Fatalf("the pixels of %v are in %d to %d tiles", size, slices.Min(covered), slices.Max(covered))
	}
	return times
}

func everyPixelTakes(d time.Duration) func(int) time.Duration {
	return func(int) time.Duration { return d }
}

var (
	fullHD        = pixel.Size{W: 1920, H: 1080}
	twoCoreLimits = tileLimits{fewest: 512, most: fullHD.Pixels() / 64, fillsDevice: true}
)

func TestTilesCoverEachPixelOnce(t *testing.T) {
	uneven := func(row int) time.Duration { return time.Duration(row/8%3) * 40 * time.Microsecond }
	for _, size := range []pixel.Size{{W: 1, H: 1}, {W: 37, H: 19}, {W: 1, H: 5000}, {W: 16384, H: 3}, {W: 1001, H: 333}} {
		for _, pixelTime := range []func(int) time.Duration{everyPixelTakes(0), everyPixelTakes(time.Second), uneven} {
			drawTiles(t, size, twoCoreLimits, pixelTime)
			drawTiles(t, size, tileLimitsFor(&Context{Renderer: "a GPU"}, size, 0), pixelTime)
		}
	}
}

func TestTilesOfASlowShaderTakeTheTileTime(t *testing.T) {
	for _, pixelTime := range []time.Duration{time.Microsecond, 20 * time.Microsecond} {
		times := drawTiles(t, fullHD, twoCoreLimits, everyPixelTakes(pixelTime))
		mean := pixelTime * time.Duration(fullHD.Pixels()) / time.Duration(len(times))
		if slices.Max(times) > tileTime || mean < tileTime/2 {
			t.Errorf("at %v a pixel, the tiles take %v on average and up to %v", pixelTime, mean, slices.Max(times))
		}
	}
}

func TestFastShaderTakesFewTilesInSoftware(t *testing.T) {
	limits := tileLimitsFor(&Context{Renderer: "llvmpipe"}, fullHD, 5*time.Millisecond)
	if times := drawTiles(t, fullHD, limits, everyPixelTakes(2*time.Nanosecond)); len(times) > 16 {
		t.Errorf("it takes %d tiles", len(times))
	}
}

func TestFastShaderTakesFewTilesOnAGPU(t *testing.T) {
	limits := tileLimitsFor(&Context{Renderer: "a GPU"}, fullHD, 2*time.Millisecond)
	if times := drawTiles(t, fullHD, limits, everyPixelTakes(time.Nanosecond)); len(times) > 6 {
		t.Errorf("it takes %d tiles", len(times))
	}
}

// A GPU shades a number of pixels at once, in the time that one pixel takes.
func TestSlowTilesFillAGPUAndTakeLittleLongerThanOnePixel(t *testing.T) {
	const pixelTime = 100 * time.Millisecond
	size := pixel.Size{W: 3840, H: 2160}
	for _, atOnce := range []int{8192, 200_000} {
		var total, longest time.Duration
		for tiles := newTileSequence(size, tileLimitsFor(&Context{Renderer: "a GPU"}, size, 0)); !tiles.tile.Empty(); {
			took := pixelTime * time.Duration((tiles.tile.Dx()*tiles.tile.Dy()+atOnce-1)/atOnce)
			total += took
			longest = max(longest, took)
			tiles.advance(took)
		}
		if untiled := pixelTime * time.Duration(size.Pixels()/atOnce); longest > 2*pixelTime || total > 2*untiled {
			t.Errorf("at %d pixels at once, a tile takes up to %v, and a draw of %v takes %v", atOnce, longest, untiled, total)
		}
	}
}
