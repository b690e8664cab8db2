package render

import (
	"bytes"
	"errors"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

const fullscreenTriangle = `#version 330
out vec2 uv;
void main() {
    uv = vec2(2 * (gl_VertexID & 1), gl_VertexID & 2);
    gl_Position = vec4(2.0 * uv - 1.0, 0, 1);
}`

// A tile's edge would show in the derivatives, or in the interpolation of uv.
const wavesAndSlopes = `#version 330
in vec2 uv;
out vec4 color;
void main() {
    float wave = sin(90.0 * uv.x * uv.y);
    color = vec4(uv.x + uv.y, dFdx(wave), dFdy(wave), 1);
}`

// tilerTest is a context in which drawTriangle draws wavesAndSlopes into a target.
type tilerTest struct {
	*testing.T
	tiler  *Tiler
	target *Texture
}

func newTilerTest(t *testing.T) tilerTest {
	runtime.LockOSThread()
	t.Cleanup(runtime.UnlockOSThread)
	c, err := NewHeadless()
	testkit.Must(t, err)
	t.Cleanup(c.Close) // The objects below end with the context.

	target, err := NewTexture(pixel.Size{W: 1001, H: 1503}, pixel.RGBA32F, nil)
	testkit.Must(t, err)
	gl.BindFramebuffer(gl.FRAMEBUFFER, target.ensureFramebuffer())
	gl.Viewport(0, 0, int32(target.size.W), int32(target.size.H))

	program := gl.CreateProgram()
	gl.AttachShader(program, compileStage(gl.VERTEX_SHADER, fullscreenTriangle))
	gl.AttachShader(program, compileStage(gl.FRAGMENT_SHADER, wavesAndSlopes))
	gl.LinkProgram(program)
	gl.UseProgram(program)
	var vertexArray uint32
	gl.CreateVertexArrays(1, &vertexArray)
	gl.BindVertexArray(vertexArray)
	testkit.Must(t, check("prepare the draw"))

	tiler := &Tiler{Context: c, Stopwatch: new(Stopwatch), Rasterizer: new(sync.Mutex), Cancelled: func() error { return nil }}
	return tilerTest{t, tiler, target}
}

func drawTriangle() { gl.DrawArrays(gl.TRIANGLES, 0, 3) }

// takePixels returns the target's pixels, and clears the target.
func (t tilerTest) takePixels() []byte {
	m := pixel.NewImage(t.target.size, t.target.format)
	testkit.Must(t, t.target.Read(m))
	t.target.surface().clear()
	return m.Pix
}

func TestTilesGiveThePixelsOfOneDraw(test *testing.T) {
	t := newTilerTest(test)
	drawTriangle()
	whole := t.takePixels()

	tiles := 0
	testkit.Must(t, t.tiler.draw(t.target.size, func() {
		tiles++
		drawTriangle()
	}))
	if same := bytes.Equal(t.takePixels(), whole); !same || tiles < 3 {
		t.Errorf("%d tiles give the same pixels: %t", tiles, same)
	}
}

func TestCancelledDrawEndsAfterItsTile(test *testing.T) {
	t := newTilerTest(test)
	stopped := errors.New("stopped")
	tiles := 0
	err := t.tiler.draw(t.target.size, func() {
		tiles++
		t.tiler.Cancelled = func() error { return stopped }
	})
	if !errors.Is(err, stopped) || tiles != 1 || gl.IsEnabled(gl.SCISSOR_TEST) {
		t.Errorf("after %d tiles the error is %v, and scissoring is on: %t", tiles, err, gl.IsEnabled(gl.SCISSOR_TEST))
	}
}

// The stopwatch uses the host's clock or timestamp queries, according to the renderer's name.
func TestStopwatchLeavesOutAWait(test *testing.T) {
	t := newTilerTest(test)
	const work = 10 * time.Millisecond
	for _, renderer := range []string{"llvmpipe", "a GPU"} {
		var stopwatch Stopwatch
		var counted, waited time.Duration
		pause := func() {
			Finish()
			time.Sleep(work)
		}
		commands := func() error {
			pause()
			stopwatch.exclude(func() {
				Finish()
				start := time.Now()
				time.Sleep(10 * work)
				waited = time.Since(start)
			})
			pause()
			return nil
		}

		start := time.Now()
		testkit.Must(t, stopwatch.Time(&Context{Renderer: renderer}, commands, func(_, duration time.Duration) { counted = duration }))
		stopwatch.Collect(true)
		if total := time.Since(start); counted < 3*work/2 || counted > total-waited+work/2 {
			t.Errorf("on %s it counts %v of %v, with a wait of %v", renderer, counted, total, waited)
		}
	}
}
