package clc

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func mustParse(t testing.TB, text string, device Device) *Tree {
	t.Helper()
	tree, err := Parse(source.FromText("k.cl", text), device)
	testkit.Must(t, err)
	if tree.Failed {
		t.Fatal(tree.Log)
	}
	return tree
}

// withEveryClang runs a test with each installed version of clang.
func withEveryClang(t *testing.T, test func(t *testing.T)) {
	t.Run("default", test)
	for version := oldestClang; version <= newestClang; version++ {
		if path, err := exec.LookPath(fmt.Sprint("clang-", version)); err == nil {
			t.Run(fmt.Sprint(version), func(t *testing.T) {
				t.Setenv(ClangVariable, path)
				test(t)
			})
		}
	}
}

func find(t *testing.T, tree *Tree, kind Kind, name string) *Node {
	t.Helper()
	for _, decl := range tree.Decls {
		for n := range decl.Walk() {
			if n.Kind == kind && n.Name == name {
				return n
			}
		}
	}
	t.Fatalf("there is no %s %q", kind, name)
	return nil
}

func TestTypes(t *testing.T) {
	const text = `
typedef struct { char a; float3 b; short c[3]; } S;
struct __attribute__((packed)) P { char a; int b; };
typedef struct Later Later;
struct Later { struct { int x, y; } inner; union { char c; long l; }; };
typedef enum { A, B = 5, C } E;
typedef float Row[C];
kernel void k(global const S *restrict s, struct P p, constant Later *later, E e, read_write image2d_t rw, local volatile unsigned *u) {
    local Row rows[2];
    local Row *row = rows;
    global const S *both[2];
    typedef uchar4 S;
    S pixel;
    size_t i;
}`
	withEveryClang(t, func(t *testing.T) {
		tree := mustParse(t, text, Device{})
		for _, c := range []struct {
			kind       Kind
			name, want string
			bytes      int
		}{
			{ParmVarDecl, "s", "__global const S *v", 8}, {ParmVarDecl, "p", "struct P v", 5}, {ParmVarDecl, "e", "int v", 4},
			{ParmVarDecl, "later", "__constant struct Later *v", 8}, {ParmVarDecl, "rw", "image2d_t v", 0},
			{ParmVarDecl, "u", "__local volatile uint *v", 8}, {VarDecl, "rows", "float v[2][6]", 48},
			{VarDecl, "row", "__local float (*v)[6]", 8}, {VarDecl, "both", "__global const S *v[2]", 16},
			{VarDecl, "pixel", "uchar4 v", 4}, {VarDecl, "i", "ulong v", 8},
		} {
			typ := find(t, tree, c.kind, c.name).Type
			if got, _ := typ.Declare("v"); got != c.want || typ.Bytes != c.bytes {
				t.Errorf("%s is %q of %d bytes, want %q of %d", c.name, got, typ.Bytes, c.want, c.bytes)
			}
		}

		s := find(t, tree, ParmVarDecl, "s").Type.Elem
		if fields := s.Record.Fields; s.Bytes != 48 || fields[1].Offset != 16 || fields[2].Offset != 32 {
			t.Errorf("S has %d bytes in %+v", s.Bytes, fields)
		}
		if bytes := find(t, tree, ParmVarDecl, "later").Type.Elem.Bytes; bytes != 16 {
			t.Errorf("Later has %d bytes", bytes)
		}
		if find(t, tree, ParmVarDecl, "rw").Type.Access != "read_write" || find(t, tree, VarDecl, "rows").Type.Space != Local {
			t.Error("a qualifier is lost")
		}
	})
}

func TestRangesAndPositions(t *testing.T) {
	const text = `#define AT(p, i) p[i]
float twice(float);
kernel void k(global float4 *out) {
    float   a = 1,   b = as_float(as_int(FLT_MAX));
    #pragma unroll
    for (;;)   AT(out, 0) = /* zero */ (float4)(twice(a));
    do return; while (CLK_FILTER_LINEAR);
}
float twice(float x) { return 2 * x; }`
	withEveryClang(t, func(t *testing.T) {
		tree := mustParse(t, text, Device{})
		var statements []string
		for _, n := range find(t, tree, FunctionDecl, "k").Body().Children[1:] {
			statements = append(statements, tree.TextOf(n))
		}
		if want := []string{"for (;;) out[0] = (float4)(twice(a));", "do return; while (CLK_FILTER_LINEAR);"}; !slices.Equal(statements, want) {
			t.Errorf("the statements are %q", statements)
		}
		if got := tree.TextOf(find(t, tree, CallExpr, "as_int")); !strings.HasPrefix(got, "as_int(0x1.f") || !strings.HasSuffix(got, "f)") {
			t.Errorf("as_int is %q", got)
		}

		call := find(t, tree, CallExpr, "twice")
		if call.Decl == nil || call.Decl.Body() == nil {
			t.Error("a call does not lead to the definition")
		}
		for n, want := range map[*Node]string{call: "k.cl:6:49", find(t, tree, VarDecl, "b"): "k.cl:4:22", find(t, tree, DeclRefExpr, "out"): "k.cl:6:19"} {
			if p := tree.Position(n.At); fmt.Sprint(p.Place(), ":", p.Column) != want {
				t.Errorf("%s is at %+v, want %s", n.Name, p, want)
			}
		}
	})
}

