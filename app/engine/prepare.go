package engine

import (
	"maps"
	"slices"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/memory"
)

// Prepare plans a bound workspace, and loads the plan. There is one result for each ResultFormat. A zero size follows the
// inputs. If Prepare fails, the engine keeps the plan that it had.
func (e *Engine) Prepare(w *workspace.Workspace, size pixel.Size, results ...workspace.ResultFormat) error {
	graph, err := w.Unroll(size, results)
	if err != nil {
		return err
	}
	var chain []*workspace.Node
	for _, instance := range graph.Instances {
		chain = append(chain, instance.Node)
	}
	request := graph.Request
	request.Device = e.Bridge.CL.Limits()
	request.Interactive = e.Mode.Controls == LiveControls
	request.Checked = e.Check
	if e.Bridge.CL.Device.CPU { // PoCL reports the machine's memory even inside a container that has less.
		request.Device.Memory = min(request.Device.Memory, memory.HostBytes())
	}
	p, err := e.makePlan(request, chain)
	if err != nil {
		return err
	}

	firstResult := request.Targets[0].Wire
	next := LoadedPlan{
		Plan:         p,
		Schedule:     plan.NewSchedule(p),
		Graph:        graph,
		Chain:        chain,
		ResultSource: workspace.SourceOfResult(&request, firstResult),
		ResultSpace:  request.SpaceOf(firstResult),
		sources:      e.sourcesOf(p, chain),
	}
	for _, instance := range graph.Instances {
		next.Labels = append(next.Labels, instance.Node.Label())
		next.kernels = append(next.kernels, instance.Kernel)
	}

	if err := e.load(next, w.Inputs); err != nil {
		if e.markUnfusable(&next) {
			return e.Prepare(w, size, results...)
		}
		return err
	}
	e.dropProgramsExcept(e.sourcesInUse())
	return nil
}

// sourcesOf returns the source that each step of the plan runs, by Step.Node.
func (e *Engine) sourcesOf(p *plan.Plan, chain []*workspace.Node) map[int]*source.Source {
	sources := map[int]*source.Source{}
	for i, conversion := range p.Conversions {
		sources[plan.Converter-i] = e.programs.converter(conversion)
	}
	for i, n := range chain {
		sources[i] = n.Source
		if e.ReviseSource != nil {
			sources[i] = e.ReviseSource(n, p.Sizes[i])
		}
	}
	var fused []*source.Source // The rounds of a group have equal sources, which must be built only once.
	for _, fusion := range p.Fusions {
		src := e.fusedSource(fusion, chain)
		if i := slices.IndexFunc(fused, src.Same); i >= 0 {
			src = fused[i]
		} else {
			fused = append(fused, src)
		}
		sources[fusion.Node()] = src
	}
	return sources
}

// sourcesInUse lists the sources whose programs are worth keeping: those of the plan, of its nodes, and of all converters.
func (e *Engine) sourcesInUse() []*source.Source {
	used := slices.Collect(maps.Values(e.sources))
	used = slices.AppendSeq(used, maps.Values(e.programs.converters))
	for _, n := range e.Chain {
		used = append(used, n.Source)
	}
	return used
}

// load gives a new plan its memory and kernels, and replaces the loaded plan. If it fails, the loaded plan stays.
func (e *Engine) load(next LoadedPlan, inputs []workspace.Input) error {
	if err := e.drain(); err != nil {
		return err
	}
	hasNewState, err := e.allocate(&next)
	if err == nil {
		err = e.createStages(&next)
	}
	if err == nil {
		err = e.upload(&next, inputs)
	}
	if err != nil {
		e.freeUnused(next)
		return err
	}

	if e.debugger != nil {
		e.debugger.KeepOnly(nil)
	}
	old := e.LoadedPlan
	e.LoadedPlan = next
	e.StateIsBlank = (e.StateIsBlank || hasNewState) && next.Plan.Stateful
	e.savedState = nil
	e.freeUnused(old)
	return nil
}

