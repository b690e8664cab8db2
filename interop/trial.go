package interop

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/render"
)

// Trial describes a route to test. It is plain data, so that it can be sent to a child process.
type Trial struct {
	Binding  render.Binding
	Renderer string
	Device   int
	Route    Route
	Sync     Sync
}

const trialKernel = `
kernel void trial(read_only image2d_t src, write_only image2d_t dst, global uchar4 *list) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 c = read_imagef(src, p);
    write_imagef(dst, p, 1.0f - c);
    list[p.y * get_image_width(src) + p.x] = convert_uchar4_sat_rte(c * 255.0f);
}`

// trialSize has odd sides, so that a wrong row pitch shows.
var trialSize = pixel.Size{W: 37, H: 19}

// Try sends pixels from a GL texture through a kernel into another texture and a vertex buffer, and checks every pixel.
// A broken driver may abort or hang in this call.
func Try(gl *render.Context, t Trial) error {
	if gl.Renderer != t.Renderer {
		return fmt.Errorf("the trial got GL on %s, not %s", gl.Renderer, t.Renderer)
	}
	devices, err := compute.Devices(strconv.Itoa(t.Device))
	if err != nil {
		return err
	}
	b, err := connect(gl, devices[0], t.Route, t.Sync, false)
	if err != nil {
		return err
	}
	defer b.Close()
	return b.checkRoundTrip()
}

// checkRoundTrip does the work of Try on an open bridge.
func (b *Bridge) checkRoundTrip() error {
	image := plan.Layout{Size: trialSize, Format: pixel.RGBA8}
	trip := roundTrip{bridge: b}
	defer trip.close()
	for i, layout := range []plan.Layout{image, image, {Size: trialSize, Storage: plan.Buffer, Element: 4}} {
		o, err := b.NewObject("a trial object", layout, i > 0)
		if err != nil {
			return err
		}
		trip.objects = append(trip.objects, o)
		trip.memory = append(trip.memory, o.Memory)
	}

	program, err := b.CL.Compile(source.ForDriver("the trial kernel", trialKernel)) // not Build, because the trial's result is cached instead
	if err != nil {
		return err
	}
	defer program.Close()
	step := plan.Step{Kernel: "trial", Args: []plan.Arg{{Index: 0}, {Index: 1}, {Index: 2}}, Dims: 2, Global: plan.Extent{trialSize.W, trialSize.H}}
	trip.runner, err = b.CL.NewRunner([]plan.Step{step}, func(int) (*compute.Program, error) { return program, nil })
	if err != nil {
		return err
	}
	defer trip.runner.Close()

	// The second trip catches a driver that copies only once, when the object is made.
	return cmp.Or(trip.run(1), trip.run(2))
}

// roundTrip holds the objects and the kernel of a trial.
type roundTrip struct {
	bridge  *Bridge
	objects []*Object // the source texture, the result texture and the vertex buffer
	memory  []*compute.Memory
	runner  *compute.Runner
}

func (r *roundTrip) run(seed int) error {
	sent := pixel.Pattern(trialSize, pixel.RGBA8, seed)
	got := pixel.NewImage(trialSize, pixel.RGBA8)
	if err := r.objects[0].Texture.Write(sent); err != nil {
		return err
	}
	if err := r.bridge.Acquire(r.objects); err != nil {
		return err
	}
	if err := cmp.Or(r.runner.Run(r.memory, &plan.Values{}), r.bridge.Release(), r.objects[1].Texture.Read(got)); err != nil {
		return err
	}

	for i, v := range got.Pix {
		if want := 255 - sent.Pix[i]; v != want {
			return fmt.Errorf("a texture came back wrong: pixel (%d, %d) has %d for %d", i/4%trialSize.W, i/4/trialSize.W, v, want)
		}
	}
	list, err := r.objects[2].Buffer.Read()
	if err == nil && !bytes.Equal(list, sent.Pix) {
		return errors.New("a vertex buffer came back wrong")
	}
	return err
}

func (r *roundTrip) close() {
	_ = r.bridge.Drain()
	for _, o := range r.objects {
		o.Close()
	}
}
