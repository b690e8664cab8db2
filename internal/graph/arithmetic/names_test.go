package arithmetic

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/testkit"
)

func TestAListHasPlainNames(t *testing.T) {
	list, err := ParseList(`max(1e1, blur.sigma) * "my-node".tint.x, round (round) + größe + pi`)
	testkit.Must(t, err)
	values := map[string]float64{"blur.sigma": 20, "my-node.tint.x": 0.5, "round": 1.6, "größe": -2}
	lookUp := func(name string) float64 { return values[name] }
	if len(list) != 2 || list[0].Value(lookUp) != 10 || float32(list[1].Value(lookUp)) != 3.1415927 {
		t.Errorf("the list is %v", list)
	}
}

func TestRenamingChangesOnlyTheVariables(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "a.x", "min(", "(", ")", ",", "+", "^", "1", "e", ".", `"`, " "}), 1, 7).Draw(t, "parts")
		text := ""
		for _, part := range parts {
			text += part
		}
		before, err := ParseList(text)
		if err != nil {
			return
		}
		after, err := ParseList(Rename(text, func(first, _ string) string { return first + "-2" }))
		if err != nil {
			t.Fatal(err)
		}
		sameCount := func(a, b *Expr) bool { return len(a.Variables()) == len(b.Variables()) }
		if !slices.EqualFunc(before, after, sameCount) {
			t.Fatalf("%q has other variables once it is renamed", text)
		}
	})
}
