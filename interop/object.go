package interop

import (
	"fmt"
	"runtime"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/sys/ownership"
	"example.com/kernelscope/render"
)

// Object is a texture or a vertex buffer that GL and OpenCL take turns to use. Its GL half is Texture or Buffer, and its
// OpenCL half is Memory. Each half refuses to be used while the other side owns the object.
type Object struct {
	Texture *render.Texture // nil for a buffer
	Buffer  *render.Buffer  // nil for a texture
	Memory  *compute.Memory

	layout      plan.Layout
	access      cl.Access
	token       ownership.Token
	mem         cl.Mem
	staging     *render.Staging // on the copy route
	freeBacking func()          // frees what the external route has allocated
	original    *Object         // the borrowed GL half that this object mirrors, on a route that cannot share that half itself

	copied    bool           // it is a 3D texture that the bridge's route cannot share, so it is copied
	inPlace   bool           // mem lives in the staging memory itself
	hostImage cl.Mem         // an image over the caller's pixels, which replaces mem; see UseHostMemory
	pinner    runtime.Pinner // pins those pixels
}

// NewObject makes an object that GL owns, with undefined contents. Kernels may write it only if writes is set.
func (b *Bridge) NewObject(name string, layout plan.Layout, writes bool) (*Object, error) {
	o := &Object{layout: layout, token: ownership.Token{Name: name}}
	if layout.Storage == plan.Image && layout.Size.IsVolume() {
		o.copied = b.volumeRoute() != b.info.Route
	}
	return b.createHalves(o, writes)
}

// createHalves has the route give the object the halves that it lacks. It closes the object on failure.
func (b *Bridge) createHalves(o *Object, writes bool) (*Object, error) {
	o.access = cl.ReadOnly
	if writes {
		o.access = cl.ReadWrite
	}
	route := b.route
	if o.copied {
		route = b.volumeCopier
	}
	err := route.create(o)
	o.Memory = compute.Adopt(o.mem, o.layout, &o.token)
	if err != nil {
		o.Close()
		return nil, fmt.Errorf("cannot make %s on the %s route: %w", o.token.Name, b.info.Route, err)
	}
	return o, nil
}

// Copied reports whether the object goes through host memory although the bridge's route is another.
func (o *Object) Copied() bool { return o.copied }

// createInGL makes the GL half with storage of its own, unless one has been borrowed.
func (o *Object) createInGL() (err error) {
	switch {
	case o.Texture != nil || o.Buffer != nil:
	case o.layout.Storage == plan.Image:
		o.Texture, err = render.NewTexture(o.layout.Size, o.layout.Format, &o.token)
	default:
		o.Buffer, err = render.NewBuffer(o.layout.Bytes(), &o.token)
	}
	return err
}

// Close frees the OpenCL half and then the GL half. The bridge must have been drained.
func (o *Object) Close() {
	o.ReleaseHostMemory()
	o.Memory.Close()
	o.staging.Close()
	o.Texture.Close()
	o.Buffer.Close()
	if o.original != nil {
		o.original.Texture.Close()
		o.original.Buffer.Close()
	}
	if o.freeBacking != nil {
		o.freeBacking()
		o.freeBacking = nil
	}
}
