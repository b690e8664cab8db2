package plan

import (
	"errors"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
)

// nodePlanner plans the steps of one node. A node runs in rounds, one for each repeat, and each round runs all the
// node's passes.
type nodePlanner struct {
	*planner
	node  *resolvedNode
	round roundState
}

func newNodePlanner(p *planner, node *resolvedNode) *nodePlanner {
	return &nodePlanner{planner: p, node: node, round: newRoundState()}
}

// addNode plans every round of every pass, and publishes the node's outputs.
func (p *nodePlanner) addNode() error {
	rounds := max(p.node.Repeat, 1)
	scene := p.node.Passes[0].Scene
	if rounds > 1 && scene != p.node.Passes[len(p.node.Passes)-1].Scene {
		return errors.New("repeat: the kernel's passes are not all pictures or all one scene")
	}

	matched := p.convertInputColors()
	p.recorder.beginTask(Task{Node: p.node.index, Fused: p.node.fused, UsesClock: len(p.node.feedbacks) > 0, Kept: p.node.hasState})
	for _, fb := range p.node.feedbacks {
		p.seedFeedback(fb)
	}
	inputs := p.gatherInputs(matched)
	if err := p.startState(inputs); err != nil {
		return err
	}

	var outputs []int
	for round := range rounds {
		final := round == rounds-1
		if rounds > 1 {
			p.node.Round = round
		}
		if round > 0 && scene == nil {
			p.feedRoundBack(inputs, outputs)
		}
		own := slices.Clone(inputs)
		if final || scene == nil && !p.node.readsOwnPreviousFrame() {
			inputs[0] = none // Give up the reference, so that the first pass may change the picture in place.
		}
		p.alloc.retain(inputs[0])
		var err error
		outputs, err = p.addRound(own, final)
		if err != nil {
			return err
		}
		if p.recorder.stepCount > maxSteps {
			return fmt.Errorf("a frame is past the limit of %d steps; lower repeat", maxSteps)
		}
	}

	p.alloc.release(inputs...)
	for _, fb := range p.node.feedbacks {
		p.alloc.release(fb.roundInput)
	}
	for port, resource := range outputs {
		p.publish(Wire{Node: p.node.index, Index: port}, resource, p.recorder.taskIndex())
	}
	for port := range outputs {
		p.storeForNextFrame(Wire{Node: p.node.index, Index: port})
	}
	return nil
}

// gatherInputs returns the resource of each of the node's inputs, each with one reference. matched holds the inputs
// whose colours have already been converted.
func (p *nodePlanner) gatherInputs(matched []wireValue) []int {
	inputs := slices.Repeat([]int{none}, max(len(p.node.Wires), 1))
	for n, w := range p.node.Wires {
		recolored := p.node.colors[n].Changes()
		switch {
		case w.Previous && recolored:
			previous := p.node.feedbackOfInput(n).roundInput
			inputs[n] = p.alloc.scratch(p.Device.imageLayout(p.alloc.layout(previous).Size, pixel.RGBA32F))
			p.recorder.addStep(p.converter.recolor(previous, inputs[n], p.node.colors[n]))
		case w.Previous:
			inputs[n] = p.alloc.retain(p.node.feedbackOfInput(n).roundInput)
		case recolored:
			inputs[n] = matched[n].resource
			p.recorder.task().After = append(p.recorder.task().After, matched[n].task)
		default:
			inputs[n] = p.read(w)
		}
	}
	return inputs
}

// addRound plans the passes once, and releases a reference to the first input. It returns the last pass's outputs,
// each with one reference. final is true in the node's last round.
func (p *nodePlanner) addRound(inputs []int, final bool) (outputs []int, err error) {
	p.round.final = final
	if p.node.isShader() {
		p.copyInputsToTextures(inputs)
	}
	for i, pass := range p.node.Passes {
		p.round.pass = i
		repeats := max(pass.Repeat, 1)
		for repeat := range repeats {
			p.round.repeatsLeft = repeats - 1 - repeat
			if outputs != nil {
				inputs[0] = outputs[0]
				p.alloc.release(outputs[1:]...)
			}
			outputs, err = p.addPass(inputs)
			if err != nil {
				return nil, err
			}
		}
		p.releaseAfterPass()
	}
	p.storePassFeedback()
	return outputs, nil
}

// addPass plans the current pass. If the pass makes a picture or ends the round, addPass releases a reference to the
// first input.
func (p *nodePlanner) addPass(inputs []int) (outputs []int, err error) {
	i := p.round.pass
	pass := p.node.Passes[i]
	last := p.isLastPass()
	if err := p.checkVolumeReaders(pass, inputs); err != nil {
		return nil, err
	}
	switch {
	case p.node.isShader():
		outputs, err = p.addShader(pass, inputs)
	case pass.Scene == nil:
		outputs, err = p.addPictures(pass, inputs)
	case p.round.final && (last || p.node.Passes[i+1].Scene != pass.Scene):
		err = p.addGeometry(pass, inputs, 0)
		if err == nil {
			outputs = []int{p.addDraw(pass.Scene, last)}
		}
	default:
		err = p.addGeometry(pass, inputs, 0)
	}
	if outputs != nil || last {
		p.alloc.release(inputs[0])
	}
	return outputs, err
}

// addLaunch appends a kernel's step. argResources holds the resource of each picture or geometry argument.
func (p *nodePlanner) addLaunch(pass binding.Pass, argResources []int, domain pixel.Size, every int) error {
	step, err := p.builder.build(p.recorder.task(), p.node, pass, argResources, domain)
	step.Every = every
	step.Pass = p.round.pass
	if err == nil {
		p.recorder.addStep(step)
	}
	return err
}

// convertInputColors adds the conversions that matchColors has planned for inputs of this frame. It returns the
// converted pictures by input, each with one reference. Each conversion is a task of its own, so that a still picture
// is converted only once for a node that runs in every frame.
func (p *nodePlanner) convertInputColors() []wireValue {
	matched := make([]wireValue, len(p.node.Wires))
	for n, w := range p.node.Wires {
		if w.Previous || !p.node.colors[n].Changes() {
			continue
		}
		layout := p.Device.imageLayout(p.layouts.ofWire(w).Size, pixel.RGBA32F)
		p.recorder.beginTask(Task{Node: none, Kept: p.shouldKeep(w, layout)})
		source := p.read(w)
		matched[n] = wireValue{resource: p.alloc.allocate(layout, p.recorder.task().Kept), task: p.recorder.taskIndex()}
		p.recorder.addStep(p.converter.recolor(source, matched[n].resource, p.node.colors[n]))
		p.alloc.release(source)
	}
	return matched
}
