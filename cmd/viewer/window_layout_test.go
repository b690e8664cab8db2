package main

import (
	"fmt"
	"image"
	"os"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/screen"
)

// startFullScreen returns a replacement for screen.Start, with a window that fills a screen of that size and has no saved layout.
func startFullScreen(size pixel.Size) func(testing.TB) {
	return func(t testing.TB) {
		t.Helper()
		if os.Getenv("KERNELSCOPE_TEST_DISPLAY") != "" {
			t.Skip("the test needs a screen of its own size")
		}
		usual := screen.Size
		screen.Size = size
		t.Cleanup(func() { screen.Size = usual })
		screen.Start(t)
		testkit.Write(t, os.Getenv("XDG_CONFIG_HOME"), "kernelscope/window.json", fmt.Sprintf(`{"width": %d, "height": %d}`, size.W, size.H))
	}
}

// shareOf returns the part of the latest screenshot that has a colour.
func (u *user) shareOf(color [3]byte) float64 {
	count := 0
	for y := range u.shot.Size.H {
		for x := range u.shot.Size.W {
			if u.at(x, y) == color {
				count++
			}
		}
	}
	return float64(count) / float64(u.shot.Size.Pixels())
}

func TestPictureHasHalfTheWindowAtFirstStart(t *testing.T) {
	for _, size := range []pixel.Size{{W: 1366, H: 768}, {W: 1920, H: 1080}, {W: 3840, H: 2160}} {
		t.Run(size.String(), func(t *testing.T) {
			dir := t.TempDir()
			testkit.Write(t, dir, "flat.cl", `kernel void flat(write_only image2d_t dst) {
				write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)(0, 0, 1, 1));
			}`)
			u := openWindowOn(t, startFullScreen(size), dir, "flat.cl --size 192x100")
			u.sees("a picture on half of the screen", func() bool { return u.shareOf([3]byte{0, 0, 255}) > 0.51 })
			u.quits()
		})
	}
}

func TestLayoutsKeepTheirChanges(t *testing.T) {
	u := openWindow(t, quartersFolder(t), "in.png my.cl")
	seesLeftEdge := func(what string, x int) {
		u.sees(what, func() bool {
			left := u.boundsOf(red, image.Rect(0, 240, 1148, 241))
			return !left.Empty() && left.Min.X >= x-2 && left.Min.X <= x+2
		})
	}
	seesLeftEdge("the picture beside the source", 540)
	u.drags(539, 300, 300, 300)
	seesLeftEdge("a narrower source", 301)

	u.does("mousemove 428 12 " + click)
	seesLeftEdge("the layout for viewing", 0)
	u.sees("no graph", func() bool { return u.at(300, 690) == blue })
	u.does("key ctrl+2")
	u.sees("the graph below the picture", func() bool { return u.at(300, 600) == blue && !u.boundsOf(red, graphArea).Empty() })
	u.does(onPicture + "sleep 0.3 key e")
	seesLeftEdge("the narrower source again", 301)
	u.quits()
}

func TestRouteIsYellowOnlyIfItIsNotTheBest(t *testing.T) {
	for flags, yellow := range map[string]bool{"": false, "--route share --emulate": true} {
		t.Run(flags, func(t *testing.T) {
			if yellow {
				testkit.NeedEmulation(t)
			}
			u := openWindow(t, quartersFolder(t), "in.png "+flags)
			u.seesQuarters("the picture", red, green, blue)
			isYellow := false
			for x := 800; x < screen.Size.W; x++ {
				color := u.at(x, 12)
				isYellow = isYellow || int(color[0])-int(color[2]) > 60
			}
			if isYellow != yellow {
				t.Errorf("the route's label is yellow: %t", isYellow)
			}
			u.quits()
		})
	}
}
