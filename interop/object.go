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

// Object is a texture or vertex buffer that both sides use, in turn. Each half refuses use out of turn.
type Object struct {
	Texture *render.Texture // nil for a buffer
	Buffer  *render.Buffer  // nil for a texture
	Memory  *compute.Memory

	layout   plan.Layout
	access   cl.Access
	token    ownership.Token
	mem      cl.Mem
	staging  *render.Staging // on the copy route
	backing  func()          // frees what the external route has allocated
	original *Object         // the borrowed GL half that this object mirrors, on a route that cannot take it

	inPlace bool   // mem lies in the staging memory
	lent    cl.Mem // stands in for mem; see Lend
	pinner  runtime.Pinner
}

// NewObject makes an object that GL owns, with undefined contents. Kernels may write it only if writes is set.
func (b *Bridge) NewObject(name string, layout plan.Layout, writes bool) (*Object, error) {
	return b.complete(&Object{layout: layout, token: ownership.Token{Name: name}}, writes)
}

// complete has the route give the object the halves that it lacks.
func (b *Bridge) complete(o *Object, writes bool) (*Object, error) {
	o.access = cl.ReadOnly
	if writes {
		o.access = cl.ReadWrite
	}
	err := b.route.create(o)
	o.Memory = compute.Adopt(o.mem, o.layout, &o.token)
	if err != nil {
		o.Close()
		return nil, fmt.Errorf("cannot make %s on the %s route: %w", o.token.Name, b.info.Route, err)
	}
	return o, nil
}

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

// Close frees OpenCL's half and then GL's. The bridge must be drained.
func (o *Object) Close() {
	o.Reclaim()
	o.Memory.Close()
	o.staging.Close()
	o.Texture.Close()
	o.Buffer.Close()
	if o.original != nil {
		o.original.Texture.Close()
		o.original.Buffer.Close()
	}
	if o.backing != nil {
		o.backing()
		o.backing = nil
	}
}
