package compute

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

// cl_khr_gl_sharing lets a driver present a GL_RGBA8 texture as CL_BGRA.
func TestTuningAndCheckingWorkOnBGRA(t *testing.T) {
	c := newTestContext(t, os.Getenv("KERNELSCOPE_TEST_DEVICE"), false)
	defer c.Close()
	t.Setenv("XDG_CACHE_HOME", t.TempDir()) // only now, because PoCL has chosen its own cache folder, which must outlast the test
	program, err := c.Compile(source.FromText("k.cl",
		"kernel void red(write_only image2d_t dst) { write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)(1, 0, 0, 1)); }"))
	testkit.Must(t, err)
	defer program.Close()

	const side, bgra = 256, 0x10B6
	layout := plan.Layout{Size: pixel.Size{W: side, H: side}, Format: pixel.RGBA8}
	items := plan.Extent{side, side}
	for name, found := range map[string]func(kernelcheck.Finding){"tuned": nil, "checked": func(f kernelcheck.Finding) { t.Error(f) }} {
		mem, err := c.CL.NewShaped(cl.Shape{Type: cl.MemImage2D, Format: cl.ImageFormat{Order: bgra, Type: ImageFormat(pixel.RGBA8).Type}, Size: [3]int{side, side, 1}})
		testkit.Must(t, err)
		defer mem.Close()
		r, err := c.NewRunner([]plan.Step{{
			Kernel: "red", Dims: 2, Global: items, Tuning: plan.Tuning{Items: items},
			Args: []plan.Arg{{Type: signature.Type{Base: "image2d_t", Access: "write_only"}, Uninitialized: true}},
		}}, func(int) (*Program, error) { return program, nil })
		testkit.Must(t, err)
		defer r.Close()
		r.OnFinding = found
		image := Adopt(mem, layout, nil)
		got := make([]byte, layout.Bytes())
		if err := r.RunToEnd([]*Memory{image}, new(plan.Values)); err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		testkit.Must(t, c.Read(image, 0, got))
		if !bytes.Equal(got, slices.Repeat([]byte{0, 0, 255, 255}, side*side)) {
			t.Errorf("%s: red is stored as %v", name, got[:4])
		}
	}
}
