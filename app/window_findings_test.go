package app

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/app/playback"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/instrument"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

// peekKernel reads out of bounds on line 4 if at is 4 or more.
const peekKernel = `kernel void peek(write_only image2d_t dst, int at) { // @default 4 @range 0 9
	local volatile int levels[4];
	levels[at & 3] = 10;
	int level = 20 + levels[at];
	write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)(level / 255.0f, 0, 0, 1));
}`

// pokeKernel writes out of bounds at 3:2 if at is 4 or more.
const pokeKernel = `kernel void poke(write_only image2d_t dst, int at) { // @default 0 @range 0 9
	volatile int levels[4] = {0};
	levels[at] = 10;
	write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)((levels[0] + at) / 255.0f, 0, 0, 1));
}`

// liftKernel adds to the red of its input, and runs in every frame.
const liftKernel = `kernel void lift(read_only image2d_t src, write_only image2d_t dst, int frame, int by) { // @default 0 @range 0 99
	int2 p = (int2)(get_global_id(0), get_global_id(1));
	write_imagef(dst, p, read_imagef(src, p) + (float4)(by / 255.0f, frame % 2, 0, 0));
}`

// openChain opens a window on one node for each source. The files are a.cl, b.cl and so on.
func openChain(t *testing.T, pipeline workspace.Pipeline, sources ...string) (p *testWindow, dir string) {
	t.Helper()
	dir = t.TempDir()
	for i, text := range sources {
		pipeline.Kernels = append(pipeline.Kernels, testkit.Write(t, dir, string(rune('a'+i))+".cl", text))
	}
	pipeline.Size = oddSize
	return openWindow(t, pipeline), dir
}

// waitForFinding waits for a finding of that kind, and returns it.
func (p *testWindow) waitForFinding(kind kernelcheck.Kind) (found playback.Finding) {
	p.t.Helper()
	p.waitFor("it finds: "+string(kind), func(v *Viewer) bool {
		findings := v.Status().Findings
		i := slices.IndexFunc(findings, func(f playback.Finding) bool { return f.Kind == kind })
		if i >= 0 {
			found = findings[i]
		}
		return i >= 0
	})
	return found
}

func (p *testWindow) waitForNoFindings() {
	p.t.Helper()
	p.waitFor("the findings are gone", func(v *Viewer) bool {
		return len(v.Status().Findings) == 0 && v.Player.Checked() == v.Player.Checking()
	})
}

func TestGuardedWriteIsAnErrorOfTheFrame(t *testing.T) {
	p, dir := openChain(t, workspace.Pipeline{}, pokeKernel)
	p.waitForRed(10)
	p.setControl(0, 7)
	p.waitForProblem(dir + "/a.cl:3:2: poke writes")
	p.waitForRed(10)

	testkit.Write(t, dir, "a.cl", strings.Replace(pokeKernel, "levels[at]", "levels[at & 0]", 1))
	p.waitForRed(17)
	p.waitFor("the error is gone", func(v *Viewer) bool { return len(v.Status().Problems) == 0 })
}

func TestGuardedReadIsAWarningWhileItIsTrue(t *testing.T) {
	testkit.Slow(t, "it builds several kernels")
	p, dir := openChain(t, workspace.Pipeline{}, peekKernel, liftKernel)
	if f := p.waitForFinding(instrument.ReadOutside); f.Severity != kernelcheck.Warning || f.Place != dir+"/a.cl:4" {
		t.Errorf("the finding is %v", f)
	}

	// None of these changes mends the first node, and most of them skip it.
	p.do(func(*Viewer) {
		p.onDraw = func(v *Viewer) {
			if len(v.Status().Findings) != 1 {
				t.Errorf("the findings of frame %d are %v", v.Document.Frame, v.Status().Findings)
			}
		}
	})
	p.waitFor("it plays", func(v *Viewer) bool { return v.Document.Frame > 5 })
	p.setControl(1, 5)
	p.waitForRed(25)
	testkit.Write(t, dir, "b.cl", strings.Replace(liftKernel, "by / ", "2 * by / ", 1))
	p.waitForRed(30)
	p.do(func(*Viewer) { p.onDraw = nil })

	p.setControl(0, 3)
	p.waitForRed(40)
	p.waitForNoFindings()
	p.setControl(0, 5)
	p.waitForFinding(instrument.ReadOutside)
	testkit.Write(t, dir, "a.cl", strings.Replace(peekKernel, "levels[at]", "levels[at & 3]", 1))
	p.waitForRed(40)
	p.waitForNoFindings()
}

