package interop

import (
	"context"
	"errors"
	"fmt"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/sys/diskcache"
	"example.com/kernelscope/interop/internal/layer"
	"example.com/kernelscope/render"
)

const verdictCache = "routes"

// ErrRoute marks the failure of a route that the user forced.
var ErrRoute = errors.New("cannot use the route")

// Prober runs Try in a child process, under a GL context like the caller's. The verdict is empty for a pass;
// the error means that the child gave none.
type Prober func(context.Context, Trial) (verdict string, err error)

// Prepare loads the emulation if it is wanted. It precedes every other use of OpenCL in the process.
func (o Options) Prepare() error {
	if o.Emulate {
		return layer.Install()
	}
	return nil
}

func emulated(d cl.Device) bool { return d.Platform.Offers(layer.Handshake) }

// Open joins OpenCL to the GL context by the forced route, or by the first that passes a pixel round trip.
// With no prober the trial runs in this process, on the bridge that is returned.
func Open(ctx context.Context, gl *render.Context, o Options, probe Prober) (*Bridge, error) {
	device, reason, err := Pick(gl, o.Device)
	if err != nil {
		return nil, err
	}
	if o.Emulate && !emulated(device) {
		return nil, errors.New("the OpenCL loader did not load the emulation; it needs ocl-icd 2.3 or later: sudo apt install ocl-icd-libopencl1")
	}
	c := candidate{gl: gl, device: device, options: o, probe: probe}
	if o.Route != Auto {
		b, err := c.open(ctx, o.Route, o.Sync)
		if err != nil {
			return nil, fmt.Errorf("%w %s: %w; %s", ErrRoute, o.Route, err, c.cure(o.Route))
		}
		b.info.Reasons = append([]string{reason, fmt.Sprintf("this route: it was forced with --route %s", o.Route)}, b.info.Reasons...)
		return b, nil
	}
	return c.first(ctx, []string{reason})
}

func (c candidate) cure(which Route) string {
	cache := compute.DriverCache(c.device)
	switch {
	case which == Copy && cache != "":
		return "if the driver has worked before, delete its cache, " + cache + "; or update it, or try another --device"
	case which == Copy:
		return "update the driver, or try another --device"
	case which == Share && c.gl.Binding == render.EGL && !c.gl.Software():
		return "some drivers share only under GLX, so set DISPLAY; or drop --route to take the best that works"
	}
	return "drop --route to take the best that works"
}

type candidate struct {
	gl      *render.Context
	device  cl.Device
	options Options
	probe   Prober
}

func (c candidate) first(ctx context.Context, reasons []string) (b *Bridge, err error) {
	for _, which := range []Route{Share, External, Copy} {
		sync := c.options.Sync
		if which == Copy && which.takes(sync) != nil {
			reasons = append(reasons, fmt.Sprintf("not --sync %s: the copy route always waits for both sides", sync))
			sync = ""
		}
		b, err = c.open(ctx, which, sync)
		if err == nil {
			b.info.Reasons = append(reasons, b.info.Reasons...)
			return b, nil
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		reasons = append(reasons, fmt.Sprintf("not %s: %v", which, err))
	}
	return nil, fmt.Errorf("no route joins %s to %s, not even copy: %w; %s", c.device.Name, c.gl.Renderer, err, c.cure(Copy))
}

func (c candidate) open(ctx context.Context, which Route, sync Sync) (*Bridge, error) {
	err := which.takes(sync)
	switch {
	case err != nil:
	case which == Share && emulated(c.device) && c.options.Route == Auto:
		err = errors.New("an emulation stands in for it, and auto never takes that")
	case which == External:
		_, err = checkExternal(c.gl, c.device)
	}
	if err == nil && c.probe == nil {
		return c.openAndTry(which, sync)
	}
	if err == nil {
		err = c.prove(ctx, Trial{c.gl.Binding, c.gl.Renderer, compute.Number(c.device), which, sync})
	}
	if err != nil {
		return nil, err
	}
	return connect(c.gl, c.device, which, sync, c.options.Profile)
}

// openAndTry has no child to take the blow, so it keeps GL from a CPU driver that does not claim to share: PoCL's stubs abort.
func (c candidate) openAndTry(which Route, sync Sync) (b *Bridge, err error) {
	if which == Share && !c.device.GPU && !c.device.Lists("cl_khr_gl_sharing") {
		return nil, fmt.Errorf("%s lacks cl_khr_gl_sharing", c.device.Name)
	}
	err = c.gl.Visit(func() (err error) {
		b, err = connect(c.gl, c.device, which, sync, c.options.Profile)
		if err != nil {
			return err
		}
		return b.try()
	})
	if err != nil {
		if b != nil {
			b.Close()
		}
		return nil, err
	}
	b.handovers = 0
	return b, nil
}

// prove asks a child, or the cache. Of failures only share's are kept, since the others have causes that pass,
// such as a missing Vulkan loader or a full GPU; and a forced route always gets a new trial after one.
func (c candidate) prove(ctx context.Context, trial Trial) error {
	key := diskcache.Key(fmt.Sprint(trial, c.gl.Version, c.gl.UUID, c.device.UUID, emulated(c.device)), c.device.Name, c.device.Driver)
	verdict, known := diskcache.Get[string](verdictCache, key)
	if !known || verdict != "" && c.options.Route != Auto {
		var err error
		verdict, err = c.probe(ctx, trial)
		if err != nil {
			return fmt.Errorf("its trial failed: %w", err)
		}
		if verdict == "" || trial.Route == Share {
			diskcache.Put(verdictCache, key, verdict)
		}
	}
	if verdict != "" {
		return errors.New(verdict)
	}
	return nil
}
