package app

import (
	"slices"
	"testing"
	"time"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// slowRed is GLSL for a function that returns the control red, after a time that is proportional to the control steps.
const slowRed = `
uniform int steps = 0; // @range 0 1000000000
uniform int red = 10;  // @range 0 255
vec4 slowRed(float x) {
    for (int i = 0; i < steps; i++) x = sin(sin(sin(sin(x + 1.0))));
    return vec4(float(red) / 255.0, x, 0, 1);
}
`

// slowShaders holds the text of each kind of shader, by its file name.
var slowShaders = map[string]string{
	"slow.comp": "#version 430\nlayout(local_size_x = 8, local_size_y = 8) in;\nwriteonly uniform image2D dst;" + slowRed +
		"void main() { ivec2 p = ivec2(gl_GlobalInvocationID.xy); imageStore(dst, p, slowRed(p.x + p.y)); }\n",
	"slow.frag": "#version 330\nout vec4 color;" + slowRed + "void main() { color = slowRed(gl_FragCoord.x + gl_FragCoord.y); }\n",
}

// slowSize is large enough for several tiles on a GPU, and for a slow frame within llvmpipe's limit of 65535 loop iterations.
var slowSize = pixel.Size{W: 2048, H: 2048}

func openSlowShader(t *testing.T, name string) *testWindow {
	t.Helper()
	testkit.Slow(t, "its frames take seconds")
	path := testkit.Write(t, t.TempDir(), name, slowShaders[name])
	p := openWindow(t, workspace.Pipeline{Kernels: []string{path}, Size: slowSize, Shaders: workspace.GLShaders})
	p.waitForRed(10)
	p.do(func(v *Viewer) {
		if !slices.ContainsFunc(v.Player.Shown().Times, func(step engine.StepTime) bool { return step.Shader }) {
			t.Error("GL has not run the shader")
		}
	})
	return p
}

// setStepsAndRed sets both controls of slowRed for the same frame.
func (p *testWindow) setStepsAndRed(steps, red int) {
	p.do(func(v *Viewer) {
		v.Graph.SetControl(v.Document.Nodes[0], 0, []float64{float64(steps)})
		v.Graph.SetControl(v.Document.Nodes[0], 1, []float64{float64(red)})
	})
}

// stepsThatTake raises the control steps until a frame takes at least that long, and returns its value.
func (p *testWindow) stepsThatTake(least time.Duration) (steps int) {
	p.t.Helper()
	var took time.Duration
	for steps = 1; took < least; {
		steps *= 2
		p.setStepsAndRed(steps, 10)
		p.waitUntilIdle()
		p.do(func(v *Viewer) { took = v.Player.Shown().KernelTime })
	}
	return steps
}

// frontRed returns the red of the top left pixel of the picture on the screen.
func frontRed(v *Viewer) byte {
	m := pixel.NewImage(v.engine.FrontSize(), pixel.RGBA8)
	_ = v.engine.Front().Read(m) // A failure leaves zero, which no test wants.
	return m.Pix[0]
}

func TestWindowDrawsWhileAShaderRuns(t *testing.T) {
	for name := range slowShaders {
		t.Run(name, func(t *testing.T) {
			const wantedDraws = 10
			p := openSlowShader(t, name)
			steps := p.stepsThatTake(400 * time.Millisecond)

			// A window that waits for the shader makes no draw, however long the frame is. A busy machine needs a longer frame.
			draws := 0
			for red := 11; red <= 13 && draws < wantedDraws; red++ {
				steps *= 3
				draws = p.countDrawsOfSlowFrame(steps, red)
			}
			if draws < wantedDraws {
				t.Fatalf("the window drew %d times while the shader ran", draws)
			}

			p.do(func(v *Viewer) {
				frame := v.Player.Shown()
				if shader := v.Player.NodeTime("slow"); shader < frame.KernelTime/10 || shader > frame.KernelTime {
					t.Errorf("the profile gives the shader %v of a frame of %v", shader, frame.KernelTime)
				}
			})
		})
	}
}

// countDrawsOfSlowFrame runs one frame, and counts the draws in which the window reports that frame as slow. Until the frame
// ends, the picture must be the one before, whose red is less by one.
func (p *testWindow) countDrawsOfSlowFrame(steps, red int) (draws int) {
	p.t.Helper()
	p.do(func(*Viewer) {
		p.onDraw = func(v *Viewer) {
			if v.Status().Slow == 0 {
				return
			}
			if draws == 0 && frontRed(v) != byte(red-1) {
				p.t.Errorf("during the frame, the picture's red is %d", frontRed(v))
			}
			draws++
			v.Loop.DrawIn(time.Millisecond)
		}
	})
	p.setStepsAndRed(steps, red)
	p.waitFor("the slow frame has ended", func(v *Viewer) bool { return v.Player.UpToDate() })
	p.waitForRed(byte(red))
	p.do(func(*Viewer) { p.onDraw = nil })
	return draws
}

// If the tiles went on after Stop, the window would try to restart, which a test does not allow.
func TestFragmentShaderIsStoppedAndSuperseded(t *testing.T) {
	p := openSlowShader(t, "slow.frag")
	steps := 32 * p.stepsThatTake(250*time.Millisecond)
	isSlow := func(v *Viewer) bool { return v.Status().Slow > 0 }

	p.setStepsAndRed(steps, 20)
	p.waitFor("the frame is slow", isSlow)
	p.do(func(v *Viewer) { v.Player.Stop() })
	p.waitForProblem("was stopped after")
	p.waitForRed(10)

	var serial int
	p.do(func(v *Viewer) { serial = v.Player.Shown().Serial })
	p.setStepsAndRed(steps, 30)
	p.waitFor("the next frame is slow", isSlow)
	p.setStepsAndRed(0, 40)
	p.waitForRed(40)
	p.do(func(v *Viewer) {
		if shown := v.Player.Shown().Serial - serial; shown != 1 {
			t.Errorf("%d frames were shown, so the newer values did not cancel the slow frame", shown)
		}
	})
}
