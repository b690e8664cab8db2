package bridge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/interop"
)

// Route is a way to hand objects between GL and OpenCL.
type Route = interop.Route

// The routes. Auto takes the first of the others that works; they are listed best first.
const (
	Auto     = interop.Auto
	Share    = interop.Share    // cl_khr_gl_sharing
	External = interop.External // memory that Vulkan allocates and both sides import
	Copy     = interop.Copy     // through host memory
)

// Sync is how one side learns that the other is done.
type Sync = interop.Sync

// The sync modes. External has no Implicit, and Copy has only Finish.
const (
	Events   = interop.Events
	Implicit = interop.Implicit
	Finish   = interop.Finish
)

// Info describes what a bridge really uses: its Route, Sync, Device, Driver, GL renderer and Binding, whether sharing
// is Emulated, and the Reasons for the choice. It prints as a few lines for the user.
type Info = interop.Info

// Options chooses the device and the route. The zero value takes the device that GL runs on, and the best route in
// its fastest sync mode.
type Options struct {
	Route  Route // any route but Auto is forced, and never falls back
	Sync   Sync
	Device string // "cpu", "gpu", a number, or part of a name
}

// toInterop checks the options and converts them for package interop.
func (o Options) toInterop() (interop.Options, error) {
	inner := interop.Options{Route: cmp.Or(o.Route, Auto), Sync: o.Sync, Device: o.Device}
	routes := append([]Route{Auto}, interop.Routes()...)
	if !slices.Contains(routes, inner.Route) {
		return inner, fmt.Errorf("Options.Route is %q, which is none of %q", o.Route, routes)
	}
	if modes := []Sync{Events, Implicit, Finish}; o.Sync != "" && !slices.Contains(modes, o.Sync) {
		return inner, fmt.Errorf("Options.Sync is %q, which is none of %q", o.Sync, modes)
	}
	return inner, inner.Check()
}

// flagsToOptions rewords advice about the viewer's flags as advice about Options.
var flagsToOptions = strings.NewReplacer(
	"--route", "Options.Route",
	"--sync", "Options.Sync",
	"--device", "Options.Device",
	"set DISPLAY", "use a GLX window",
)

// rewordedError is an error whose text has passed through flagsToOptions.
type rewordedError struct{ error }

func (e rewordedError) Error() string { return flagsToOptions.Replace(e.error.Error()) }
func (e rewordedError) Unwrap() error { return e.error }

// rewordInfo adapts the reasons in info for a user of the library.
func rewordInfo(info Info) Info {
	for i, reason := range info.Reasons {
		info.Reasons[i] = flagsToOptions.Replace(reason)
	}
	if info.Route == External {
		info.Reasons = append(info.Reasons, "not zero-copy for wrapped textures and buffers: "+
			"GL cannot export them, so they are copied on the device")
	}
	return info
}
