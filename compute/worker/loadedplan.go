package worker

import (
	"slices"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/graph/plan"
)

// loadedPlan is the memory and the kernels of one plan in the child.
type tenant struct {
	resources []plan.Resource
	swaps     [][2]int
	memory    []*compute.Memory // by resource; nil for a resource that OpenCL does not use
	runners   []*compute.Runner // by stage
}

// load replaces the plan that has the request's ID. If it fails, the old plan stays loaded.
func (s *server) load(l *Load) (err error) {
	old := s.tenants[l.Tenant]
	t := &tenant{resources: l.Plan.Resources, swaps: l.Plan.Swaps}
	if old == nil {
		old = new(tenant)
	}
	defer func() {
		if err != nil {
			old, t = t, old
		}
		s.tenants[l.Tenant] = t
		old.closeAllBut(t.memory)
	}()

	for _, r := range t.resources {
		m := old.spare(r, t.memory)
		if m == nil && r.CL {
			mem, err := s.context.Allocate(r.Layout, cl.ReadWrite)
			if err != nil {
				return err
			}
			m = compute.Adopt(mem, r.Layout, nil)
		}
		t.memory = append(t.memory, m)
		if r.Life == plan.List {
			if err := s.context.Write(m, l.Plan.Lists[r.Input]); err != nil {
				return err
			}
		}
	}

	for _, stage := range l.Plan.Stages {
		runner, err := s.context.NewRunner(stage.Steps, func(node int) (*compute.Program, error) { return s.program(l.Sources[node]) })
		if err != nil {
			return err
		}
		runner.Board = s.board
		t.runners = append(t.runners, runner)
	}
	return nil
}

// reusableMemory returns the plan's memory for an identical resource, if there is any that is not yet taken.
func (t *tenant) spare(r plan.Resource, taken []*compute.Memory) *compute.Memory {
	for i, m := range t.memory {
		if t.resources[i] == r && !slices.Contains(taken, m) {
			return m
		}
	}
	return nil
}

// closeAllBut frees the plan's runners, and all of its memory that is not in kept.
func (t *tenant) closeAllBut(kept []*compute.Memory) {
	for _, runner := range t.runners {
		runner.Close()
	}
	for _, m := range t.memory {
		if m != nil && !slices.Contains(kept, m) {
			m.Close()
		}
	}
}

// run copies a stage's inputs from shared memory, runs the stage to its end, and copies its outputs back.
func (s *server) run(order *Stage) (o Outcome, err error) {
	t := s.tenants[order.Tenant]
	if order.Swap {
		for _, pair := range t.swaps {
			t.memory[pair[0]], t.memory[pair[1]] = t.memory[pair[1]], t.memory[pair[0]]
		}
	}

	for _, m := range slices.Concat(order.In, order.Out) {
		if err := s.room.reach(m.To); err != nil {
			return o, err
		}
	}
	for _, m := range order.In {
		if err := s.context.Write(t.memory[m.Resource], s.room.bytes[m.From:m.To]); err != nil {
			return o, err
		}
	}

	runner := t.runners[order.Stage]
	runner.Found = nil
	if order.Check {
		runner.Found = func(f kernelcheck.Finding) { o.Findings = kernelcheck.Add(o.Findings, f) }
	}
	if err := runner.RunToEnd(t.memory, &order.Values); err != nil {
		return o, err
	}

	for _, m := range order.Out {
		if err := s.context.Read(t.memory[m.Resource], 0, s.room.bytes[m.From:m.To]); err != nil {
			return o, err
		}
	}
	o.Spans = runner.Spans()
	return o, nil
}
