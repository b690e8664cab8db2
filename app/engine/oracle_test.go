package engine

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/interop"
)

// bothAPIs lists the two ways to run a shader. GL is the oracle for the translation.
var bothAPIs = []workspace.ShaderAPI{workspace.GLShaders, workspace.OpenCLShaders}

var autoAPI = []workspace.ShaderAPI{workspace.AutoShaders}

// shaderRig runs shaders from files on one engine.
type shaderRig struct {
	engine *Engine
	onGL   func(func() error) error
}

// newShaderRig opens the machine's best device, or the one that KERNELSCOPE_TEST_DEVICE names.
func newShaderRig(t testing.TB) shaderRig {
	e, onGL := openEngine(t, interop.Options{Route: interop.Auto, Device: os.Getenv("KERNELSCOPE_TEST_DEVICE")}, true)
	t.Log(e.Bridge.Info())
	return shaderRig{e, onGL}
}

// shaderRun says how to run a shader. The clock has 3 frames a second, and a transition lasts for 5 frames.
type shaderRun struct {
	path     string
	text     string         // If it is set, it is read in place of the file.
	pictures []*pixel.Image // The shader gets as many as it takes, in turn.
	size     pixel.Size
	format   pixel.Format // of the result; zero for floats
	frames   int          // zero for one
	flags    nodeflag.RawFlags
	defines  []string
	mouse    []float64
}

// start binds and plans a run. It must be called on the GL thread.
func (r shaderRig) start(run shaderRun, api workspace.ShaderAPI) *chainTest {
	t := &chainTest{Engine: r.engine}
	request := workspace.Pipeline{Kernels: []string{run.path}, FPS: 3, Length: 5, Shaders: api, Defines: run.defines, Mouse: run.mouse}
	request.Flags, t.err = run.flags.Parse()
	t.do(func() (err error) {
		unsaved := map[string]string{}
		if run.text != "" {
			unsaved[files.Canonical(run.path)] = strings.ReplaceAll(run.text, "\r\n", "\n")
		}
		t.w, err = workspace.Load(workspace.LoadRequest{Pipeline: request, Unsaved: unsaved})
		return err
	})
	t.do(func() error { return t.w.Bind(workspace.BindOptions{Compile: r.engine.Compile}) })
	if t.err != nil {
		return t
	}

	for i := range t.w.Nodes[0].Kernel.Inputs() {
		t.w.Inputs = append(t.w.Inputs, workspace.Input{Name: "a picture", Picture: run.pictures[i%len(run.pictures)], IsData: true})
	}
	format := run.format
	if format == (pixel.Format{}) {
		format = pixel.RGBA32F
	}
	return t.do(func() error { return t.Prepare(t.w, run.size, workspace.ResultFormat{Format: format}) })
}

// render returns the last frame of a run.
func (r shaderRig) render(run shaderRun, api workspace.ShaderAPI) (result *pixel.Image, err error) {
	err = r.onGL(func() error {
		defer r.engine.Unload()
		t := r.start(run, api)
		for frame := 0; frame < max(run.frames, 1) && t.err == nil; frame++ {
			t.run(frame)
		}
		return t.checkResult(func(got *pixel.Image) error {
			result = got
			return nil
		}).err
	})
	if err != nil {
		return nil, fmt.Errorf("on %s: %w", api, err)
	}
	return result, nil
}

// expect runs a shader in each of the ways, and compares each result with a reference.
func (r shaderRig) expect(t *testing.T, run shaderRun, apis []workspace.ShaderAPI, tolerance float32, want func(x, y int) rgba) {
	t.Helper()
	for _, api := range apis {
		got, err := r.render(run, api)
		testkit.Must(t, err)
		if err := testkit.Compare(got, tolerance, want); err != nil {
			t.Errorf("on %s: %v", api, err)
		}
	}
}

// shareAgreeing returns the share of pixels in which no channel of two pictures differs by more than a tolerance.
func shareAgreeing(a, b *pixel.Image, tolerance float64) float64 {
	agreeing := 0
	for i := range a.Size.Pixels() {
		p, q := a.At(i%a.Size.W, i/a.Size.W), b.At(i%a.Size.W, i/a.Size.W)
		difference := 0.0
		for c := range p {
			difference = max(difference, math.Abs(float64(p[c]-q[c])))
		}
		if difference <= tolerance {
			agreeing++
		}
	}
	return float64(agreeing) / float64(a.Size.Pixels())
}
