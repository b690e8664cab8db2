package plan

import (
	"errors"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
)

// addNode plans every round of every pass.
func (p *planner) addNode(v *vertex) error {
	rounds := max(v.Repeat, 1)
	scene := v.Passes[0].Scene
	if rounds > 1 && scene != v.Passes[len(v.Passes)-1].Scene {
		return errors.New("repeat: the kernel's passes are not all pictures or all one scene")
	}
	matched := p.addMatches(v)
	p.begin(Task{Node: v.index, Fused: v.fused, Clocked: len(v.pasts) > 0, Kept: v.impure})
	p.plan.Animated = p.plan.Animated || v.Keyed
	for _, past := range v.pasts {
		p.seedPast(v, past)
	}
	inputs := slices.Repeat([]int{none}, max(len(v.Wires), 1)) // each is held once
	for n, w := range v.Wires {
		recolored := v.colors[n].Changes()
		switch {
		case w.Previous && recolored:
			past := v.pastOfInput(n).current
			inputs[n] = p.scratch(p.image(p.layout(past).Size, pixel.RGBA32F))
			p.addStep(p.recoloring(past, inputs[n], v.colors[n]))
		case w.Previous:
			inputs[n] = p.hold(v.pastOfInput(n).current)
		case recolored:
			inputs[n] = matched[n].resource
			p.task().After = append(p.task().After, matched[n].task)
		default:
			inputs[n] = p.read(w)
		}
	}
	if err := p.startState(v, inputs); err != nil {
		return err
	}
	var outputs []int
	for round := range rounds {
		final := round == rounds-1
		if round > 0 && scene == nil {
			p.feedBack(v, inputs, outputs)
		}
		own := slices.Clone(inputs)
		if final || scene == nil && !v.feedsItself() {
			inputs[0] = none // so that the first pass may change it in place
		}
		p.hold(inputs[0])
		var err error
		outputs, err = p.addRound(v, own, final)
		if err != nil {
			return err
		}
		if p.steps > maxSteps {
			return fmt.Errorf("a frame is past the limit of %d steps; lower repeat", maxSteps)
		}
	}
	p.drop(inputs...)
	for _, past := range v.pasts {
		p.drop(past.current)
	}
	for port, resource := range outputs {
		p.publish(Wire{Node: v.index, Index: port}, resource, len(p.plan.Tasks)-1)
	}
	for port := range outputs {
		p.remember(Wire{Node: v.index, Index: port})
	}
	return nil
}

// addRound runs the passes once, and uses up a hold on the first input. It returns the last pass's outputs, each held once.
func (p *planner) addRound(v *vertex, inputs []int, final bool) (outputs []int, err error) {
	for i, pass := range v.Passes {
		v.relay.pass = i
		for range max(pass.Repeat, 1) {
			if outputs != nil {
				inputs[0] = outputs[0]
				p.drop(outputs[1:]...)
			}
			outputs, err = p.addPass(v, inputs, final)
			if err != nil {
				return nil, err
			}
		}
		p.letGo(v)
	}
	return outputs, nil
}

// addPass plans the current pass. If that gives a picture or ends the round, it uses up a hold on the first input.
func (p *planner) addPass(v *vertex, inputs []int, final bool) (outputs []int, err error) {
	i := v.relay.pass
	pass := v.Passes[i]
	last := i == len(v.Passes)-1
	switch {
	case pass.Kernel.Language == source.GLSL:
		outputs, err = p.addShader(v, pass, inputs, final)
	case pass.Scene == nil:
		outputs, err = p.addPictures(v, pass, inputs, last, last && final)
	case final && (last || v.Passes[i+1].Scene != pass.Scene):
		err = p.addGeometry(v, pass, inputs, 0)
		if err == nil {
			outputs = []int{p.addDraw(v, pass.Scene, last)}
		}
	default:
		err = p.addGeometry(v, pass, inputs, 0)
	}
	if outputs != nil || last {
		p.drop(inputs[0])
	}
	return outputs, err
}
