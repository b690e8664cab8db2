package bench

import (
	"context"
	"slices"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/lang/speedup"
)

// rewriteTrials holds the trials that change one node's source. The literals come first, because a call on a double has no
// native form.
type rewriteTrials struct {
	*advisor
	index int // The node's index in Nodes.

	literals     speedup.Rewrite
	withLiterals *pipelineRun   // The pipeline with that rewrite, or nil.
	variants     []*pipelineRun // Every pipeline that the trials have built.
}

func (a *advisor) tryRewrites(ctx context.Context, index int) {
	r := &rewriteTrials{advisor: a, index: index}
	literals := a.attempt(index, Literals, func(t *Trial) error { return r.tryLiterals(ctx, t) })
	a.attempt(index, NativeMaths, func(t *Trial) error { return r.tryNativeMaths(ctx, t, literals.Verdict) })
	for _, run := range r.variants {
		run.close()
	}
}

func (r *rewriteTrials) tryLiterals(ctx context.Context, t *Trial) (err error) {
	r.literals, err = r.rewrite(r.node(r.index).Source, speedup.SingleLiterals)
	if skipWithoutEdits(t, r.literals, err, "no literal makes it compute in double") {
		return nil
	}
	r.withLiterals, err = r.buildAndJudge(ctx, t, r.literals, r.original)
	return err
}

// tryNativeMaths builds on the literals if they are advised. If they have gained nothing alone, but give more calls a native
// form, it tries both changes together.
func (r *rewriteTrials) tryNativeMaths(ctx context.Context, t *Trial, literals TrialVerdict) error {
	before := r.original
	if literals == Advised {
		before = r.withLiterals
		t.OnTopOf = Literals
	}
	native, err := r.rewrite(before.workspace.KernelNodes()[r.index].Source, speedup.NativeMaths)

	if literals == NoGain {
		both, bothErr := r.rewrite(r.literals.Source, speedup.NativeMaths)
		if bothErr == nil && len(both.Edits) > len(native.Edits) {
			native = speedup.Rewrite{Source: both.Source, Edits: slices.Concat(r.literals.Edits, both.Edits)}
			t.TogetherWith = Literals
		}
	}

	if skipWithoutEdits(t, native, err, "it calls no function on floats that has a native form") {
		return nil
	}
	_, err = r.buildAndJudge(ctx, t, native, before)
	return err
}

// rewrite applies a change to the node's kernels in a source. The error says why the source cannot be rewritten.
func (r *rewriteTrials) rewrite(src *source.Source, change func(*clc.Tree, []string) speedup.Rewrite) (speedup.Rewrite, error) {
	tree, err := r.device.owner.Bridge.CL.ParseForRewriting(src)
	if err != nil {
		return speedup.Rewrite{}, err
	}
	var kernels []string
	for _, pass := range r.node(r.index).EffectiveKernel().Passes {
		kernels = append(kernels, pass.Kernel.Name)
	}
	return change(tree, kernels), nil
}

// skipWithoutEdits marks the trial as not tried, and reports true, if the rewrite was refused or has changed nothing.
func skipWithoutEdits(t *Trial, rewrite speedup.Rewrite, refusal error, whyNoEdits string) bool {
	if refusal != nil {
		t.skip(refusal.Error())
	} else if rewrite.Edits == nil {
		t.skip(whyNoEdits)
	}
	return t.Verdict == NotTried
}

// buildAndJudge returns the pipeline with the rewritten source, once it has been timed against before.
func (r *rewriteTrials) buildAndJudge(ctx context.Context, t *Trial, rewrite speedup.Rewrite, before *pipelineRun) (*pipelineRun, error) {
	for _, edit := range rewrite.Edits {
		if !slices.Contains(t.Edits, edit) {
			t.Edits = append(t.Edits, edit)
		}
	}
	if err := r.startOriginal(ctx); err != nil {
		return nil, err
	}

	changed, err := r.bindVariant(ctx, r.index, rewrite.Source, t.Change)
	if err != nil {
		return nil, err
	}
	r.variants = append(r.variants, changed)
	return changed, r.judge(ctx, r.index, t, before, changed)
}
