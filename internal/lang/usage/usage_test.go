package usage

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const helpers = `
typedef struct { int across; struct { int down; } inner; long steps[2]; } Shape;
float get(global const float *q, int i) { return q[i]; }
void put(global float *q) { q[0] = 1; }
bool outside(int x, int w) { return x >= w; }
int rows(const Shape *s) { return s->inner.down; }
constant sampler_t unit = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT, whole = CLK_ADDRESS_CLAMP;
`

// factsOf returns the facts about the parameters of a kernel with each body. It has clang parse them all at once.
func factsOf(t testing.TB, parameters string, bodies ...string) (all [][]Facts) {
	t.Helper()
	text := helpers
	for i, body := range bodies {
		text += fmt.Sprintf("kernel void k%d(%s) { int x = get_global_id(0), y = get_global_id(1); int2 p = (int2)(x, y); float v = 0; %s; }\n", i, parameters, body)
	}
	tree := mustParse(t, text)
	for _, function := range tree.Functions() {
		if function.Kernel {
			all = append(all, Of(tree, function))
		}
	}
	return all
}

func mustParse(t testing.TB, text string) *clc.Tree {
	t.Helper()
	tree, err := clc.Parse(source.FromText("k.cl", text), clc.Device{})
	testkit.Must(t, err)
	if tree.Failed {
		t.Fatal(tree.Log)
	}
	return tree
}

// expect checks one fact about the first parameter, for each body.
func expect[T comparable](t *testing.T, parameters string, fact func(Facts) T, cases map[string]T) {
	t.Helper()
	var bodies []string
	for body := range cases {
		bodies = append(bodies, body)
	}
	for i, facts := range factsOf(t, parameters, bodies...) {
		if got := fact(facts[0]); got != cases[bodies[i]] {
			t.Errorf("%s: got %v, want %v", bodies[i], got, cases[bodies[i]])
		}
	}
}

func TestChannels(t *testing.T) {
	expect(t, "global uchar *m, int w, int numChannels", func(f Facts) string { return fmt.Sprint(f.Factor, f.Scalar) }, map[string]string{
		"m[x] = 0": "1", "m[x * 4 + 1] = 0": "4", "int j = x << 2; m[j] = 0": "4", "vstore3((uchar3)0, x, m)": "3", "m[x * numChannels] = 0": "4",
		"m[x / 4 * 4] = 0": "1", "m[(x >> 2) << 2] = 0": "1", "m[x / 4 * 4 * 4] = 0": "4", "m[(y / 2 * w + x / 2) * 4] = 0": "4",
		"((global uchar4 *)m)[x] = 0": "4", "*(global uint *)(m + w) = 0": "4", "m += 3 * x; *m = 0": "3", "m[mad24(y, w, x * 4) + x % 2] = 0": "4",
		"m[y * 640 + x] = 0": "1", "m[clamp(x, 0, w - 1) * 3] = 0": "3", "for (int i = 0; i < w; i++) m[i * 4] = 0": "4",
		"m[x > 3 ? 4 * x : 4 * y] = 0": "4", "for (int k = 0; k < 9; k++) m[(y + k / 3) * w + x + k - k / 3 * 3] = 0": "1",
		"*(global float *)(m + y * w + x * 4) = 0": "1float", "*(global float4 *)(m + y * w + x * 16) = 0": "4float",
	})
}

func TestOnlyRead(t *testing.T) {
	expect(t, "global float *m, global float *o", func(f Facts) bool { return f.OnlyRead }, map[string]bool{
		"m += x; v = m[0]": true, "global float *e = &m[x]; v = *e": true, "v = get(m + 1, 0)": true, "v = vload4(x, m).x": true, "if (m) v = m[0]": true,
		"": false, "put(m); v = m[0]": false, "*m++ = m[1]": false, "v = sincos(m[0], m + 1)": false, "((global int *)m)[x] = m[0]": false,
		"(x ? m : o)[0] = m[1]": false, "global float *all[2] = {m, o}; all[x][0] = m[0]": false, "atomic_xchg(m, m[1])": false,
		"global float *a = m, *b = o; for (int i = 0; i < y; i++) { *b = *a; global float *c = a; a = b; b = c; }": false,
		"global float *a = o; for (int i = 0; i < y; i++) if (m[i] > 0) { a = m; break; } *a = 0":                  false,
	})
}

func TestOnlyWritten(t *testing.T) {
	expect(t, "global float *m, global float *o", func(f Facts) bool { return f.OnlyWritten }, map[string]bool{
		"m[x] = o[x]": true, "put(m)": true, "vstore4((float4)(1), x, m)": true,
		"": false, "v = m[x]": false, "m[x] += 1": false, "m[x]++": false, "m[x] = m[x + 1]": false, "atomic_xchg(m, 1.0f)": false,
		"global float *all[2] = {m, o}; v = all[x][0]": false,
	})
}

