package interop

import (
	"cmp"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/render"
)

// What the debugger needs, to look at objects and to try a driver with those that a Bridge would not make.

// Connect is Open for one device and route, with no trial. A broken driver may abort or hang in here.
func Connect(gl *render.Context, device cl.Device, which Route, sync Sync) (*Bridge, error) {
	return connect(gl, device, which, sync, false)
}

// SameMaker reports whether the device and GL have one vendor.
func SameMaker(d cl.Device, gl *render.Context) bool { return sameMaker(d.Vendor, gl.Vendor) }

// Around runs work between the route's acquire and release of memory that the caller has shared or imported, with no books kept.
// The names are those of GL's halves. On the copy route, copying is the caller's job.
func (b *Bridge) Around(mems []cl.Mem, buffers, textures []uint32, work func() error) error {
	h := &held{mems: mems, buffers: buffers, textures: textures}
	if err := b.route.acquire(h); err != nil {
		return err
	}
	return cmp.Or(work(), b.route.release(h))
}

// Acquired reports whether OpenCL owns the object now.
func (o *Object) Acquired() bool { return o.token.Acquired }

// Format is what the driver has made of a texture.
func (o *Object) Format() cl.ImageFormat { return o.mem.Describe().Format }
