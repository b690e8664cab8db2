package instrument

import (
	"fmt"
	"strings"
	"testing"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

// Each body has one access of out. If it is repeatable, the value lists the parameters that it depends on.
func TestWhichAccessesAreRepeatable(t *testing.T) {
	const onData = "data"
	cases := [][2]string{
		{"out[i] = in[i] * b;", ""},
		{"out[min(i, a)] = b;", "a"},
		{"if (i < b) for (int j = 0; j < a; j++) out[j] = 1;", "ab"},
		{"int v[2] = {a, 1}; out[v[i]] = 1;", "a"},
		{"global int *p = out + same(a); *p = 1;", "a"},
		{"out[i] = 1; if (in[i]) return;", ""},
		{"vstore2((int2)(in[0]), a, out);", "a"},
		{"int j; j = a; out[j] = 1;", "a"},
		{"out[in[i]] = 1;", onData},
		{"int j = 0; in[0] ?: (j = -1); out[j] = 1;", onData},
		{"int v[2]; v[0] = 0; out[v[1]] = 1;", onData},
		{"struct { global int *to; } s = {out}; global int *p = s.to; *p = 1;", onData},
		{"out[(int)(i * 0.5f)] = 1;", onData},
		{"if (in[i]) out[i] = 1;", onData},
		{"if (i > f) out[i] = 1;", onData},
		{"in[i] || (out[i] = 1);", onData},
		{"if (in[i]) return; out[i] = 1;", onData},
		{"if (in[i]) goto end; out[i] = 1; end:;", onData},
		{"for (int j = 0;; j++) { out[j] = 1; if (in[j]) break; }", onData},
		{"for (int j = 0; j < 9; j++) { out[j] = 1; if (in[j]) return; }", onData},
		{"int j = 0; do out[j] = 1; while (in[j++]);", onData},
		{"int j = 0; for (int k = 0; k < 2; k++) { out[j] = 1; j = in[k]; }", onData},
		{"int j = 0; if (in[0]) j++; out[j] = 1;", onData},
		{"int j = 0; switch (in[0]) { case 1: j = 2; } out[j] = 1;", onData},
		{"int j = 0; set(&j, in); out[j] = 1;", onData},
		{"int v[1] = {0}; set(v, in); out[v[0]] = 1;", onData},
		{"int v[2] = {0, 0}; v[in[0]] = 5; out[v[1]] = 1;", onData},
		{"int2 v = 0; v.y = in[0]; out[v.y] = 1;", onData},
		{"local int j; j = in[0]; out[j] = 1;", onData},
		{"out[chosen(in)] = 1;", onData},
		{"out[atomic_inc(in)] = 1;", onData},
	}
	text := `int same(int v) { return v; } void set(int *to, global int *from) { *to = *from; }
	    int chosen(global int *in) { if (*in) return 1; return 2; }` + "\n"
	for i, c := range cases {
		text += fmt.Sprintf("kernel void k%d(int a, int b, float f, global int *in, global int *out) { int i = get_global_id(0); %s }\n", i, c[0])
	}
	tree, err := clc.Parse(source.FromText("k.cl", text), clc.Device{})
	testkit.Must(t, err)
	_, table, err := Rewrite(tree, Options{})
	testkit.Must(t, err)

	for i, c := range cases {
		got := "no access"
		for _, site := range table.Sites {
			rest := site.Position.Text[site.Position.Column-1:]
			if site.Position.Line != i+3 || !strings.HasPrefix(rest, "out[") && !strings.HasPrefix(rest, "*p") && !strings.HasPrefix(rest, "vstore") {
				continue
			}
			got = onData
			if site.Repeatable {
				got = []string{"", "a", "b", "ab"}[table.Kernels[fmt.Sprint("k", i)].IndexParams]
			}
		}
		if got != c[1] {
			t.Errorf("%s depends on %q, want %q", c[0], got, c[1])
		}
	}
}
