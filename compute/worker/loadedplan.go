package worker

import (
	"slices"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/graph/plan"
)

// loadedPlan is the memory and the kernels of one plan in the child.
type loadedPlan struct {
	resources []plan.Resource
	swaps     [][2]int
	memory    []*compute.Memory // by resource; nil for a resource that OpenCL does not use
	runners   []*compute.Runner // by stage
	// debugger is handed on to the next plan, which can use its builds.
	debugger *compute.Debugger
}

// load replaces the plan that has the request's ID. If it fails, the old plan stays loaded.
func (s *server) load(request *LoadRequest) (err error) {
	old := s.plans[request.PlanID]
	loaded := &loadedPlan{resources: request.Plan.Resources, swaps: request.Plan.Swaps}
	if old == nil {
		old = &loadedPlan{debugger: s.context.NewDebugger()}
	}
	loaded.debugger = old.debugger
	loaded.debugger.KeepOnly(nil)
	defer func() {
		if err != nil {
			old, loaded = loaded, old
		}
		s.plans[request.PlanID] = loaded
		old.closeAllBut(loaded.memory)
	}()

	for _, r := range loaded.resources {
		m := old.reusableMemory(r, loaded.memory)
		if m == nil && r.CL {
			mem, err := s.context.Allocate(r.Layout, cl.ReadWrite)
			if err != nil {
				return err
			}
			m = compute.Adopt(mem, r.Layout, nil)
		}
		loaded.memory = append(loaded.memory, m)
		if r.Lifetime == plan.List && r.CL {
			if err := s.context.Write(m, request.Plan.Lists[r.Input]); err != nil {
				return err
			}
		}
	}

	for index, stage := range request.Plan.Stages {
		programs, err := compute.BuildAll(stage.Steps, request.Sources, s.program)
		if err != nil {
			return err
		}
		runner, err := s.context.NewRunner(stage.Steps, func(node int) (*compute.Program, error) { return programs[node], nil })
		if err != nil {
			return err
		}
		runner.Status = s.status
		runner.Debugger = loaded.debugger
		runner.Stage = index
		if !s.context.Device.GPU { // On a GPU the worker only tries frames.
			runner.LightGuards = compute.LightLater
		}
		loaded.runners = append(loaded.runners, runner)
	}
	return nil
}

// reusableMemory returns the plan's memory for an identical resource, if there is any that is not yet taken.
func (p *loadedPlan) reusableMemory(r plan.Resource, taken []*compute.Memory) *compute.Memory {
	for i, m := range p.memory {
		if p.resources[i] == r && !slices.Contains(taken, m) {
			return m
		}
	}
	return nil
}

// closeAllBut frees the plan's runners, and all of its memory that is not in kept.
func (p *loadedPlan) closeAllBut(kept []*compute.Memory) {
	for _, runner := range p.runners {
		runner.Close()
	}
	for _, m := range p.memory {
		if m != nil && !slices.Contains(kept, m) {
			m.Close()
		}
	}
}

// run copies a stage's inputs from shared memory, runs the stage to its end, and copies its outputs back.
func (s *server) run(request *RunRequest) (result RunResult, err error) {
	loaded := s.plans[request.PlanID]
	if request.Swap {
		for _, pair := range loaded.swaps {
			loaded.memory[pair[0]], loaded.memory[pair[1]] = loaded.memory[pair[1]], loaded.memory[pair[0]]
		}
	}

	for _, m := range slices.Concat(request.In, request.Out) {
		if err := s.shared.mapAtLeast(m.To); err != nil {
			return result, err
		}
	}
	for _, m := range request.In {
		if err := s.context.Write(loaded.memory[m.Resource], s.shared.bytes[m.From:m.To]); err != nil {
			return result, err
		}
	}

	runner := loaded.runners[request.Stage]
	runner.Check = request.Check
	runner.Capture = request.Capture
	loaded.debugger.KeepOnly(request.Capture.Launches)
	runner.OnFinding = func(f kernelcheck.Finding) { result.Findings = kernelcheck.AddForNode(result.Findings, f) }
	if err := runner.RunToEnd(loaded.memory, &request.Values); err != nil {
		return result, err
	}

	for _, m := range request.Out {
		if err := s.context.Read(loaded.memory[m.Resource], 0, s.shared.bytes[m.From:m.To]); err != nil {
			return result, err
		}
	}
	result.Spans = runner.Spans()
	return result, nil
}
