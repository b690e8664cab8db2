package playback

import (
	"context"
	"errors"
	"fmt"

	"example.com/kernelscope/app/isolation"
	"example.com/kernelscope/interop"
)

// Router switches the interop route and the sync mode while the window runs.
type Router struct {
	// BeforeRunningInProcess is called when a new route moves the kernels from the worker into this process.
	BeforeRunningInProcess func() error
	// OnSwitched is called once the engine has its new bridge.
	OnSwitched func(*interop.Bridge)

	player  *Player
	options interop.Options // The options that the window was started with.

	requested    *interop.Options // nil unless a switch is under way
	trialRunning bool
	trialResults map[interop.Trial]trialResult // The trials that have been made for the requested route.
	refusal      string
	autoRoute    interop.Route // What the automatic choice has found. It is empty if that choice has not been made.
}

// trialResult is what isolation.TryRoute has returned.
type trialResult struct {
	failure string
	err     error
}

// NewRouter returns a router for the player's engine, which was opened with those options.
func NewRouter(player *Player, options interop.Options) *Router {
	r := &Router{player: player, options: options}
	r.noteRoute(options.Route)
	return r
}

// noteRoute is called when the engine has a new bridge, with the route that was asked for.
func (r *Router) noteRoute(requested interop.Route) {
	if requested == interop.Auto {
		r.autoRoute = r.player.deps.Engine.Bridge.Info().Route
	}
}

// MayAvoidCopying reports whether the machine has a better route than the copy route. If the user has forced a route, so that
// no other has been tried, it goes by the kind of the device.
func (r *Router) MayAvoidCopying() bool {
	if r.autoRoute != "" {
		return r.autoRoute != interop.Copy
	}
	device := r.player.deps.Engine.Bridge.CL.Device
	return device.GPU || device.HasExtension("cl_khr_gl_sharing")
}

// Switch asks for another route and sync mode. They are tried in a child first. If they fail, the old ones stay.
func (r *Router) Switch(route interop.Route, sync interop.Sync) {
	options := r.options
	options.Route = route
	options.Sync = sync
	options.ChosenIn = "the Interop panel"
	options.Emulate = false // An emulation layer that has been loaded stays loaded.

	r.requested = &options
	r.trialResults = map[interop.Trial]trialResult{}
	r.refusal = ""
	r.player.deps.Loop.Redraw()
}

// Switching reports whether a switch is under way.
func (r *Router) Switching() bool { return r.requested != nil }

// Refusal says why the last switch failed. It is empty if the switch worked.
func (r *Router) Refusal() string { return r.refusal }

// Update carries on with a switch that is under way. Every engine that shares the bridge must be idle.
func (r *Router) Update() {
	if r.requested == nil || r.trialRunning {
		return
	}
	bridge, err := r.openBridge()
	if r.trialRunning {
		return
	}

	deps := r.player.deps
	requested := r.requested.Route
	r.requested = nil
	deps.Loop.Redraw()
	if err == nil {
		err = deps.Engine.ReplaceBridge(bridge, r.BeforeRunningInProcess)
	}
	if err != nil {
		r.refuse(err)
		return
	}
	r.noteRoute(requested)
	r.player.InvalidatePlan()
	deps.Messages.Inform("The route is now " + bridge.Info().Label() + ".")
	r.OnSwitched(bridge)
}

// openBridge must not wait for a trial on the window's thread. When interop.Open asks for a trial that has not been made,
// openBridge starts the trial in the background and cancels the opening. A later Update opens the bridge from the start.
func (r *Router) openBridge() (*interop.Bridge, error) {
	loop := r.player.deps.Loop
	ctx, cancel := context.WithCancel(loop.Context)
	defer cancel()

	results := r.trialResults
	return interop.Open(ctx, r.player.deps.Engine.GL, *r.requested, func(_ context.Context, trial interop.Trial) (string, error) {
		if result, made := results[trial]; made {
			return result.failure, result.err
		}
		r.trialRunning = true
		loop.Background(func() func() {
			failure, err := isolation.TryRoute(loop.Context, trial)
			return func() {
				results[trial] = trialResult{failure, err}
				r.trialRunning = false
			}
		})
		cancel()
		return "", ctx.Err()
	})
}

func (r *Router) refuse(err error) {
	r.refusal = fmt.Sprintf("%v; the route stays %s", err, r.player.deps.Engine.Bridge.Info().Route)
	r.player.deps.Messages.Log(errors.New(r.refusal))
}
