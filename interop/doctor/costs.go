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

const fillKernel = `kernel void run(write_only image2d_t dst) {
    write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)(1, 0, 1, 1));
}`

// timeFrames measures the median time of a frame. In each frame a kernel writes an RGBA8 texture of the kind that the
// viewer uses, GL draws the texture, and the host waits for both. The objects are freed when the child exits.
func (p prober) timeFrames(c *diagnosis.Check) error {
	const warm, frames = 3, 21
	size := pixel.Size{W: 1920, H: 1080}
	o, err := p.Bridge.NewObject("the timed texture", plan.Layout{Size: size, Format: pixel.RGBA8}, true)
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
		if err := p.Bridge.Acquire([]*interop.Object{o}); err != nil {
			return err
		}
		mem, _ := o.Memory.Handle()
		err := cmp.Or(
			p.Run(fillKernel, [2]int{size.W, size.H}, mem),
			p.Bridge.Release(),
			painter.ShowOn(screen, o.Texture, render.Placement{Zoom: 1}),
			p.Bridge.Drain(),
		)
		if err != nil {
			return err
		}
		times = append(times, time.Since(start))
	}

	got := pixel.NewImage(size, pixel.RGBA8)
	if err := screen.Read(got); err != nil {
		return err
	}
	if !got.Every(func(rgba [4]float32) bool { return rgba == [4]float32{1, 0, 1, 1} }) {
		return errors.New("the timed frames came back wrong")
	}
	median := slices.Sorted(slices.Values(times[warm:]))[frames/2]
	c.Milliseconds = float64(median.Microseconds()) / 1e3
	return nil
}

// checkDescriptorLeaks opens and closes the route several times, with one shared object, and counts the open file
// descriptors. A driver may keep the descriptors that it opened the first time.
func (p prober) checkDescriptorLeaks(c *diagnosis.Check) error {
	const rounds = 4
	var counts []int
	for range rounds {
		again := &rawroute.Connection{GL: p.GL, Device: p.Device}
		if err := again.Connect(interop.Route(c.Route), interop.Sync(c.Sync)); err != nil {
			return err
		}
		shared, err := again.Share(rawgl.Texture2D, rgba8)
		if err == nil {
			shared.Close()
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
