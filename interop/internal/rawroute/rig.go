// Package rawroute carries specimens over a route with none of the bridge's safeguards. A broken driver may abort or hang in here.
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

// ErrAbsent marks what a driver does not offer, and need not.
var ErrAbsent = errors.New("not offered")

type absence struct{ error }

func (absence) Is(target error) bool { return target == ErrAbsent }

// Absent makes an error ErrAbsent, and keeps its words.
func Absent(err error) error { return absence{err} }

// Rig is a GL context and a device, and after Connect a route between them.
type Rig struct {
	GL     *render.Context
	Device cl.Device
	Bridge *interop.Bridge
	Manner *Manner // nil for the route's own

	kernels map[string]cl.Kernel
	vulkan  *vulkan.Device
}

// Connect opens a route.
func (r *Rig) Connect(route interop.Route, sync interop.Sync) (err error) {
	r.kernels = map[string]cl.Kernel{}
	r.Bridge, err = interop.Connect(r.GL, r.Device, route, sync)
	return err
}

// Emulated reports whether our layer stands in for the device's sharing.
func (r *Rig) Emulated() bool { return r.Device.Platform.Offers(layer.Handshake) }

func (r *Rig) route() interop.Route { return r.Bridge.Info().Route }

// WithLog adds the first error of a compiler's log.
func WithLog(err error, log string) error {
	line, _, _ := strings.Cut(strings.TrimSpace(log[max(strings.Index(log, "error"), 0):]), "\n")
	if line == "" {
		return err
	}
	return fmt.Errorf("%w: %s", err, line)
}

func (r *Rig) kernel(source string) (cl.Kernel, error) {
	if k, built := r.kernels[source]; built {
		return k, nil
	}
	program, log, err := compute.BuildSource(r.Bridge.CL.CL, r.Device, source, "")
	if err != nil {
		return cl.Kernel{}, WithLog(err, log)
	}
	defer program.Close()
	k, err := program.NewKernel("run")
	if err == nil {
		r.kernels[source] = k
	}
	return k, err
}

// Run queues the source's kernel, which is named run and takes the memories.
func (r *Rig) Run(source string, global [2]int, mems ...cl.Mem) error {
	k, err := r.kernel(source)
	for i := 0; i < len(mems) && err == nil; i++ {
		err = k.SetMem(i, mems[i])
	}
	if err != nil {
		return err
	}
	return r.Bridge.CL.Queue.Launch(k, 2, global, [2]int{}, nil)
}

// runSized is Run over every texel, for a kernel whose third argument is the height of a layer.
func (r *Rig) runSized(source string, size [3]int, image, list cl.Mem) error {
	k, err := r.kernel(source)
	if err != nil {
		return err
	}
	return cmp.Or(k.SetBytes(2, binary.NativeEndian.AppendUint32(nil, uint32(size[1]))), r.Run(source, [2]int{size[0], size[1] * size[2]}, image, list))
}

// Close frees the route. Its twins go first.
func (r *Rig) Close() {
	for _, k := range r.kernels {
		k.Close()
	}
	r.Bridge.Close()
	if r.vulkan != nil {
		r.vulkan.Close()
	}
}
