package app

import (
	"testing"

	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/testkit"
)

func TestRecoveryFileOfVersion1IsRead(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	testkit.Write(t, mementoFolder(), "2.json", `{"version": 1, "args": ["a.cl"], "folder": "/gone", "frame": 4, "paused": true, "shown": ["a", ""],
		"pipeline": "version = 1\nnodes = [{ kernel = '/gone/a.cl' }]",
		"sources": [{"path": "/gone/a.cl", "text": "kernel void a() {}", "base": "", "untitled": true}]}`)
	later := testkit.Write(t, mementoFolder(), "3.json", `{"version": 2}`)
	testkit.Write(t, mementoFolder(), "4.json", `{"vers`)
	found := orphans()
	if len(found) != 1 || found[0].Frame != 4 || !found[0].Paused || !files.Exists(later) {
		t.Fatalf("found %+v", found)
	}
	defer found[0].claim.release()
	w, err := new(Viewer).recall(found[0], Pipeline{}).load()
	testkit.Must(t, err)
	if text := w.Nodes[0].source.Files[0].Text; text != "kernel void a() {}" {
		t.Errorf("the source is %q", text)
	}
}
