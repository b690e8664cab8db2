package bench

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/kernelscope/internal/lang/speedup"
)

func TestOnlyRoundingErrorsAreAdvised(t *testing.T) {
	rounding := PixelComparison{Differing: 9, MaxError: 1e-6, RMSE: 1e-7}
	for name, c := range map[string]struct {
		change Optimization
		pixels PixelComparison
		want   TrialVerdict
	}{
		"native maths that rounds differently": {NativeMaths, rounding, Advised},
		"native maths that makes a NaN":        {NativeMaths, PixelComparison{Differing: 1, NotFinite: 1}, ChangesPixels},
		"literals that make another picture":   {Literals, PixelComparison{Differing: 9, MaxError: 1, RMSE: 0.3}, ChangesPixels},
		"a work-group with the same pixels":    {WorkGroup, PixelComparison{Same: true}, Advised},
		"a work-group with any error":          {WorkGroup, rounding, ChangesPixels},
	} {
		if got := verdictOnError(c.change, c.pixels); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestTrialsInWords(t *testing.T) {
	faster := &SpeedComparison{TimeA: 2, TimeB: 1, Speedup: 2, Noise: 0.03, Faster: B}
	same := &PixelComparison{Same: true, Format: "rgba8"}
	timing := Timing{Trials: []Trial{
		{Node: "k", Change: WorkGroup, Verdict: NotTried, Reason: "it has a reqd_work_group_size"},
		{Node: "k", Change: Literals, Verdict: NoGain, Speed: &SpeedComparison{TimeA: 1, TimeB: 1, Speedup: 1, Noise: 0.2, Faster: Neither}},
		{Node: "k", Change: NativeMaths, Verdict: NoGain, Speed: &SpeedComparison{TimeA: 1, TimeB: 4, Speedup: 0.25, Noise: 0.05, Faster: A}},
		{Node: "k", Change: WorkGroup, Verdict: Advised, Group: "8x8", Speed: faster, Pixels: same},
		{
			Node: "k", Change: NativeMaths, Verdict: Advised, OnTopOf: Literals, Speed: faster, Pixels: same,
			Edits: []speedup.Edit{
				{Place: "/a/k.cl:2", From: "sin", To: "native_sin"},
				{Place: "/a/k.cl:5", From: "log", To: "native_log"},
				{Place: "/a/k.cl:2", From: "exp", To: "native_exp"},
			},
		},
	}}
	const want = `Advice
k, work-group 8x8: 2 times as fast
2.000 ms before and 1.000 ms after, with a noise of 3%
the same pixels in rgba8
give --local k=8x8
k, native maths on top of single-precision literals: 2 times as fast
2.000 ms before and 1.000 ms after, with a noise of 3%
the same pixels in rgba8
k.cl:2: write native_sin for sin, native_exp for exp
k.cl:5: write native_log for log
Tried, and not advised
k, single-precision literals: the difference is within the noise
1.000 ms before and 1.000 ms after, with a noise of 20%
k, native maths: 4 times as slow
1.000 ms before and 4.000 ms after, with a noise of 5%
Not tried
k, another work-group: it has a reqd_work_group_size`

	var lines []string
	for _, section := range timing.TrialSections() {
		lines = append(lines, section.Heading)
		for _, trial := range section.Trials {
			lines = append(lines, trial.Summary())
			lines = append(lines, trial.Details()...)
		}
	}
	if diff := cmp.Diff(want, strings.Join(lines, "\n")); diff != "" {
		t.Error(diff)
	}
}
