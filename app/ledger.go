package app

import (
	"fmt"
	"slices"
	"time"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/graph/plan"
)

// Shared is an object that GL and OpenCL both use.
type Shared struct {
	Name     string
	Size     string
	GL       string // its kind, name and format, as the driver gives them
	OpenCL   string
	Writes   bool // kernels do
	Acquired bool // OpenCL owns it now
}

// Ledger is the state of the sharing.
type Ledger struct {
	Objects   []Shared
	Events    []Event // of the last few frames
	Switching bool
	Refusal   string // why the last Reroute failed
}

// ledgerLinger is how long events are recorded after they were last asked for.
const ledgerLinger = 2 * time.Second

// Ledger has events recorded for as long as it is called.
func (v *Viewer) Ledger() Ledger {
	d := v.device
	frames := 1
	if d.tracer == nil {
		d.tracer = (&tracer{gl: d.gl, tick: v.player.last.tick})
		if !v.player.held && !v.animating() && !v.player.busy() && d.plan != nil {
			d.schedule.Forget()
			v.want(sameFrame)
		}
	}
	d.tracer.asked = time.Now()
	if v.animating() {
		frames = 3
	}
	d.tracer.stopwatch.Collect(false)
	if d.tracer.displayed() < v.player.last.tick.serial {
		v.DrawIn(pollTime)
	}
	l := Ledger{Events: d.tracer.last(frames), Switching: v.routing.wish != nil, Refusal: v.routing.refusal}
	for i, s := range append(slices.Clone(d.slots), d.front) {
		if s == nil || !s.resource.GL || !s.resource.CL {
			continue
		}
		o := s.describe()
		if f := v.player.flight; s.shared == nil && !o.Acquired && f != nil {
			o.Acquired = f.packed && slices.Contains(f.stages[f.stage].Shared, i)
		}
		if s == d.front {
			o.Name += ", on screen"
		}
		l.Objects = append(l.Objects, o)
	}
	return l
}

// stopRecording comes before a frame, and spares a moving picture the cost of events that nobody reads.
func (v *Viewer) stopRecording() {
	if t := v.device.tracer; t != nil && t.file == nil && v.animating() && time.Since(t.asked) > ledgerLinger {
		t.stopwatch.Collect(true)
		v.device.tracer = nil
	}
}

func (s *slot) describe() Shared {
	if s.described == nil {
		layout := s.resource.Layout
		o := Shared{Name: s.resource.Name, Size: layout.Size.String(), GL: "none", Writes: s.resource.Writes}
		o.OpenCL = compute.ImageFormat(layout.Format).String()
		if layout.Storage != plan.Image {
			o.Size, o.OpenCL = fmt.Sprintf("%d bytes", layout.Bytes()), fmt.Sprintf("buffer of %d × %d bytes", layout.Size.Pixels(), layout.Stride())
		}
		switch {
		case s.shared == nil:
			o.OpenCL += ", in the child"
		case s.texture != nil:
			o.OpenCL = s.shared.Format().String()
		}
		switch {
		case s.texture != nil:
			o.GL = fmt.Sprintf("texture %d, %s", s.texture.Name(), s.texture.InternalFormat())
		case s.buffer != nil:
			o.GL = fmt.Sprintf("buffer %d", s.buffer.Name())
		}
		s.described = &o
	}
	o := *s.described
	o.Acquired = s.shared != nil && s.shared.Acquired() || s.texture == nil && s.buffer == nil
	return o
}