func TestSides(t *testing.T) {
	expect(t, "int n, global float *o, int w", func(f Facts) string { return fmt.Sprint(f.Bound, f.IsSide) }, map[string]string{
		"if (x < n) o[x] = 1": "1 true", "if (n <= p.y) return; o[x] = 1": "2 true", "if (outside(x, n)) return; o[x] = 1": "1 true",
		"if (any(p >= (int2)(w, n))) return; o[x] = 1": "2 true", "bool in = x < w && y < n; if (!in) return; o[x] = 1": "2 true",
		"if (y * w + x < n) o[x] = 1": "3 true", "o[x] = o[clamp(y + 1, 0, n - 1)]": "2 true", "for (int i = x; i < n; i += w) o[i] = 1": "1 true",
		"if (get_group_id(0) * 16 + get_local_id(0) < n) o[x] = 1":        "1 true",
		"for (int i = -w; i <= w; i++) o[x] += o[clamp(x + i, 0, n - 1)]": "1 true", "for (int i = -3; i <= 3; i++) if (x + i < n) o[x + i] = 1": "1 true",
		"for (int i = -n; i <= n; i++) if (x + i < get_global_size(0)) o[x + i] = 1": "0 false", "for (int i = -n; i <= n; i++) if (x + i < 99) o[x] = 1": "0 false",
		"if (x - n < 100) o[x] = 1": "0 false",
		"o[x] = x < n":              "1 false", "if (x < n) o[x] = 1; else o[x] = 0": "1 false", "if (x > n) o[x] = 1": "1 false",
		"if (get_local_id(0) < n) o[x] = 1": "0 false", "if (o[x] < n) o[x] = 1": "0 false",
	})
}

func TestReachOfAList(t *testing.T) {
	expect(t, "global const float *m, int n", func(f Facts) string { return fmt.Sprint(f.LeastLength, f.LastIndices) }, map[string]string{
		"v = m[4] + m[2]": "5 [4]", "for (int i = 0; i < 9; i++) v += get(m, i)": "9 [8]", "if (x >= n) return; v = vload4(1, m).x": "8 [7]",
		"for (int j = -1; j <= 1; j++) for (int i = 2; i >= 0; i--) v += m[(j + 1) * 3 + i]": "9 [8]",
		"int i = 0; while (i < 7) { v += m[i]; i += 2; }":                                    "7 [6]",
		"if (n > 1) v = m[8]": "0 [8]", "if (n == 0) return; v = m[8]": "0 [8]", "if (n) { if (v > m[0]) return; } v = m[8]": "0 [8]",
		"if (n) v = 1; v = m[8]": "9 [8]", "for (int i = 0; i < 9; i++) { if (m[i] < 0) break; }": "0 [8]", "v = m[x % 3]": "0 [2]",
		"for (int i = 0; i < n; i++) v += m[i]": "0 [n - 1]", "for (int i = -n; i <= n; i++) v += m[i + n]": "0 [2 * n]",
		"int r = n / 2; for (int i = -r; i <= r; i++) v += m[i + r]": "0 [2 * ((n) / 2)]", "v = m[n]": "0 []", "v = m[x]": "0 []",
	})
}

func TestRows(t *testing.T) {
	describe := func(f Facts) (text string) {
		for _, r := range f.Rows {
			text += fmt.Sprintf("%d: %v, from %v to %v, %v", r.Along, r.Length, r.Low, r.High, r.Walked)
		}
		return text
	}
	expect(t, "global uchar *m, int w, int r", describe, map[string]string{
		"m[mad24(x, w, y)] = 0":                                                    "1: w, from 0 to 0, false",
		"v = m[(y + 2) * (w + 2) + x + 2] - m[y * (w + 2) + x]":                    "2: w + 2, from 0 to 2 * w + 6, false",
		"int at = y * w + x; for (int i = 0; i < r; i++) { v += m[at]; at += w; }": "2: w, from 0 to -1 * w + w * r, true",
		"m[x] = 0": "", "v = m[m[x] * w + x]": "3: w, from 0 to 0, false", "v = m[y * w + x + abs(y) * r]": "2: w, from 0 to 0, false",
	})
}

func TestFieldsOfAStruct(t *testing.T) {
	facts := factsOf(t, "Shape s, global float *o", "Shape t = s; if (x < t.across && y < rows(&s)) o[y * s.steps[1] + x] = 1")[0]
	fields := facts[0].FieldFacts
	if fields["across"].Bound != X || !fields["inner.down"].IsSide || facts[1].Rows[0].Length.String() != "4 * s.steps[1]" {
		t.Errorf("%+v", facts)
	}

	var stored bytes.Buffer
	var loaded []Facts
	testkit.Must(t, gob.NewEncoder(&stored).Encode(facts))
	testkit.Must(t, gob.NewDecoder(&stored).Decode(&loaded))
	if !reflect.DeepEqual(loaded, facts) {
		t.Errorf("gob gives %+v", loaded)
	}
}

