package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
)

// past is one reading of a picture's previous frame. This frame's goes into latest, and the two trade places
// when the clock moves on; so a frame can run again, after a control has changed, from the same start.
type past struct {
	wire           Wire
	input          int           // the input that it feeds, or none
	arg            *binding.Past // or else the argument
	seed           *Wire
	random         bool
	latest, before int
	current        int // what the next round reads
}

// findPasts lists a node's feedback. One with no other input starts from the picture that it would have been given.
func (p *planner) findPasts(v *vertex, given []Wire) {
	seed := v.Seed
	if seed == nil && len(v.Wires) == 0 && len(given) > 0 && !given[0].Previous {
		seed = &given[0]
	}
	for n, w := range v.Wires {
		if w.Previous {
			v.pasts = append(v.pasts, &past{wire: w, input: n, seed: seed})
		}
	}
	for _, pass := range v.Passes {
		for _, arg := range pass.Args {
			if arg.Past == nil || !arg.Role.Picture() {
				continue
			}
			found := &past{wire: Wire{v.index, arg.Past.Index, true}, input: none, arg: arg.Past, random: arg.Seed == binding.Random}
			if !arg.Past.Output && arg.Past.Index < len(v.Wires) {
				found.wire = Wire{v.Wires[arg.Past.Index].Node, v.Wires[arg.Past.Index].Index, true}
			}
			if arg.Seed == binding.Unseeded {
				found.seed = seed
			} else if arg.Seed > 0 && int(arg.Seed) <= len(v.Wires) && !v.Wires[arg.Seed-1].Previous {
				found.seed = &v.Wires[arg.Seed-1]
			}
			v.pasts = append(v.pasts, found)
		}
	}
	if v.Seed != nil && !slices.ContainsFunc(v.Wires, func(w Wire) bool { return !w.Previous }) {
		v.size = p.sizeOf(v, []Wire{*v.Seed})
	}
}

func (v *vertex) pastOfInput(n int) *past {
	return v.pasts[slices.IndexFunc(v.pasts, func(p *past) bool { return p.input == n })]
}

func (v *vertex) pastOfArg(arg *binding.Past) *past {
	return v.pasts[slices.IndexFunc(v.pasts, func(p *past) bool { return p.arg == arg })]
}

func (v *vertex) feedsItself() bool {
	return slices.ContainsFunc(v.pasts, func(p *past) bool { return p.wire.Node == v.index })
}

// restarts is the Step.Every of what seeds the node.
func (v *vertex) restarts() int { return cmp.Or(v.Reset, math.MaxInt) }

func (p *planner) allocatePasts() {
	for _, v := range p.vertices {
		if !v.needed {
			continue
		}
		for i, past := range v.pasts {
			r := Resource{Name: fmt.Sprintf("feedback %d of %s (#%d)", i+1, v.Name, v.ID), Life: State, Layout: p.wireLayout(past.wire), CL: true, Writes: true}
			past.latest = p.add(r)
			r.Name = "the earlier " + r.Name
			past.before = p.add(r)
			p.plan.Swaps = append(p.plan.Swaps, [2]int{past.latest, past.before})
		}
	}
}

func (p *planner) pastsOf(w Wire) (pasts []*past) {
	for _, v := range p.vertices {
		for _, past := range v.pasts {
			if v.needed && past.wire == (Wire{w.Node, w.Index, true}) {
				pasts = append(pasts, past)
			}
		}
	}
	return pasts
}

func (p *planner) seedPast(v *vertex, past *past) {
	from := none
	if past.seed != nil {
		from = p.read(*past.seed)
	}
	p.seed(v, past.before, from, past.random)
	p.drop(from)
	past.current = p.hold(past.before)
}

// seed fills a resource whenever the node starts: from another, or at random, or with zeros.
func (p *planner) seed(v *vertex, resource, from int, random bool) {
	var step Step
	switch {
	case from != none:
		step = p.conversion(from, resource)
	case random:
		step = p.filling("random", resource)
	default:
		step = p.clearing(resource)
	}
	step.Every = v.restarts()
	p.addStep(step)
}

// remember stores a picture for the next frame.
func (p *planner) remember(w Wire) {
	for _, past := range p.pastsOf(w) {
		p.begin(Task{Node: none, Clocked: true, Carried: true, Kept: true})
		from := p.read(w)
		if from != past.latest {
			p.addStep(p.conversion(from, past.latest))
		}
		p.drop(from)
	}
}

// feedBack makes one round's outputs the next one's feedback, or where there is none its first input.
func (p *planner) feedBack(v *vertex, inputs, outputs []int) {
	if !v.feedsItself() {
		inputs[0] = p.hold(outputs[0])
	}
	for _, past := range v.pasts {
		if past.wire.Node != v.index {
			continue
		}
		p.drop(past.current)
		past.current = p.hold(outputs[past.wire.Index])
		if past.input != none {
			p.drop(inputs[past.input])
			inputs[past.input] = p.hold(past.current)
		}
	}
	p.drop(outputs...)
}
