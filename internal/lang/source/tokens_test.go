package source

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestPiecesMakeUpTheText(t *testing.T) {
	part := rapid.SampledFrom([]string{"printf", "(", ")", `"`, "'", `\`, "\n", "//", "/*", "*/", " ", "x", "1", "é"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(part).Draw(t, "parts"), "")
		whole := ""
		for at, piece := range Tokens(text) {
			whole += piece
			if piece == "" || at+len(piece) != len(whole) {
				t.Fatalf("the piece %q is at %d", piece, at)
			}
		}
		if whole != text {
			t.Fatalf("the pieces give %q", whole)
		}
	})
}

func TestMarks(t *testing.T) {
	const message = "p.toml:4: kernel: a b.cl does not build:\na b.cl:3:5: error: no ';'\n    x\nlib/a b.cl:9:1: other\nkernel k (a b.cl:1) crashed\np.toml:7: a b.cl:2: odd"
	got := Marks(message, "a b.cl")
	want := []Diagnostic{{3, 5, "no ';'"}, {1, 0, "crashed"}, {2, 0, "odd"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