func TestAPointerToOneStruct(t *testing.T) {
	expect(t, "constant Shape *s, global float *o", func(f Facts) string { return fmt.Sprint(f.OneStruct, f.FieldFacts["across"].IsSide) }, map[string]string{
		"if (x < s->across) o[x] = s->steps[y]": "true true", "Shape t = s[0]; if (x < t.across) o[x] = (*s).across": "true true",
		"o[x] = s[1].across": "false false", "for (int i = 0; i < y; i++) v += (s++)->across": "false false", "o[x] = s[x].across": "false false",
	})
}

func TestInverseSizes(t *testing.T) {
	expect(t, "float2 s, read_only image2d_t in, float zoom", func(f Facts) Axis { return f.Inverse }, map[string]Axis{
		"read_imagef(in, unit, (convert_float2(p) + 0.5f) * s)": XY, "float2 uv; uv.x = 0; uv.y = y * s.y; read_imagef(in, unit, uv)": Y,
		"read_imagef(in, whole, convert_float2(p) * s)": NoAxis, "read_imagef(in, unit, convert_float2(p) * s * zoom)": NoAxis,
	})
}

func TestOnlyAdded(t *testing.T) {
	expect(t, "float b, global float *o", func(f Facts) bool { return f.OnlyAdded }, map[string]bool{
		"o[x] = o[x] * 2 + b": true, "float c = b; o[x] -= c": true, "o[x] *= b": false, "o[x] *= b - v": false, "o[x] *= 1.0f + b": false, "o[x] = 1 / (o[x] + b)": false, "": false,
	})
}

// The least length of a list in nested loops must be what running the loops gives.
func TestLeastLengthMatchesTheLoops(t *testing.T) {
	type loop struct{ Start, Turns, Step, Factor int }
	draw := rapid.Custom(func(t *rapid.T) loop {
		return loop{rapid.IntRange(-3, 3).Draw(t, "start"), rapid.IntRange(1, 5).Draw(t, "turns"), rapid.IntRange(1, 3).Draw(t, "step"), rapid.IntRange(-4, 4).Draw(t, "factor")}
	})
	var bodies []string
	var want []int
	for seed := range 100 {
		const base = 200
		body := ""
		index := fmt.Sprint(base)
		last := base
		for i, l := range rapid.SliceOfN(draw, 1, 3).Example(seed) {
			end := l.Start + (l.Turns-1)*l.Step
			if (seed+i)%2 == 0 {
				body += fmt.Sprintf("for (int i%d = %d; i%[1]d < %[3]d; i%[1]d += %[4]d) ", i, l.Start, end+l.Step, l.Step)
			} else {
				body += fmt.Sprintf("for (int i%d = %d; %d <= i%[1]d; i%[1]d -= %[4]d) ", i, end, l.Start, l.Step)
			}
			index += fmt.Sprintf(" + i%d * %d", i, l.Factor)
			last += max(l.Start*l.Factor, end*l.Factor)
		}
		bodies = append(bodies, body+"v += m["+index+"]")
		want = append(want, last+1)
	}
	for i, facts := range factsOf(t, "constant float *m", bodies...) {
		if facts[0].LeastLength != want[i] {
			t.Errorf("%s: got %d, want %d", bodies[i], facts[0].LeastLength, want[i])
		}
	}
}

// Generated kernels have thousands of statements.
func TestUnrolledKernelsTakeMemoryInProportion(t *testing.T) {
	for _, statement := range []string{
		"s += in[x * %d + w];", "s += get(in, %d);", "int v%d = v + x; v = v%[1]d / 3; out[v * w] = 0;", "if (x == %d) return;", "if (s > %d) v++; out[v] = s;",
	} {
		cost := func(count int) uint64 {
			text := helpers + "kernel void k(global float *out, global float *in, int w) { int x = get_global_id(0), v = 0; float s = 0;"
			var body strings.Builder
			for i := range count {
				fmt.Fprintf(&body, statement, i)
			}
			tree := mustParse(t, text+body.String()+"}")
			return testkit.Allocated(func() { Of(tree, tree.Decls[len(tree.Decls)-1]) })
		}
		few := cost(40)
		many := cost(320)
		if many > 16*few {
			t.Errorf("%s takes %d bytes 40 times, and %d bytes 320 times", statement, few, many)
		}
	}
}

func TestDeepHelpersEnd(t *testing.T) {
	text := "void f0(global int *m) { m[0] = m[1]; }\n"
	for i := range 40 {
		text += fmt.Sprintf("void f%d(global int *m) { f%d(m); f%[2]d(m + 1); }\n", i+1, i)
	}
	tree := mustParse(t, text)
	if facts := Of(tree, tree.Decls[40]); facts[0].OnlyRead || facts[0].LeastLength < 2 {
		t.Errorf("%+v", facts)
	}
}
