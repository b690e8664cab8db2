package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/sys/nativeheap"
	"example.com/kernelscope/interop"
)

// routing is a change of route on its way.
type routing struct {
	wish     *interop.Options
	trying   bool                      // a child is making a trial
	verdicts map[interop.Trial]verdict // for this wish
	chosen   bool                      // the route in use is from Reroute
	refusal  string
}

type verdict struct {
	text string
	err  error
}

// Reroute changes the route and the sync mode, once they have passed their trial. If they fail, the old ones stay.
func (v *Viewer) Reroute(route interop.Route, sync interop.Sync) {
	o := v.job.Route
	// a layer that is loaded stays so
	o.Route = route
	o.Sync = sync
	o.Emulate = false
	v.routing.wish = &o
	v.routing.verdicts = map[interop.Trial]verdict{}
	v.routing.refusal = ""
	v.redraw()
}

func (v *Viewer) routeInfo() interop.Info {
	info := v.device.bridge.Info()
	if v.routing.chosen {
		info.Reasons = slices.Clone(info.Reasons)
		for i, reason := range info.Reasons {
			info.Reasons[i] = strings.Replace(reason, "forced with --route "+string(info.Route), "chosen in the Interop panel", 1)
		}
	}
	return info
}

// reroute needs the device idle. It breaks off at a trial that has not been made, and comes back when a child has made it.
func (v *Viewer) reroute() {
	r := &v.routing
	if r.wish == nil || r.trying || v.gallery.busy {
		return
	}
	ctx, breakOff := context.WithCancel(v.ctx)
	defer breakOff()
	verdicts := r.verdicts
	bridge, err := interop.Open(ctx, v.window.GL, *r.wish, func(_ context.Context, t interop.Trial) (string, error) {
		if known, made := verdicts[t]; made {
			return known.text, known.err
		}
		r.trying = true
		v.aside(func() func() {
			text, err := probe(v.ctx, t)
			return func() {
				verdicts[t] = verdict{text, err}
				r.trying = false
			}
		})
		breakOff()
		return "", ctx.Err()
	})
	if r.trying {
		return
	}
	r.wish = nil
	if err == nil {
		err = v.changeBridge(bridge)
	}
	v.redraw()
	if err != nil {
		r.refusal, _, _ = strings.Cut(err.Error(), "; drop --route")
		r.refusal = fmt.Sprintf("%s; the route stays %s", r.refusal, v.device.bridge.Info().Route)
		v.job.Problem(errors.New(r.refusal))
		return
	}
	r.chosen = true
	v.tell("The route is now " + bridge.Info().Label() + ".")
	v.job.Opened(v.routeInfo())
}

// changeBridge keeps the picture on the screen, and the state of feedback and geometry unless a worker has that.
func (v *Viewer) changeBridge(bridge *interop.Bridge) (err error) {
	d := v.device
	var front *slot
	if d.front != nil {
		front = new(slot)
		front.texture, err = d.front.texture.Copy()
	}
	err = errors.Join(err, d.bequeath())
	if err == nil && d.remote != nil && bridge.Info().Route != interop.Copy {
		err = v.runHere()
	}
	if err != nil {
		front.close()
		bridge.Close()
		return err
	}
	if d.remote == nil { // or else the bridge holds nothing
		d.unload()
		d.dropPrograms(everyProgram)
		d.front = front
		d.chain = nil
		d.labels = nil
	} else {
		front.close()
	}
	d.bridge.Close()
	nativeheap.Trim() // a context leaves holes that the next does not fit
	d.bridge = bridge
	if d.tracer != nil {
		d.tracer.route = bridge.Info().Label()
	}
	for _, t := range v.gallery.tiles {
		t.device.bridge = bridge
	}
	v.outdate()
	return nil
}
