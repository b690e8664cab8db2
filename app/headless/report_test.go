package headless

import (
	"strings"
	"testing"
)

func TestReportListsAFewOutputsAndCountsMany(t *testing.T) {
	for outputs, want := range map[string]string{
		"a.png":                   "wrote a.png (",
		"a.png b.csv":             "wrote a.png, b.csv (",
		"1.png 2.png 3.png 4.png": "wrote 4 files, from 1.png to 4.png (",
	} {
		if got := (Report{Outputs: strings.Fields(outputs)}).DescribeOutputs(); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", outputs, got, want)
		}
	}
}
