package builtins_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

func twoPictures() []*pixel.Image {
	return []*pixel.Image{randomImage(37, 19, 1), randomImage(37, 19, 2)}
}

// wipes returns a function for each kind of wipe, which gives the time from 0 to 1 at which a pixel switches pictures.
func wipes(first field) map[string]func(x, y int) float64 {
	w := float64(first.size.W)
	h := float64(first.size.H)
	u := func(x int) float64 { return (float64(x) + 0.5) / w }
	v := func(y int) float64 { return (float64(y) + 0.5) / h }
	ring := func(x, y int) float64 { return math.Hypot((u(x)-0.5)*w, (v(y)-0.5)*h) / math.Hypot(w/2, h/2) }
	return map[string]func(x, y int) float64{
		"WipeLeft":    func(x, _ int) float64 { return 1 - u(x) },
		"WipeRight":   func(x, _ int) float64 { return u(x) },
		"WipeUp":      func(_, y int) float64 { return 1 - v(y) },
		"WipeDown":    func(_, y int) float64 { return v(y) },
		"CircleOpen":  ring,
		"CircleClose": func(x, y int) float64 { return 1 - ring(x, y) },
		"Blinds":      func(x, _ int) float64 { return float64((10*x+5)%first.size.W) / w },
		"Luma":        func(x, y int) float64 { return rec709(first.at(x, y)) },
		"Clock": func(x, y int) float64 {
			if u(x) == 0.5 && v(y) == 0.5 {
				return 0.5
			}
			return math.Mod(math.Atan2((u(x)-0.5)*w, (0.5-v(y))*h)/(2*math.Pi)+1, 1)
		},
	}
}

func TestTransitionsFollowTheirDefinitions(t *testing.T) {
	for _, size := range oddSizes {
		a := fieldOf(randomImage(size.W, size.H, 1))
		b := fieldOf(randomImage(size.W, size.H, 2))
		through := func(colour rgba) func(x, y int, done float64) rgba {
			return func(x, y int, done float64) rgba {
				return lerp(lerp(a.at(x, y), colour, min(2*done, 1)), b.at(x, y), max(2*done-1, 0))
			}
		}
		kinds := map[string]func(x, y int, done float64) rgba{
			"Fade":      func(x, y int, done float64) rgba { return lerp(a.at(x, y), b.at(x, y), done) },
			"FadeBlack": through(grey(0)),
			"FadeWhite": through(grey(1)),
		}
		for name, turn := range wipes(a) {
			kinds[name] = func(x, y int, done float64) rgba {
				return lerp(a.at(x, y), b.at(x, y), saturate((1.25*done-turn(x, y))/0.25))
			}
		}

		menu := append(slices.Collect(maps.Keys(kinds)), "Dissolve")
		expectMenu(t, job{kernel: "transition", inputs: twoPictures()}, "kind", menu)
		for name, want := range kinds {
			t.Run(name+"/"+size.String(), func(t *testing.T) {
				for _, done := range []float64{0, 0.3, 0.6, 1} {
					values := asData(settings{"kind": name, "softness": "0.25", "progress": fmt.Sprint(1 - done)})
					got := runFilter(t, "transition", values, a, b)
					expect(t, got, 2e-5, func(x, y int) rgba { return want(x, y, done) })
				}
			})
		}
	}
}

func TestDissolveSwitchesItsShareOfPixelsPermanently(t *testing.T) {
	size := pixel.Size{W: 101, H: 99}
	black := flatField(size, grey(0))
	before := black
	for _, done := range []float64{0.2, 0.5, 0.9} {
		values := settings{"kind": "dissolve", "softness": "0", "progress": fmt.Sprint(1 - done)}
		now := fieldOf(runFilter(t, "transition", values, black, flatField(size, grey(1))))
		if share := squared(rmsDifference(now, black)); math.Abs(share-done) > 0.02 {
			t.Errorf("%g of the way, %.3f of the pixels have turned", done, share)
		}

		// No pixel that had turned white is black again.
		brightest := now.mapChannels(func(x, y, c int) float64 { return max(now.at(x, y)[c], before.at(x, y)[c]) })
		expect(t, now.image(), 0, brightest.at)
		before = now
	}
}

func TestTransitionsMatchFFmpegsXfade(t *testing.T) {
	size := pixel.Size{W: 40, H: 20}
	for _, kind := range []string{"fade", "wipeleft", "wiperight", "wipeup", "wipedown"} {
		graph := fmt.Sprintf("color=black:%[1]v:r=4:d=2,format=gbrp[a];"+
			"color=white:%[1]v:r=4:d=2,format=gbrp[b];"+
			"[a][b]xfade=%s:duration=1,select=eq(n\\,1)", size, kind)
		theirs := testkit.Run(t, "", "ffmpeg",
			"-v", "error", "-filter_complex", graph, "-frames:v", "1", "-pix_fmt", "rgb24", "-f", "rawvideo", "-").Bytes()
		values := settings{"kind": kind, "softness": "0", "progress": "0.75"}
		ours := runFilter(t, "transition", values, flatField(size, grey(0)), flatField(size, grey(1)))

		wrong := 0
		for i := range size.Pixels() {
			if math.Abs(float64(theirs[3*i])-255*clampedAt(ours, i%size.W, i/size.W)[0]) > 2 {
				wrong++
			}
		}
		if wrong > size.W { // FFmpeg's edge is one line further on.
			t.Errorf("%s: %d pixels differ", kind, wrong)
		}
	}
}
