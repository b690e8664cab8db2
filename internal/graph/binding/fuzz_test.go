package binding

import (
	"bytes"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/kerneltest"
)

// checkNode checks the invariants that the planner and the controls rely on.
func checkNode(t *testing.T, n *Node) {
	t.Helper()
	for _, c := range n.Controls {
		if len(c.Default) != c.Type.Width || c.checkType(c.Default) != nil || !(c.Min <= c.Max) {
			t.Fatalf("control %+v", c)
		}
	}
	for _, pass := range n.AllPasses() {
		if len(pass.Args) != len(pass.Kernel.Params) || pass.Inputs() > maxInputs+len(pass.Args) || pass.Repeat > maxPassRepeat {
			t.Fatalf("pass %+v", pass)
		}
		for i, arg := range pass.Args {
			_ = n.Describe(pass, i)
			if again, err := parseBind(n.BindText(arg)); err != nil || again.Role == "" || arg.Grid.Pixels() > maxVertices {
				t.Fatalf("%+v is spelled %q: %v", arg, n.BindText(arg), err)
			}
		}
	}
}

func FuzzAnnotations(f *testing.F) {
	f.Add("// Help. @resizes @tile 2x2\nkernel void k(" + images + "float gain, // @default 0.5 @range 0 1 @log\n" +
		"float4 tint, /* @color @default 1,1,1 */\nint mode, // @menu a, b\nfloat2 centre, // @point\nsampler_t s) {} // @default linear")
	f.Add("// @then b @size 1/2 @repeat 3 @shortcut c r 0 2\nkernel void a(" + images + "int r) {}\nkernel void b(" + images + "read_only image2d_t o /* @bind earlier:src */) {}\nkernel void c(" + images + "int r) {}")
	f.Add("// @grid 8x8 @draw mesh @init s\nkernel void k(global float4 *pos, global float4 *vel /* @bind state,seed=random */, float dt) {}\nkernel void s(global float4 *pos) {}")
	f.Add("#define AT(p, i) p[4 * (i)]\ntypedef uchar b;\nkernel void k(global const b *in, global b *out, int w, constant float *m, // @default 1,2,1\nint n, local int *l) {" +
		" int x = get_global_id(0), y = get_global_id(1); if (x >= w) return; for (int j = -n; j < n; j++) AT(out, mad24(y, w, x)) += vload4(j, in).x * m[j]; barrier(1); }")
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join("nowhere", "k.cl")
		kernels := kerneltest.Kernels(source.FromText(path, text))
		for _, k := range kernels {
			for _, p := range k.Params {
				if tag, _ := p.Notes.Tag("default"); strings.Contains(tag.Text, "/") {
					t.Skip("a default may name a file, and this one could be any on the machine")
				}
			}
		}
		for _, k := range kernels {
			if n, err := Bind(path, kernels, k.Name); err != nil {
				testkit.WantError(t, err, path)
			} else {
				checkNode(t, n)
			}
		}
	})
}

func FuzzBind(f *testing.F) {
	for _, seed := range []string{"input:2,channels=3,border=2x1", "previous:dst seed=input1", "positions,count=8x8", "state, seed = random", "scratch,count=9", "width:src", "output,white=1023", "progress"} {
		f.Add(seed, uint8(0))
	}
	types := []string{"global float *", "global const uchar4 *", "global int *", "read_only image2d_t ", "read_write image2d_t ", "write_only image2d_t ", "int ", "float2 ", "constant float *", "struct s "}
	f.Fuzz(func(t *testing.T, text string, kind uint8) {
		others := map[bool]string{false: images, true: "global float4 *pos, "}[kind >= 128]
		kernels := kerneltest.Kernels(source.FromText("k.cl", "kernel void k("+others+types[int(kind)%len(types)]+"a) {}"))
		n, err := Bind("k.cl", kernels, "", Override{Param: "a", Tag: signature.Tag{Name: "bind", Text: text, Place: "--bind", By: signature.Flag}})
		if err == nil {
			checkNode(t, n)
		} else if !strings.HasPrefix(err.Error(), "--bind: ") && !strings.HasPrefix(err.Error(), "k.cl:1: ") {
			t.Fatalf("no place is named in: %v", err)
		}
	})
}

func FuzzSet(f *testing.F) {
	for i, seed := range []string{"0.5", "1, 0.5f, 1/3, 1e-2", "(0x10u)", "true", "-128", "{1;2}\n[3 4] # more", "18x18", "4 KiB", "CLK_FILTER_LINEAR|normalized", "0,5\n0,25"} {
		f.Add(seed, uint8(i), uint8(i))
	}
	bases := strings.Fields("float double half int char uchar short ushort uint long ulong")
	f.Fuzz(func(t *testing.T, text string, base, width uint8) {
		kind := signature.Type{Base: bases[int(base)%len(bases)], Width: []int{1, 4, 2, 3, 16}[width%5]}
		c := Control{Name: "v", Type: kind, Color: width >= 128}
		if values, err := c.Parse(text); err == nil {
			// Formatting the bytes that a kernel gets, and parsing that text, must give the same bytes.
			first := make([]byte, kind.Bytes())
			again := make([]byte, kind.Bytes())
			words := []string{}
			Encode(first, kind, values)
			for i := range values {
				words = append(words, FormatScalar(first[i*kind.ScalarBytes():], kind))
			}
			back, err := c.Parse(strings.Join(words, ","))
			Encode(again, kind, back)
			if len(values) != kind.Width || slices.ContainsFunc(values, math.IsNaN) || err != nil || !bytes.Equal(first, again) {
				t.Fatalf("%v as %v is spelled %v, which gives %v, %v", values, kind, words, back, err)
			}
		}
		option := Option{Param: signature.Param{Name: "v", Type: kind}}
		if list, err := option.parseList(text); err == nil && (list.Count < 1 || list.Count > len(text) || len(list.Bytes) != list.Count*kind.Bytes()) {
			t.Fatalf("a list of %d has %d bytes", list.Count, len(list.Bytes))
		}
		if local, err := option.parseLocal(text); err == nil && (local.Count < 1 || local.Count > 1<<30) {
			t.Fatalf("local memory of %d bytes", local.Count)
		}
		if sampling, err := pixel.ParseSampling(text); err == nil {
			if again, err := pixel.ParseSampling(fmt.Sprint(sampling)); err != nil || again != sampling {
				t.Fatalf("%v reads back as %v, %v", sampling, again, err)
			}
		}
	})
}