// allocate gives each resource a slot. A slot of the loaded plan that fits is reused with its contents, which is how
// feedback survives a new plan. hasNewState reports whether some state starts out blank.
func (e *Engine) allocate(next *LoadedPlan) (hasNewState bool, err error) {
	for _, resource := range next.Plan.Resources {
		fits := func(old *slot) bool {
			return old != nil && old.resource == resource && !slices.Contains(next.slots, old)
		}
		if i := slices.IndexFunc(e.slots, fits); i >= 0 {
			next.slots = append(next.slots, e.slots[i])
			continue
		}

		s, err := e.newSlot(resource)
		if err != nil {
			return false, err
		}
		next.slots = append(next.slots, s)
		if resource.Lifetime == plan.State && !e.restoreState(s) {
			hasNewState = true
		}
		next.LacksStateOutputs = next.LacksStateOutputs || resource.Lifetime == plan.StateOutput
	}
	return hasNewState, nil
}

// createStages builds the stages' programs and shaders too, unless the frames will do that in the background.
func (e *Engine) createStages(next *LoadedPlan) error {
	for i := range next.Plan.Stages {
		next.stages = append(next.stages, stage{Stage: &next.Plan.Stages[i]})
		if e.Mode.Wait == WaitInBackground {
			continue
		}
		if err := e.programs.buildShaders(next.stages[i].Stage, next.sources); err != nil {
			return err
		}
		if err := e.buildStage(&next.stages[i], next.sources); err != nil {
			return err
		}
	}
	return nil
}

// buildStage makes no GL call, so it may run on any goroutine.
func (e *Engine) buildStage(s *stage, sources map[int]*source.Source) error {
	programs, err := compute.BuildAll(s.Steps, sources, e.programs.program)
	if err != nil {
		return err
	}
	runner, err := e.Bridge.CL.NewRunner(s.Steps, func(node int) (*compute.Program, error) { return programs[node], nil })
	if err != nil {
		return err
	}
	runner.Status = e.StatusPage
	runner.Check = e.Check
	runner.GuardsOnlyWarn = e.GuardsOnlyWarn
	runner.LightGuards = e.Mode.LightGuards
	runner.OnFinding = e.OnFinding
	s.runner = runner
	return nil
}

// upload fills the inputs and the lists. In a render, a moving input is uploaded with each frame instead.
func (e *Engine) upload(next *LoadedPlan, inputs []workspace.Input) (err error) {
	for _, s := range next.slots {
		r := s.resource
		switch {
		case r.Lifetime == plan.Input && (e.Mode.Controls == LiveControls || !inputs[r.Input].Moves):
			err = s.fill(inputs[r.Input].Picture)
		case r.Lifetime == plan.List:
			err = s.write(e.Bridge.CL, next.Plan.Lists[r.Input])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// drain waits until neither API is using the slots. The bridge holds nothing while a worker runs the kernels.
func (e *Engine) drain() error {
	if e.RunsInWorker() {
		return nil
	}
	return e.Bridge.Drain()
}

// freeUnused frees the stages of a plan that is not the loaded one, and those of its slots that the loaded plan does not use.
func (e *Engine) freeUnused(other LoadedPlan) {
	for i := range other.stages {
		s := &other.stages[i]
		if s.runner != nil {
			s.runner.Close()
		}
		s.drawTimer.Close()
	}
	for _, s := range other.slots {
		if !slices.Contains(e.slots, s) {
			s.close()
		}
	}
}

// Unload frees the plan's memory and kernels, the front result, and what the debugger holds. The built programs stay.
func (e *Engine) Unload() {
	_ = e.drain() // The memory must be freed even if the device reports an error.
	e.debugger.Close()
	e.debugger = nil
	e.DropValuesTexture()
	old := e.LoadedPlan
	e.LoadedPlan = LoadedPlan{ResultSource: old.ResultSource}
	e.freeUnused(old)
	e.front.close()
	e.front = nil
	e.volumePicture.close()
}
