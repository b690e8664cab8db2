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

var rgba8 = rawgl.Named("GL_RGBA8")

// inManner makes the plain round trip with the handing over done by hand.
func (b bench) inManner(m rawroute.Manner) error {
	b.Manner = &m
	defer func() { b.Manner = nil }()
	return b.roundTrip(rawgl.Flat, rgba8, new(diagnosis.Check))
}

func (b bench) elsewhere(c *diagnosis.Check, aside func(func() error) error) error {
	if c.Sync == string(interop.Implicit) {
		return rawroute.Absent(errors.New("implicit sync needs GL current on the calling thread"))
	}
	return b.inManner(rawroute.Manner{Aside: aside, Fence: c.Sync == string(interop.Events)})
}

func (b bench) fromWorker(c *diagnosis.Check) error { return b.elsewhere(c, rawroute.OnWorker) }

func (b bench) uncurrent(c *diagnosis.Check) error {
	return b.elsewhere(c, func(work func() error) error { return rawgl.Uncurrent(b.GL, work) })
}

func (b bench) madeUncurrent(c *diagnosis.Check) error {
	b.Rig = &rawroute.Rig{GL: b.GL, Device: b.Device}
	if err := rawgl.Uncurrent(b.GL, func() error { return b.Connect(interop.Share, interop.Sync(c.Sync)) }); err != nil {
		return err
	}
	defer b.Close()
	return b.roundTrip(rawgl.Flat, rgba8, new(diagnosis.Check))
}

// readStraight leaves out the copy through which the other checks read imported memory.
func (b bench) readStraight(*diagnosis.Check) error {
	twin, err := b.Share(rawgl.Flat, rgba8)
	if err != nil {
		return err
	}
	defer twin.Close()
	twin.ThroughCopy = false
	if _, err := b.RoundTrip(twin); err != nil {
		return fmt.Errorf("with glGetTexImage, %w; copy to another texture, and read that", err)
	}
	return nil
}

func (b bench) fenceToEvent(*diagnosis.Check) error {
	err := b.inManner(rawroute.Manner{Fence: true})
	if err != nil && !b.Device.Lists("cl_khr_gl_event") {
		return rawroute.Absent(errors.New("the device lacks cl_khr_gl_event"))
	}
	return err
}

// eventToSync is tried only where it is listed, since GL gives an address for any name and the call may then crash.
func (b bench) eventToSync(*diagnosis.Check) error {
	switch {
	case !b.GL.Has("GL_ARB_cl_event"):
		return rawroute.Absent(errors.New("GL lacks GL_ARB_cl_event"))
	case b.Emulated():
		return rawroute.Absent(errors.New("GL cannot wait for an event of the emulation"))
	}
	return b.inManner(rawroute.Manner{Follow: true})
}

const passOn = `kernel void run(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, p, read_imagef(src, p));
}`

// underLoad sends a new colour through in each frame and looks only at the end, so that a side which runs ahead shows.
func (b bench) underLoad(*diagnosis.Check) error {
	const side, frames, busywork = 512, 48, 8
	big := rawgl.Flat
	strip := rawgl.Flat
	big.Size, strip.Size = [3]int{side, side, 1}, [3]int{2, frames, 1}
	var twins [2]*rawroute.Twin
	for i := range twins {
		twin, err := b.Share(big, rgba8)
		if err != nil {
			return err
		}
		defer twin.Close()
		twins[i] = twin
	}
	log, err := rawgl.New(strip, rgba8)
	if err != nil {
		return err
	}
	defer log.Close()
	var want rawgl.Texels
	for frame, colour := range rgba8.Pattern(frames, 1) {
		for _, junk := range rgba8.Pattern(busywork, frame+2) {
			twins[0].Fill(junk)
		}
		twins[0].Fill(colour)
		if err := b.Around(func() error { return b.Run(passOn, [2]int{side, side}, twins[0].Mem, twins[1].Mem) }, twins[:]...); err != nil {
			return err
		}
		log.CopyFrom(twins[1].Specimen, [2]int{side - 1, side - 1}, [2]int{0, frame}, [2]int{1, 1})
		log.CopyFrom(twins[1].Specimen, [2]int{}, [2]int{1, frame}, [2]int{1, 1})
		want = append(want, colour, colour)
	}
	got, err := log.Read()
	err = cmp.Or(err, rgba8.Compare(got, want, strip.Size))
	if err != nil {
		return fmt.Errorf("of two corners in each of %d frames, %w", frames, err)
	}
	return nil
}
