package nodeflag

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/kernelscope/internal/graph/plan"
)

func TestFlagsAreSplitIntoNodeArgumentAndValue(t *testing.T) {
	got := RawFlags{
		Set: []string{"my.cl.w=a=b"}, Bind: []string{" src =input:2"}, Draw: []string{"mesh"}, Init: []string{"2=start"},
		Groups: []string{"blur=4x2"},
	}.MustParse()
	want := Flags{
		Sets:     []Setting{{NodeSelector{"--set my.cl.w=a=b", "my.cl"}, "w", "a=b"}},
		Binds:    []Setting{{NodeSelector{"--bind  src =input:2", ""}, "src", "input:2"}},
		Draws:    []Setting{{NodeSelector{"--draw mesh", ""}, "", "mesh"}},
		Inits:    []Setting{{NodeSelector{"--init 2=start", "2"}, "", "start"}},
		Launches: []Launch{{NodeSelector{"--groups blur=4x2", "blur"}, plan.GroupCount, plan.Extent{4, 2}}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAMistakeQuotesItsFlag(t *testing.T) {
	for want, texts := range map[string]RawFlags{
		"--set sigma: write ARG=VALUE or NODE.ARG=VALUE, as in sigma=2":                              {Set: []string{"sigma"}},
		"--bind 1.=input: write ARG=ROLE or NODE.ARG=ROLE, as in src=input":                          {Bind: []string{"1.=input"}},
		`--local 0: "0" is not one to three numbers from 1 to 2147483647, as in 256, 16x16 or 8x8x4`: {Local: []string{"0"}},
	} {
		_, err := texts.Parse()
		if mistake, ok := errors.AsType[*Error](err); !ok || mistake.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestALayerIsForTheFirstInputUnlessItNamesAnother(t *testing.T) {
	for text, want := range map[string]Layer{"depth": {"--layer depth", "1", "depth"}, "2=Z": {"--layer 2=Z", "2", "Z"}} {
		if got := ParseLayer(text); got != want {
			t.Errorf("%s gave %+v", text, got)
		}
	}
}
