package main

import (
	"strings"
	"testing"
)

func TestAValueMayStartWithADash(t *testing.T) {
	for line, want := range map[string]string{
		"render -i -a.png -o -o.png --check":   "render --input=-a.png --output=-o.png --check",
		"--camera -1,0,3 -k mesh":              "--camera=-1,0,3 -k mesh",
		"render --trace --check -i -k invert":  "",
		"render --check -Dx":                   "",
		"diff -- -o -a.png":                    "",
		"watch --trace -t.json app --trace -x": "watch --trace=-t.json app --trace -x",
	} {
		// An empty want means that the line must not change.
		if want == "" {
			want = line
		}
		joined := joinDashedValues(newParser(new(commands)).Model.Node, strings.Fields(line))
		if got := strings.Join(joined, " "); got != want {
			t.Errorf("%s became %s, want %s", line, got, want)
		}
	}

	dir, _ := sampleFolder(t)
	launch(t, dir, "render -i in.png -o -a.png").exits(t, 0)
	launch(t, dir, "diff --max-error 0 -- -a.png in.png").exits(t, 0)
}
