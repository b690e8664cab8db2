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

// suite is a list of probes that one child runs.
type suite int

const (
	routeSuite  suite = iota // a trial of one route in each of its sync modes
	matrixSuite              // every format, target and way to synchronise, on one route and sync mode
	timingSuite              // the time of a frame
	driverSuite              // the checks of the compiler, which need no GL
)

// probe is a check and the function that makes it. An error is a failure, unless it is rawroute.ErrAbsent.
type probe struct {
	diagnosis.Check
	run func(p prober, c *diagnosis.Check) error
}

// probes returns the probes of the suite. The parent and the child both call it, and get the same list.
func (r suiteRequest) probes() (all []probe) {
	add := func(group, name string, run func(prober, *diagnosis.Check) error) {
		check := diagnosis.Check{Route: string(r.Route), Sync: string(r.Sync), Group: group, Name: name}
		all = append(all, probe{check, run})
	}

	switch r.Suite {
	case routeSuite:
		for _, sync := range []interop.Sync{interop.Finish, interop.Implicit, interop.Events} {
			r.Sync = sync // add puts it in the check
			options := interop.Options{Route: r.Route, Sync: sync}
			if options.Check() == nil {
				add(diagnosis.RouteGroup, diagnosis.Trial, prober.checkTrial)
			}
		}
	case timingSuite:
		add(diagnosis.RouteGroup, diagnosis.Timing, prober.timeFrames)
	case driverSuite:
		add(diagnosis.DriverGroup, diagnosis.IL, prober.checkIL)
		add(diagnosis.DriverGroup, diagnosis.Literal, prober.checkFloatLiteral)
	case matrixSuite:
		for _, f := range rawgl.Formats {
			add(diagnosis.FormatGroup, f.Name, func(p prober, c *diagnosis.Check) error {
				return p.roundTrip(rawgl.Texture2D, f, c)
			})
		}
		add(diagnosis.SyncGroup, "frame counters under load", prober.checkUnderLoad)
		add(diagnosis.SyncGroup, "from a worker thread", prober.checkFromWorker)
		add(diagnosis.SyncGroup, "with no context current", prober.checkWithoutContext)
		switch r.Route {
		case interop.Share:
			add(diagnosis.SyncGroup, "context made with none current", prober.checkContextMadeWithoutGL)
		case interop.External:
			add(diagnosis.SyncGroup, "read straight back by GL", prober.checkDirectRead)
		default:
		}
		if r.Route == interop.Share && r.Sync == interop.Finish {
			add(diagnosis.SyncGroup, diagnosis.FenceToEvent, prober.checkFenceToEvent)
			add(diagnosis.SyncGroup, diagnosis.EventToSync, prober.checkEventToSync)
		}
		if r.Route == interop.Share {
			add(diagnosis.RouteGroup, "object queries", prober.checkQueries)
		}
		add(diagnosis.RouteGroup, "descriptors given back", prober.checkDescriptorLeaks)
		for _, t := range rawgl.Targets { // these come last, because the rare targets may break the context
			add(diagnosis.TargetGroup, t.Name, func(p prober, c *diagnosis.Check) error { return p.checkTarget(t, c) })
		}
	}
	return all
}

// checkTrial makes the same trial that --route auto makes.
func (p prober) checkTrial(c *diagnosis.Check) error {
	route := interop.Route(c.Route)
	sync := interop.Sync(c.Sync)
	trial := interop.Trial{
		Binding:  p.GL.Binding,
		Renderer: p.GL.Renderer,
		Device:   compute.Number(p.Device),
		Route:    route,
		Sync:     sync,
	}
	err := interop.Try(p.GL, trial)
	if err != nil && !p.offers(route, sync) {
		return rawroute.Absent(err)
	}
	return err
}

