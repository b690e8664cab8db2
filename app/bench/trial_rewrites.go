package bench

import (
	"context"
	"slices"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/speedup"
)

// sourceChange is a change to a kernel's source.
type sourceChange struct {
	change  Change
	rewrite func(tree *clc.Tree, functions []string) speedup.Rewrite
	nothing string // Why a kernel without any edit is not tried.
}

// sourceChanges has the literals first, because a call on a double has no native form.
var sourceChanges = []sourceChange{
	{Literals, speedup.SingleLiterals, "no literal makes it compute in double"},
	{NativeMaths, speedup.NativeMaths, "it calls no function on floats that has a native form"},
}

// tryRewrites tries each source change on a node. A change that is advised stays in place for the next change.
func (a *advisor) tryRewrites(ctx context.Context, index int) {
	best := a.original
	var lastAdvised Change
	for _, c := range sourceChanges {
		var changed *pipelineRun
		trial := a.attempt(index, c.change, func(t *Trial) (err error) {
			t.OnTopOf = lastAdvised
			changed, err = a.tryRewrite(ctx, index, t, c, best)
			return err
		})

		if trial.Verdict == Advised {
			a.closeVariant(best)
			best = changed
			lastAdvised = c.change
		} else {
			a.closeVariant(changed)
		}
	}
	a.closeVariant(best)
}

// closeVariant closes a run, unless it is the original or nil.
func (a *advisor) closeVariant(run *pipelineRun) {
	if run != nil && run != a.original {
		run.close()
	}
}

// tryRewrite returns the changed pipeline if it has been built, even together with an error.
func (a *advisor) tryRewrite(ctx context.Context, index int, t *Trial, c sourceChange, before *pipelineRun) (*pipelineRun, error) {
	n := before.workspace.Nodes[index]
	tree, refusal := a.device.owner.Bridge.CL.ParseForRewriting(n.Source)
	if refusal != nil {
		t.skip(refusal.Error())
		return nil, nil
	}

	var functions []string
	for _, pass := range n.EffectiveKernel().Passes {
		functions = append(functions, pass.Kernel.Name)
	}
	rewrite := c.rewrite(tree, functions)
	if rewrite.Edits == nil {
		t.skip(c.nothing)
		return nil, nil
	}
	for _, edit := range rewrite.Edits {
		if !slices.Contains(t.Edits, Edit(edit)) {
			t.Edits = append(t.Edits, Edit(edit))
		}
	}

	if err := a.startOriginal(ctx); err != nil {
		return nil, err
	}
	changed, err := a.bindVariant(ctx, index, rewrite.Source, c.change)
	if err != nil {
		return nil, err
	}
	return changed, a.judge(ctx, index, t, before, changed)
}
