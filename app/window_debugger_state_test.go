package app

import (
	"image"
	"testing"

	"example.com/kernelscope/app/debugger"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/lang/replay"
	"example.com/kernelscope/internal/testkit"
)

// These tests are about the state of simulations while the debugger is on.

// driftKernel moves its points each time that it runs, even if no time has passed.
const driftKernel = `// @count 4 @draw points
kernel void drift(global float4 *positions, int frame) {
	int i = get_global_id(0);
	float runs = frame == 0 ? 1 : positions[i].w + 1;
	positions[i] = (float4)(0.3f * i, 0, 0, runs);
}`

// trailKernel adds 1 to the red of its previous frame, and passes on the green of its input.
const trailKernel = `kernel void trail(read_only image2d_t src, write_only image2d_t dst,
		read_only image2d_t previous) { // @bind previous
	int2 p = (int2)(get_global_id(0), get_global_id(1));
	int level = round(255 * read_imagef(previous, p).x) + 1;
	write_imagef(dst, p, (float4)(level / 255.0f, read_imagef(src, p).y, 0, 1));
}`

// twoOutputsKernel counts the frames in its second output, which it writes before its first.
const twoOutputsKernel = `kernel void count(write_only image2d_t dst, write_only image2d_t levels,
		read_only image2d_t previous) { // @bind previous:levels
	int2 p = (int2)(get_global_id(0), get_global_id(1));
	int level = read_imagef(previous, p).x + 1;
	write_imagef(levels, p, (float4)(level));
	write_imagef(dst, p, (float4)(level / 255.0f, 0, 0, 1));
}`

// stopAtFrame pauses, and waits for a frame of a simulation whose red counts the frames.
func (p *testWindow) stopAtFrame(frame uint8) {
	p.t.Helper()
	p.do(func(v *Viewer) {
		v.Player.Play(false)
		v.Player.Seek(int(frame))
	})
	p.waitUntilIdle()
	p.waitForRed(frame + 1)
}

// followRead follows the first pixel that the work-item has read of an argument.
func (p *testWindow) followRead(argument string) {
	p.t.Helper()
	p.waitFor("the work-item has read "+argument, func(v *Viewer) bool {
		record := v.Debugger.Stepper.Record()
		if record == nil || v.Debugger.Waiting() {
			return false
		}
		for _, input := range record.Inputs {
			if input.Argument.Name == argument {
				v.Debugger.FollowRead(input.Argument, input.Pixels[0])
				return true
			}
		}
		return false
	})
}

func TestSimulationSurvivesASmallerPaneAndAnEarlierNode(t *testing.T) {
	testkit.Slow(t, "it builds several kernels")
	dir := t.TempDir()
	drift := testkit.Write(t, dir, "drift.cl", driftKernel)
	p := openWindow(t, workspace.Pipeline{Kernels: []string{drift, testkit.Write(t, dir, "trail.cl", trailKernel)}})
	p.stopAtFrame(4)
	pane := p.viewport

	p.do(func(v *Viewer) {
		v.DebugAt(image.Pt(100, 50))
		p.viewport = image.Rect(0, 0, 120, 70)
	})
	p.followRead("src")
	p.waitFor("a vertex has a record", func(v *Viewer) bool {
		record := v.Debugger.Stepper.Record()
		return record != nil && record.Launch.IsGeometry
	})
	p.do(func(v *Viewer) {
		v.Debugger.Breakpoints.FindPixels(debugger.Breakpoint{Place: replay.Place{Path: drift, Line: 5}, Condition: "i == 2"})
	})
	p.waitForStep(5, "i", "2")
	p.waitForStep(5, "runs", "6") // The record starts from the state that five frames have left.
	p.waitFor("the match is marked where its vertex is drawn", func(v *Viewer) bool {
		x, y, inView := v.VertexPicker.Locate(2)
		pixels := v.VertexPicker.LocateAll(v.Debugger.Breakpoints.Search().Matches.Marks)
		return inView && pixels != nil && pixels.Has(int(y)*pixels.Size.W+int(x))
	})

	p.do(func(v *Viewer) { v.Debugger.GoBack() })
	p.waitForRed(5)
	p.do(func(v *Viewer) {
		v.Debugger.Stop()
		p.viewport = pane
		v.Player.Step()
	})
	p.waitForRed(6)
}

func TestReadOfThePreviousFrameLeadsThere(t *testing.T) {
	testkit.Slow(t, "it builds several kernels")
	p, _ := openChain(t, workspace.Pipeline{}, twoOutputsKernel)
	p.stopAtFrame(4)
	p.do(func(v *Viewer) { v.DebugAt(image.Pt(1, 1)) })
	p.followRead("previous")
	p.waitForStep(5, "level", "4")
	p.do(func(v *Viewer) { v.Debugger.GoBack() })
	p.waitForRed(5)
}

func TestRecordThatArrivesAfterTheStopIsDropped(t *testing.T) {
	testkit.Slow(t, "it builds several kernels")
	p, _ := openChain(t, workspace.Pipeline{}, sumKernel)
	p.waitUntilIdle()
	p.do(func(v *Viewer) { v.DebugAt(image.Pt(1, 1)) })
	p.waitForStep(1, "gain", "1")
	p.waitUntilIdle()

	p.do(func(v *Viewer) {
		v.DebugAt(image.Pt(0, 0))
		v.update()
		v.Debugger.Stop()
	})
	p.waitUntilIdle()
	p.do(func(v *Viewer) {
		if v.Debugger.Stepper.Record() != nil {
			t.Error("the debugger is off, and shows a record")
		}
	})
}

// runCountKernel counts its own runs in a state buffer, and shows the count as red.
const runCountKernel = `kernel void tally(write_only image2d_t dst,
		global int *runs) { // @bind state
	int2 p = (int2)(get_global_id(0), get_global_id(1));
	int count = ++runs[p.y * get_image_width(dst) + p.x];
	write_imagef(dst, p, (float4)(count / 255.0f, 0, 0, 1));
}`

func TestStateBufferSurvivesUnfusingAndAnotherView(t *testing.T) {
	testkit.Slow(t, "it builds several kernels")
	p, dir := openChain(t, workspace.Pipeline{}, runCountKernel, "float4 same(float4 c) { return c; }", "float4 also(float4 c) { return c; }")
	p.stopAtFrame(4)

	p.do(func(v *Viewer) { v.DebugAt(image.Pt(0, 0)) })
	p.waitFor("there is a record", func(v *Viewer) bool { return v.Debugger.Stepper.Record() != nil })
	p.waitForRed(5)
	p.do(func(v *Viewer) { v.Debugger.Probe.Show("p.x", replay.Place{Path: dir + "/a.cl", Line: 4}) })
	p.waitForProbe("p.x, after a.cl:4", image.Pt(3, 1), 3)
	p.waitForRed(5)

	p.do(func(v *Viewer) { v.Debugger.Stop() })
	p.waitUntilIdle()
	p.waitForRed(5)
	p.do(func(v *Viewer) { v.Player.Step() })
	p.waitForRed(6)
}
