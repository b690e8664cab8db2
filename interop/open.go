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

// ErrRoute marks the error for a route that the user forced and that does not work.
var ErrRoute = errors.New("cannot use the route")

// Prober runs Try in a child process, under a GL context like the caller's. The verdict is empty if the trial passed,
// and otherwise says why it failed. An error means that the child gave no verdict.
type Prober func(context.Context, Trial) (verdict string, err error)

// Prepare loads the emulation if the options ask for it. It must come before every other use of OpenCL in the process.
func (o Options) Prepare() error {
	if o.Emulate {
		return layer.Install()
	}
	return nil
}

// isEmulated reports whether the layer that emulates cl_khr_gl_sharing is loaded over the device's driver.
func isEmulated(d cl.Device) bool { return d.Platform.HasFunction(layer.MarkerFunction) }

// Open joins OpenCL to the GL context, by the forced route or else by the first route that passes a trial.
// If probe is nil, the trial runs in this process, on the bridge that is returned.
func Open(ctx context.Context, gl *render.Context, o Options, probe Prober) (*Bridge, error) {
	device, reason, err := Pick(gl, o.Device)
	if err != nil {
		return nil, err
	}
	if o.Emulate && !isEmulated(device) {
		return nil, errors.New("the OpenCL loader did not load the emulation; it needs ocl-icd 2.3 or later: sudo apt install ocl-icd-libopencl1")
	}

	c := opener{gl: gl, device: device, options: o, probe: probe}
	if o.Route != Auto {
		return c.openForced(ctx, reason)
	}
	return c.openFirstWorking(ctx, []string{reason})
}

// openForced opens the route that the user has chosen. deviceReason says why the device was picked.
func (c opener) openForced(ctx context.Context, deviceReason string) (*Bridge, error) {
	o := c.options
	b, err := c.open(ctx, o.Route, o.Sync)
	if err != nil {
		err = fmt.Errorf("%w %s: %w", ErrRoute, o.Route, err)
		if advice := c.advice(o.Route); advice != "" {
			err = fmt.Errorf("%w; %s", err, advice)
		}
		return nil, err
	}

	routeReason := fmt.Sprintf("this route: it was forced with --route %s", o.Route)
	if o.ChosenIn != "" {
		routeReason = "this route: it was chosen in " + o.ChosenIn
	}
	b.info.Reasons = append([]string{deviceReason, routeReason}, b.info.Reasons...)
	return b, nil
}

// advice returns what the user can do about a route that has failed. It is empty if there is nothing to suggest.
func (c opener) advice(which Route) string {
	cache := compute.DriverCache(c.device)
	switch {
	case which == Copy && cache != "":
		return "if the driver has worked before, delete its cache, " + cache + "; or update it, or try another --device"
	case which == Copy:
		return "update the driver, or try another --device"
	case c.options.ChosenIn != "": // There is no flag to drop.
		return ""
	case which == Share && c.gl.Binding == render.EGL && !c.gl.Software():
		return "some drivers share only under GLX, so set DISPLAY; or drop --route to take the best that works"
	}
	return "drop --route to take the best that works"
}

// opener opens routes between one GL context and one device.
type opener struct {
	gl      *render.Context
	device  cl.Device
	options Options
	probe   Prober
}

// openFirstWorking tries the routes, best first. It adds the reason for each failure to reasons, which the bridge keeps.
func (c opener) openFirstWorking(ctx context.Context, reasons []string) (b *Bridge, err error) {
	for _, which := range Routes() {
		sync := c.options.Sync
		if which == Copy && which.checkSync(sync) != nil {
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
	return nil, fmt.Errorf("no route joins %s to %s, not even copy: %w; %s", c.device.Name, c.gl.Renderer, err, c.advice(Copy))
}

// open tests one route, and connects by it if it works.
func (c opener) open(ctx context.Context, which Route, sync Sync) (*Bridge, error) {
	err := which.checkSync(sync)
	switch {
	case err != nil:
	case which == Share && isEmulated(c.device) && c.options.Route == Auto:
		err = errors.New("an emulation stands in for it, and auto never takes that")
	case which == External:
		_, err = checkExternal(c.gl, c.device)
	}
	if err != nil {
		return nil, err
	}
	if c.probe == nil {
		return c.openAndTry(which, sync)
	}

	trial := Trial{Binding: c.gl.Binding, Renderer: c.gl.Renderer, Device: compute.Number(c.device), Route: which, Sync: sync}
	if err := c.runTrial(ctx, trial); err != nil {
		return nil, err
	}
	return connect(c.gl, c.device, which, sync, c.options.Profile)
}

// openAndTry connects, and runs the trial in this process. A crash here would be fatal, so it does not try sharing with
// a CPU driver that does not list the extension: PoCL's stubs for sharing abort the process.
func (c opener) openAndTry(which Route, sync Sync) (b *Bridge, err error) {
	if which == Share && !c.device.GPU && !c.device.HasExtension("cl_khr_gl_sharing") {
		return nil, fmt.Errorf("%s lacks cl_khr_gl_sharing", c.device.Name)
	}

	err = c.gl.WithSavedState(func() (err error) {
		b, err = connect(c.gl, c.device, which, sync, c.options.Profile)
		if err != nil {
			return err
		}
		return b.checkRoundTrip()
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

// runTrial gets a trial's verdict from the cache or from a child. Failures are cached only for the share route, because
// the other routes fail for temporary reasons, such as a missing Vulkan loader or a full GPU. A forced route ignores a
// cached failure.
func (c opener) runTrial(ctx context.Context, trial Trial) error {
	key := diskcache.Key(fmt.Sprint(trial, c.gl.Version, c.gl.UUID, c.device.UUID, isEmulated(c.device)), c.device.Name, c.device.Driver)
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
