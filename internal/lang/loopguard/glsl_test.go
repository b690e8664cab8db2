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
		"#define A(x) x\nfor (;A(b);) before(a);":    "#define A(x) x\n<for (;A(b);)> before(a);",
	} {
		guarded, ok := GLSL(code)
		if got := abbreviated.Replace(guarded); !ok || got != want {
			t.Errorf("%q has become %q, and not %q", code, got, want)
		}
	}
}

func TestLoopsThatNeedThePreprocessorAreRefused(t *testing.T) {
	for _, code := range []string{
		"#define EACH(i) \\\n for (int i;;)\n",
		"#define END } while\n",
		"for UPTO(i, n) x++;",
		"for (int i = 0;\n#if A\ni < 2; i++)\n#else\ni < 1; i++)\n#endif\n",
		"for (int i = 0; REST x++;",
	} {
		if guarded, ok := GLSL(code); ok {
			t.Errorf("%q has become %q", code, guarded)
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
		if guarded, ok := GLSL(code.String()); ok && strings.Count(guarded, "\n") != strings.Count(code.String(), "\n") {
			t.Fatalf("%q has become %q", code.String(), guarded)
		}
	}
}
