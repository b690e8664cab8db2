package highlight

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestClassify(t *testing.T) {
	const letters = "vktbnlcad." // A letter for each Kind.
	for _, c := range []struct{ path, text, want string }{
		{
			"k.cl",
			"#if 1\n\t__global uint4 min = min(1.5f, M_PI); /* é\n@range */ \"x\"",
			"ddd.n\n....kkkkkkkk.ttttt.vvv...bbb.nnnn..nnnn...cccc\naaaaaaccc.lll",
		},
		{
			"k.comp",
			"uniform vec2 local = fract(gl_X);",
			"kkkkkkk.tttt.vvvvv...bbbbb.nnnn..",
		},
	} {
		var lines []string
		for _, kinds := range Classify(c.path, c.text) {
			line := ""
			for _, kind := range kinds {
				line += letters[kind : kind+1]
			}
			lines = append(lines, line)
		}
		if got := strings.Join(lines, "\n"); got != c.want {
			t.Errorf("got\n%s\nwant\n%s", got, c.want)
		}
	}
}

func TestEveryColumnHasAKind(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("a1.#@/*\"'\\\n\t é€"))).Draw(t, "text")
		kinds := Classify("k.cl", text)
		for i, line := range strings.Split(text, "\n") {
			if len(kinds[i]) != ColumnAfter(line, 0) {
				t.Fatalf("line %d has %d kinds", i, len(kinds[i]))
			}
		}
	})
}
