package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/userfiles"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/testkit"
)

func TestEditedIncludeRunsUnsavedAndSavesInItsOwnStyle(t *testing.T) {
	p, dir := openFlat(t, "", "LEVEL")
	header := testkit.Write(t, dir, "level.h", "\ufeff// café\r\n#define LEVEL 11\r\n")
	p.waitForRed(11)
	p.do(func(v *Viewer) {
		buffer := v.Editor.Buffers()[1]
		v.Editor.Edit(buffer, strings.Replace(buffer.Text, "11", "12", 1))
	})
	p.waitForRed(12)
	if !strings.Contains(testkit.Read(t, header), "11") {
		t.Error("typing has changed the file")
	}

	p.do(func(v *Viewer) { v.Editor.Save(v.Editor.Buffers()[1]) })
	if got := testkit.Read(t, header); got != "\ufeff// café\r\n#define LEVEL 12\r\n" {
		t.Errorf("it was saved as %q", got)
	}

	testkit.Write(t, dir, "level.h", "#define LEVEL 13\n")
	p.waitForRed(13)
	p.waitFor("the editor follows the file", func(v *Viewer) bool {
		return v.Editor.Buffers()[1].Text == "#define LEVEL 13\n" && !v.Editor.Buffers()[1].Dirty()
	})
}

func TestConflictLosesNeitherVersion(t *testing.T) {
	inEditor := flatKernel("", "21")
	onDisk := flatKernel("", "22")
	for _, c := range []struct {
		keep                editor.Version
		red                 uint8
		winner, kept, loser string // the text that stays in my.cl, the backup's name, and the text in the backup
	}{
		{editor.WindowVersion, 21, inEditor, "my.disk.cl", onDisk},
		{editor.DiskVersion, 22, onDisk, "my.editor.cl", inEditor},
	} {
		t.Run(c.kept, func(t *testing.T) {
			p, dir := openFlat(t, "", "LEVEL")
			p.do(func(v *Viewer) { v.Editor.Edit(v.Editor.Buffers()[0], inEditor) })
			path := testkit.Write(t, dir, "my.cl", onDisk)
			p.waitFor("it is a conflict", func(v *Viewer) bool { return v.Editor.Buffers()[0].Conflict })
			p.waitForRed(21)

			p.do(func(v *Viewer) {
				if v.Editor.Save(v.Editor.Buffers()[0]) || testkit.Read(t, path) != onDisk {
					t.Error("the file was overwritten")
				}
				v.Editor.ResolveConflict(v.Editor.Buffers()[0], c.keep)
			})
			p.waitForRed(c.red)
			if testkit.Read(t, path) != c.winner || testkit.Read(t, filepath.Join(dir, c.kept)) != c.loser {
				t.Error("a version is not where it should be")
			}
		})
	}
}

func TestCopyOfABuiltInKeepsItsSettingsAndIsSavedWithThePipeline(t *testing.T) {
	t.Chdir(t.TempDir())
	p := openWindow(t, workspace.Pipeline{
		Kernels: []string{"gaussian"}, Flags: nodeflag.RawFlags{Set: []string{"sigma=0.5"}}.MustParse(), Size: oddSize,
	})
	elsewhere := t.TempDir()
	p.do(func(v *Viewer) { v.Graph.EditCopy(v.Document.Nodes[0]) })
	p.waitUntilIdle()
	p.do(func(v *Viewer) { v.Saver.SavePipeline(elsewhere + "/p.toml") })

	text := testkit.Read(t, elsewhere+"/p.toml")
	if !strings.Contains(text, `kernel = "my_gaussian.cl"`) || !strings.Contains(text, "set.sigma = 0.5") {
		t.Errorf("the pipeline is:\n%s", text)
	}
	if !files.Exists(elsewhere+"/my_gaussian.cl") || !files.Exists(elsewhere+"/sample.jpg") || files.Exists("my_gaussian.cl") {
		t.Error("the source and the sample picture are not beside the pipeline alone")
	}
}

func TestSavingKeepsAHandWrittenPipeline(t *testing.T) {
	const written = "version = 1 # mine\nsize = '9x5'\nnodes = [{ kernel = 'julia' }]"
	dir := t.TempDir()
	p := openWindow(t, workspace.Pipeline{File: testkit.Write(t, dir, "p.toml", written)})
	p.do(func(v *Viewer) {
		v.Saver.SavePipeline(dir + "/p.toml")
		v.Saver.SavePipeline(dir + "/p.toml")
	})
	if all, _ := filepath.Glob(dir + "/*"); len(all) != 2 || testkit.Read(t, dir+"/p.before.toml") != written {
		t.Errorf("the folder has %v", all)
	}
}

func TestUndoAndRedo(t *testing.T) {
	p, _ := openFlat(t, ", int gain", "LEVEL * gain")
	steps := []func(v *Viewer){
		func(v *Viewer) { // two changes of one drag, which are undone as one step
			v.Graph.SetControl(v.Document.Nodes[0], 0, []float64{2})
			v.Graph.SetControl(v.Document.Nodes[0], 0, []float64{3})
		},
		func(v *Viewer) { v.Graph.Add("invert") },
		func(v *Viewer) { v.Graph.SetBypassed(v.Document.Nodes[1], true) },
		func(v *Viewer) { v.Graph.ResetControl(v.Document.Nodes[0], 0) },
		func(v *Viewer) { v.Graph.SetBypassed(v.Document.Nodes[1], false) },
		func(v *Viewer) { v.Graph.Remove(v.Document.Nodes[1]) },
	}
	reds := []uint8{10, 30, 225, 30, 10, 245, 10} // before the first step, and after each

	for i, step := range steps {
		p.do(step)
		p.waitForRed(reds[i+1])
	}
	for _, red := range slices.Backward(reds[:len(steps)]) {
		p.do(func(v *Viewer) { v.Graph.Undo() })
		p.waitForRed(red)
	}
	for _, red := range reds[1:] {
		p.do(func(v *Viewer) { v.Graph.Redo() })
		p.waitForRed(red)
	}
}

