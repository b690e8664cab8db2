package bench

import (
	"fmt"
	"image"
	"math"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

// testFrame is the frame on which the routes are timed. It inverts a pattern, and draws the result into a texture that stands
// for the screen.
type testFrame struct {
	engine    *engine.Engine
	workspace *workspace.Workspace
	input     *pixel.Image
	screen    *render.Texture
	asWindow  bool // The result is drawn as the window draws it, which puts the top row last.
}

var actualSize = render.Placement{Zoom: 1}

func newTestFrame(e *engine.Engine, size pixel.Size, format pixel.Format) (*testFrame, error) {
	pipeline := workspace.Pipeline{Kernels: []string{"invert"}, FPS: workspace.DefaultFPS}
	w, err := workspace.Load(workspace.LoadRequest{Pipeline: pipeline})
	if err != nil {
		return nil, err
	}
	input := opaquePattern(size, format, 0)
	if err := w.Bind(workspace.BindOptions{Compile: e.Compile, Placeholder: func(int) *pixel.Image { return input }}); err != nil {
		return nil, err
	}
	if err := e.Prepare(w, size, w.PlainResultFormat(format)); err != nil {
		return nil, err
	}

	screen, err := render.NewTexture(size, pixel.RGBA8, nil)
	return &testFrame{engine: e, workspace: w, input: input, screen: screen}, err
}

// opaquePattern has no alpha, so that the checkerboard under a drawn picture does not show.
func opaquePattern(size pixel.Size, format pixel.Format, seed int) *pixel.Image {
	picture := pixel.Pattern(size, format, seed)
	picture.MakeOpaque()
	return picture
}

func (f *testFrame) close() { f.screen.Close() }

func (f *testFrame) run() error {
	if err := f.engine.Run(f.workspace, engine.NextFrame, plan.Show); err != nil {
		return err
	}
	result := f.engine.Result()
	if !f.asWindow {
		return f.engine.Painter.ShowOn(f.screen, result, actualSize)
	}

	size := result.Size()
	pane := render.Pane{Layer: render.Layer{Texture: result}, Size: size, At: actualSize, Clip: image.Rect(0, 0, size.W, size.H)}
	return f.engine.Painter.ShowPanes(render.Screen{Size: size, Texture: f.screen}, render.DefaultLook(), pane)
}

func (f *testFrame) runAndWait() error {
	err := f.run()
	render.Finish()
	return err
}

// verify checks every pixel that the last frame has drawn. It then clears the screen, so that these pixels cannot be mistaken
// for a later frame's.
func (f *testFrame) verify() error {
	drawn := pixel.NewImage(f.screen.Size(), pixel.RGBA8)
	if err := f.screen.Read(drawn); err != nil {
		return err
	}

	const tolerance = 0.5 / 255
	for y := range drawn.Size.H {
		drawnY := y
		if f.asWindow {
			drawnY = drawn.Size.H - 1 - y
		}
		for x := range drawn.Size.W {
			in := f.input.At(x, y)
			out := drawn.At(x, drawnY)
			for c := range 3 {
				isRight := math.Abs(float64(1-in[c]-out[c])) < tolerance
				if !isRight {
					return fmt.Errorf("the %s route drew pixel (%d, %d) wrong", f.engine.Bridge.Info().Route, x, y)
				}
			}
		}
	}
	return f.engine.Painter.ShowOn(f.screen, nil, render.Placement{})
}