// offers reports whether the drivers claim to support a route in a sync mode.
func (p prober) offers(route interop.Route, sync interop.Sync) bool {
	switch route {
	case interop.Share:
		runs, err := p.Device.RunsGL(interop.Sharing(p.GL))
		shares := runs && err == nil || p.together && p.Device.HasExtension("cl_khr_gl_sharing")
		return shares && (sync == interop.Finish || p.Device.HasExtension("cl_khr_gl_event"))
	case interop.External:
		if _, err := p.Device.External(); err != nil || p.GL.CheckImport() != nil || p.Device.UUID != p.GL.UUID {
			return false
		}
		devices, _ := vulkan.List()
		return slices.ContainsFunc(devices, func(d vulkan.Description) bool { return d.UUID == p.GL.UUID && d.Exports })
	default:
		return true
	}
}

// checkTarget makes a round trip through the target in each of its formats.
func (p prober) checkTarget(t rawgl.Target, c *diagnosis.Check) error {
	for _, name := range t.Formats {
		err := p.roundTrip(t, rawgl.FormatNamed(name), c)
		c.Format = ""

		// No specification promises that external memory works for images other than plain 2D ones.
		optional := c.Route == string(interop.External) && t.Type != cl.MemBuffer && t.Name != rawgl.Texture2D.Name
		_, refused := errors.AsType[*cl.Error](err)
		switch {
		case refused && optional:
			return rawroute.Absent(err)
		case errors.Is(err, rawroute.ErrAbsent) && name == t.Formats[0]:
			return err
		case err != nil:
			return fmt.Errorf("as %s: %w", name, err)
		}
	}
	return nil
}

// roundTrip shares an object and sends pixels both ways. It also checks that the driver maps the format as specified.
func (p prober) roundTrip(t rawgl.Target, f rawgl.Format, c *diagnosis.Check) error {
	shared, err := p.Share(t, f)
	if err != nil {
		return err
	}
	defer shared.Close()

	chosen := shared.Mem.Describe().Format
	if t.Type != cl.MemBuffer {
		c.Format = chosen.String()
	}
	c.Detail, err = p.RoundTrip(shared)
	if err != nil || f.Mapped == nil || t.Type == cl.MemBuffer || slices.Contains(f.Mapped, chosen) {
		return err
	}
	return fmt.Errorf("the values come through as they are stored, but the driver calls the format %v and not %v",
		chosen, f.Mapped[0])
}

// checkQueries checks what OpenCL says about a shared object of every target that can be shared.
func (p prober) checkQueries(*diagnosis.Check) error {
	var wrong []string
	for _, t := range rawgl.Targets {
		shared, err := p.Share(t, rawgl.FormatNamed(t.Formats[0]))
		if err != nil && t.Name == rawgl.Texture2D.Name {
			return err
		} else if err != nil {
			continue
		}

		want := cl.GLObject{Type: t.Object, Name: shared.Name, Target: t.SharedTarget(), Level: t.Level}
		if t.Type == cl.MemBuffer || t.Renderbuffer() {
			want.Name = max(shared.Name, shared.Buffer)
			want.Target = 0
		}
		info := shared.Mem.Describe()
		size := max(info.Width, 1) * max(info.Height, 1) * max(info.Depth, 1) * max(info.Layers, 1)
		rightSize := size == t.Count()
		if t.Type == cl.MemBuffer {
			rightSize = info.Bytes == shared.Bytes()
		}

		got, err := shared.Mem.GLObject()
		switch {
		case err != nil:
			wrong = append(wrong, fmt.Sprintf("%s: %v", t.Name, err))
		case got != want:
			wrong = append(wrong, fmt.Sprintf("%s has type, name, target and level %#x for %#x", t.Name, got, want))
		case info.Type != t.Type || !rightSize:
			wrong = append(wrong, fmt.Sprintf("%s is memory of type %#x and %dx%dx%d in %d layers",
				t.Name, info.Type, info.Width, info.Height, info.Depth, info.Layers))
		}
		shared.Close()
	}
	if wrong != nil {
		return errors.New(strings.Join(wrong, "; "))
	}
	return nil
}
