package compute

import (
	"fmt"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/sys/child"
)

// Context is one device, ready to run kernels in order.
type Context struct {
	Device    cl.Device
	CL        cl.Context
	Queue     cl.Queue
	profiling bool
	tuner     tuner
	lowering  string // as loweringVariable gives it
	limits    plan.Device
}

// NewContext opens a device. It shares with GL unless gl is zero, and times its kernels if profiling.
func NewContext(d cl.Device, gl cl.GLContext, profiling bool) (*Context, error) {
	child.NoteDriverCache(DriverCache(d))
	c := &Context{Device: d, profiling: profiling, lowering: loweringOn(d)}
	var err error
	c.CL, err = cl.NewContext(d, gl)
	if err == nil {
		c.Queue, err = c.CL.NewQueue(d, profiling)
	}
	if err != nil {
		c.Close()
		return nil, fmt.Errorf("%s: %w", d.Name, err)
	}
	c.limits = plan.Device{
		Name:          d.Name,
		GPU:           d.GPU,
		Formats:       soundFormats(d, pixelFormats(c.CL)),
		MaxImage:      d.MaxImage,
		MaxBytes:      d.MaxBytes,
		Memory:        d.Memory,
		MaxItems:      d.MaxItems,
		LocalBytes:    d.LocalBytes,
		ConstantBytes: d.ConstantBytes,
	}
	return c, nil
}

// Limits is the device as the planner sees it.
func (c *Context) Limits() plan.Device { return c.limits }

// Close frees the context. Its memory and programs go first.
func (c *Context) Close() {
	c.tuner.close()
	c.Queue.Close()
	c.CL.Close()
}
