package app

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/isolation"
	"example.com/kernelscope/app/recovery"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/worker"
	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/testkit"
)

// A frame whose use of alpha differs from the last frame's needs a new plan, which must not cost the feedback a step.
func TestFeedbackGoesOnWhenASequenceGainsOrLosesAlpha(t *testing.T) {
	dir := t.TempDir()
	alphas := []byte{255, 128, 255, 128, 128}
	for frame, alpha := range alphas {
		m := pixel.NewImage(oddSize, pixel.RGBA8)
		copy(m.Pix, slices.Repeat([]byte{10, 10, 10, alpha}, oddSize.Pixels()))
		testkit.Must(t, imagefile.Write(fmt.Sprintf("%s/f%d.png", dir, frame), m))
	}
	const kernel = `kernel void sum(read_only image2d_t src, read_only image2d_t last, write_only image2d_t dst) {
		int2 p = (int2)(get_global_id(0), get_global_id(1));
		write_imagef(dst, p, (float4)(read_imagef(last, p).x + read_imagef(src, p).x, 0, 0, 1));
	}`
	p := openWindow(t, workspace.Pipeline{
		Inputs:  []string{dir + "/f%d.png"},
		Kernels: []string{testkit.Write(t, dir, "sum.cl", kernel)},
		Flags:   nodeflag.RawFlags{Bind: []string{"last=previous"}}.MustParse(),
	})

	for _, frame := range []int{0, 1, 2, 0, 4} {
		p.do(func(v *Viewer) {
			v.Player.Play(false)
			v.Player.Seek(frame)
		})
		p.waitUntilIdle()
		p.waitForRed(byte(10 * (frame + 1)))
		p.do(func(v *Viewer) {
			if got := v.Document.Inputs[0].Translucent; got != (alphas[frame] < 255) {
				t.Errorf("frame %d has alpha %d, and Translucent is %v", frame, alphas[frame], got)
			}
		})
	}
}

func TestFeedbackInTheWindow(t *testing.T) {
	const kernel = `kernel void count(read_only image2d_t last, write_only image2d_t dst, constant int *steps, int pick) {
		int2 p = (int2)(get_global_id(0), get_global_id(1));
		write_imagef(dst, p, (float4)(read_imagef(last, p).x + (steps[pick] + EXTRA) / 255.0f, 0, 0, 1));
	}`
	dir := t.TempDir()
	testkit.Write(t, dir, "count.cl", kernel)
	file := testkit.Write(t, dir, "p.toml", `version = 1
size = "9x5"
nodes = [{ kernel = "count.cl", bind.last = "previous", set = { steps = [10, 3], pick = 0 } }, { kernel = "copy" }]`)
	p := openWindow(t, workspace.Pipeline{Defines: []string{"EXTRA=0"}, File: file})
	p.do(func(v *Viewer) {
		v.Player.Play(false)
		v.Player.Rewind()
	})
	p.waitUntilIdle()
	p.waitForRed(10)
	p.do(func(v *Viewer) {
		v.Player.Step()
		v.Player.Step()
	})
	p.waitForRed(30)
	p.setControl(0, 1)
	p.waitForRed(23) // the same frame runs again, on the same previous frame

	// The worker reaches its limit of builds, and is due to be replaced.
	var oldWorker *worker.Worker
	p.do(func(v *Viewer) {
		oldWorker, _ = v.workers.Worker()
		for range isolation.MaxBuildsPerWorker {
			v.workers.CountBuild(true)
		}
	})
	testkit.Write(t, dir, "count.cl", "#undef EXTRA\n#define EXTRA 1\n"+kernel)
	p.waitForRed(24) // even so, the reload keeps the binding, the list and the previous frame

	p.do(func(v *Viewer) { v.Player.Rewind() })
	p.waitForRed(4)
	testkit.Write(t, dir, "count.cl", "#undef EXTRA\n#define EXTRA 2\n"+kernel)
	p.waitForRed(5)
	if !oldWorker.Dead() {
		t.Error("the worker that reached its limit is still running")
	}
}

func TestPipelineThatCouldNotBeReopenedIsNotSaved(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "level.h", "")
	notUTF8 := testkit.Write(t, dir, "caf\xe9.cl", flatKernel("", "7"))
	p := openWindow(t, workspace.Pipeline{Kernels: []string{notUTF8}, Size: oddSize})
	p.waitForRed(7)
	p.do(func(v *Viewer) {
		saved := v.Saver.SavePipeline(dir + "/p.toml")
		if saved || files.Exists(dir+"/p.toml") || !strings.Contains(v.Messages.Latest().Text, "not UTF-8") {
			t.Errorf("the window says %q", v.Messages.Latest().Text)
		}
	})
}

func TestSourceWhoseFileIsGoneSurvivesACrash(t *testing.T) {
	p, dir := openFlat(t, "", "LEVEL")
	p.waitForRed(10)
	testkit.Must(t, os.Remove(dir+"/my.cl"))
	p.waitForProblem("cannot read")

	var state *recovery.State
	p.do(func(v *Viewer) { state = v.autosaver.State() })
	w, err := workspace.Load(state.Restore(new(editor.Editor)))
	testkit.Must(t, err)
	if w.Nodes[0].Source.Files[0].Text != flatKernel("", "LEVEL") {
		t.Errorf("the source is %q", w.Nodes[0].Source.Files[0].Text)
	}
}
