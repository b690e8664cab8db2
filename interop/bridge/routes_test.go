package bridge

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/gl/v3.3-core/gl"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/interop"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// The size is odd, so that a wrong row length shows.
const width, height = 37, 19

var size = pixel.Size{W: width, H: height}

//go:embed testdata/suite.cl
var suiteSource string

var shareModes = []Options{{Route: Share, Sync: Implicit}, {Route: Share, Sync: Events}, {Route: Share, Sync: Finish}}

// TestRoutes runs the suite on every route that works on this machine. KERNELSCOPE_TEST_ROUTES names the routes that
// must work: share in a GLX window, and external without a window.
func TestRoutes(t *testing.T) {
	needDisplay(t)
	others := []Options{{Route: External, Sync: Events}, {Route: External, Sync: Finish}, {Route: Copy, Sync: Finish}}
	for _, o := range slices.Concat(shareModes, others) {
		for _, kind := range []string{glxWindow, headless} {
			named := strings.Contains(os.Getenv("KERNELSCOPE_TEST_ROUTES"), string(o.Route))
			t.Run(fmt.Sprintf("%s-%s-%s", o.Route, o.Sync, kind), func(t *testing.T) {
				required := o.Route == Copy || named && (o.Route == Share) == (kind == glxWindow)
				runSuite(t, kind, o, required)
			})
		}
	}
	t.Run("auto-egl", func(t *testing.T) { runSuite(t, eglWindow, Options{}, true) })
}

func TestEmulatedShare(t *testing.T) {
	if out, inside := testkit.InEmulationProcess(t); !inside {
		if passes := strings.Count(out, "--- PASS: TestEmulatedShare/"); passes != len(shareModes) {
			t.Fatalf("%d modes passed:\n%s", passes, out)
		}
		return
	}
	testkit.Must(t, interop.Options{Emulate: true}.Prepare())
	for _, o := range shareModes {
		t.Run(string(o.Sync), func(t *testing.T) {
			if info := runSuite(t, headless, o, true); !info.Emulated {
				t.Errorf("the emulation is not labelled: %v", info)
			}
		})
	}
}

// fixture is what each case of the suite works with.
type fixture struct {
	*host
	*Bridge
	program *Program
}

// The cases are not subtests, because a subtest runs on its own goroutine, where the GL context is not current.
var suite = []struct {
	name string
	run  func(*testing.T, fixture)
}{
	{"own textures", ownTextures},
	{"reads after writes", readsAfterWrites},
	{"wrapped textures", wrappedTextures},
	{"buffers", buffers},
	{"wrapped cl_mem", wrappedMem},
	{"bad textures", badTextures},
	{"bad buffers", badBuffers},
	{"changes after wrapping", changesAfterWrapping},
	{"ownership", ownershipRules},
	{"arguments", arguments},
	{"bad arguments", badArguments},
	{"host tensors", hostTensors},
	{"views", views},
	{"wrapped tensors", wrappedTensors},
	{"closing", closing},
}

func runSuite(t *testing.T, kind string, o Options, required bool) Info {
	var r fixture
	var err error
	if kind == headless {
		r.Bridge, err = OpenHeadless(o)
	} else {
		newWindow(t, kind)
		r.host = newHost(t)
		r.Bridge, err = Open(o)
	}
	if errors.Is(err, ErrRoute) && !required {
		t.Skip(err)
	}
	testkit.Must(t, err)
	defer r.Close()
	if kind == headless {
		testkit.Must(t, gl.Init())
		r.host = newHost(t)
	}

	info := r.Info()
	t.Log(info)
	if o.Route != "" && (info.Route != o.Route || info.Sync != o.Sync) || (info.Binding == "glx") != (kind == glxWindow) {
		t.Fatalf("asked for %+v in %s, got %+v", o, kind, info)
	}

	r.program = must(r.Build(suiteSource))(t)
	for _, c := range suite {
		t.Log(c.name)
		c.run(t, r)
		if !r.closed.Load() || kind != headless {
			r.withDefaultState(func() {})
		}
	}
	return info
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		testkit.Must(t, err)
		return value
	}
}

func errorOf[T any](_ T, err error) error { return err }

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("want %q, got: %v", want, err)
	}
}

func wantValues[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// frame acquires a kernel's shared arguments, runs the kernel, and releases them.
func (r fixture) frame(kernel string, w, h int, args ...any) {
	r.t.Helper()
	var shared []*Object
	for _, arg := range args {
		if o, ok := arg.(*Object); ok && o.Name() != 0 {
			shared = append(shared, o)
		}
	}
	testkit.Must(r.t, r.Acquire(shared...))
	testkit.Must(r.t, errors.Join(r.program.Run(kernel, w, h, args...), r.Release()))
}
