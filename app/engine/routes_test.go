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

// TestRoutes runs the suite on every route that works on this machine. The copy route must work, and so must the routes
// that KERNELSCOPE_TEST_ROUTES names.
func TestRoutes(t *testing.T) {
	for _, o := range (interop.Options{Route: interop.Auto}).Combinations() {
		t.Run(fmt.Sprintf("%s-%s", o.Route, o.Sync), func(t *testing.T) {
			required := o.Route == interop.Copy || strings.Contains(os.Getenv("KERNELSCOPE_TEST_ROUTES"), string(o.Route))
			runSuite(t, o, required)
		})
	}
}

func TestEmulatedShare(t *testing.T) {
	testkit.Slow(t, "it runs the whole suite once for each sync mode")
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

// openEngine opens an engine for the length of a test. onGL runs work on its thread. A route that cannot be opened skips the
// test, unless it is required.
func openEngine(t testing.TB, o interop.Options, required bool) (e *Engine, onGL func(func() error) error) {
	onGL = glThread(t)
	err := onGL(func() (err error) {
		e, err = OpenHeadless(t.Context(), o)
		return err
	})
	if errors.Is(err, interop.ErrRoute) && !required {
		t.Skip(err)
	}
	testkit.Must(t, err)
	t.Cleanup(func() {
		_ = onGL(func() error {
			e.Close()
			return nil
		})
	})
	return e, onGL
}

// runSuite runs every case on one route.
func runSuite(t *testing.T, o interop.Options, required bool) {
	e, onGL := openEngine(t, o, required)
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

// glThread returns a function that runs work on one locked thread. GL needs that, and each subtest has a goroutine of
// its own.
func glThread(t testing.TB) func(func() error) error {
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

// TestSuiteFailsWithoutRelease proves that the suite notices a missing release. It builds the suite with the call to the
// driver taken out, while the bridge still records the objects as released.
func TestSuiteFailsWithoutRelease(t *testing.T) {
	testkit.Slow(t, "it builds and runs the suite a second time")
	root := testkit.Root(t)
	testkit.NeedEmulation(t)
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("the go command is not installed")
	}

	const release = "err := b.releaseHeld()"
	original := filepath.Join(root, "interop", "bridge.go")
	text, err := os.ReadFile(original)
	if err != nil || !strings.Contains(string(text), release) {
		t.Fatalf("cannot find the release in %s: %v", original, err)
	}

	// The route's trial, which runs in a child process, keeps the release. Otherwise no route would open, and the suite
	// would not run.
	mutant := strings.NewReplacer(`"fmt"`, `"fmt"; "os"`, release,
		`var err error; if os.Getenv("KERNELSCOPE_CHILD") != "" { err = b.releaseHeld() }`).Replace(string(text))
	dir := t.TempDir()
	overlay := fmt.Sprintf(`{"Replace": {%q: %q}}`, original, testkit.Write(t, dir, "bridge.go", mutant))

	cmd := exec.Command("go", "test", "-vet=off", "-overlay", testkit.Write(t, dir, "overlay.json", overlay),
		"-run", "^TestRoutes$/copy|^TestEmulatedShare$", ".")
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
