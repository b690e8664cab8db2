package render

import (
	"image"
	"math"
	"runtime"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

func newTestPainter(t *testing.T) *Painter {
	runtime.LockOSThread()
	t.Cleanup(runtime.UnlockOSThread)
	c, err := NewHeadless()
	testkit.Must(t, err)
	t.Cleanup(c.Close)
	p := NewPainter()
	t.Cleanup(p.Close)
	return p
}

func uploadPattern(t *testing.T, size pixel.Size, seed int) *Texture {
	picture := pixel.Pattern(size, pixel.RGBA32F, seed)
	picture.Set(3, 2, [4]float32{float32(math.NaN()), 0, 0, 1})
	picture.Set(9, 7, [4]float32{0, float32(math.Inf(1)), 0, 1})
	picture.Set(5, 11, [4]float32{-1, 0, 0, 1})
	texture, err := NewTexture(size, picture.Format, nil)
	testkit.Must(t, err)
	t.Cleanup(texture.Close)
	testkit.Must(t, texture.Write(picture))
	return texture
}

// Software GL clears the whole screen and rasterises, which is the reference for what a GPU does.
func TestEveryMethodDrawsTheSamePanes(t *testing.T) {
	p := newTestPainter(t)
	size := pixel.Size{W: 40, H: 24}
	picture := uploadPattern(t, size, 1)
	reference := uploadPattern(t, size, 2)

	show := func(screenSize pixel.Size, look Look, panes ...Pane) *pixel.Image {
		target, err := NewTexture(screenSize, pixel.RGBA8, nil)
		testkit.Must(t, err)
		defer target.Close()
		testkit.Must(t, target.Write(pixel.Pattern(screenSize, pixel.RGBA8, 3)))
		testkit.Must(t, p.ShowPanes(Screen{Size: screenSize, Texture: target}, look, panes...))
		shown := pixel.NewImage(screenSize, pixel.RGBA8)
		testkit.Must(t, target.Read(shown))
		return shown
	}

	for name, change := range map[string]func(*Pane, *Look){
		"enlarged":   func(*Pane, *Look) {},
		"shrunk":     func(pane *Pane, _ *Look) { pane.At.Zoom = 0.5 },
		"difference": func(pane *Pane, _ *Look) { pane.Reference.Texture = reference },
		"adjusted":   func(_ *Pane, look *Look) { look.Tone = Filmic },
		"mapped":     func(_ *Pane, look *Look) { look.ColorMap = Heat },
	} {
		look := DefaultLook()
		look.MarkBelow = true
		left := Pane{Layer: Layer{Texture: picture}, Size: size, At: Placement{X: 5, Y: -2, Zoom: 3}, Clip: image.Rect(7, 1, 18, 60), Gain: 1}
		change(&left, &look)
		right := left
		right.Layer = Layer{Texture: reference, Linear: true}
		right.Clip = image.Rect(20, 3, 200, 200)

		for _, screenSize := range []pixel.Size{{W: 61, H: 37}, {W: 131, H: 83}} {
			p.isSoftware = true
			p.forcedMethod = fasterMethod
			want := show(screenSize, look, left, right)
			if want.At(10, screenSize.H-5) == want.At(0, 0) {
				t.Errorf("%s: the pane is not at the top of the screen", name)
			}

			p.isSoftware = false
			for _, method := range []paneDrawMethod{fasterMethod, rasterise, computeAndBlit} {
				p.forcedMethod = method
				if err := testkit.Compare(show(screenSize, look, left, right), 1.01/255, want.At); err != nil {
					t.Errorf("%s by method %d on a screen of %v: %v", name, method, screenSize, err)
				}
			}
		}
	}
}

func TestMethodsAreTimedAgainOnlyForAMuchLargerPane(t *testing.T) {
	p := newTestPainter(t)
	p.isSoftware = false
	size := pixel.Size{W: 2048, H: 1024}
	picture := uploadPattern(t, pixel.Size{W: 32, H: 16}, 1)
	screen, err := NewTexture(size, pixel.RGBA8, nil)
	testkit.Must(t, err)
	defer screen.Close()

	for _, c := range []struct{ width, timedWidth int }{{100, 0}, {512, 512}, {1024, 512}, {2048, 2048}, {512, 2048}} {
		pane := Pane{Layer: Layer{Texture: picture}, Size: size, At: Placement{Zoom: 1}, Clip: image.Rect(0, 0, c.width, size.H)}
		testkit.Must(t, p.ShowPanes(Screen{Size: size, Texture: screen}, DefaultLook(), pane))
		if timed := p.trials[lookFeatures{method: rasterise}].pixels / size.H; timed != c.timedWidth {
			t.Errorf("after a pane of width %d, the last trial had width %d, want %d", c.width, timed, c.timedWidth)
		}
	}
}