func TestGraphWithEveryNodeBypassedShowsItsInput(t *testing.T) {
	picture := samplePicture(t)
	p := openWindow(t, workspace.Pipeline{Kernels: []string{"invert"}})
	p.waitForRed(255 - picture.Pix[0])
	p.do(func(v *Viewer) { v.Graph.SetBypassed(v.Document.Nodes[0], true) })
	p.waitForRed(picture.Pix[0])
}

func TestKernelThatIsBrokenFromTheStartIsMendedInTheEditor(t *testing.T) {
	p, dir := openFlat(t, "", "oops")
	p.waitForProblem("my.cl:3:")
	p.waitForSummary(dir + "/my.cl:3:")
	p.do(func(v *Viewer) { v.Editor.Edit(v.Editor.Buffers()[0], flatKernel("", "9")) })
	p.waitForRed(9)
}

func TestUndoKeepsTheNameThatASourceWasSavedAs(t *testing.T) {
	p, dir := openFlat(t, ", int gain", "LEVEL * gain")
	p.setControl(0, 2)
	p.waitForRed(20)
	p.do(func(v *Viewer) { v.Saver.SaveSourceAs(v.Editor.Buffers()[0], dir+"/other.cl") })
	p.waitUntilIdle()
	p.do(func(v *Viewer) { v.Graph.Undo() })
	p.waitForRed(10)
	p.do(func(v *Viewer) {
		if ref := v.Document.Nodes[0].Ref; ref != dir+"/other.cl" {
			t.Errorf("the node runs %s", ref)
		}
	})
}

func TestValuesAndWiresSurviveTheTypingOfAName(t *testing.T) {
	const pair = `kernel void pair(write_only image2d_t dst, write_only image2d_t aux, int gain) {
		int2 p = (int2)(get_global_id(0), get_global_id(1));
		write_imagef(dst, p, (float4)(1)); write_imagef(aux, p, (float4)((gain + LEVEL) / 255.0f, 0, 0, 1));
	}`
	path := testkit.Write(t, t.TempDir(), "my.cl", strings.Replace(pair, "LEVEL", "0", 1))
	p := openWindow(t, workspace.Pipeline{Kernels: []string{path, "invert"}, Size: oddSize})
	p.do(func(v *Viewer) {
		nodes := v.Document.Nodes
		v.Graph.SetControl(nodes[0], 0, []float64{7})
		v.Graph.Connect(nodes[0].Output(1), nodes[1], 0)
	})
	p.waitForRed(255 - 7)

	for _, step := range []struct {
		old, name, level string
		red              uint8
	}{
		{"gain", "gai", "10", 11},
		{"gain", "gain", "20", 27},
		{"pair", "both", "30", 37},
		{"aux", "au", "40", 47},
		{"aux", "aux", "50", 57},
	} {
		p.do(func(v *Viewer) {
			v.Editor.Edit(v.Editor.Buffers()[0], strings.NewReplacer(step.old, step.name, "LEVEL", step.level).Replace(pair))
		})
		p.waitForRed(255 - step.red)
	}
}

func TestNoTextIsLostToAnEncodingADeletionOrARevert(t *testing.T) {
	p, dir := openFlat(t, "", "LEVEL")
	latin := flatKernel("", "31") + "// caf\xe9\n"
	path := testkit.Write(t, dir, "my.cl", latin)
	p.waitForRed(31)

	p.do(func(v *Viewer) {
		v.Editor.Edit(v.Editor.Buffers()[0], flatKernel("", "32"))
		v.Editor.Save(v.Editor.Buffers()[0])
		v.Editor.Edit(v.Editor.Buffers()[0], flatKernel("", "33"))
		v.Saver.RevertSource(v.Editor.Buffers()[0])
	})
	p.waitForRed(32)
	kept, _ := filepath.Glob(userfiles.StateFolder() + "/snapshots/*")
	if len(kept) != 1 || testkit.Read(t, kept[0]) != flatKernel("", "33") || testkit.Read(t, dir+"/my.before.cl") != latin {
		t.Errorf("a version is lost; the snapshots are %v", kept)
	}

	testkit.Must(t, os.Remove(path))
	p.waitFor("the deleted file is unsaved work", (*Viewer).hasUnsavedWork)
	p.do(func(v *Viewer) { v.Saver.SaveAll() })
	if testkit.Read(t, path) != flatKernel("", "32") {
		t.Error("the deleted file has not come back")
	}
}

func TestBrokenKernelIsSavedUnderAnotherName(t *testing.T) {
	p, dir := openFlat(t, "", "oops")
	p.waitForProblem("my.cl:3:")
	p.do(func(v *Viewer) { v.Saver.SaveSourceAs(v.Editor.Buffers()[0], dir+"/other.cl") })
	p.waitForProblem("other.cl:3:")
}
