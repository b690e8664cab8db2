package plan

import (
	"fmt"
	"slices"
)

// none is the index of no resource.
const none = -1

// keptBudget caps the outputs that are kept only in case a control changes.
const keptBudget = 1 << 30

func (p *planner) add(r Resource) int {
	p.plan.Resources = append(p.plan.Resources, r)
	p.holders = append(p.holders, 1)
	return len(p.plan.Resources) - 1
}

func (p *planner) layout(resource int) Layout { return p.plan.Resources[resource].Layout }

// reusable leaves out GL's own targets, so that they alone are shared.
func (p *planner) reusable(resource int) bool {
	r := p.plan.Resources[resource]
	return r.Life == Scratch && !r.GL
}

// scratch returns memory for an intermediate picture, with one holder. What has none left is used again.
func (p *planner) scratch(layout Layout) int {
	for resource, holders := range p.holders {
		if holders == 0 && p.reusable(resource) && p.layout(resource) == layout {
			return p.hold(resource)
		}
	}
	return p.add(Resource{Name: "an intermediate picture", Layout: layout})
}

func (p *planner) hold(resource int) int {
	if resource != none {
		p.holders[resource]++
	}
	return resource
}

func (p *planner) drop(resources ...int) {
	for _, resource := range resources {
		if resource != none {
			p.holders[resource]--
		}
	}
}

// keeps decides whether a picture gets memory of its own, so that its readers can run again without its writer.
func (p *planner) keeps(w Wire, layout Layout) bool {
	if _, varying := p.readers(w); varying && !p.varies(w) {
		return true
	}
	if !p.Live || p.keptBytes+layout.Bytes() > keptBudget {
		return false
	}
	p.keptBytes += layout.Bytes()
	return true
}

func (p *planner) room(layout Layout, kept bool) int {
	if kept {
		return p.add(Resource{Name: "a node's output", Life: Kept, Layout: layout})
	}
	return p.scratch(layout)
}

func (p *planner) markUses() {
	for s := range p.plan.Stages {
		stage := &p.plan.Stages[s]
		use := func(resource int, writes bool) {
			r := &p.plan.Resources[resource]
			r.CL = true
			r.Writes = r.Writes || writes && r.Life != Input
			if r.GL && !slices.Contains(stage.Shared, resource) {
				stage.Shared = append(stage.Shared, resource)
			}
		}
		for _, step := range stage.Steps {
			for _, resource := range step.Clear {
				use(resource, true)
			}
			if step.Copy != nil {
				use(step.Copy[0], false)
				use(step.Copy[1], true)
			}
			for _, arg := range step.Args {
				if arg.Source == FromResource {
					use(arg.Index, arg.Written())
				}
			}
		}
	}
}

func (p *planner) checkLimits() error {
	d := p.Device
	total := 0
	for _, r := range p.plan.Resources {
		if !r.CL {
			continue
		}
		size := r.Layout.Size
		total += r.Layout.Bytes()
		switch {
		case r.Layout.Storage == Image && (size.W > d.MaxImage.W || size.H > d.MaxImage.H):
			return fmt.Errorf("%s is %v, and the largest image on %s is %v; use a smaller picture or --size", r.Name, size, d.Name, d.MaxImage)
		case r.Layout.Bytes() > d.MaxBytes:
			return fmt.Errorf("%s takes %d MiB, and the largest allocation on %s is %d MiB; use a smaller --size or --format",
				r.Name, r.Layout.Bytes()>>20, d.Name, d.MaxBytes>>20)
		}
	}
	if d.Memory > 0 && total > d.Memory {
		return fmt.Errorf("the pipeline takes %d MiB, and %s has %d MiB of memory; use a smaller --size or --format", total>>20, d.Name, d.Memory>>20)
	}
	return nil
}
