// Package rawroute shares rawgl objects over a route, without any of the safeguards of interop.Bridge. A broken driver
// may abort or hang in here. A [Connection] makes each [SharedObject], and tests it with a round trip.
package rawroute

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/interop/internal/layer"
	"example.com/kernelscope/interop/internal/vulkan"
	"example.com/kernelscope/render"
)

// ErrAbsent marks a feature that a driver does not offer and is not required to offer.
var ErrAbsent = errors.New("not offered")

type absentError struct{ error }

func (absentError) Is(target error) bool { return target == ErrAbsent }

// Absent returns an error that has the text of err and matches ErrAbsent.
func Absent(err error) error { return absentError{err} }

// Connection is a GL context and an OpenCL device. After Connect it also has a route between them.
type Connection struct {
	GL       *render.Context
	Device   cl.Device
	Bridge   *interop.Bridge
	Handover *SyncOptions // nil to hand over in the route's usual way

	kernels map[string]cl.Kernel // by source text
	vulkan  *vulkan.Device
}

// Connect opens a route.
func (c *Connection) Connect(route interop.Route, sync interop.Sync) (err error) {
	c.kernels = map[string]cl.Kernel{}
	c.Bridge, err = interop.Connect(c.GL, c.Device, route, sync)
	return err
}

// Emulated reports whether the emulation layer provides the device's sharing.
func (c *Connection) Emulated() bool { return c.Device.Platform.HasFunction(layer.MarkerFunction) }

func (c *Connection) route() interop.Route { return c.Bridge.Info().Route }

// WithLog adds the first error in a compiler's log to err.
func WithLog(err error, log string) error {
	start := max(strings.Index(log, "error"), 0)
	line, _, _ := strings.Cut(strings.TrimSpace(log[start:]), "\n")
	if line == "" {
		return err
	}
	return fmt.Errorf("%w: %s", err, line)
}

func (c *Connection) kernel(source string) (cl.Kernel, error) {
	if k, built := c.kernels[source]; built {
		return k, nil
	}
	program, log, err := compute.BuildSource(c.Bridge.CL.CL, c.Device, source, "")
	if err != nil {
		return cl.Kernel{}, WithLog(err, log)
	}
	defer program.Close()
	k, err := program.NewKernel("run")
	if err == nil {
		c.kernels[source] = k
	}
	return k, err
}

// Run queues the kernel named run in the source, with mems as its arguments.
func (c *Connection) Run(source string, global [2]int, mems ...cl.Mem) error {
	k, err := c.kernel(source)
	for i := 0; i < len(mems) && err == nil; i++ {
		err = k.SetMem(i, mems[i])
	}
	if err != nil {
		return err
	}
	return c.Bridge.CL.Queue.Launch(k, 2, global, [2]int{}, nil)
}

// runPerTexel is like Run, with a work-item for every texel. The kernel's third argument is the height of a layer.
func (c *Connection) runPerTexel(source string, size [3]int, image, list cl.Mem) error {
	k, err := c.kernel(source)
	if err != nil {
		return err
	}
	height := binary.NativeEndian.AppendUint32(nil, uint32(size[1]))
	global := [2]int{size[0], size[1] * size[2]}
	return cmp.Or(k.SetBytes(2, height), c.Run(source, global, image, list))
}

// Close frees the route. Its shared objects must be closed first.
func (c *Connection) Close() {
	for _, k := range c.kernels {
		k.Close()
	}
	c.Bridge.Close()
	if c.vulkan != nil {
		c.vulkan.Close()
	}
}
