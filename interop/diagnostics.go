package interop

import (
	"cmp"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/render"
)

// This file serves the interop diagnostics, which look at objects and try a driver with objects that a Bridge would not make.

// Connect is like Open for one device and one route, but runs no trial. A broken driver may abort or hang in this call.
func Connect(gl *render.Context, device cl.Device, which Route, sync Sync) (*Bridge, error) {
	return connect(gl, device, which, sync, false)
}

// SameVendor reports whether the device and GL have the same vendor.
func SameVendor(d cl.Device, gl *render.Context) bool { return sameVendor(d.Vendor, gl.Vendor) }

// WithAcquired acquires memory that the caller has shared or imported itself, runs work, and releases the memory.
// It does not track ownership. buffers and textures are the names of the GL halves. On the copy route the caller must do
// the copying.
func (b *Bridge) WithAcquired(mems []cl.Mem, buffers, textures []uint32, work func() error) error {
	h := &heldObjects{mems: mems, buffers: buffers, textures: textures}
	if err := b.route.acquire(h); err != nil {
		return err
	}
	return cmp.Or(work(), b.route.release(h))
}

// Acquired reports whether OpenCL owns the object now.
func (o *Object) Acquired() bool { return o.token.Acquired }

// Format returns the image format that the OpenCL driver has given a texture.
func (o *Object) Format() cl.ImageFormat { return o.mem.Describe().Format }
