package bench

import "example.com/kernelscope/internal/lang/speedup"

// Optimization is a way in which the viewer changes a user's kernel, to see whether that makes it faster.
type Optimization string

// The optimizations.
const (
	Literals    Optimization = "literals"
	NativeMaths Optimization = "native_maths"
	WorkGroup   Optimization = "work_group"
)

// TrialVerdict is what has come of a trial.
type TrialVerdict string

// The verdicts.
const (
	Advised       TrialVerdict = "advised"
	NoGain        TrialVerdict = "no_gain"        // The change is slower, or the difference is within the noise.
	ChangesPixels TrialVerdict = "changes_pixels" // The change is faster, but its error is too large to advise it.
	Failed        TrialVerdict = "failed"         // The changed kernel did not build, run or end.
	NotTried      TrialVerdict = "not_tried"
)

// maxAdvisedRMSE is one level of an 8-bit picture. A larger error is no longer a matter of rounding.
const maxAdvisedRMSE = 1.0 / 255

// Trial is one change to one node.
type Trial struct {
	Node    string       `json:"node"`
	Change  Optimization `json:"change"`
	Verdict TrialVerdict `json:"verdict"`
	Reason  string       `json:"reason,omitempty"` // Why the trial has failed, or was not tried.

	// OnTopOf is an advised change that both sides of Speed have. Pixels always compares with the kernel as it was written.
	OnTopOf Optimization `json:"on_top_of,omitempty"`
	// TogetherWith is a change that has gained nothing alone, and that is part of this trial's Edits.
	TogetherWith Optimization   `json:"together_with,omitempty"`
	Edits        []speedup.Edit `json:"edits,omitempty"`

	// Groups lists the work-groups that have run, and Group is the fastest of them. defaultGroup stands for no --local.
	Groups []string `json:"work_groups,omitempty"`
	Group  string   `json:"work_group,omitempty"`

	Speed  *SpeedComparison `json:"speed"`  // The node's own launches before and after the change. It is nil unless both have run.
	Pixels *PixelComparison `json:"pixels"` // It is nil unless the change is faster.
}

// verdictOnError judges a change that is faster beyond the noise. Another work-group has no reason to change any pixel.
func verdictOnError(change Optimization, p PixelComparison) TrialVerdict {
	isRounding := change != WorkGroup && p.NotFinite == 0 && p.RMSE <= maxAdvisedRMSE
	if p.Same || isRounding {
		return Advised
	}
	return ChangesPixels
}

func (t *Trial) skip(reason string) {
	t.Verdict = NotTried
	t.Reason = reason
}

func (t *Trial) fail(reason string) {
	t.Verdict = Failed
	t.Reason = reason
}
