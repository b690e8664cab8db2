package app

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// writeRed saves a picture of one red by rename, as most programs do.
func writeRed(t *testing.T, path string, size pixel.Size, red uint8) string {
	t.Helper()
	m := pixel.NewImage(size, pixel.RGBA8)
	for i := range size.Pixels() {
		copy(m.Pix[4*i:], []byte{red, 0, 0, 255})
	}
	testkit.Must(t, imagefile.Write(path, m))
	return path
}

func (p *testWindow) waitForMessage(words string) {
	p.t.Helper()
	p.waitFor("the status bar says "+words, func(v *Viewer) bool { return strings.Contains(v.Messages.Latest().Text, words) })
}

func TestAPictureReloads(t *testing.T) {
	dir := t.TempDir()
	path := writeRed(t, dir+"/in.png", oddSize, 10)
	p := openWindow(t, workspace.Pipeline{Inputs: []string{path}, Kernels: []string{"invert"}})
	p.waitForRed(245)
	writeRed(t, path, oddSize, 20)
	p.waitForRed(235)

	// A picture of another size is written in place, with a pause half-way.
	larger := pixel.Size{W: 50, H: 40}
	whole := testkit.Read(t, writeRed(t, dir+"/next.png", larger, 30))
	testkit.Write(t, dir, "in.png", whole[:len(whole)/2])
	p.waitForMessage("stays in use")
	p.waitForRed(235)
	testkit.Write(t, dir, "in.png", whole)
	p.waitForRed(225)

	testkit.Must(t, os.Remove(path))
	p.waitForMessage("no such file")
	writeRed(t, path, larger, 40)
	p.waitForRed(215)
	p.do(func(v *Viewer) {
		if v.engine.FrontSize() != larger || v.Document.GraphChanged() || v.Document.History.CanUndo() {
			t.Errorf("the result is %v, or reloading has counted as an edit", v.engine.FrontSize())
		}
	})
}

func TestASequenceReloadsAndGrows(t *testing.T) {
	dir := t.TempDir()
	writeFrame := func(frame int, red uint8) { writeRed(t, fmt.Sprintf("%s/f%02d.png", dir, frame), oddSize, red) }
	writeFrame(0, 10)
	writeFrame(1, 11)
	p := openWindow(t, workspace.Pipeline{Inputs: []string{dir + "/f%02d.png"}})
	p.do(func(v *Viewer) {
		v.Player.Play(false)
		v.Player.Seek(1)
	})
	p.waitForRed(11)

	writeFrame(1, 21)
	p.waitForRed(21)
	writeFrame(2, 22)
	p.waitFor("the timeline has three frames", func(v *Viewer) bool { return v.Document.TimelineLength() == 3 })
	p.do(func(v *Viewer) { v.Player.Step() })
	p.waitForRed(22)
}

func TestATableReloadsEvenAcrossAnUndo(t *testing.T) {
	dir := t.TempDir()
	writeTable := func(red string) string {
		return testkit.Write(t, dir, "t.cube", "LUT_3D_SIZE 2\n"+strings.Repeat(red+" 0 0\n", 8))
	}
	p := openWindow(t, workspace.Pipeline{Inputs: []string{writeRed(t, dir+"/in.png", oddSize, 10), writeTable("0.2")}})
	p.waitForRed(51)
	p.do(func(v *Viewer) { v.Graph.SetBypassed(v.Document.Nodes[0], false) })
	writeTable("0.4")
	p.waitForRed(102)

	p.do(func(v *Viewer) {
		v.Messages.Inform("")
		v.Graph.Undo()
	})
	p.waitForMessage("Loaded")
	p.waitUntilIdle()
	p.waitForRed(102)
}

func TestAReloadedPipelineKeepsItsFrameAndItsViewedNode(t *testing.T) {
	pipeline := func(last int) string {
		return fmt.Sprintf("keys.level = [{ frame = 0, value = 0 }, { frame = 10, value = %d }]\n[[nodes]]\nkernel = 'invert'", last)
	}
	p, dir := openLevel(t, pipeline(20))
	p.do(func(v *Viewer) {
		v.Player.Play(false)
		v.Player.Seek(5)
		v.Graph.View(v.Document.Nodes[0].Output(0))
	})
	p.waitForRed(10)

	testkit.Write(t, dir, "p.toml", "version = 1\n[[nod")
	p.waitForMessage("p.toml:2")
	testkit.Must(t, os.Rename(testkit.Write(t, dir, "p.toml~", levelPipeline(pipeline(60))), dir+"/p.toml"))
	p.waitForRed(30)
}

func TestAPipelineThatChangesInBothPlacesAsksAtOnce(t *testing.T) {
	p, dir := openLevel(t, "set.level = 10")
	p.setControl(0, 30)
	testkit.Write(t, dir, "p.toml", levelPipeline("set.level = 20"))
	p.waitFor("the window asks", func(v *Viewer) bool { return v.Saver.HasConflict() })
	p.waitForRed(30)
	p.do(func(v *Viewer) { v.Saver.ResolveConflict(editor.DiskVersion) })
	p.waitForRed(20)
	expectInFile(t, dir+"/p.editor.toml", "= 30")
}

func TestASubPipelineReloads(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "level.h", "")
	testkit.Write(t, dir, "my.cl", flatKernel(", int level", "level"))
	testkit.Write(t, dir, "inner.toml", levelPipeline("set.level = 10"))
	testkit.Write(t, dir, "middle.toml", "version = 1\n[[nodes]]\nkernel = 'inner.toml'")
	p := openWindow(t, workspace.Pipeline{File: testkit.Write(t, dir, "p.toml", "version = 1\n[[nodes]]\nkernel = 'middle.toml'")})
	p.waitForRed(10)
	testkit.Write(t, dir, "inner.toml", levelPipeline("set.depth = 20"))
	p.waitForProblem("depth")
	testkit.Write(t, dir, "inner.toml", levelPipeline("set.level = 20"))
	p.waitForRed(20)
}
