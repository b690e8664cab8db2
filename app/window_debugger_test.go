package app

import (
	"bytes"
	"image"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/app/debugger"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/instrument"
	"example.com/kernelscope/internal/lang/replay"
	"example.com/kernelscope/internal/testkit"
)

// sumKernel adds up gain*i on line 5, for each i below the pixel's x.
const sumKernel = `kernel void sums(write_only image2d_t dst, int gain) { // @default 1 @range 0 9
	int2 p = (int2)(get_global_id(0), get_global_id(1));
	int sum = 0;
	for (int i = 0; i < p.x; i++)
		sum += gain * i;
	write_imagef(dst, p, (float4)(sum / 255.0f, 0, 0, 1));
}`

// shiftKernel reads the pixel that is two to the right.
const shiftKernel = `kernel void shift(read_only image2d_t src, write_only image2d_t dst) {
	int2 p = (int2)(get_global_id(0), get_global_id(1));
	write_imagef(dst, p, read_imagef(src, (int2)(min(p.x + 2, 36), p.y)));
}`

// countKernel adds 1 to the red of its previous frame.
const countKernel = `kernel void count(write_only image2d_t dst, read_only image2d_t previous) { // @bind previous
	int2 p = (int2)(get_global_id(0), get_global_id(1));
	int level = round(255 * read_imagef(previous, p).x) + 1;
	write_imagef(dst, p, (float4)(level / 255.0f, 0, 0, 1));
}`

// waitForStep waits until the debugger is at a line, and a watch or a variable has that value there.
func (p *testWindow) waitForStep(line int, name, value string) {
	p.t.Helper()
	p.waitFor("the debugger shows "+name+" = "+value, func(v *Viewer) bool {
		stack := v.Debugger.Stepper.Stack()
		if len(stack) == 0 || stack[0].Line != line {
			return false
		}
		variable, _ := stack[0].Lookup(name)
		for _, watch := range v.Debugger.Watches.List() {
			if watch.Text == name {
				variable, _ = v.Debugger.Watches.Value(watch, stack[0])
			}
		}
		return variable.String() == value
	})
}

// waitForProbe waits until a picture with that caption takes the result's place, and has that value at a pixel.
func (p *testWindow) waitForProbe(caption string, at image.Point, value float32) {
	p.t.Helper()
	p.waitFor("the picture is "+caption, func(v *Viewer) bool {
		if v.Status().Substitute != caption {
			return false
		}
		texture := v.Inspector.Substituted().Texture
		m := pixel.NewImage(texture.Size(), pixel.RGBA32F)
		return texture.Read(m) == nil && m.At(at.X, at.Y)[0] == value
	})
}

// result returns the pixels of the result, once the window is idle.
func (p *testWindow) result() []byte {
	p.t.Helper()
	p.waitUntilIdle()
	var m *pixel.Image
	var err error
	p.do(func(v *Viewer) {
		m = pixel.NewImage(v.engine.FrontSize(), pixel.RGBA32F)
		err = v.engine.Front().Read(m)
	})
	testkit.Must(p.t, err)
	return m.Pix
}

func TestStepperFollowsPixelsSlidersAndEdits(t *testing.T) {
	testkit.Slow(t, "it builds several kernels")
	p, dir := openChain(t, workspace.Pipeline{}, sumKernel)
	loopBody := replay.Place{Path: dir + "/a.cl", Line: 5}
	p.waitUntilIdle()
	p.do(func(v *Viewer) { v.DebugAt(image.Pt(9, 3)) })
	p.waitForStep(1, "gain", "1")

	p.do(func(v *Viewer) {
		v.Debugger.Breakpoints.Toggle(loopBody)
		for range 5 {
			v.Debugger.Stepper.Continue(replay.Forward)
		}
		v.Debugger.Watches.Add("100 * p.x + sum", loopBody)
	})
	p.waitForStep(5, "100 * p.x + sum", "906")
	p.do(func(v *Viewer) { v.DebugAt(image.Pt(7, 0)) })
	p.waitForStep(5, "100 * p.x + sum", "706")
	p.setControl(0, 2)
	p.waitForStep(5, "sum", "12")

	testkit.Write(t, dir, "a.cl", strings.Replace(sumKernel, "int sum = 0;", "int sum = 0;\nsum = 50;", 1))
	p.waitForStep(6, "100 * p.x + sum", "762")
	p.do(func(v *Viewer) { v.Debugger.Stepper.Continue(replay.Backward) })
	p.waitForStep(6, "i", "3")

	p.do(func(v *Viewer) { v.Debugger.DebugPixel(image.Pt(99, 0), oddSize) })
	p.waitFor("a pixel outside the picture is refused", func(v *Viewer) bool { return v.Debugger.Stepper.Problem() != nil })
	p.do(func(v *Viewer) { v.DebugAt(image.Pt(8, 0)) })
	p.waitForStep(6, "100 * p.x + sum", "856")
}

