package plan

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
)

// planner drives the parts of this package through one frame: the input files, then each node, then the targets.
type planner struct {
	*Request
	graph     *graph
	layouts   layouts
	alloc     *allocator
	recorder  *recorder
	converter *converter
	builder   stepBuilder

	values  map[Wire]wireValue // the pictures of this frame that have been planned so far
	results []int              // by target: its resource, or none until a step writes it
}

// wireValue is the resource that holds a picture of this frame, and the task that writes it, or none.
type wireValue struct{ resource, task int }

// Make plans a frame. The request must have at least one target.
func Make(r Request) (*Plan, error) {
	r.ancestries = nil // The caller may have changed the request since it last asked about a picture.
	g := &graph{Request: &r, warnings: new(warnings)}
	if err := g.resolve(); err != nil {
		return nil, err
	}
	g.warnOfCropping()
	g.warnOfUnusedDepth()
	fusions := fuser{g}.fuse()

	p := newPlanner(g)
	if err := p.addFrame(); err != nil {
		return nil, err
	}
	return p.finish(fusions), p.alloc.checkLimits(r.Device)
}

func newPlanner(g *graph) *planner {
	alloc := newAllocator()
	return &planner{
		Request:   g.Request,
		graph:     g,
		layouts:   layouts{g},
		alloc:     alloc,
		recorder:  newRecorder(),
		converter: &converter{alloc: alloc, gpu: g.Device.GPU},
		builder:   stepBuilder{device: g.Device, alloc: alloc, warnings: g.warnings},
		values:    map[Wire]wireValue{},
		results:   slices.Repeat([]int{none}, len(g.Targets)),
	}
}

// addFrame plans the steps that take the input files through the nodes to the targets.
func (p *planner) addFrame() error {
	p.allocateFeedback()
	for file := range p.Files {
		p.addFile(file)
	}
	for _, node := range p.graph.nodes {
		if !node.needed {
			continue
		}
		if err := newNodePlanner(p, node).addNode(); err != nil {
			return node.withPlace(err)
		}
	}
	p.addTargets()
	return nil
}

// finish assembles the plan from what the parts have collected.
func (p *planner) finish(fusions []Fusion) *Plan {
	stages := p.recorder.finishedStages()
	p.converter.convertSharedCopies(stages)
	p.alloc.markUses(stages)

	plan := &Plan{
		Resources: p.alloc.resources, Lists: p.alloc.lists, Swaps: p.alloc.swaps,
		Stages: stages, Tasks: p.recorder.tasks,
		Conversions: p.converter.conversions, Fusions: fusions,
		Results: p.results, Result: p.results[0],
		Warnings: *p.graph.warnings,
	}
	for _, node := range p.graph.nodes {
		plan.Sizes = append(plan.Sizes, node.size)
		plan.KeptOutputs = append(plan.KeptOutputs, p.keptOutput(node))
		plan.Animated = plan.Animated || node.needed && node.Animated
		plan.UsesHover = plan.UsesHover || node.needed && node.hasRole(binding.Mouse)
	}
	for _, t := range plan.Tasks {
		plan.Animated = plan.Animated || t.UsesClock
		plan.Stateful = plan.Stateful || t.NeededByLaterFrames
		plan.UsesMouse = plan.UsesMouse || t.UsesMouse
	}
	return plan
}

func (p *planner) keptOutput(node *resolvedNode) int {
	picture, planned := p.values[Wire{Node: node.index}]
	if planned && picture.resource != none && slices.Contains([]Lifetime{Kept, State, StateOutput}, p.alloc.resources[picture.resource].Lifetime) {
		return picture.resource
	}
	return none
}

// read returns a picture's resource, and makes the current task depend on the picture's writer. The caller takes
// over one of the references that publish made.
func (p *planner) read(w Wire) int {
	picture := p.values[w]
	t := p.recorder.task()
	if picture.task == none {
		t.Files = append(t.Files, w.Index)
	} else {
		t.After = append(t.After, picture.task)
	}
	return picture.resource
}

// publish makes a picture available to its readers, and hands the caller's reference over to them.
func (p *planner) publish(w Wire, resource, task int) {
	count, _ := p.graph.readers(w)
	p.alloc.distribute(resource, count)
	p.values[w] = wireValue{resource, task}
}

// addFile makes the resource of an input file that is read, and decodes it to linear light if that was asked for.
func (p *planner) addFile(file int) {
	w := Wire{Node: FromFile, Index: file}
	f := p.Files[file]
	if count, _ := p.graph.readers(w); count == 0 {
		return
	}

	resource := p.alloc.add(Resource{Name: fmt.Sprintf("input %d", file+1), Lifetime: Input, Input: file, GL: true, Layout: f.Layout})
	task := none
	if decoding := p.decoding(file); decoding.Changes() {
		layout := p.layouts.ofFile(file)
		p.recorder.beginTask(Task{Node: none, Files: []int{file}, Kept: p.shouldKeep(w, layout)})
		decoded := p.alloc.allocate(layout, p.recorder.task().Kept)
		p.recorder.addStep(p.converter.recolor(resource, decoded, decoding))
		resource = decoded
		task = p.recorder.taskIndex()
	}
	p.publish(w, resource, task)
	p.storeForNextFrame(w)
}

// addTargets converts each target that no kernel has written straight into its result.
func (p *planner) addTargets() {
	for i, target := range p.Targets {
		if p.results[i] == none {
			p.recorder.beginTask(Task{Node: none})
			from := p.read(target.Wire)
			p.recorder.addStep(p.converter.recolor(from, p.addResult(i), p.encoding(target)))
		}
	}
}

// addResult makes a target's resource, which the current task will write.
func (p *planner) addResult(target int) int {
	t := p.Targets[target]
	name := "the output"
	if target > 0 {
		name = fmt.Sprintf("output %d", target+1)
	}
	p.recorder.task().WritesResult = true

	layout := p.layouts.ofWire(t.Wire)
	if !t.Raw {
		layout = Layout{Size: layout.Size, Format: t.Format}
	}
	p.results[target] = p.alloc.add(Resource{Name: name, Lifetime: Result, GL: !t.Raw, Layout: layout})
	return p.results[target]
}

// shouldKeep decides whether a picture gets memory of its own, so that its readers can run again without its writer.
func (p *planner) shouldKeep(w Wire, layout Layout) bool {
	if _, varying := p.graph.readers(w); varying && !p.graph.varies(w) {
		return true
	}
	return p.Interactive && p.alloc.reserveKept(layout.Bytes())
}
