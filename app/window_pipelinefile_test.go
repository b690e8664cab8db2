package app

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/testkit"
)

// levelPipeline returns a pipeline file with one node that runs my.cl, with further lines for that node.
func levelPipeline(node string) string {
	return "version = 1\nsize = \"9x5\"\n[[nodes]]\nkernel = \"my.cl\"\n" + node + "\n"
}

// openLevel opens a pipeline with one control, level, which is also the red of its picture.
func openLevel(t *testing.T, node string) (p *testWindow, dir string) {
	t.Helper()
	dir = t.TempDir()
	testkit.Write(t, dir, "level.h", "")
	testkit.Write(t, dir, "my.cl", flatKernel(", int level /* @limit 0 100 */", "level"))
	return openWindow(t, workspace.Pipeline{File: testkit.Write(t, dir, "p.toml", levelPipeline(node))}), dir
}

func expectInFile(t *testing.T, path, words string) {
	t.Helper()
	if text := testkit.Read(t, path); !strings.Contains(text, words) {
		t.Errorf("%s lacks %q:\n%s", path, words, text)
	}
}

func TestAPipelineEditedOutsideIsNeverOverwritten(t *testing.T) {
	p, dir := openLevel(t, "set.level = 10")
	p.waitForRed(10)
	path := testkit.Write(t, dir, "p.toml", levelPipeline("set.level = 20"))
	p.waitForRed(20) // the window has no changes of its own, so it reloads the file

	// conflict changes the level both in the window and in the file, and checks that saving leaves the file alone.
	conflict := func(ours float64, theirs string) {
		p.setControl(0, ours)
		testkit.Write(t, dir, "p.toml", levelPipeline(theirs))
		p.do(func(v *Viewer) {
			if v.Saver.SavePipeline(path) || !v.Saver.HasConflict() {
				t.Error("the save did not wait for a choice")
			}
		})
		expectInFile(t, path, theirs)
	}
	conflict(30, "set.level = 40")
	p.do(func(v *Viewer) { v.Saver.ResolveConflict(editor.WindowVersion) })
	expectInFile(t, path, "= 30")
	expectInFile(t, dir+"/p.disk.toml", "= 40")

	conflict(50, "set.level = 60")
	p.do(func(v *Viewer) { v.Saver.ResolveConflict(editor.DiskVersion) })
	p.waitForRed(60)
	expectInFile(t, dir+"/p.editor.toml", "= 50")

	p.setControl(0, 70)
	p.do(func(v *Viewer) { v.Saver.SavePipeline(path) })
	expectInFile(t, path, "= 70")
}

func TestAStoredValuePastItsLimitOpensWithAWarning(t *testing.T) {
	for _, node := range []string{"set.level = 130", "keys.level = [{ frame = 0, value = 130 }]"} {
		t.Run(node, func(t *testing.T) {
			p, dir := openLevel(t, node)
			p.waitForRed(100)
			p.do(func(v *Viewer) {
				testkit.WantError(t, errors.New(strings.Join(v.Status().Warnings, "\n")), "p.toml:5", "limited to 0 to 100", "130")
				v.Saver.SavePipeline(dir + "/saved.toml")
			})
			expectInFile(t, dir+"/saved.toml", "= 100")

			p.setControl(0, 40)
			p.setControl(0, 101)
			p.do(func(v *Viewer) {
				testkit.WantError(t, errors.New(v.Messages.Latest().Text), "limited to 0 to 100", "101")
				if s := v.Status(); len(s.Warnings) > 0 || v.Document.Nodes[0].Values[0][0] != 40 {
					t.Errorf("the level is %v, with the warnings %q", v.Document.Nodes[0].Values[0], s.Warnings)
				}
			})
		})
	}
}

func TestWindowHasTheSameDefaultRateAsRender(t *testing.T) {
	dir := t.TempDir()
	p := openWindow(t, workspace.Pipeline{Kernels: []string{"julia"}, Size: oddSize})
	p.waitFor("there is a picture", func(v *Viewer) bool { return v.engine.Front() != nil })
	p.do(func(v *Viewer) { v.Graph.SetSettings(workspace.Settings{Size: oddSize}) })
	p.waitFor("the rate is 30", func(v *Viewer) bool { return v.Document.FPS == 30 })
	p.do(func(v *Viewer) {
		args, err := v.Exporter.RenderArgs(&frames.Range{Last: 3}, "out.mp4")
		if err != nil || slices.Contains(args, "--fps") {
			t.Errorf("an export runs %q: %v", args, err)
		}
		v.Saver.SavePipeline(dir + "/p.toml")
	})
	if !files.Exists(dir+"/p.toml") || strings.Contains(testkit.Read(t, dir+"/p.toml"), "fps") {
		t.Error("the saved pipeline has a rate that nobody chose")
	}
}
