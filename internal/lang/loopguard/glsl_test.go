package loopguard

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// abbreviated has a sign for each piece that the guard adds.
var abbreviated = strings.NewReplacer(beforeFor, "<", afterForHeader, ">", afterCondition, ")?")

func TestEachLoopOfATextIsGuarded(t *testing.T) {
	for code, want := range map[string]string{
		"for (int i = f(0); i < 3; i++) for\n(;;);":  "<for (int i = f(0); i < 3; i++)> <for\n(;;)>;",
		"while (a || f(b)) {} do x++; while (a, b);": "while ((a || f(b))?) {} do x++; while ((a, b)?);",
		"while (bool more = next()) {}":              "while (bool more =( next())?) {}",
		"#define EACH(i) for \\\n (int i;;)\n":       "#define EACH(i) <for \\\n (int i;;)>\n",
		"#define F for\n#define W while\nF(;;)W(a);": "#define F for\n#define W while\n<F(;;)>W((a)?);",
		"before(a); meanwhile(b); if (c) d();":       "before(a); meanwhile(b); if (c) d();",
	} {
		if got := abbreviated.Replace(GLSL(code)); got != want {
			t.Errorf("%q has become %q, and not %q", code, got, want)
		}
	}
}

func TestTheGuardKeepsTheLinesOfAnyText(t *testing.T) {
	pieces := []string{"for", "while", "(", "(", ")", ")", ";", " ", "\n", "\\\n", "#define F ", "F", "bool b =", "\""}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var code strings.Builder
		for range random.IntN(30) {
			code.WriteString(pieces[random.IntN(len(pieces))])
		}
		if guarded := GLSL(code.String()); strings.Count(guarded, "\n") != strings.Count(code.String(), "\n") {
			t.Fatalf("%q has become %q", code.String(), guarded)
		}
	}
}
