package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
)

// feedback is one use of a picture's previous frame. It is double-buffered: this frame's picture is written to
// thisFrame, and the two buffers swap only when the frame number advances. So a frame can run again from the same
// start after a control has changed.
type feedback struct {
	wire       Wire                     // its Index is none if passOutput is set
	passOutput *binding.PassArg         // the picture, if that is the output of a pass before the last
	input      int                      // the node's input that gets the picture, or none
	args       []*binding.PreviousFrame // the arguments that get the picture, if no input does
	seed       *Wire                    // the picture that the feedback starts from, if any
	random     bool                     // without a seed picture, it starts from random values instead of zeros

	thisFrame, lastFrame int // the resources of the double buffer
	roundInput           int // the resource that the node's next round reads
	roundOutput          int // for a passOutput, the resource that the current round has written
}

// findFeedback lists a node's uses of previous frames. A node that has no other input seeds its feedback from the
// picture that it would have been given.
func (g *graph) findFeedback(node *resolvedNode, given []Wire) {
	seed := node.Seed
	if seed == nil && len(node.Wires) == 0 && len(given) > 0 && !given[0].Previous {
		seed = &given[0]
	}

	for n, w := range node.Wires {
		if w.Previous {
			node.feedbacks = append(node.feedbacks, &feedback{wire: w, input: n, seed: seed})
		}
	}
	for _, pass := range node.Passes {
		for _, arg := range pass.Args {
			if arg.Previous != nil && arg.Role.Picture() {
				node.addFeedbackOfArg(arg, seed)
			}
		}
	}
}

// addFeedbackOfArg notes an argument that is bound to a previous frame. Arguments that get the same picture from the same
// seed share one double buffer. A picture between passes does not start from the node's seed.
func (node *resolvedNode) addFeedbackOfArg(arg binding.Arg, nodeSeed *Wire) {
	past := arg.Previous
	found := &feedback{wire: Wire{node.index, past.Index, true}, passOutput: past.PassOutput, input: none, random: arg.Seed == binding.Random}
	if past.PassOutput != nil {
		found.wire.Index = none
	} else if !past.Output && past.Index < len(node.Wires) {
		found.wire = Wire{node.Wires[past.Index].Node, node.Wires[past.Index].Index, true}
	}
	if arg.Seed == binding.Unseeded && past.PassOutput == nil {
		found.seed = nodeSeed
	} else if arg.Seed > 0 && int(arg.Seed) <= len(node.Wires) && !node.Wires[arg.Seed-1].Previous {
		found.seed = &node.Wires[arg.Seed-1]
	}

	if i := slices.IndexFunc(node.feedbacks, found.canShareBuffers); i >= 0 {
		found = node.feedbacks[i]
	} else {
		node.feedbacks = append(node.feedbacks, found)
	}
	found.args = append(found.args, past)
}

func (fb *feedback) canShareBuffers(other *feedback) bool {
	samePicture := fb.wire == other.wire && pointToEqual(fb.passOutput, other.passOutput)
	return samePicture && fb.input == other.input && fb.random == other.random && pointToEqual(fb.seed, other.seed)
}

// pointToEqual reports whether two pointers are both nil, or point to equal values.
func pointToEqual[T Wire | binding.PassArg](a, b *T) bool {
	return a == b || a != nil && b != nil && *a == *b
}

func (node *resolvedNode) feedbackOfInput(n int) *feedback {
	return node.feedbacks[slices.IndexFunc(node.feedbacks, func(fb *feedback) bool { return fb.input == n })]
}

func (node *resolvedNode) feedbackOfArg(arg *binding.PreviousFrame) *feedback {
	return node.feedbacks[slices.IndexFunc(node.feedbacks, func(fb *feedback) bool { return slices.Contains(fb.args, arg) })]
}

// readsOwnPreviousFrame reports whether the node reads the previous frame of its own outputs or passes.
func (node *resolvedNode) readsOwnPreviousFrame() bool {
	return slices.ContainsFunc(node.feedbacks, func(fb *feedback) bool { return fb.wire.Node == node.index })
}

// restartInterval returns the Step.Every of the steps that seed the node's feedback and state.
func (node *resolvedNode) restartInterval() int { return cmp.Or(node.Reset, math.MaxInt) }

// allocateFeedback makes the double buffer of each feedback.
func (p *planner) allocateFeedback() {
	for _, node := range p.graph.nodes {
		if !node.needed {
			continue
		}
		for i, fb := range node.feedbacks {
			r := Resource{Name: fmt.Sprintf("feedback %d of %s (#%d)", i+1, node.Name, node.ID), Lifetime: State, Layout: p.layouts.ofFeedback(node, fb), CL: true, Writes: true}
			fb.thisFrame = p.alloc.add(r)
			r.Name = "the earlier " + r.Name
			fb.lastFrame = p.alloc.add(r)
			p.alloc.addSwap(fb.thisFrame, fb.lastFrame)
		}
	}
}

// feedbackOf returns all the uses of a picture's previous frame.
func (g *graph) feedbackOf(w Wire) (uses []*feedback) {
	for _, node := range g.nodes {
		for _, fb := range node.feedbacks {
			if node.needed && fb.wire == (Wire{w.Node, w.Index, true}) {
				uses = append(uses, fb)
			}
		}
	}
	return uses
}

// seedFeedback adds the step that gives a feedback its first contents.
func (p *nodePlanner) seedFeedback(fb *feedback) {
	from := none
	if fb.seed != nil {
		from = p.read(*fb.seed)
	}
	p.addSeed(fb.lastFrame, from, fb.random)
	p.alloc.release(from)
	fb.roundInput = p.alloc.retain(fb.lastFrame)
}

// addSeed adds the step that fills a resource whenever the node starts: from another resource, or at random, or
// with zeros.
func (p *nodePlanner) addSeed(resource, from int, random bool) {
	var step Step
	switch {
	case from != none:
		step = p.converter.convert(from, resource)
	case random:
		step = p.converter.fill("random", resource)
	default:
		step = p.converter.zero(resource)
	}
	step.Every = p.node.restartInterval()
	p.recorder.addStep(step)
}

// storeForNextFrame copies a picture into each feedback buffer that wants it.
func (p *planner) storeForNextFrame(w Wire) {
	for _, fb := range p.graph.feedbackOf(w) {
		p.recorder.beginTask(Task{Node: none, UsesClock: true, NeededByLaterFrames: true, Kept: true})
		from := p.read(w)
		if from != fb.thisFrame {
			p.recorder.addStep(p.converter.convert(from, fb.thisFrame))
		}
		p.alloc.release(from)
	}
}

// feedRoundBack makes one round's outputs the next round's feedback. If the node does not read its own previous
// frame, the first output becomes the next round's first input.
func (p *nodePlanner) feedRoundBack(inputs, outputs []int) {
	if !p.node.readsOwnPreviousFrame() {
		inputs[0] = p.alloc.retain(outputs[0])
	}
	for _, fb := range p.node.feedbacks {
		if fb.wire.Node != p.node.index || fb.passOutput != nil {
			continue
		}
		p.alloc.release(fb.roundInput)
		fb.roundInput = p.alloc.retain(outputs[fb.wire.Index])
		if fb.input != none {
			p.alloc.release(inputs[fb.input])
			inputs[fb.input] = p.alloc.retain(fb.roundInput)
		}
	}
	p.alloc.release(outputs...)
}
