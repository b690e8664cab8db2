package interop

import (
	"fmt"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/render"
)

// route is the part of a bridge that differs between the three routes. The bridge checks ownership before it calls a route.
type route interface {
	// create gives the object its GL half, unless it has borrowed one, and its OpenCL handle.
	create(o *Object) error
	acquire(h *heldObjects) error
	release(h *heldObjects) error
	close()
}

// routeTable lists the routes, best first. A route's constructor chooses the sync mode if info has none.
var routeTable = []struct {
	name   Route
	create func(gl *render.Context, context *compute.Context, info *Info) (route, error)
}{
	{Share, newShareRoute},
	{External, newExternalRoute},
	{Copy, newCopyRoute},
}

// Routes returns every route other than Auto, in the order in which Auto tries them.
func Routes() (names []Route) {
	for _, r := range routeTable {
		names = append(names, r.name)
	}
	return names
}

func newRoute(name Route, gl *render.Context, context *compute.Context, info *Info) (route, error) {
	for _, r := range routeTable {
		if r.name == name {
			return r.create(gl, context, info)
		}
	}
	return nil, fmt.Errorf("there is no route %q", name)
}
