package app

import (
	"os"
	"strings"
	"testing"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/isolation"
	"example.com/kernelscope/app/recovery"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/worker"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/testkit"
)

func TestFeedbackInTheWindow(t *testing.T) {
	const kernel = `kernel void count(read_only image2d_t last, write_only image2d_t dst, constant int *steps, int pick) {
		int2 p = (int2)(get_global_id(0), get_global_id(1));
		write_imagef(dst, p, (float4)(read_imagef(last, p).x + (steps[pick] + EXTRA) / 255.0f, 0, 0, 1));
	}`
	dir := t.TempDir()
	testkit.Write(t, dir, "count.cl", kernel)
	p := openPuppet(t, workspace.Pipeline{Defines: []string{"EXTRA=0"}, File: testkit.Write(t, dir, "p.toml", `version = 1
size = "9x5"
nodes = [{ kernel = "count.cl", bind.last = "previous", set = { steps = [10, 3], pick = 0 } }, { kernel = "copy" }]`)})
	p.do(func(v *Viewer) {
		v.Player.Play(false)
		v.Player.Rewind()
	})
	p.settle()
	p.shows(10)
	p.do(func(v *Viewer) {
		v.Player.Step()
		v.Player.Step()
	})
	p.shows(30)
	p.do(func(v *Viewer) { v.Graph.SetControl(v.Document.Nodes[0], 0, []float64{1}) })
	p.shows(23) // the same frame again, from the same past
	var worn *worker.Worker
	p.do(func(v *Viewer) {
		worn, _ = v.workers.Worker()
		for range isolation.MaxBuildsPerWorker {
			v.workers.CountBuild(true)
		}
	})
	testkit.Write(t, dir, "count.cl", "#undef EXTRA\n#define EXTRA 1\n"+kernel)
	p.shows(24) // with its binding, list and past, though the worker is worn
	p.do(func(v *Viewer) { v.Player.Rewind() })
	p.shows(4)
	testkit.Write(t, dir, "count.cl", "#undef EXTRA\n#define EXTRA 2\n"+kernel)
	p.shows(5)
	if !worn.Dead() {
		t.Error("the worn worker is still at work")
	}
}

func TestPipelineThatCouldNotBeReopenedIsNotSaved(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "level.h", "")
	p := openPuppet(t, workspace.Pipeline{Kernels: []string{testkit.Write(t, dir, "caf\xe9.cl", flat("", "7"))}, Size: oddSize})
	p.shows(7)
	p.do(func(v *Viewer) {
		if v.Saver.SavePipeline(dir+"/p.toml") || files.Exists(dir+"/p.toml") || !strings.Contains(v.Messages.Latest().Text, "not UTF-8") {
			t.Errorf("the window says %q", v.Messages.Latest().Text)
		}
	})
}

func TestSourceWhoseFileIsGoneOutlastsACrash(t *testing.T) {
	p, dir := openFlat(t, "", "LEVEL")
	p.shows(10)
	testkit.Must(t, os.Remove(dir+"/my.cl"))
	p.complains("cannot read")
	var state *recovery.State
	p.do(func(v *Viewer) { state = v.autosaver.State() })
	w, err := workspace.Load(state.Restore(new(editor.Editor)))
	testkit.Must(t, err)
	if w.Nodes[0].Source.Files[0].Text != flat("", "LEVEL") {
		t.Errorf("the source is %q", w.Nodes[0].Source.Files[0].Text)
	}
}
