// Package interop hands GL objects to OpenCL and back, by one of three routes, and tracks which side owns each object.
//
// [Open] picks a device and a [Route], tests the pair with a [Trial], and returns a [Bridge]. The bridge makes each
// shared [Object], and hands objects over with Acquire and Release. Each route has a file: share.go, external.go and copy.go.
//
// Everything here must be called on the thread where the GL context is current.
package interop

import (
	"fmt"
	"strings"
)

// Route is a way to hand objects between GL and OpenCL.
type Route string

// The routes. Auto takes the first of the others that works, in this order.
const (
	Auto     Route = "auto"
	Share    Route = "share"
	External Route = "external"
	Copy     Route = "copy"
)

// Sync is how one side learns that the other is done. The zero value means the route's fastest mode.
type Sync string

// The sync modes. On the external route, Events means semaphores.
const (
	Events   Sync = "events"
	Implicit Sync = "implicit"
	Finish   Sync = "finish"
)

// Options holds the user's choices of device and route.
type Options struct {
	Route   Route
	Sync    Sync
	Device  string // a choice that compute.Devices takes
	Emulate bool   // load the layer that emulates cl_khr_gl_sharing
	Profile bool   // time the kernels

	// ChosenIn names the place where the user has forced the route, for messages. It is empty for the --route flag.
	ChosenIn string
}

// Combinations lists the options for every route and sync mode that these options leave open.
func (o Options) Combinations() (all []Options) {
	for _, route := range Routes() {
		for _, sync := range []Sync{Events, Implicit, Finish} {
			allowed := (o.Route == Auto || o.Route == route) && (o.Sync == "" || o.Sync == sync)
			combination := o
			combination.Route = route
			combination.Sync = sync
			if allowed && combination.Check() == nil {
				all = append(all, combination)
			}
		}
	}
	return all
}

// Check returns an error if the options contradict each other.
func (o Options) Check() error {
	if o.Emulate && o.Route != Share {
		return fmt.Errorf("--emulate emulates the share route; add --route %s", Share)
	}
	return o.Route.checkSync(o.Sync)
}

// checkSync returns an error if the route does not have the sync mode.
func (r Route) checkSync(s Sync) error {
	switch {
	case r == External && s == Implicit:
		return fmt.Errorf("the external route has no implicit sync; use --sync %s or %s", Events, Finish)
	case r == Copy && s != "" && s != Finish:
		return fmt.Errorf("the copy route always waits for both sides; drop --sync %s", s)
	}
	return nil
}

// Info says which route and devices a bridge actually uses, and why.
type Info struct {
	Route    Route    `json:"route"`
	Sync     Sync     `json:"sync"`
	Emulated bool     `json:"emulated"`
	Device   string   `json:"device"`
	Driver   string   `json:"driver"`
	GL       string   `json:"gl"`
	Binding  string   `json:"binding"`
	Reasons  []string `json:"reasons"`
	// Volumes is the route that 3D textures take. It is empty until there has been one.
	Volumes Route `json:"volumes"`
	Direct  bool  `json:"direct"` // frames that GL does not use may bypass its textures; see Bridge.UseHostMemory
}

// Label returns the route's name and a few words on how it works.
func (i Info) Label() string {
	switch {
	case i.Emulated:
		return fmt.Sprintf("%s (EMULATED by copying, sync %s)", i.Route, i.Sync)
	case i.Route == Copy:
		return fmt.Sprintf("%s (through host memory)", i.Route)
	}
	if i.Volumes == Copy {
		return fmt.Sprintf("%s (zero-copy but for volumes, sync %s)", i.Route, i.Sync)
	}
	return fmt.Sprintf("%s (zero-copy, sync %s)", i.Route, i.Sync)
}

func (i Info) String() string {
	head := fmt.Sprintf("route %s; OpenCL on %s; GL on %s through %s", i.Label(), i.Device, i.GL, strings.ToUpper(i.Binding))
	lines := append([]string{head}, i.Reasons...)
	if i.Direct {
		lines = append(lines, "no textures where GL has no use for a frame: kernels work on the codecs' own memory, unless --route copy is given")
	}
	return strings.Join(lines, "\n  ")
}
