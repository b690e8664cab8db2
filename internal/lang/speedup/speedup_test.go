package speedup

import (
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

func parse(t *testing.T, src *source.Source) *clc.Tree {
	t.Helper()
	tree, err := clc.Parse(src, clc.Device{Extensions: []string{"cl_khr_fp64"}})
	testkit.Must(t, err)
	if tree.Failed {
		t.Fatal(tree.Log)
	}
	return tree
}

// checkStatements rewrites a kernel that has each statement on a line of its own. A statement that maps to "" must stay.
func checkStatements(t *testing.T, change func(*clc.Tree, []string) Rewrite, statements map[string]string) {
	t.Helper()
	text := "#define HALF 0.5\ndouble twice(double v) { return v * 2.0; }\n" +
		"kernel void k(global float *out, float x, double d, int i, float4 v) {\n"
	for statement := range statements {
		text += statement + "\n"
	}
	rewritten := change(parse(t, source.FromText("k.cl", text+"}\n")), []string{"k"}).Source
	parse(t, rewritten)

	lines := strings.Split(rewritten.Text, "\n")
	for statement, want := range statements {
		if want == "" {
			want = statement
		}
		if !slices.Contains(lines, want) {
			t.Errorf("%s has not become %s:\n%s", statement, want, rewritten.Text)
		}
	}
}

func TestOnlyLiteralsThatCauseDoubleArithmeticChange(t *testing.T) {
	checkStatements(t, SingleLiterals, map[string]string{
		"out[0] = x * 0.5 + 1.;":          "out[0] = x * 0.5f + 1.f;",
		"out[1] = sin(x * -2e1);":         "out[1] = sin(x * -2e1f);",
		"out[2] = i / 255.0;":             "out[2] = i / 255.0f;",
		"x *= 0.25;":                      "x *= 0.25f;",
		"if (x < 0.1) x = 0;":             "if (x < 0.1f) x = 0;",
		"out[3] = x * HALF;":              "out[3] = x * 0.5f;",
		"out[4] = (int)(x * 3.0);":        "out[4] = (int)(x * 3.0f);",
		"v = (float4)(x * 0.3, 0, 0, 1);": "v = (float4)(x * 0.3f, 0, 0, 1);",
		"out[5] = 1.0 / 3.0;":             "",
		"out[6] = x * 0.5f;":              "",
		"out[7] = d * 0.1;":               "",
		"out[8] = (double)x * 0.1;":       "",
		"out[9] = twice(x * 0.1);":        "",
		"out[10] = twice(d) * 0.1;":       "",
		"out[11] = x * 1e300;":            "",
		"double e = x * 0.1;":             "",
		"d = x * 0.1;":                    "",
		"d += 0.1;":                       "",
		"if (d < 0.1) x = 0;":             "",
		`printf("x * 0.5 %f", x);`:        "",
	})
}

func TestOnlyBuiltInCallsOnFloatsBecomeNative(t *testing.T) {
	checkStatements(t, NativeMaths, map[string]string{
		"out[0] = sin(exp(x));":       "out[0] = native_sin(native_exp(x));",
		"v = pow(v, v);":              "v = native_powr(v, v);",
		"out[1] = sin(d);":            "",
		"out[2] = native_cos(x);":     "",
		"out[3] = asin(x);":           "",
		"{ float log = x; x = log; }": "",
	})
}

func TestEditsNameTheirPlacesAndSkipOtherKernels(t *testing.T) {
	tree := parse(t, source.FromText("k.cl", `float used(float x) { return cos(x); }
kernel void other(global float *out) { *out = sin(*out); }
kernel void k(global float *out) { *out = used(log(*out)); }
`))
	want := []Edit{{"k.cl:1", "cos", "native_cos"}, {"k.cl:3", "log", "native_log"}}
	if got := NativeMaths(tree, []string{"k"}).Edits; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
