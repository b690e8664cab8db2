package recovery

import (
	"testing"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/testkit"
)

func TestRecoveryFileOfVersion1IsRead(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	testkit.Write(t, folder(), "2.json", `{"version": 1, "args": ["a.cl"], "folder": "/gone", "frame": 4, "paused": true, "shown": ["a", ""],
		"pipeline": "version = 1\nnodes = [{ kernel = '/gone/a.cl' }]",
		"sources": [{"path": "/gone/a.cl", "text": "kernel void a() {}", "base": "", "untitled": true}]}`)
	laterVersion := testkit.Write(t, folder(), "3.json", `{"version": 2}`)
	testkit.Write(t, folder(), "4.json", `{"vers`)

	found := FindOrphans()
	if len(found) != 1 || found[0].Frame != 4 || !found[0].Paused || !files.Exists(laterVersion) {
		t.Fatalf("found %+v", found)
	}
	defer found[0].Release()

	w, err := workspace.Load(found[0].Restore(new(editor.Editor)))
	testkit.Must(t, err)
	if text := w.Nodes[0].Source.Files[0].Text; text != "kernel void a() {}" {
		t.Errorf("the source is %q", text)
	}
}