func TestCheckInTheWindow(t *testing.T) {
	p := openRamp(t)
	p.do(func(v *Viewer) { v.Player.SetChecking(true) })
	marks := p.waitForFinding(instrument.NaN).Marks
	for i := range oddSize.Pixels() {
		if onDiagonal := i%oddSize.W == i/oddSize.W; marks.Has(i) != onDiagonal {
			t.Fatalf("pixel %d is marked: %v", i, marks.Has(i))
		}
	}
	p.do(func(v *Viewer) { v.Editor.Edit(v.Editor.Buffers()[0], strings.Replace(rampKernel, "NAN", "0", 1)) })
	p.waitForNoFindings()
}

func TestFindingLeadsToItsNodeAndItsFrame(t *testing.T) {
	testkit.Slow(t, "it builds several kernels")
	const blink = `kernel void blink(write_only image2d_t dst, int frame) {
		int2 p = (int2)(get_global_id(0), get_global_id(1));
		write_imagef(dst, p, (float4)(frame == 1 && p.x == 3 ? NAN : 0.5f));
	}`
	dir := t.TempDir()
	testkit.Write(t, dir, "blink.cl", blink)
	const graph = `version = 1
	[[nodes]]
	kernel = "blink.cl"
	size = "12x6"
	[[nodes]]
	kernel = "invert"
	size = "24x12"`
	p := openWindow(t, workspace.Pipeline{File: testkit.Write(t, dir, "graph.toml", graph)})
	p.do(func(v *Viewer) {
		v.Player.SetChecking(true)
		v.Player.Play(false)
		v.Player.Seek(1)
	})
	p.waitForFinding(instrument.NaN)
	p.do(func(v *Viewer) { v.Player.Play(true) })
	p.waitFor("it plays on", func(v *Viewer) bool { return v.Player.Shown().Frame > 1 })
	f := p.waitForFinding(instrument.NaN)
	if !f.Earlier || f.Marks != nil || f.Frame != 1 {
		t.Errorf("a later frame has the marks of frame %d", f.Frame)
	}

	p.do(func(v *Viewer) { v.ViewFinding(f) })
	p.waitFor("it shows the marked picture", func(v *Viewer) bool {
		s := v.Status()
		return s.ShownNode == v.Document.Nodes[0] && v.Player.Shown().Frame == 1 && !s.Playing &&
			s.Findings[0].Marks != nil && s.Findings[0].Marks.Size == s.Size && s.Size == pixel.Size{W: 12, H: 6}
	})
	if skipped := p.waitForFinding(instrument.NotChecked); !strings.Contains(skipped.Message, "does not need the node") {
		t.Errorf("the note on the second node is %v", skipped)
	}
}

func TestDivergentBarrierIsTheOnlyExplanationOfABlankPicture(t *testing.T) {
	testkit.Slow(t, "it builds several kernels")
	const diverges = `__attribute__((reqd_work_group_size(37, 1, 1))) kernel void k(write_only image2d_t dst) {
		if (get_local_id(0) > 0)
			barrier(CLK_LOCAL_MEM_FENCE);
		write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)(0));
	}`
	p, dir := openChain(t, workspace.Pipeline{}, strings.Replace(diverges, "> 0", "< 99", 1))
	p.waitFor("it warns", func(v *Viewer) bool { return len(v.Status().Warnings) > 0 })
	p.do(func(v *Viewer) { v.Player.SetChecking(true) })
	testkit.Write(t, dir, "a.cl", diverges)
	if f := p.waitForFinding(instrument.Barrier); f.OtherPlace != dir+"/a.cl:2" {
		t.Errorf("the branch is at %s", f.OtherPlace)
	}
	p.waitFor("the warning is gone", func(v *Viewer) bool { return len(v.Status().Warnings) == 0 })
}

