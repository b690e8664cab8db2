package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/interop/watch"
)

func watchReport(t *testing.T, text string) (report watch.Report) {
	t.Helper()
	testkit.Must(t, json.Unmarshal([]byte(text), &report))
	return report
}

// The viewer is a hard case for the watcher: a Go program that loads OpenCL and EGL with dlopen, and starts children.
func TestWatchFindsNothingWrongWithTheViewer(t *testing.T) {
	testkit.NeedEmulation(t)
	dir, _ := sampleFolder(t)
	watched := append([]string{viewerPath(t)},
		strings.Fields("render --json --route share --emulate -i in.png -k invert -o out.png")...)
	p := launch(t, dir, "watch --json --trace trace.json --", watched...)
	p.exits(t, 0).said(t, "no findings", "sharing was EMULATED", `"route"`)
	if r := watchReport(t, p.stdout.String()); !r.Passed() || !r.Emulated {
		t.Errorf("got %+v", r)
	}
	for _, call := range []string{"clEnqueueAcquireGLObjects", "glTextureStorage2D"} {
		if !strings.Contains(testkit.Read(t, dir+"/trace.json"), call) {
			t.Errorf("the trace lacks %s", call)
		}
	}
}

func TestWatchReportsAFault(t *testing.T) {
	testkit.NeedEmulation(t)
	dir := t.TempDir()
	testkit.Run(t, dir, filepath.Join(testkit.Root(t), "interop/watch/testdata/build"), "cases")
	p := launch(t, dir, "watch --emulate -- ./cases no_acquire").exits(t, 1)
	p.said(t, "use-without-acquire: clEnqueueNDRangeKernel, texture 1", "fix: call clEnqueueAcquireGLObjects", "1 finding")
	if p.stdout.String() != "10\n" {
		t.Errorf("the program's output came as %q", &p.stdout)
	}
}

func TestWatchStatuses(t *testing.T) {
	testkit.NeedEmulation(t)
	dir := t.TempDir()
	launch(t, dir, "watch").exits(t, 2)
	launch(t, dir, "watch --").exits(t, 2)
	launch(t, dir, "watch --emulat -- true").exits(t, 2)
	launch(t, dir, "watch -- ./missing").exits(t, 1).said(t, "cannot run ./missing")
	launch(t, dir, "PATH= XDG_CACHE_HOME="+dir+" watch -- /bin/true").exits(t, 1).said(t, "there is no C compiler")
	p := launch(t, dir, "watch echo --json -- a").exits(t, 1)
	p.said(t, "not checked: everything", "could not be checked")
	if p.stdout.String() != "--json -- a\n" {
		t.Errorf("the program's arguments came as %q", &p.stdout)
	}
}

func TestWatchPassesSignalsOn(t *testing.T) {
	testkit.NeedEmulation(t)
	p := launch(t, t.TempDir(), "watch -- sh -c", `trap "exit 9" TERM; echo ready; while :; do sleep 0.05; done`)
	testkit.Until(t, "the program is ready", func() bool { return p.stdout.String() != "" })
	testkit.Must(t, p.Process.Signal(syscall.SIGTERM))
	p.exits(t, 1).said(t, "sh failed with status 9")
}

// The installation's folder has a space and a colon, either of which would split a list of libraries. No compiler is
// on the path, so the installed layers must be used.
func TestWatchWorksWhereItIsInstalled(t *testing.T) {
	testkit.NeedEmulation(t)
	dir, _ := sampleFolder(t)
	launch(t, dir, "watch --emulate -- true").exits(t, 1) // compiles the layers into the cache
	cache, err := os.UserCacheDir()
	testkit.Must(t, err)
	root := filepath.Join(dir, "my apps: 1")
	const install = `mkdir -p "$0/bin" "$0/lib/kernelscope" && cp "$1" "$0/bin/viewer" &&
		cp "$2"/kernelscope/layers/kernelscope-*.so "$0/lib/kernelscope"`
	testkit.Run(t, dir, "sh", "-c", install, root, viewerPath(t), cache)

	viewer := filepath.Join(root, "bin/viewer")
	cmd := exec.Command(viewer, "watch", "--emulate", "--json", "--",
		"/usr/bin/env", "XDG_CACHE_HOME="+cache, "PATH="+os.Getenv("PATH"),
		viewer, "render", "--route=share", "-i", "in.png", "-k", "invert", "-o", "out.png")
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), runAsViewer+"=1", "PATH=", "XDG_CACHE_HOME="+t.TempDir())
	out, err := cmd.Output()
	if r := watchReport(t, string(out)); err != nil || !r.Emulated || strings.Contains(string(out), "GL's side") {
		t.Errorf("%v: %+v", err, r)
	}
}
