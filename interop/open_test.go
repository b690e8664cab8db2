package interop

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/render"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// fixture is a GL context, an empty cache, and a prober whose answer the test chooses.
type fixture struct {
	t      *testing.T
	gl     *render.Context
	trials []Route
	answer func(Route) (string, error)
}

// newFixture loads the emulation, as a user might with OPENCL_LAYERS, so that the share route can open.
func newFixture(t *testing.T) *fixture {
	t.Helper()
	testkit.NeedEmulation(t)
	runtime.LockOSThread()
	t.Cleanup(runtime.UnlockOSThread)
	testkit.Must(t, Options{Emulate: true}.Prepare())
	_, err := compute.Devices("cpu")
	testkit.Must(t, err)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	gl, err := render.NewHeadless()
	testkit.Must(t, err)
	t.Cleanup(gl.Close)
	return &fixture{t: t, gl: gl, answer: func(Route) (string, error) { return "", nil }}
}

// open opens and closes a bridge, and checks which routes were given a trial.
func (b *fixture) open(route Route, wantTrials ...Route) (Info, error) {
	b.t.Helper()
	b.trials = nil
	bridge, err := Open(b.t.Context(), b.gl, Options{Route: route, Device: "cpu"}, func(_ context.Context, t Trial) (string, error) {
		b.trials = append(b.trials, t.Route)
		return b.answer(t.Route)
	})
	if !slices.Equal(b.trials, wantTrials) {
		b.t.Errorf("--route %s tried %v, want %v", route, b.trials, wantTrials)
	}
	if err != nil {
		return Info{}, err
	}
	defer bridge.Close()
	return bridge.Info(), nil
}

func TestAutoSkipsEmulationAndSaysWhy(t *testing.T) {
	b := newFixture(t)
	info, err := b.open(Auto, Copy)
	testkit.Must(t, err)
	if said := info.String(); info.Route != Copy || !strings.Contains(said, "not share: an emulation") || !strings.Contains(said, "not external: ") {
		t.Error(said)
	}
	_, err = b.open(Auto) // the pass is cached
	testkit.Must(t, err)
}

func TestEmulationIsLabelledWithoutTheFlag(t *testing.T) {
	info, err := newFixture(t).open(Share, Share)
	testkit.Must(t, err)
	if !info.Emulated || !strings.Contains(info.Label(), "EMULATED") {
		t.Errorf("%+v", info)
	}
}

func TestForcedRouteNeverFallsBack(t *testing.T) {
	b := newFixture(t)
	b.answer = func(Route) (string, error) { return "wrong pixels", nil }
	for range 2 {
		_, err := b.open(Share, Share)
		testkit.WantError(t, err, "share", "wrong pixels", "drop --route")
	}
}

func TestCrashedTrialFailsTheRouteAndIsNotCached(t *testing.T) {
	b := newFixture(t)
	passes := b.answer
	b.answer = func(Route) (string, error) { return "", errors.New("it aborted") }
	_, err := b.open(Auto, Copy)
	testkit.WantError(t, err, "no route", "it aborted")
	b.answer = passes
	_, err = b.open(Auto, Copy)
	testkit.Must(t, err)
}

func TestSameVendor(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"NVIDIA Corporation", "NVIDIA Corporation"}: true, {"Advanced Micro Devices, Inc.", "AMD"}: true,
		{"Intel(R) Corporation", "Intel"}: true, {"Intel(R) Corporation", "NVIDIA Corporation"}: false,
	} {
		if sameVendor(pair[0], pair[1]) != want {
			t.Errorf("sameMaker%q is not %v", pair, want)
		}
	}
}