// NVIDIA's compiler reads wrongly through a sampler that is written as flags in a call, so a rewritten call must keep the name.
func TestATopLevelSamplerKeepsItsName(t *testing.T) {
	const text = `const sampler_t soft = CLK_FILTER_LINEAR;
float4 at(sampler_t s, read_only image2d_t m) { return read_imagef(m, soft, (float2)(0)) + at(soft, m); }`
	withEveryClang(t, func(t *testing.T) {
		tree := mustParse(t, text, Device{})
		for _, arg := range []*Node{find(t, tree, CallExpr, "read_imagef").Children[1], find(t, tree, CallExpr, "at").Children[0]} {
			if got := strings.TrimSpace(tree.TextOf(arg)); got != "soft" || arg.Value != 0x20 {
				t.Errorf("the sampler is %q, with the value %d", got, arg.Value)
			}
		}
	})
}

func TestVendorCode(t *testing.T) {
	const text = `
#if defined(cl_nv_test) && NV_VERSION > 2
kernel void k(global int *out) {
    int lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    out[get_global_id(1)] = vendor_magic(lane) + 1;
}
#endif`
	withEveryClang(t, func(t *testing.T) {
		tree := mustParse(t, text, Device{Triple: "nvptx64-nvidia-nvcl", Extensions: []string{"cl_nv_test"}, Macros: "#define NV_VERSION 3\n"})
		if !slices.Equal(tree.Unknown, []string{"vendor_magic"}) || !find(t, tree, CallExpr, "vendor_magic").Parent.Guessed {
			t.Errorf("the unknown functions are %q", tree.Unknown)
		}
		if find(t, tree, CallExpr, "get_global_id").Children[0].Value != 1 {
			t.Error("the statement with the unknown function is lost")
		}
	})
}

// Clang itself is the reference: it evaluates the length of an array.
func TestFoldingAgreesWithClang(t *testing.T) {
	var expression func(depth int) *rapid.Generator[string]
	expression = func(depth int) *rapid.Generator[string] {
		return rapid.Custom(func(t *rapid.T) string {
			if depth == 0 {
				return rapid.SampledFrom([]string{"0", "1", "-3", "7u", "40L", "'a'", "true", "sizeof(int3)", "vec_step(float4)", "(uchar)300"}).Draw(t, "leaf")
			}
			operator := rapid.SampledFrom(strings.Fields("+ - * & | ^ < >= == && || /3+ %5- >>1|")).Draw(t, "operator")
			return fmt.Sprintf("(%s %s %s)", expression(depth-1).Draw(t, "left"), operator, expression(depth-1).Draw(t, "right"))
		})
	}
	var text strings.Builder
	const count = 200
	for i := range count {
		fmt.Fprintf(&text, "constant uchar value%d = %s;\ntypedef char length%[1]d[1 + (uchar)%s];\n", i, expression(1+i%3).Example(i))
	}
	decls := mustParse(t, text.String(), Device{}).Decls
	folded := 0
	for pair := range slices.Chunk(decls, 2) {
		if pair[0].Constant {
			folded++
			if want := int64(pair[1].Type.Len - 1); pair[0].Value != want {
				t.Errorf("%s is %d, want %d", pair[0].Name, pair[0].Value, want)
			}
		}
	}
	if folded < count*3/4 {
		t.Errorf("only %d of %d constants have a value", folded, count)
	}
}

func TestBrokenProgramsGiveATree(t *testing.T) {
	testkit.Slow(t, "it runs clang 60 times")
	pieces := strings.Split(`kernel void k(global int *p) {|float4 v = (float4)(|struct {|typedef|int x|p[x]|)|(|{|}|}|;|;|,|if (x)|else|case 1:|f(|"|'|/*|#if|`+"\n", "|")
	for seed := range 30 {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 14).Example(seed), " ")
		tree, err := Parse(source.FromText("k.cl", pieces[0]+text), Device{})
		testkit.Must(t, err)
		if got := (&Rewriter{Tree: tree}).Program(); got != tree.Text {
			t.Errorf("%q is rewritten as %q", tree.Text, got)
		}
	}
}

func TestMissingClangSaysHowToInstallIt(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv(ClangVariable, "")
	_, err := Parse(source.FromText("k.cl", ""), Device{})
	testkit.WantError(t, err, "k.cl", "apt install clang")
}

func TestPlainImagesAreReadBesideReadWriteImages(t *testing.T) {
	withEveryClang(t, func(t *testing.T) {
		tree := mustParse(t, `kernel void k(read_write image2d_t a, read_only image2d_t b, read_only image3d_t c, sampler_t s) {
			read_imagef(a, s, (int2)0) + read_imagef(a, (int2)0) + read_imagef(c, s, (float4)0);
			read_imageui(b, (int2)0);
		}`, Device{})
		if got := find(t, tree, CallExpr, "read_imageui").Type.Name; got != "uint4" {
			t.Errorf("it returns %s", got)
		}
	})
}
