package shell

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestShellReadsBackAnyWords(t *testing.T) {
	word := rapid.StringOf(rapid.RuneFrom([]rune("a1 '\"\\$`!*?[]{}()<>|&;#~=%,@:-/\n\té")))
	rapid.Check(t, func(r *rapid.T) {
		words := rapid.SliceOfN(word, 1, 5).Draw(r, "words")
		got := testkit.Run(t, "", "sh", "-c", `printf '%s\0' `+Join(words)).String()
		if got != strings.Join(words, "\x00")+"\x00" {
			r.Fatalf("%s gave %q", Join(words), got)
		}
	})
}
