package interop

import (
	"cmp"
	"errors"
	"fmt"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/sys/ownership"
	"example.com/kernelscope/render"
)

// heldObjects lists the objects that OpenCL holds between an acquire and its release, in the forms that the drivers take.
type heldObjects struct {
	objects           []*Object
	mems              []cl.Mem
	buffers, textures []uint32
}

func (h *heldObjects) set(objects []*Object) {
	h.objects = h.objects[:0]
	h.mems = h.mems[:0]
	h.buffers = h.buffers[:0]
	h.textures = h.textures[:0]
	for _, o := range objects {
		h.add(o)
	}
}

func (h *heldObjects) add(o *Object) {
	h.objects = append(h.objects, o)
	h.mems = append(h.mems, o.mem)
	if o.Texture != nil {
		h.textures = append(h.textures, o.Texture.Name())
	} else {
		h.buffers = append(h.buffers, o.Buffer.Name())
	}
}

// Bridge is an OpenCL context joined to a GL context by one route.
type Bridge struct {
	CL    *compute.Context
	info  Info
	route route
	held  heldObjects

	// volumeCopier copies the 3D textures of a route that cannot share them, and is nil otherwise. With it, routed and copied
	// are the two parts of held.
	volumeCopier   *copyRoute
	routed, copied heldObjects

	handovers int
}

// connect opens one route on one device, without testing that it works.
func connect(gl *render.Context, device cl.Device, which Route, sync Sync, profile bool) (*Bridge, error) {
	var sharing cl.GLContext
	if which == Share {
		sharing = Sharing(gl)
		if err := checkSharing(device, sharing); err != nil {
			return nil, err
		}
	}

	context, err := compute.NewContext(device, sharing, profile)
	if err != nil {
		return nil, err
	}
	b := &Bridge{CL: context, info: Info{
		Route:    which,
		Sync:     sync,
		Emulated: which == Share && isEmulated(device),
		Device:   device.Name,
		Driver:   device.Driver,
		GL:       gl.Renderer,
		Binding:  string(gl.Binding),
		Reasons:  []string{},
	}}

	b.route, err = newRoute(which, gl, context, &b.info)
	if err != nil {
		context.Close()
		return nil, err
	}
	return b, nil
}

// Info returns what the bridge uses.
func (b *Bridge) Info() Info { return b.info }

// Handovers returns the number of acquires so far.
func (b *Bridge) Handovers() int { return b.handovers }

// Acquire hands objects to OpenCL, all in one call to the driver. GL may not use them until Release.
func (b *Bridge) Acquire(objects []*Object) error {
	if len(b.held.objects) > 0 {
		return fmt.Errorf("cannot acquire while %s is held: %w", b.held.objects[0].token.Name, ownership.ErrAcquired)
	}
	if len(objects) == 0 {
		return errors.New("nothing to acquire")
	}

	b.held.set(objects)
	b.held.copyFromOriginals()
	if err := b.acquireHeld(); err != nil {
		b.held.set(nil)
		return fmt.Errorf("cannot acquire on the %s route: %w", b.info.Route, err)
	}

	for _, o := range objects {
		o.token.Acquired = true
		o.token.Changed = false
	}
	b.handovers++
	return nil
}

// Release hands back the objects that Acquire took. It must follow every successful Acquire, even if the kernels failed.
// Afterwards GL owns the objects, whatever Release returns. It may wait for the queued kernels.
func (b *Bridge) Release() error {
	if len(b.held.objects) == 0 {
		return fmt.Errorf("nothing to release: %w", ownership.ErrNotAcquired)
	}
	err := b.releaseHeld()
	if err == nil {
		b.held.copyToOriginals()
	}
	b.Abandon()
	if err != nil {
		return fmt.Errorf("cannot release on the %s route: %w", b.info.Route, err)
	}
	return nil
}

// Abandon gives the objects back to GL without telling the driver. Use it instead of Release once a kernel has made the
// OpenCL context unusable: such a context would never send the signal that a release makes GL wait for.
func (b *Bridge) Abandon() {
	for _, o := range b.held.objects {
		o.token.Acquired = false
	}
	b.held.set(nil)
}

// Drain releases any objects that are held, and waits until both sides are idle.
func (b *Bridge) Drain() (err error) {
	if len(b.held.objects) > 0 {
		err = b.Release()
	}
	err = cmp.Or(err, b.CL.Queue.Finish())
	render.Finish()
	return err
}

// Close frees the bridge. Its objects and programs must be closed before it, and the GL context after it.
func (b *Bridge) Close() {
	if b.route != nil {
		_ = b.Drain()
		b.route.close()
		if b.volumeCopier != nil {
			b.volumeCopier.close()
		}
		b.route = nil
		b.CL.Close()
	}
}
