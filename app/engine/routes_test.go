package engine

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/interop"
)

// TestRoutes runs the suite on every route that works here. KERNELSCOPE_TEST_ROUTES names those that must.
func TestRoutes(t *testing.T) {
	for _, o := range (interop.Options{Route: interop.Auto}).Combinations() {
		t.Run(fmt.Sprintf("%s-%s", o.Route, o.Sync), func(t *testing.T) {
			runSuite(t, o, o.Route == interop.Copy || strings.Contains(os.Getenv("KERNELSCOPE_TEST_ROUTES"), string(o.Route)))
		})
	}
}

func TestEmulatedShare(t *testing.T) {
	if out, inside := testkit.InEmulationProcess(t); !inside {
		if passes := strings.Count(out, "--- PASS"); passes < 3*len(suite) {
			t.Fatalf("%d cases passed:\n%s", passes, out)
		}
		return
	}
	for _, o := range (interop.Options{Route: interop.Share, Emulate: true}).Combinations() {
		testkit.Must(t, o.Prepare())
		t.Run(string(o.Sync), func(t *testing.T) { runSuite(t, o, true) })
	}
}

func runSuite(t *testing.T, o interop.Options, required bool) {
	onGL := glThread(t)
	var e *Engine
	err := onGL(func() (err error) {
		e, err = OpenHeadless(t.Context(), o)
		return err
	})
	if errors.Is(err, interop.ErrRoute) && !required {
		t.Skip(err)
	}
	testkit.Must(t, err)
	defer func() {
		_ = onGL(func() error {
			e.Close()
			return nil
		})
	}()
	info := e.Bridge.Info()
	t.Log(info)
	if info.Route != o.Route || info.Sync != o.Sync || info.Emulated != o.Emulate {
		t.Fatalf("asked for %+v, got %+v", o, info)
	}
	for _, c := range suite {
		t.Run(c.name, func(t *testing.T) {
			testkit.Must(t, onGL(func() error {
				defer e.Unload()
				return c.run(e)
			}))
		})
	}
}

// glThread returns a way to run work on one locked thread, since each subtest has a goroutine of its own.
func glThread(t *testing.T) func(func() error) error {
	work := make(chan func() error)
	done := make(chan error)
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		for job := range work {
			done <- job()
		}
	}()
	t.Cleanup(func() { close(work) })
	return func(job func() error) error {
		work <- job
		return <-done
	}
}

// TestSuiteFailsWithoutRelease builds the suite with the driver's release taken out, and the books kept as if it were there.
func TestSuiteFailsWithoutRelease(t *testing.T) {
	root := testkit.Root(t)
	testkit.NeedEmulation(t)
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("the go command is not installed")
	}
	const release = "err := b.route.release(&b.held)"
	original := filepath.Join(root, "interop", "bridge.go")
	text, err := os.ReadFile(original)
	if err != nil || !strings.Contains(string(text), release) {
		t.Fatalf("cannot find the release in %s: %v", original, err)
	}
	// The trial, in its child, keeps the release; otherwise no route would open and the suite would not run.
	mutant := strings.NewReplacer(`"fmt"`, `"fmt"; "os"`, release,
		`var err error; if os.Getenv("KERNELSCOPE_CHILD") != "" { err = b.route.release(&b.held) }`).Replace(string(text))
	dir := t.TempDir()
	overlay := fmt.Sprintf(`{"Replace": {%q: %q}}`, original, testkit.Write(t, dir, "bridge.go", mutant))
	cmd := exec.Command("go", "test", "-vet=off", "-overlay", testkit.Write(t, dir, "overlay.json", overlay), "-run", "^TestRoutes$/copy|^TestEmulatedShare$", ".")
	cmd.Dir = filepath.Join(root, "app", "engine")
	cmd.Env = append(os.Environ(), "XDG_CACHE_HOME="+os.Getenv("KERNELSCOPE_TEST_CACHE"), "KERNELSCOPE_TEST_CACHE=")
	out, _ := cmd.CombinedOutput()
	for _, sign := range []string{
		"--- FAIL: TestRoutes/copy-finish/frame_counter", "--- FAIL: TestEmulatedShare/events/frame_counter",
		"--- FAIL: TestEmulatedShare/implicit/frame_counter", "--- FAIL: TestEmulatedShare/finish/frame_counter", "wrong pixel",
	} {
		if !strings.Contains(string(out), sign) {
			t.Fatalf("the output lacks %q:\n%s", sign, out)
		}
	}
}
