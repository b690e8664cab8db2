package plan

import "example.com/kernelscope/internal/graph/binding"

// This file plans the feedback of the pictures between a node's passes, which ISF calls persistent buffers. No wire
// leads to such a picture, so the node's own task stores it for the next frame.

// feedbackOfPassOutput returns the uses of the previous frame of one of the current pass's outputs.
func (p *nodePlanner) feedbackOfPassOutput(arg int) (uses []*feedback) {
	for _, fb := range p.node.feedbacks {
		if fb.passOutput != nil && *fb.passOutput == (binding.PassArg{Pass: p.round.pass, Arg: arg}) {
			uses = append(uses, fb)
		}
	}
	return uses
}

// passDestination returns the feedback buffer that an output of the current pass is written to, with one reference, or
// none. Only the pass's last launch in the frame writes that buffer.
func (p *nodePlanner) passDestination(arg int) int {
	uses := p.feedbackOfPassOutput(arg)
	if len(uses) == 0 || !p.round.final || p.round.repeatsLeft > 0 {
		return none
	}
	return p.alloc.retain(uses[0].thisFrame)
}

// retainForFeedback keeps the current pass's outputs that the next round or the next frame reads.
func (p *nodePlanner) retainForFeedback(argResources []int) {
	for i, resource := range argResources {
		for _, fb := range p.feedbackOfPassOutput(i) {
			if p.round.repeatsLeft == 0 {
				fb.roundOutput = p.alloc.retain(resource)
			}
		}
	}
}

// storePassFeedback ends a round. It hands what the passes have written to the next round, or to the next frame. The
// copies wait until now, so that no handover comes between the passes of a shader.
func (p *nodePlanner) storePassFeedback() {
	for _, fb := range p.node.feedbacks {
		if fb.passOutput == nil {
			continue
		}
		p.alloc.release(fb.roundInput)
		fb.roundInput = fb.roundOutput
		if !p.round.final {
			continue
		}

		p.recorder.task().UsesClock = true
		p.recorder.task().NeededByLaterFrames = true
		if fb.roundOutput != fb.thisFrame {
			p.recorder.addStep(p.converter.convert(fb.roundOutput, fb.thisFrame))
		}
	}
}
