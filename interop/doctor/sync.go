package doctor

import (
	"cmp"
	"errors"
	"fmt"

	"example.com/kernelscope/interop"
	"example.com/kernelscope/interop/doctor/diagnosis"
	"example.com/kernelscope/interop/internal/rawgl"
	"example.com/kernelscope/interop/internal/rawroute"
)

var rgba8 = rawgl.FormatNamed("GL_RGBA8")

// roundTripWith makes a round trip through a plain 2D texture, with a custom handover.
func (p prober) roundTripWith(handover rawroute.SyncOptions) error {
	p.Handover = &handover
	defer func() { p.Handover = nil }()
	return p.roundTrip(rawgl.Texture2D, rgba8, new(diagnosis.Check))
}

// roundTripWithoutGL makes a round trip in which the OpenCL calls run inside wrap, where GL is not current.
func (p prober) roundTripWithoutGL(c *diagnosis.Check, wrap func(func() error) error) error {
	if c.Sync == string(interop.Implicit) {
		return rawroute.Absent(errors.New("implicit sync needs GL current on the calling thread"))
	}
	return p.roundTripWith(rawroute.SyncOptions{Wrap: wrap, Fence: c.Sync == string(interop.Events)})
}

func (p prober) checkFromWorker(c *diagnosis.Check) error {
	return p.roundTripWithoutGL(c, rawroute.OnWorker)
}

func (p prober) checkWithoutContext(c *diagnosis.Check) error {
	return p.roundTripWithoutGL(c, func(work func() error) error { return rawgl.WithoutContext(p.GL, work) })
}

// checkContextMadeWithoutGL makes the OpenCL context while no GL context is current.
func (p prober) checkContextMadeWithoutGL(c *diagnosis.Check) error {
	p.Connection = &rawroute.Connection{GL: p.GL, Device: p.Device}
	connect := func() error { return p.Connect(interop.Share, interop.Sync(c.Sync)) }
	if err := rawgl.WithoutContext(p.GL, connect); err != nil {
		return err
	}
	defer p.Close()
	return p.roundTrip(rawgl.Texture2D, rgba8, new(diagnosis.Check))
}

// checkDirectRead has GL read imported memory directly. The other checks read it through a copy.
func (p prober) checkDirectRead(*diagnosis.Check) error {
	shared, err := p.Share(rawgl.Texture2D, rgba8)
	if err != nil {
		return err
	}
	defer shared.Close()
	shared.ThroughCopy = false
	if _, err := p.RoundTrip(shared); err != nil {
		return fmt.Errorf("with glGetTexImage, %w; copy to another texture, and read that", err)
	}
	return nil
}

func (p prober) checkFenceToEvent(*diagnosis.Check) error {
	err := p.roundTripWith(rawroute.SyncOptions{Fence: true})
	if err != nil && !p.Device.HasExtension("cl_khr_gl_event") {
		return rawroute.Absent(errors.New("the device lacks cl_khr_gl_event"))
	}
	return err
}

// checkEventToSync runs only if GL lists the extension. GL returns an address for any function name, and calling a
// function that is not supported may crash.
func (p prober) checkEventToSync(*diagnosis.Check) error {
	switch {
	case !p.GL.HasExtension("GL_ARB_cl_event"):
		return rawroute.Absent(errors.New("GL lacks GL_ARB_cl_event"))
	case p.Emulated():
		return rawroute.Absent(errors.New("GL cannot wait for an event of the emulation"))
	}
	return p.roundTripWith(rawroute.SyncOptions{WaitInGL: true})
}

const copyKernel = `kernel void run(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, p, read_imagef(src, p));
}`

// checkUnderLoad sends a new colour through a kernel in each frame, and reads the results only at the end. If either
// side runs ahead of the other, a frame gets the wrong colour.
func (p prober) checkUnderLoad(*diagnosis.Check) error {
	const side, frames, busywork = 512, 48, 8
	big := rawgl.Texture2D
	big.Size = [3]int{side, side, 1}
	strip := rawgl.Texture2D // has a row for each frame, with two corners of its result
	strip.Size = [3]int{2, frames, 1}

	var objects [2]*rawroute.SharedObject
	for i := range objects {
		shared, err := p.Share(big, rgba8)
		if err != nil {
			return err
		}
		defer shared.Close()
		objects[i] = shared
	}
	results, err := rawgl.New(strip, rgba8)
	if err != nil {
		return err
	}
	defer results.Close()

	var want rawgl.Texels
	for frame, colour := range rgba8.Pattern(frames, 1) {
		for _, junk := range rgba8.Pattern(busywork, frame+2) {
			objects[0].Fill(junk)
		}
		objects[0].Fill(colour)
		copyImage := func() error { return p.Run(copyKernel, [2]int{side, side}, objects[0].Mem, objects[1].Mem) }
		if err := p.WithAcquired(copyImage, objects[:]...); err != nil {
			return err
		}
		results.CopyFrom(objects[1].Object, [2]int{side - 1, side - 1}, [2]int{0, frame}, [2]int{1, 1})
		results.CopyFrom(objects[1].Object, [2]int{}, [2]int{1, frame}, [2]int{1, 1})
		want = append(want, colour, colour)
	}

	got, err := results.Read()
	err = cmp.Or(err, rgba8.Compare(got, want, strip.Size))
	if err != nil {
		return fmt.Errorf("of two corners in each of %d frames, %w", frames, err)
	}
	return nil
}
