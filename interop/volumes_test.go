package interop

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/render"
)

// flatRoute is a route whose driver refuses 3D textures.
type flatRoute struct{ route }

func (r flatRoute) create(o *Object) error {
	if o.layout.Size.IsVolume() {
		return errors.New("CL_INVALID_VALUE")
	}
	return r.route.create(o)
}

// TestVolumesAreCopiedIfTheRouteRefusesThem uses the emulated share route, or the external route if KERNELSCOPE_TEST_ROUTES
// says that the machine has it.
func TestVolumesAreCopiedIfTheRouteRefusesThem(t *testing.T) {
	options := Options{Route: External}
	var gl *render.Context
	var err error
	if strings.Contains(os.Getenv("KERNELSCOPE_TEST_ROUTES"), string(External)) {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		gl, err = render.NewHeadless()
		testkit.Must(t, err)
		defer gl.Close()
	} else {
		options = Options{Route: Share, Device: "cpu"}
		gl = newFixture(t).gl
	}
	b, err := Open(t.Context(), gl, options, func(context.Context, Trial) (string, error) { return "", nil })
	testkit.Must(t, err)
	defer b.Close()
	b.route = flatRoute{b.route}

	var objects []*Object
	for _, size := range []pixel.Size{trialSize, trialVolume.Size} {
		o, err := b.NewObject("an object", plan.Layout{Size: size, Format: pixel.RGBA32F}, true)
		testkit.Must(t, err)
		defer o.Close()
		objects = append(objects, o)
	}
	info := b.Info()
	if info.Volumes != Copy || objects[0].Copied() || !objects[1].Copied() || !strings.Contains(info.String(), "3D textures are copied") {
		t.Errorf("volumes take the route %q:\n%v", info.Volumes, info)
	}

	// Both objects are handed over together, and then each alone.
	for round, held := range [][]*Object{objects, objects[:1], objects[1:]} {
		pattern := func(o *Object, seed int) *pixel.Image {
			return pixel.Pattern(o.layout.Size, pixel.RGBA32F, 2*round+seed)
		}
		for _, o := range held {
			testkit.Must(t, o.Texture.Write(pattern(o, 0)))
		}
		testkit.Must(t, b.Acquire(held))
		for _, o := range held {
			got := make([]byte, o.layout.Bytes())
			testkit.Must(t, cmp.Or(b.CL.Read(o.Memory, 0, got), b.CL.Write(o.Memory, pattern(o, 1).Pix)))
			if !slices.Equal(got, pattern(o, 0).Pix) {
				t.Errorf("in round %d, OpenCL does not see GL's %v", round, o.layout.Size)
			}
		}
		testkit.Must(t, b.Release())
		for _, o := range held {
			got := pixel.NewImage(o.layout.Size, pixel.RGBA32F)
			testkit.Must(t, cmp.Or(o.Texture.Read(got), testkit.Compare(got, 0, pattern(o, 1).At)))
		}
	}
	testkit.Must(t, b.Drain())
}
