package doctor

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/interop/doctor/diagnosis"
	"example.com/kernelscope/interop/internal/rawgl"
	"example.com/kernelscope/interop/internal/rawroute"
	"example.com/kernelscope/interop/internal/vulkan"
)

type suite int

const (
	routeSuite suite = iota
	matrixSuite
	timingSuite
	driverSuite
)

// probe is a check and the way to make it. Its error is a failure unless it is rawroute.ErrAbsent.
type probe struct {
	diagnosis.Check
	run func(b bench, c *diagnosis.Check) error
}

// probes is the same list in the parent and in the child.
func (o order) probes() (all []probe) {
	add := func(group, name string, run func(bench, *diagnosis.Check) error) {
		all = append(all, probe{diagnosis.Check{Route: string(o.Route), Sync: string(o.Sync), Group: group, Name: name}, run})
	}
	switch o.Suite {
	case routeSuite:
		for _, o.Sync = range []interop.Sync{interop.Finish, interop.Implicit, interop.Events} {
			if (interop.Options{Route: o.Route, Sync: o.Sync}).Check() == nil {
				add(diagnosis.RouteGroup, diagnosis.Trial, bench.trial)
			}
		}
	case timingSuite:
		add(diagnosis.RouteGroup, diagnosis.Timing, bench.timing)
	case driverSuite:
		add(diagnosis.DriverGroup, diagnosis.IL, bench.ilProgram)
		add(diagnosis.DriverGroup, diagnosis.Literal, bench.literal)
	case matrixSuite:
		for _, f := range rawgl.Formats {
			add(diagnosis.FormatGroup, f.Name, func(b bench, c *diagnosis.Check) error { return b.roundTrip(rawgl.Flat, f, c) })
		}
		add(diagnosis.SyncGroup, "frame counters under load", bench.underLoad)
		add(diagnosis.SyncGroup, "from a worker thread", bench.fromWorker)
		add(diagnosis.SyncGroup, "with no context current", bench.uncurrent)
		switch o.Route {
		case interop.Share:
			add(diagnosis.SyncGroup, "context made with none current", bench.madeUncurrent)
		case interop.External:
			add(diagnosis.SyncGroup, "read straight back by GL", bench.readStraight)
		default:
		}
		if o.Route == interop.Share && o.Sync == interop.Finish {
			add(diagnosis.SyncGroup, diagnosis.FenceToEvent, bench.fenceToEvent)
			add(diagnosis.SyncGroup, diagnosis.EventToSync, bench.eventToSync)
		}
		if o.Route == interop.Share {
			add(diagnosis.RouteGroup, "object queries", bench.queries)
		}
		add(diagnosis.RouteGroup, "descriptors given back", bench.descriptors)
		for _, t := range rawgl.Targets { // last, since the rare ones may spoil the context
			add(diagnosis.TargetGroup, t.Name, func(b bench, c *diagnosis.Check) error { return b.target(t, c) })
		}
	}
	return all
}

// trial is the one that --route auto makes.
func (b bench) trial(c *diagnosis.Check) error {
	route := interop.Route(c.Route)
	sync := interop.Sync(c.Sync)
	err := interop.Try(b.GL, interop.Trial{Binding: b.GL.Binding, Renderer: b.GL.Renderer, Device: compute.Number(b.Device), Route: route, Sync: sync})
	if err != nil && !b.offers(route, sync) {
		return rawroute.Absent(err)
	}
	return err
}

// offers reports whether the drivers have given reason to expect that a mode works.
func (b bench) offers(route interop.Route, sync interop.Sync) bool {
	switch route {
	case interop.Share:
		runs, err := b.Device.Runs(interop.Sharing(b.GL))
		return (runs && err == nil || b.together && b.Device.Lists("cl_khr_gl_sharing")) && (sync == interop.Finish || b.Device.Lists("cl_khr_gl_event"))
	case interop.External:
		if _, err := b.Device.External(); err != nil || b.GL.CanImport() != nil || b.Device.UUID != b.GL.UUID {
			return false
		}
		devices, _ := vulkan.List()
		return slices.ContainsFunc(devices, func(d vulkan.Description) bool { return d.UUID == b.GL.UUID && d.Exports })
	default:
		return true
	}
}

func (b bench) target(t rawgl.Target, c *diagnosis.Check) error {
	for _, name := range t.Formats {
		err := b.roundTrip(t, rawgl.Named(name), c)
		c.Format = ""
		if _, refused := errors.AsType[*cl.Error](err); refused && c.Route == string(interop.External) && t.Type != cl.MemBuffer && t.Name != rawgl.Flat.Name {
			return rawroute.Absent(err) // no specification promises it
		} else if errors.Is(err, rawroute.ErrAbsent) && name == t.Formats[0] {
			return err
		} else if err != nil {
			return fmt.Errorf("as %s: %w", name, err)
		}
	}
	return nil
}

func (b bench) roundTrip(t rawgl.Target, f rawgl.Format, c *diagnosis.Check) error {
	twin, err := b.Share(t, f)
	if err != nil {
		return err
	}
	defer twin.Close()
	chosen := twin.Mem.Describe().Format
	if t.Type != cl.MemBuffer {
		c.Format = chosen.String()
	}
	c.Detail, err = b.RoundTrip(twin)
	if err != nil || f.Mapped == nil || t.Type == cl.MemBuffer || slices.Contains(f.Mapped, chosen) {
		return err
	}
	return fmt.Errorf("the values come through as they are stored, but the driver calls the format %v and not %v", chosen, f.Mapped[0])
}

// queries asks OpenCL about every kind of object that shares.
func (b bench) queries(*diagnosis.Check) error {
	var wrong []string
	for _, t := range rawgl.Targets {
		twin, err := b.Share(t, rawgl.Named(t.Formats[0]))
		if err != nil && t.Name == rawgl.Flat.Name {
			return err
		} else if err != nil {
			continue
		}
		want := cl.GLObject{Type: t.Object, Name: twin.Name, Target: t.Shared(), Level: t.Level}
		if t.Type == cl.MemBuffer || t.Renderbuffer() {
			want.Name = max(twin.Name, twin.Buffer)
			want.Target = 0
		}
		info := twin.Mem.Describe()
		size := max(info.Width, 1) * max(info.Height, 1) * max(info.Depth, 1) * max(info.Layers, 1)
		switch got, err := twin.Mem.GLObject(); {
		case err != nil:
			wrong = append(wrong, fmt.Sprintf("%s: %v", t.Name, err))
		case got != want:
			wrong = append(wrong, fmt.Sprintf("%s has type, name, target and level %#x for %#x", t.Name, got, want))
		case info.Type != t.Type || t.Type == cl.MemBuffer && info.Bytes != twin.Bytes() || t.Type != cl.MemBuffer && size != t.Count():
			wrong = append(wrong, fmt.Sprintf("%s is memory of type %#x and %dx%dx%d in %d layers", t.Name, info.Type, info.Width, info.Height, info.Depth, info.Layers))
		}
		twin.Close()
	}
	if wrong != nil {
		return errors.New(strings.Join(wrong, "; "))
	}
	return nil
}
