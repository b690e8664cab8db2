package expression

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func parse(t *testing.T, text string) *clc.Tree {
	t.Helper()
	tree, err := clc.Parse(source.FromText("k.cl", text), clc.Device{})
	testkit.Must(t, err)
	if tree.Failed {
		t.Fatal(tree.Log)
	}
	return tree
}

var (
	wholeMarker = regexp.MustCompile(`\(void\)\("kernelscope marker \d+", \(\w+\)\)`)
	wrapping    = strings.NewReplacer("__extension__({__auto_type_ks_condition=", "<", ";_ks_condition;})", ">")
)

// Each case is the body of a kernel, with the probed line marked by $. In the wanted text, @ is a marker, <(c);@> is a marker
// after the condition c, and there is no white space.
func TestAProbeGoesJustAfterItsLine(t *testing.T) {
	for _, c := range []struct{ body, name, want string }{
		{"int a = 1; int b = 2; $\n x = b;", "b", "inta=1;intb=2;@;x=b;"},
		{"x = min(x, $\n 3);", "x", "x=min(x,3);@;"},
		{"if (x) return; $\n x++;", "x", "if(x){@;return;}@;x++;"},
		{"if (x--) { $\n x++; }", "x", "if(<(x--);@>){x++;}"},
		{"if (x) {\n x++;\n } else { $\n x--; }", "x", "if(x){x++;}else{@;x--;}"},
		{"if (x)\n x++; $\n else\n x--;", "x", "if(x){x++;@;}elsex--;"},
		{"if (x) x++; $\n else x--;", "x", "if(x){x++;@;}else{@;x--;}"},
		{"if (x) x++; else { $\n x--; }", "x", "if(x){x++;@;}else{@;x--;}"},
		{"if (x) { x++; $\n x--; }", "x", "if(<(x);if(!_ks_condition)@>){x++;@;x--;}"},
		{"if (x) return; return; $\n", "x", "if(x){@;return;}@;return;"},
		{"if (x) return;if (x--) { $\n }", "x", "if(x){@;return;}if(<(x--);@>){}"},
		{"do {\n if (x) continue; } while (x--); $\n", "x", "do{if(x)continue;}while(<(x--);@>);"},
		{"if (x) { int t = x; x = t; } $\n", "t", "if(x){intt=x;x=t;@;}"},
		{"\n#pragma unroll\n for (int i = 0; i < 2; i++) $\n x++;", "i", "for(inti=0;i<2;i++){@;x++;}"},
		{"for (int i = 0; i < 2; i++) x++; $\n", "i", "for(inti=0;i<2;i++){x++;@;}"},
		{"while (x) {\n if (x-- == 3) break; $\n }", "x", "while(x){if(x--==3){@;break;}@;}"},
		{"do {\n x--;\n } while (x); $\n", "x", "do{x--;}while(<(x);@>);"},
		{"switch (x) {\n case 1: $\n x++;\n }", "x", "switch(x){case1:{@;x++;}}"},
		{"#define ONE 1\n x++; $\n#undef ONE\n", "ONE", "x++;@;"},
	} {
		text := "kernel void k(int x) {\n" + c.body + "\n}"
		before, _, _ := strings.Cut(text, "$")
		tree := parse(t, strings.Replace(text, "$", "", 1))
		probed, err := Probe(tree, "k", Expression{Text: c.name, Path: "k.cl", Line: strings.Count(before, "\n") + 1})
		if err != nil {
			t.Errorf("%q: %v", c.body, err)
			continue
		}
		body := probed.TextOf(probed.KernelNamed("k").Body())
		got := wrapping.Replace(strings.Join(strings.Fields(wholeMarker.ReplaceAllString(body, "@")), ""))
		if got != "{"+c.want+"}" {
			t.Errorf("%q became %s, want {%s}", c.body, got, c.want)
		}
	}
}

func TestAConditionOnAHeaderIsTestedAfterEachRound(t *testing.T) {
	for _, header := range []string{"for (int i = 0; i < x;)", "for (int i = 0;\n i < x;\n i++)", "int i = 0; while (\n i < x)"} {
		tested, err := Condition(parse(t, "kernel void k(int x) {\n"+header+"\n i++;\n}"), "k", Expression{Text: "i == 3", Path: "k.cl", Line: 2})
		if err != nil {
			t.Errorf("%q: %v", header, err)
		} else if markers := valuesOf(tested, 0); len(markers) != 1 {
			t.Errorf("%q has %d tests", header, len(markers))
		}
	}
}

func TestALineDirectiveRenumbersTheLinesToProbe(t *testing.T) {
	tree := parse(t, "kernel void k(int x) {\n#line 500\nx++;\n}")
	_, err := Probe(tree, "k", Expression{Text: "x", Path: "k.cl", Line: 500})
	testkit.Must(t, err)
}

func TestSideEffectsAreRefusedAndPureCallsAreNot(t *testing.T) {
	tree := parse(t, `void bump(int *p) { ++*p; }
int own(int n) { bump(&n); return n; }
int changes(int *p) { bump(p); return 1; }
int reads(global int *p) { return vload2(0, p).x; }
int writes(global int *p) { return p[0] = 1; }
kernel void k(global int *out, int x, float f) {
    out[0] = own(x) + changes(&x) + reads(out) + writes(out);
}`)
	for text, wantRefusal := range map[string]bool{
		"own(x) + reads(out) + sin(f)": false, "changes(&x)": true, "writes(out)": true, "atomic_inc(out)": true, "fract(f, &f)": true, "(x -= 1)": true,
	} {
		_, err := Probe(tree, "k", Expression{Text: text, Path: "k.cl", Line: 7})
		if refused := err != nil && strings.Contains(err.Error(), "side effects"); refused != wantRefusal || err != nil && !refused {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestAnAcceptedTextStaysInsideItsParentheses(t *testing.T) {
	pieces := []string{"(", ")", "[", "]", "{", "}", "x", ";", "#", "\n", "\r", "/*", "*/", "//", "'", "')'", `"`, `\`, ","}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 6).Draw(t, "pieces"), "")
		accepted, err := oneExpression(text)
		if err != nil {
			return
		}
		whole := "(" + accepted + ")"
		depth := 0
		for at, token := range source.Tokens(whole) {
			depth += map[string]int{"(": 1, ")": -1}[token]
			if (depth == 0) != (at+len(token) == len(whole)) || token == ";" || strings.ContainsAny(token, "\r\n") {
				t.Fatalf("%q was accepted as %q", text, accepted)
			}
		}
	})
}
