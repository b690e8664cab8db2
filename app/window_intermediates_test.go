package app

import (
	"fmt"
	"image"
	"testing"

	"example.com/kernelscope/app/inspector"
	"example.com/kernelscope/internal/image/pixel"
)

// fourLaunches makes level + x, doubles that twice, and negates it.
const fourLaunches = `// @then twice
kernel void first(write_only image2d_t dst, float level) { // @default 1 @range 0 9
	int2 p = (int2)(get_global_id(0), get_global_id(1));
	write_imagef(dst, p, (float4)(level + p.x));
}
// @then negate @repeat 2
kernel void twice(read_only image2d_t src, write_only image2d_t dst) {
	int2 p = (int2)(get_global_id(0), get_global_id(1));
	write_imagef(dst, p, 2 * read_imagef(src, p));
}
kernel void negate(read_only image2d_t src, write_only image2d_t dst) {
	int2 p = (int2)(get_global_id(0), get_global_id(1));
	write_imagef(dst, p, -read_imagef(src, p));
}`

// showTable acts as a Buffers panel that is in sight, with a launch of the first node and one of its arguments chosen.
func (p *testWindow) showTable(launch int, argument string) {
	p.do(func(v *Viewer) {
		p.onDraw = func(v *Viewer) { v.Intermediates.Table() }
		v.Intermediates.Table()
		v.Intermediates.Select(v.Document.Nodes[0], launch)
		v.Intermediates.SelectArgument(argument)
	})
}

func (p *testWindow) waitForCell(element, column int, want string) {
	p.t.Helper()
	p.waitFor(fmt.Sprintf("element %d holds %s", element, want), func(v *Viewer) bool {
		contents := v.Intermediates.Table()
		return contents != nil && contents.Text(element, column) == want
	})
}

func TestPassesAreShownAsTablesAndPictures(t *testing.T) {
	p := openKernel(t, "passes.cl", fourLaunches, oddSize)
	waitForPixel := func(want float32) {
		p.waitForReadings(fmt.Sprint(want), inspector.Request{Probe: image.Rect(0, 0, 9, 1)}, func(r inspector.Readings) bool {
			rgba, _ := r.Values.At(image.Pt(4, 0))
			return rgba[0] == want
		})
	}

	p.showTable(1, "dst")
	p.waitForCell(oddSize.W+4, 3, "5")
	p.showTable(3, "src")
	p.waitForCell(4, 0, "10")
	p.setControl(0, 2)
	p.waitForCell(4, 0, "12")

	p.do(func(v *Viewer) {
		p.onDraw = nil
		v.Intermediates.ShowPicture()
	})
	waitForPixel(12)
	p.setControl(0, 3)
	waitForPixel(14)

	// The step debugger starts on the same launch, and its heat map replaces the picture.
	p.do(func(v *Viewer) {
		v.DebugAt(image.Pt(4, 0))
		v.Debugger.Probe.ShowHeatMap()
	})
	p.waitFor("the heat map of launch 3 is shown", func(v *Viewer) bool {
		launch, _ := v.DebugTarget.Launch()
		return launch.Number == 3 && v.Debugger.Probe.Shown() != nil && !v.Intermediates.WantsPicture()
	})
	p.do(func(v *Viewer) {
		v.Intermediates.ShowPicture()
		v.Intermediates.Update()
		v.Debugger.Stop()
	})
	waitForPixel(14)

	p.do(func(v *Viewer) { v.Intermediates.HidePicture() })
	waitForPixel(-28)
	p.waitFor("the hidden table has let go of the launch", func(v *Viewer) bool { return v.DebugTarget.Node() == nil })
}

func TestLookingAtStateDoesNotAdvanceIt(t *testing.T) {
	const counter = `typedef struct { float frames, index; } Tally;
	// @count 2000
	kernel void dots(global float4 *positions, global Tally *tally) { // @bind state
		int i = get_global_id(0);
		positions[i] = (float4)(i / 2000.0f, 0, 0, 1);
		tally[i] = (Tally){tally[i].frames + 1, i};
	}`
	p := openKernel(t, "dots.cl", counter, oddSize)
	p.do(func(v *Viewer) {
		v.Player.Play(false)
		v.Player.Rewind()
	})
	p.waitUntilIdle()

	p.showTable(0, "tally")
	p.waitForCell(1500, 1, "1500")
	p.do(func(v *Viewer) { v.Intermediates.ShowPicture() })
	p.waitFor("the list is folded", func(v *Viewer) bool { return v.Status().Size == pixel.Size{W: 64, H: 32} })
	p.do(func(v *Viewer) {
		v.Intermediates.HidePicture()
		v.Player.Step()
	})
	p.waitUntilIdle()
	p.waitForCell(1500, 0, "2")
}