func TestShaderIsListedAsNotChecked(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "level.h", "")
	p := openWindow(t, workspace.Pipeline{Kernels: []string{testkit.Write(t, dir, "red.comp", flatShader("", "9"))}, Size: oddSize})
	p.do(func(v *Viewer) { v.Player.SetChecking(true) })
	if f := p.waitForFinding(instrument.NotChecked); filepath.Base(f.Place) != "red.comp" {
		t.Errorf("the note is %v", f)
	}
	p.do(func(v *Viewer) { v.Player.SetChecking(false) })
	p.waitForNoFindings()
}

func TestUnguardedStaysInForce(t *testing.T) {
	p, dir := openChain(t, workspace.Pipeline{Unguarded: true}, pokeKernel)
	check := func(when string, red uint8) {
		t.Helper()
		p.waitForRed(red)
		p.do(func(v *Viewer) {
			args, err := v.Exporter.RenderArgs(nil, "out.png")
			isGuarded := func(n *workspace.Node) bool { return n.Source.Guards != source.NoGuards }
			if err != nil || !slices.Contains(args, "--unguarded") || slices.ContainsFunc(v.Document.Nodes, isGuarded) {
				t.Errorf("the guards are back %s; the export is %q, %v", when, args, err)
			}
		})
	}
	check("at the start", 10)
	testkit.Write(t, dir, "a.cl", strings.Replace(pokeKernel, "= 10", "= 11", 1))
	check("after a reload", 11)

	p.do(func(v *Viewer) { v.Saver.SavePipeline(dir + "/saved.toml") })
	testkit.Write(t, dir, "b.cl", strings.Replace(pokeKernel, "= 10", "= 12", 1))
	other := strings.Replace(testkit.Read(t, dir+"/saved.toml"), "a.cl", "b.cl", 1)
	testkit.Write(t, dir, "saved.toml", other)
	check("after the pipeline file has changed", 12)

	// Flags cannot describe a node's own macros, so this export names a snapshot of the pipeline.
	testkit.Write(t, dir, "c.cl", strings.Replace(pokeKernel, "= 10", "= LEVEL", 1))
	path := testkit.Write(t, dir, "opened.toml", strings.Replace(other, `kernel = "b.cl`, "define.LEVEL = 13\nkernel = \"c.cl", 1))
	p.do(func(v *Viewer) { v.Browser.Open(path) })
	check("in another pipeline", 13)
}

func TestFusedFunctionsFollowTheGuards(t *testing.T) {
	testkit.Slow(t, "it builds several kernels")
	const peek = `float4 peek(float4 c, int at) { // @default 4 @range 0 9
		volatile float levels[4] = {0};
		return (float4)(20 / 255.0f + 0 * (levels[at] > 0), 0, 0, 1);
	}`
	for _, unguarded := range []bool{false, true} {
		t.Run(fmt.Sprint("unguarded=", unguarded), func(t *testing.T) {
			path := testkit.Write(t, t.TempDir(), "peek.cl", peek)
			p := openWindow(t, workspace.Pipeline{Kernels: []string{path, path}, Unguarded: unguarded})
			p.waitForRed(20)
			p.do(func(v *Viewer) {
				findings := v.Status().Findings
				warns := slices.ContainsFunc(findings, func(f playback.Finding) bool { return f.Place == path+":3" })
				if len(v.engine.FusedNodes()) != 1 || warns == unguarded {
					t.Errorf("the fused nodes are %v, and the findings %v", v.engine.FusedNodes(), findings)
				}
			})
		})
	}
}
