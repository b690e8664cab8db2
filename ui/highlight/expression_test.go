package highlight

import (
	"strings"
	"testing"
)

func TestVariableAt(t *testing.T) {
	const line = "\tRay r = mix(rays[i + n[0]].dir.x, m->sum, 1.5f).y; // rest"
	kinds := Classify("a.cl", line)[0]
	for start, want := range map[string]string{
		"r =": "r", "rays": "rays[i + n[0]]", "i + ": "i", "n[0": "n[0]", "dir": "rays[i + n[0]].dir", "x,": "rays[i + n[0]].dir.x",
		"m->": "m", "sum": "m->sum", "Ray": "", "mix": "", "1.5": "", "y;": "", "rest": "", "=": "",
	} {
		before, _, _ := strings.Cut(line, start)
		column := ColumnAfter(before, 0)
		if got := VariableAt(line, kinds, column); got != want {
			t.Errorf("the variable at %q is %q, not %q", start, got, want)
		}
	}
}

func TestIsExpression(t *testing.T) {
	for text, want := range map[string]bool{
		"sum": true, "dot(d, d) <= 1.0f": true, "-a[i] == b": true, "get_global_id(0)": true, "(float)n / 2": true,
		"": false, "float4": false, "return": false, "1.0f": false, "a = b": false, "a +": false, "f(a": false, "int n": false, "a;": false,
	} {
		if IsExpression("a.cl", text) != want {
			t.Errorf("IsExpression(%q) is %v", text, !want)
		}
	}
}
