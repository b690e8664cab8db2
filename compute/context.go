package compute

import (
	"fmt"
	"os"
	"strings"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/sys/child"
)

// Context is an open device, with one in-order queue on which kernels run.
type Context struct {
	Device cl.Device
	CL     cl.Context
	Queue  cl.Queue

	profiling            bool
	tuner                tuner
	lowering             loweringMode
	lightGuardsSetting   string // the value of lightGuardsVariable
	separatesVariants    bool   // see buildsKernelsApart
	limits               plan.Device
	binaryCacheProcesses *binaryCacheProcesses // nil if this process makes the binaries for the disk cache
}

// NewContext opens a device. The context shares with GL unless gl is zero, and times its kernels if profiling is set.
func NewContext(d cl.Device, gl cl.GLContext, profiling bool) (*Context, error) {
	child.NoteDriverCache(DriverCache(d))
	c := &Context{Device: d, profiling: profiling, lowering: loweringModeFor(d), lightGuardsSetting: strings.ToLower(os.Getenv(lightGuardsVariable))}
	c.separatesVariants = d.GPU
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
		Formats:       workingFormats(d, pixelFormats(c.CL)),
		MaxImage:      d.MaxImage,
		MaxVolume:     d.MaxVolume,
		WritesVolumes: d.HasExtension("cl_khr_3d_image_writes"),
		MaxBytes:      d.MaxBytes,
		Memory:        d.Memory,
		MaxItems:      d.MaxItems,
		LocalBytes:    d.LocalBytes,
		ConstantBytes: d.ConstantBytes,
	}
	return c, nil
}

// Limits returns the device's limits, as the planner takes them.
func (c *Context) Limits() plan.Device { return c.limits }

// Close frees the context. Its memory and programs must be closed first.
func (c *Context) Close() {
	if c.binaryCacheProcesses != nil {
		c.binaryCacheProcesses.finish()
		c.binaryCacheProcesses = nil
	}
	c.tuner.close()
	c.Queue.Close()
	c.CL.Close()
}
