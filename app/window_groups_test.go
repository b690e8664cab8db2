package app

import (
	"strings"
	"testing"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

const (
	stepKernel   = "float4 step_up(float4 a, float amount) { return a + (float4)(amount / 255, 0, 0, 0); }\n"
	stepPipeline = "version = 1\ncontrols.amount = 1\n[[nodes]]\nkernel = 'step.cl'\nexpressions.amount = 'amount'\n"
)

// openRepeatedStep opens a pipeline whose red starts at 10, and to which a sub-pipeline adds 2 in each of 3 rounds.
func openRepeatedStep(t *testing.T) (p *testWindow, dir string) {
	t.Helper()
	dir = t.TempDir()
	testkit.Write(t, dir, "level.h", "")
	testkit.Write(t, dir, "my.cl", flatKernel("", "10"))
	testkit.Write(t, dir, "step.cl", stepKernel)
	testkit.Write(t, dir, "step.toml", stepPipeline)
	text := levelPipeline("[[nodes]]\nkernel = 'step.toml'\nrepeat = 'n'\nset.amount = 2\n[controls]\nn = { type = 'int', value = 3 }")
	p = openWindow(t, workspace.Pipeline{File: testkit.Write(t, dir, "p.toml", text)})
	p.waitForRed(16)
	return p, dir
}

func TestAPublishedCountReplansAndIsSaved(t *testing.T) {
	p, dir := openRepeatedStep(t)
	p.do(func(v *Viewer) { v.Graph.SetControl(v.Document.Published, 0, []float64{5}) })
	p.waitForRed(20)
	p.do(func(v *Viewer) { v.Saver.SavePipeline(dir + "/saved.toml") })
	expectInFile(t, dir+"/saved.toml", `n = { type = "int", value = 5 }`)
	p.do(func(v *Viewer) { v.Graph.Undo() })
	p.waitForRed(16)

	p.do(func(v *Viewer) { v.Saver.SavePipeline(dir + "/step.toml") })
	expectInFile(t, dir+"/step.toml", stepPipeline)
}

func TestASubPipelineFollowsItsFilesOnDisk(t *testing.T) {
	p, dir := openRepeatedStep(t)
	testkit.Write(t, dir, "step.cl", strings.Replace(stepKernel, "amount /", "10 * amount /", 1))
	p.waitForRed(70)
	testkit.Write(t, dir, "step.toml", strings.Replace(stepPipeline, "'step.cl'", "'p.toml'", 1))
	p.waitForProblem("cannot contain itself")
	testkit.Write(t, dir, "step.toml", strings.Replace(stepPipeline, "'amount'", "'amount / 2'", 1))
	p.waitForRed(40)
}

func TestALoopOfExpressionsIsAProblemUntilItIsUndone(t *testing.T) {
	p, _ := openRepeatedStep(t)
	p.do(func(v *Viewer) {
		v.Graph.Change(func(w *workspace.Workspace) error { return w.Nodes[1].SetExpression(0, "amount + 1") })
	})
	p.waitForProblem("step.amount follows step.amount")
	p.do(func(v *Viewer) { v.Graph.Undo() })
	p.waitFor("the problem has gone", func(v *Viewer) bool { return len(v.Status().Problems) == 0 })
	p.waitForRed(16)
}

func TestABindingIsUndone(t *testing.T) {
	p, _ := openLevel(t, "set.level = 20")
	p.waitForRed(20)
	p.do(func(v *Viewer) { v.SetRole(v.Document.Nodes[0], "level", "width") })
	p.waitForRed(9)
	p.do(func(v *Viewer) { v.Graph.Undo() })
	p.waitForRed(20)
	p.do(func(v *Viewer) { v.Graph.Redo() })
	p.waitForRed(9)
}

func TestARefusedKernelTakesARole(t *testing.T) {
	const kernel = `kernel void fill(global float4 *one, global float4 *other, int width) {
    int i = get_global_id(1) * width + get_global_id(0);
    one[i] = other[i] = (float4)(0.2f, 0, 0, 1);
}`
	p := openKernel(t, "fill.cl", kernel, pixel.Size{W: 9, H: 5})
	for range 2 {
		p.waitFor("roles are offered, or the kernel runs", func(v *Viewer) bool {
			refusals := v.Status().Refusals
			if len(refusals) > 0 && !v.Opener.Busy() {
				v.SetRole(refusals[0].Node, refusals[0].Params[0].Name, "output")
				return true
			}
			return v.Document.Bound()
		})
	}
	p.waitForRed(51)
	p.do(func(v *Viewer) {
		if text := v.Document.PipelineText(); !strings.Contains(text, `bind.one = "output"`) || !v.Document.GraphChanged() {
			t.Errorf("the role is not waiting to be saved in:\n%s", text)
		}
	})
}
