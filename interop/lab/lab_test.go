package lab

import (
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/interop/watch"
	"example.com/kernelscope/render"
)

func TestMain(m *testing.M) {
	Serve(func(render.Binding) (*render.Context, error) { return render.NewHeadless() })
	testkit.Main(m)
}

func setting(t *testing.T) Setup {
	testkit.NeedEmulation(t)
	devices, err := compute.Devices("cpu")
	testkit.Must(t, err)
	return Setup{Binding: render.EGL, Device: devices[0], Picture: pixel.Pattern(pixel.Size{W: 38, H: 20}, pixel.RGBA8, 1)}
}

func TestEachMistakeIsDiagnosedAndItsFixIsClean(t *testing.T) {
	s := setting(t)
	for m, want := range map[Mistake]struct{ kind, effect string }{
		NoAcquire:         {"use-without-acquire", "black"},
		NoSync:            {"acquire-without-sync", ""}, // a race may go either way
		IncompleteTexture: {"incomplete-texture", "INVALID_GL_OBJECT"},
		RGBFormat:         {"unshareable-format", "INVALID_IMAGE_FORMAT_DESCRIPTOR"},
		Respecified:       {"respecified", "pixels are wrong"},
		WrongDevice:       {"wrong-device", "failed with"},
		IntegerRead:       {"wrong-image-access", "pixels are wrong"},
	} {
		t.Run(Lessons[m].Name, func(t *testing.T) {
			wrong, fixed, err := Run(t.Context(), s, m)
			testkit.Must(t, err)
			if !fixed.Right || len(fixed.Findings) > 0 || !fixed.Emulated || fixed.Unwatched != "" {
				t.Errorf("with the fix: %s %+v %s", fixed.Effect, fixed.Findings, fixed.Unwatched)
			}
			if !slices.ContainsFunc(wrong.Findings, func(f watch.Finding) bool { return f.Kind == want.kind }) ||
				!strings.Contains(wrong.Effect, want.effect) || wrong.Emulated == (m == WrongDevice) {
				t.Errorf("with the mistake: %s %+v", wrong.Effect, wrong.Findings)
			}
		})
	}
}

// The setting claims that the device shares, although it does not. What matters is that the driver is called even
// though the watcher cannot start.
func TestEffectIsShownWithoutAWatcher(t *testing.T) {
	s := setting(t)
	t.Setenv("TMPDIR", os.DevNull)
	_, _, err := Run(t.Context(), s, NoAcquire)
	testkit.WantError(t, err, "TMPDIR")
	s.Shares = true
	wrong, _, err := Run(t.Context(), s, NoAcquire)
	testkit.Must(t, err)
	if !strings.Contains(wrong.Effect, "clCreateFromGLTexture failed") || !strings.Contains(wrong.Unwatched, "TMPDIR") {
		t.Errorf("got %q, unwatched for %q", wrong.Effect, wrong.Unwatched)
	}
}
