package plan

import (
	"fmt"
	"slices"
)

type planner struct {
	Request
	plan      Plan
	vertices  []*vertex
	values    map[Wire]value
	holders   []int // by resource: how many steps yet to be planned need its contents
	keptBytes int
	steps     int
	state     map[string]int // persistent buffers, by name
	textures  []int          // the scratch that has been made for shaders
}

// value is where a picture of this frame lies, and the task that writes it, if one does.
type value struct{ resource, task int }

// Make plans a frame. The request has at least one target.
func Make(r Request) (*Plan, error) {
	p := planner{Request: r, values: map[Wire]value{}, state: map[string]int{}}
	p.plan.Stages = []Stage{{}}
	p.plan.Results = slices.Repeat([]int{none}, len(r.Targets))
	if err := p.connect(); err != nil {
		return nil, err
	}
	p.warnOfCropping()
	p.fuse()
	p.allocatePasts()
	for file := range p.Files {
		p.addFile(file)
	}
	for _, v := range p.vertices {
		p.plan.Sizes = append(p.plan.Sizes, v.size)
		if !v.needed {
			continue
		}
		if err := v.fail(p.addNode(v)); err != nil {
			return nil, err
		}
	}
	p.addTargets()
	p.plan.Stages = slices.DeleteFunc(p.plan.Stages, func(s Stage) bool { return len(s.Steps)+len(s.Shaders) == 0 })
	p.convertSharedCopies()
	p.markUses()
	for _, t := range p.plan.Tasks {
		p.plan.Animated = p.plan.Animated || t.Clocked
		p.plan.Stateful = p.plan.Stateful || t.Carried
		p.plan.Pointed = p.plan.Pointed || t.Pointed
	}
	return &p.plan, p.checkLimits()
}

func (p *planner) stage() *Stage { return &p.plan.Stages[len(p.plan.Stages)-1] }

func (p *planner) warn(text string) {
	if !slices.Contains(p.plan.Warnings, text) {
		p.plan.Warnings = append(p.plan.Warnings, text)
	}
}

// begin starts a task, to which the steps from here on belong.
func (p *planner) begin(t Task) { p.plan.Tasks = append(p.plan.Tasks, t) }

func (p *planner) task() *Task { return &p.plan.Tasks[len(p.plan.Tasks)-1] }

func (p *planner) addStep(s Step) {
	s.Task = len(p.plan.Tasks) - 1
	p.stage().Steps = append(p.stage().Steps, s)
	p.steps++
}

// read takes over one of a picture's holds for the current task.
func (p *planner) read(w Wire) int {
	v := p.values[w]
	t := p.task()
	if v.task == none {
		t.Files = append(t.Files, w.Index)
	} else {
		t.After = append(t.After, v.task)
	}
	return v.resource
}

// publish hands a picture, and the caller's hold on it, to its readers.
func (p *planner) publish(w Wire, resource, task int) {
	count, _ := p.readers(w)
	p.holders[resource] += count - 1
	p.values[w] = value{resource, task}
}

func (p *planner) addFile(file int) {
	w := Wire{Node: FromFile, Index: file}
	f := p.Files[file]
	if count, _ := p.readers(w); count == 0 {
		return
	}
	resource := p.add(Resource{Name: fmt.Sprintf("input %d", file+1), Life: Input, Input: file, GL: true, Layout: f.Layout})
	task := none
	if decoding := p.decoding(file); decoding.Changes() {
		layout := p.fileLayout(file)
		p.begin(Task{Node: none, Files: []int{file}, Kept: p.keeps(w, layout)})
		decoded := p.room(layout, p.task().Kept)
		p.addStep(p.recoloring(resource, decoded, decoding))
		resource = decoded
		task = len(p.plan.Tasks) - 1
	}
	p.publish(w, resource, task)
	p.remember(w)
}

// addTargets converts what has not been written straight into its result.
func (p *planner) addTargets() {
	for i, target := range p.Targets {
		if p.plan.Results[i] == none {
			p.begin(Task{Node: none})
			from := p.read(target.Wire)
			p.addStep(p.recoloring(from, p.result(i), p.encoding(target)))
		}
	}
	p.plan.Result = p.plan.Results[0]
}

// result makes a target's memory, for the current task to write.
func (p *planner) result(target int) int {
	t := p.Targets[target]
	name := "the output"
	if target > 0 {
		name = fmt.Sprintf("output %d", target+1)
	}
	p.task().Shown = true
	layout := p.wireLayout(t.Wire)
	if !t.Raw {
		layout = Layout{Size: layout.Size, Format: t.Format}
	}
	p.plan.Results[target] = p.add(Resource{Name: name, Life: Result, GL: !t.Raw, Layout: layout})
	return p.plan.Results[target]
}

// onlyTarget returns the target that can take a picture as its kernel writes it, or none.
func (p *planner) onlyTarget(w Wire) int {
	if count, _ := p.readers(w); count > 1 {
		return none
	}
	return slices.IndexFunc(p.Targets, func(t Target) bool { return t.Wire == w && !t.Raw && !p.encoding(t).Changes() })
}
