package app

import (
	"maps"
	"slices"

	"example.com/kernelscope/compute/worker"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
)

// remote is an engine's twin in a worker. One goroutine at a time uses it.
type remote struct {
	keeper *keeper
	tenant int

	worker *worker.Worker
	loaded *plan.Plan
	sent   map[plan.Resource]*pixel.Image // the inputs that the worker has
	room   []byte
}

// attach finds a living worker, and reports whether that has lost what the one before held.
func (r *remote) attach() (lost bool, err error) {
	w, err := r.keeper.get()
	if err != nil || w == r.worker {
		return false, err
	}
	lost = r.worker != nil
	r.worker, r.loaded, r.sent = w, nil, map[plan.Resource]*pixel.Image{}
	r.keeper.sweep()
	return lost, nil
}

// parcel is an order, and the bytes that go with its In.
type parcel struct {
	worker.Stage
	data [][]byte
	size int
}

func (p *parcel) move(resource, bytes int) worker.Move {
	p.size += bytes
	return worker.Move{Resource: resource, From: p.size - bytes, To: p.size}
}

func (p *parcel) carry(resource int, data []byte) {
	p.In = append(p.In, p.move(resource, len(data)))
	p.data = append(p.data, data)
}

// run blocks. What the order's Out asks for is then in room.
func (r *remote) run(e *engine, p *parcel) (o worker.Outcome, err error) {
	if r.loaded != e.plan {
		if err := r.worker.Load(worker.Load{Tenant: r.tenant, Plan: e.plan, Sources: e.sources}); err != nil {
			return o, err
		}
		r.loaded = e.plan
		maps.DeleteFunc(r.sent, func(had plan.Resource, _ *pixel.Image) bool { return !slices.Contains(e.plan.Resources, had) })
	}
	for i, s := range e.slots {
		if s.holds != nil && s.resource.CL && r.sent[s.resource] != s.holds {
			r.sent[s.resource] = s.holds
			p.carry(i, s.holds.Pix)
		}
	}
	r.room, err = r.worker.Room(p.size)
	if err != nil {
		clear(r.sent)
		return o, err
	}
	for i, m := range p.In {
		copy(r.room[m.From:m.To], p.data[i])
	}
	p.Tenant = r.tenant
	p.Check = e.found != nil
	return r.worker.Run(p.Stage)
}

// pack readies a stage's order on the GL thread: what GL has drawn goes in, and what GL will read comes out.
func (e *engine) pack(stage int, values plan.Values) (*parcel, error) {
	p := &parcel{Stage: worker.Stage{Stage: stage, Values: values, Swap: e.swapped}}
	s := &e.stages[stage]
	e.swapped = false
	for _, resource := range s.Shared {
		slot := e.slots[resource]
		layout := slot.resource.Layout
		if slot.drawn {
			picture := pixel.NewImage(layout.Size, layout.Format)
			if err := slot.texture.Read(picture); err != nil {
				return nil, err
			}
			slot.drawn = false
			p.carry(resource, picture.Pix)
		}
		if slices.ContainsFunc(s.Steps, func(step plan.Step) bool { return values.Runs(&step) && writes(step, resource) }) {
			p.Out = append(p.Out, p.move(resource, slot.resource.Layout.Bytes()))
		}
	}
	return p, nil
}

func writes(step plan.Step, resource int) bool {
	return slices.Contains(step.Clear, resource) || step.Copy != nil && step.Copy[1] == resource ||
		slices.ContainsFunc(step.Args, func(a plan.Arg) bool { return a.Written() && a.Index == resource })
}

func (e *engine) unpack(p *parcel) (err error) {
	for _, m := range p.Out {
		s := e.slots[m.Resource]
		data := e.remote.room[m.From:m.To]
		switch {
		case s.buffer != nil:
			err = s.buffer.Write(data)
		case s.texture != nil:
			err = s.texture.Write(&pixel.Image{Size: s.texture.Size(), Format: s.texture.Format(), Pix: data})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// rehearse runs a frame in the worker, to see whether it lives. State is seeded first, since kernels may rely on that.
func (r *remote) rehearse(e *engine, values plan.Values) error {
	frames := []int{values.Frame}
	if e.plan.Stateful && values.Frame > 0 && r.loaded != e.plan {
		frames = []int{0, values.Frame}
	}
	values.Skip = nil
	for _, values.Frame = range frames {
		for stage := range e.stages {
			if _, err := r.run(e, &parcel{Stage: worker.Stage{Stage: stage, Values: values}}); err != nil {
				return err
			}
		}
	}
	return nil
}
