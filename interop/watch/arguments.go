package watch

import (
	"context"
	"fmt"
	"slices"
)

// argumentRule is a rule about a kernel's argument.
type argumentRule uint8

const (
	rightKind   argumentRule = iota // an image goes to an image parameter, and a buffer to a pointer
	notAcquired                     // the kernel is launched with an object that GL owns
	imageCalls                      // the kernel's calls suit the image
)

// argumentCheck is a rule together with all that it must know of a call, so that it can be applied after clang has read
// the kernel. The program goes on in the meantime, and may set other arguments or free the memory.
type argumentCheck struct {
	rule   argumentRule
	call   string
	kernel *signature
	index  int

	image, srgb bool
	channel     uint64
	shared      *sharedObject // nil if the memory does not come from GL
	// normalisedSamplers has a bit for each of the kernel's first 64 arguments that is a sampler for normalised coordinates.
	normalisedSamplers uint64
}

// newCheck returns the check of argument i, which must hold memory.
func (k *kernel) newCheck(rule argumentRule, call string, i int) argumentCheck {
	m := k.arguments[i].memory
	check := argumentCheck{
		rule: rule, call: call, kernel: k.signature, index: i, image: m.image, srgb: m.srgb, channel: m.channel, shared: m.shared,
	}
	if rule == imageCalls {
		for j, a := range k.arguments {
			if a.normalised {
				check.normalisedSamplers |= 1 << j
			}
		}
	}
	return check
}

// waitingChecks has the checks that wait for clang. Equal checks are counted, so a loop of launches takes no memory.
type waitingChecks struct {
	order  []argumentCheck
	counts map[argumentCheck]int
}

// checkArgument applies a check, or keeps it for later if it needs a program that clang has not read yet.
func (c *collector) checkArgument(check argumentCheck) {
	k := check.kernel
	needsSource := check.rule == imageCalls || check.index >= len(k.fromDriver)
	if !needsSource || k.program == nil {
		c.applyCheck(check, &programAnalysis{})
		return
	}
	if a := c.analyser.analyse(k.program); a.isDone() {
		c.applyCheck(check, a)
		return
	}

	if c.waiting.counts == nil {
		c.waiting.counts = map[argumentCheck]int{}
	}
	if c.waiting.counts[check] == 0 {
		c.waiting.order = append(c.waiting.order, check)
	}
	c.waiting.counts[check]++
}

// applyReadyChecks applies the waiting checks whose programs have been read.
func (c *collector) applyReadyChecks() {
	c.waiting.order = slices.DeleteFunc(c.waiting.order, func(check argumentCheck) bool {
		a := check.kernel.program.analysis
		if !a.isDone() {
			return false
		}
		c.applyWaitingCheck(check, a)
		return true
	})
}

// finishChecks waits for clang, and applies all waiting checks. Once the context has ended, it does without the source.
func (c *collector) finishChecks(ctx context.Context) {
	for _, check := range c.waiting.order {
		a := check.kernel.program.analysis
		select {
		case <-a.done:
		case <-ctx.Done():
		}
		if !a.isDone() {
			a = &programAnalysis{failure: "the run was stopped before clang had read their source"}
		}
		c.applyWaitingCheck(check, a)
	}
	c.waiting.order = nil
}

func (c *collector) applyWaitingCheck(check argumentCheck, a *programAnalysis) {
	for range c.waiting.counts[check] {
		c.applyCheck(check, a)
	}
	delete(c.waiting.counts, check)
}

func (c *collector) applyCheck(check argumentCheck, a *programAnalysis) {
	param := check.kernel.parameter(check.index, a)
	switch check.rule {
	case notAcquired:
		c.addUseWithoutAcquire(check.call, check.label(param))
	case rightKind:
		c.checkKind(check, param, a.failure)
	case imageCalls:
		if !param.pointer {
			c.checkImage(check, param, a.failure)
		}
	}
}

// label names the argument for a finding, with its GL object if it is shared.
func (check argumentCheck) label(param parameter) string {
	label := fmt.Sprint("argument ", check.index)
	if param.name != "" {
		label += " (" + param.name + ")"
	}
	if check.shared != nil {
		label = check.shared.label + " as " + label
	}
	return label + " of kernel " + check.kernel.name
}

// checkKind checks that the memory suits the parameter. The failure says why the source could not be read, if it could not.
func (c *collector) checkKind(check argumentCheck, param parameter, failure string) {
	switch {
	case failure != "":
		c.addGap("whether some kernels get images and buffers in the right places", failure)
	case param.image && !check.image:
		c.addFinding("wrong-argument", check.call, check.label(param), "the kernel takes an image, and this is a buffer")
	case param.pointer && check.image:
		c.addFinding("wrong-argument", check.call, check.label(param), "the kernel takes a pointer, and this is an image")
	}
}