func TestProbeAndConditionLeaveThePictureAlone(t *testing.T) {
	testkit.Slow(t, "it builds several kernels")
	p, dir := openChain(t, workspace.Pipeline{}, sumKernel)
	loopBody := replay.Place{Path: dir + "/a.cl", Line: 5}
	before := p.result()

	p.do(func(v *Viewer) { v.Debugger.Probe.Show("sum++", loopBody) })
	p.waitFor("a side effect is refused", func(v *Viewer) bool { return v.Debugger.Probe.Problem() != nil })
	p.do(func(v *Viewer) { v.Debugger.Probe.Show("sum", loopBody) })
	p.waitForProbe("sum, after a.cl:5, last round", image.Pt(5, 1), 10)
	p.do(func(v *Viewer) { v.Debugger.Probe.SetRound(2) })
	p.waitForProbe("sum, after a.cl:5, round 2", image.Pt(5, 1), 3)
	p.do(func(v *Viewer) { v.Debugger.Probe.Preview("i", loopBody) })
	p.waitForProbe("i, after a.cl:5, last round", image.Pt(5, 1), 4)
	p.do(func(v *Viewer) { v.Debugger.Probe.EndPreview() })
	p.waitForProbe("sum, after a.cl:5, round 2", image.Pt(5, 1), 3)

	p.do(func(v *Viewer) { v.Debugger.Probe.ShowHeatMap() })
	p.waitFor("the lines are counted", func(v *Viewer) bool { return v.Debugger.Probe.Profile().Lines[loopBody].Count == 19*36*37/2 })

	p.do(func(v *Viewer) {
		v.Debugger.Breakpoints.FindPixels(debugger.Breakpoint{Place: loopBody, Condition: "i == 34"})
	})
	p.waitForStep(5, "i", "34")
	p.waitFor("two columns are highlighted", func(v *Viewer) bool { return v.Debugger.Breakpoints.Search().Matches.Count == 2*19 })

	if !bytes.Equal(p.result(), before) {
		t.Error("debugging has changed the picture")
	}
	p.do(func(v *Viewer) { v.Debugger.Stop() })
	p.waitFor("the result is shown", func(v *Viewer) bool { return v.Status().Substitute == "" })
}

func TestReadAndProbeLeadToTheirNode(t *testing.T) {
	testkit.Slow(t, "it builds several kernels")
	p, dir := openChain(t, workspace.Pipeline{}, sumKernel, shiftKernel)
	p.waitUntilIdle()
	p.do(func(v *Viewer) { v.DebugAt(image.Pt(3, 1)) })
	p.waitFor("there is a record", func(v *Viewer) bool { return v.Debugger.Stepper.Record() != nil })

	var input debugger.InputPixels
	p.do(func(v *Viewer) {
		v.Debugger.Stepper.Move(replay.StepOver)
		v.Debugger.Stepper.Move(replay.StepOver)
		input = v.Debugger.Stepper.Record().Inputs[0]
	})
	if !slices.Equal(input.Pixels, []image.Point{{5, 1}}) {
		t.Fatalf("the marked pixels are %v", input.Pixels)
	}
	p.do(func(v *Viewer) { v.Debugger.FollowRead(input.Argument, input.Pixels[0]) })
	p.waitForStep(6, "sum", "10")
	p.waitForRed(0)
	p.do(func(v *Viewer) { v.Debugger.GoBack() })
	p.waitForStep(3, "p.x", "3")
	p.waitForRed(1)

	p.do(func(v *Viewer) { v.Debugger.Probe.Show("sum", replay.Place{Path: dir + "/a.cl", Line: 6}) })
	p.waitForProbe("sum, after a.cl:6", image.Pt(5, 1), 10)
	p.waitForRed(0)
	p.do(func(v *Viewer) { v.Debugger.Stop() })
	p.waitForRed(1)
}

func TestDebuggingDoesNotAdvanceASimulation(t *testing.T) {
	testkit.Slow(t, "it builds several kernels")
	p, dir := openChain(t, workspace.Pipeline{}, countKernel)
	read := replay.Place{Path: dir + "/a.cl", Line: 3}
	p.do(func(v *Viewer) {
		v.Player.Play(false)
		v.Player.Seek(4)
	})
	p.waitForRed(5)
	before := p.result()

	p.do(func(v *Viewer) {
		v.DebugAt(image.Pt(1, 1))
		v.Debugger.Probe.Show("level", read)
	})
	p.waitForProbe("level, after a.cl:3", image.Pt(0, 0), 5)
	p.waitFor("there is a record", func(v *Viewer) bool { return v.Debugger.Stepper.Record() != nil })
	p.do(func(v *Viewer) { v.Debugger.Stepper.Continue(replay.Forward) })
	p.waitForStep(5, "level", "5")
	if !bytes.Equal(p.result(), before) {
		t.Error("debugging has changed the picture")
	}

	p.do(func(v *Viewer) { v.Player.Step() })
	p.waitForStep(5, "level", "6")
	p.do(func(v *Viewer) {
		v.Debugger.Stop()
		v.Player.Step()
	})
	p.waitForRed(7)
}

func TestFindingOpensTheDebugger(t *testing.T) {
	testkit.Slow(t, "it builds several kernels")
	divides := strings.Replace(sumKernel, "gain * i", "gain / (abs(p.x - 20) + abs(p.y - 7))", 1)
	p, _ := openChain(t, workspace.Pipeline{}, divides, shiftKernel)
	p.do(func(v *Viewer) { v.Player.SetChecking(true) })
	finding := p.waitForFinding(instrument.Arithmetic)
	p.do(func(v *Viewer) { v.DebugFinding(finding) })
	p.waitForStep(5, "p.x", "20")
	p.waitForStep(5, "p.y", "7")
}
