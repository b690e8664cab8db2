package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/interop/doctor/diagnosis"
	"example.com/kernelscope/interop/internal/rawgl"
	"example.com/kernelscope/interop/internal/rawroute"
	"example.com/kernelscope/render"
)

const paint = `kernel void run(write_only image2d_t dst) {
    write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)(1, 0, 1, 1));
}`

// timing is the median of frames in which a kernel writes an RGBA8 texture of the viewer's own kind, GL draws it, and both are waited for.
// The child's end frees what this makes.
func (b bench) timing(c *diagnosis.Check) error {
	const warm, frames = 3, 21
	size := pixel.Size{W: 1920, H: 1080}
	o, err := b.Bridge.NewObject("the timed texture", plan.Layout{Size: size, Format: pixel.RGBA8}, true)
	if err != nil {
		return err
	}
	screen, err := render.NewTexture(size, pixel.RGBA8, nil)
	if err != nil {
		return err
	}
	painter := render.NewPainter()
	var times []time.Duration
	for range warm + frames {
		start := time.Now()
		if err := b.Bridge.Acquire([]*interop.Object{o}); err != nil {
			return err
		}
		mem, _ := o.Memory.Handle()
		if err := cmp.Or(b.Run(paint, [2]int{size.W, size.H}, mem), b.Bridge.Release(),
			painter.ShowOn(screen, o.Texture, render.Placement{Zoom: 1}), b.Bridge.Drain()); err != nil {
			return err
		}
		times = append(times, time.Since(start))
	}
	got := pixel.NewImage(size, pixel.RGBA8)
	if err := screen.Read(got); err != nil || !got.Every(func(rgba [4]float32) bool { return rgba == [4]float32{1, 0, 1, 1} }) {
		return cmp.Or(err, errors.New("the timed frames came back wrong"))
	}
	c.Milliseconds = float64(slices.Sorted(slices.Values(times[warm:]))[frames/2].Microseconds()) / 1e3
	return nil
}

// descriptors opens and closes the route, with an object. A driver may keep what the first time opened.
func (b bench) descriptors(c *diagnosis.Check) error {
	const rounds = 4
	var counts []int
	for range rounds {
		again := &rawroute.Rig{GL: b.GL, Device: b.Device}
		if err := again.Connect(interop.Route(c.Route), interop.Sync(c.Sync)); err != nil {
			return err
		}
		twin, err := again.Share(rawgl.Flat, rgba8)
		if err == nil {
			twin.Close()
		}
		again.Close()
		if err != nil {
			return err
		}
		render.Finish()
		open, err := os.ReadDir("/proc/self/fd")
		if err != nil {
			return rawroute.Absent(err)
		}
		counts = append(counts, len(open))
	}
	if grown := counts[rounds-1] - counts[0]; grown >= rounds-1 {
		return fmt.Errorf("each context leaves %d file descriptor(s) open; make one and keep it", grown/(rounds-1))
	}
	return nil
}
