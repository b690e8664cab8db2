package signature

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func parse(text string) []Kernel {
	clc.KeepClangReady(clc.Device{})
	kernels, err := Parse(source.FromText("k.cl", text))
	if err != nil {
		panic(err)
	}
	return kernels
}

func TestAnnotationsGoToTheirParameters(t *testing.T) {
	k := parse(`// A licence.

/** Does a thing.
 *  @checks_bounds */
__kernel __attribute__((vec_type_hint(float4))) void k(
    // Above. @default 1
    float a,
    float b, // Beside. @default 2 @range 0 3
    /* @default 3 */ float c, float d) // @default 4
{}`)[0]
	if k.Name != "k" || k.Place != "k.cl:5" || k.Notes.Help != "Does a thing." || !k.Notes.Has("checks_bounds") {
		t.Errorf("%+v", k)
	}
	for i, p := range k.Params {
		if tag, _ := p.Notes.Tag("default"); tag.Text != fmt.Sprint(i+1) || p.Notes.Help != []string{"Above.", "Beside.", "", ""}[i] {
			t.Errorf("%s has %+v", p.Name, p.Notes)
		}
	}
}

func TestDimensions(t *testing.T) {
	for body, want := range map[string]int{
		"get_global_id(0);": 1, "get_global_id(0); // get_global_id(1)\n": 1, "get_global_size(1);": 2, "row();": 2, "ROW;": 2, "get_global_id(axis);": 2,
		"get_global_id(1 - 1);": 1, "if (sizeof(int) == 2) row();": 1,
	} {
		k := parse("#define ROW get_local_id(1)\nint row(void) { return get_global_id(1); }\nkernel void k(int axis) { " + body + " }")[0]
		if k.Dims != want {
			t.Errorf("%q has %d dimensions", body, k.Dims)
		}
	}
}

func TestSpellingDoesNotChangeASignature(t *testing.T) {
	testkit.Slow(t, "it runs clang for each example")
	types := map[string]string{
		"float": "float", "unsigned int": "uint", "const uchar4": "uchar4", "real": "float",
		"__global const float4 * restrict": "float4", "global unsigned char *": "uchar", "__write_only image2d_t": "image2d_t",
	}
	spellings := []string{"float", "unsigned int", "const uchar4", "real", "__global const float4 * restrict", "global unsigned char *", "__write_only image2d_t"}
	rapid.Check(t, func(t *rapid.T) {
		chosen := rapid.SliceOfN(rapid.SampledFrom(spellings), 1, 6).Draw(t, "types")
		var list []string
		for i, spelling := range chosen {
			list = append(list, fmt.Sprintf("%s p%d", spelling, i))
		}
		var text strings.Builder
		for _, word := range strings.Fields("typedef float real ; kernel void k ( " + strings.Join(list, " , ") + ` ) { printf ( "}\"(" ) ; }`) {
			text.WriteString(word + rapid.SampledFrom([]string{" ", "\n", "\t", " /* a, (b */ ", " // kernel void x() {\n"}).Draw(t, "gap"))
		}
		kernels := parse(text.String())
		if len(kernels) != 1 || len(kernels[0].Params) != len(chosen) {
			t.Fatalf("%+v", kernels)
		}
		for i, p := range kernels[0].Params {
			if p.Name != fmt.Sprint("p", i) || p.Type.Element() != types[chosen[i]] || p.Type.Pointer != strings.Contains(chosen[i], "*") {
				t.Fatalf("%s reads as %+v", list[i], p)
			}
		}
	})
}

func TestBrokenSourceInventsNoNames(t *testing.T) {
	testkit.Slow(t, "it runs clang for each example")
	pieces := strings.Split(`kernel void k(|kernel|float|x|global int *p|(|)|){|{|}|[|]|,|;|*|"|'|/*|*/|//|#define|typedef|\|@default|p[4*|get_global_id(|read_imageui(|`+"\n", "|")
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.SampledFrom([]string{"", "kernel void k(global int *p) {", "kernel void k(/**/", "float4 f(float4 c) {"}).Draw(t, "start")
		text := start + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 16).Draw(t, "pieces"), " ")
		for _, k := range parse(text) {
			if k.Name == "" || !strings.Contains(text, k.Name) {
				t.Fatalf("%q has no %q", text, k.Name)
			}
		}
	})
}

func TestReturnBeforeABarrier(t *testing.T) {
	for body, want := range map[string]int{
		"if (x >= n) return; barrier(1);": 3, "if (get_local_id(0) > 9) {\n return; } meet();": 4, "if (OUTSIDE) return; barrier(1);": 3,
		"barrier(1); if (x >= n) return;": 0, "if (n == 0) return; barrier(1);": 0, "if (get_group_id(0) > n) return; barrier(1);": 0,
		"if (x < n) out[x] = 1; barrier(1); return;": 0, "if (x >= n) return; // barrier(1);\n": 0,
	} {
		text := "#define OUTSIDE get_global_id(1) > 4\nvoid meet(void) { barrier(1); }\nkernel void k(global int *out, int n) { int x = get_global_id(0); " + body + " }"
		if k := parse(text)[0]; k.ReturnBeforeBarrierLine != want {
			t.Errorf("%q returns before a barrier at line %d, want %d", body, k.ReturnBeforeBarrierLine, want)
		}
	}
}

func defaultOf(notes Notes) string {
	var texts []string
	for _, tag := range notes.Tags {
		if tag.Name == "default" {
			texts = append(texts, tag.Text)
		}
	}
	return strings.Join(texts, " ")
}

func TestAnnotationsFollowThePreprocessor(t *testing.T) {
	for name, text := range map[string]string{
		"a dead kernel":             "#if 0\nkernel void k(float a /* @default 9 */) {}\n#else\nkernel void k(float a /* @default 1 */) {}\n#endif",
		"a dead parameter":          "kernel void k(\n#ifdef NO\nint a // @default 9\n#else\nfloat a // @default 1\n#endif\n) {}",
		"a branch of comments":      "kernel void k(\n#if 1\n// @default 1\n#else\n// @default 9\n#endif\nfloat a) {}",
		"nested branches":           "#if 1\nkernel void k(\n#if 0\n#if 1\n// @default 9\n#endif\n// @default 9\n#endif\n// @default 1\nfloat a) {}\n#endif",
		"a macro for the keyword":   "#define K kernel __attribute__((vec_type_hint(int))) void\nK k(float a /* @default 1 */) {}",
		"a macro for the name":      "#define K(n) kernel void n##_f\nK(k)(float a /* @default 1 */) {}",
		"a macro for parameters":    "#define BOTH int w, int h\nkernel void k(BOTH, /* @default 1 */ float a) {}",
		"a macro for a type":        "#define LIST(t) global t *\nkernel void k(LIST(int) b /* @default 9 */, LIST(int) a /* @default 1 */) {}",
		"a prototype":               "kernel void k(float a /* @default 9 */);\nkernel void k(float a /* @default 1 */) {}",
		"joined lines":              "kernel void /* one\ntwo */ \\\n k(float a /* @default 1 */) {}",
		"the program's own #line":   "#line 700 \"other.c\"\nkernel void k(float a /* @default 1 */) {}",
		"a function under an #if":   "#if 0\nkernel void old() {}\n#endif\nfloat4 f(float4 c,\n#if 1\nfloat a // @default 1\n#else\nint a\n#endif\n) { return c; }",
		"a function from a macro":   "#define COLOUR float4\nCOLOUR f(COLOUR c, float a /* @default 1 */) { return c; }",
		"a kernel named like step":  "kernel void step(float a /* @default 1 */) {}",
		"a function named like mix": "float4 mix(float4 c, float4 d, float a /* @default 1 */) { return c; }",
	} {
		kernels := parse(text)
		if len(kernels) != 1 || kernels[0].Index("a") < 0 {
			t.Errorf("%s gives %+v", name, kernels)
		} else if got := defaultOf(kernels[0].Params[kernels[0].Index("a")].Notes); got != "1" {
			t.Errorf("%s gives the default %q", name, got)
		}
	}
}

func TestKernelsFromOneMacroKeepTheirOwnComments(t *testing.T) {
	kernels := parse("#define MAKE(name) kernel void name(int x) {}\n// First.\nMAKE(a)\nMAKE(b)\n// Third.\nMAKE(c)")
	for i, want := range []string{"First. k.cl:3", " k.cl:4", "Third. k.cl:6"} {
		if got := kernels[i].Notes.Help + " " + kernels[i].Place; got != want {
			t.Errorf("%s has %q, want %q", kernels[i].Name, got, want)
		}
	}
}

func TestStructsHaveSizesAndFields(t *testing.T) {
	k := parse(`typedef struct { char on; struct { int across, down; } size; float2 at[2]; } Shape;
union Bits { int i; float f; };
kernel void k(Shape shape, constant union Bits *bits) {}`)[0]
	const want = "32 [{on char 0} {size.across int 4} {size.down int 8} {at[0] float2 16} {at[1] float2 24}]"
	if got := fmt.Sprint(k.Params[0].Bytes, " ", k.Params[0].Fields); got != want {
		t.Errorf("the struct is %s", got)
	}
	if bits := k.Params[1]; bits.Bytes != 4 || bits.Fields != nil || bits.Type.String() != "constant Bits*" {
		t.Errorf("the union is %+v", bits)
	}
}

func TestTexelsAreFollowedThroughHelpers(t *testing.T) {
	k := parse(`float4 floats(image2d_t m) { return read_imagef(m, (int2)(0)); }
uint4 bytes(int x, image2d_t m) { return read_imageui(m, (int2)(x)); }
uint4 outer(image2d_t m) { return bytes(get_image_width(m), m); }
kernel void k(image2d_t a, image2d_t b, image2d_t unused, write_only image2d_t dst) {
    write_imagei(dst, (int2)(0), convert_int4(outer(b)) + convert_int4(floats(a)));
}`)[0]
	for i, want := range []string{"f", "ui", "f", "i"} {
		if k.Params[i].Texel != want {
			t.Errorf("%s has the texel %q, want %q", k.Params[i].Name, k.Params[i].Texel, want)
		}
	}
}

func TestFactsOfABody(t *testing.T) {
	facts := map[string]func(Kernel) bool{
		"local float t[99];":                   func(k Kernel) bool { return k.UsesLocalMemory && !k.HasLargePrivateArrays },
		"float t[N][N];":                       func(k Kernel) bool { return k.HasLargePrivateArrays && !k.UsesLocalMemory },
		"float16 t[N];":                        func(k Kernel) bool { return k.HasLargePrivateArrays },
		"float t[N];":                          func(k Kernel) bool { return !k.HasLargePrivateArrays && !k.DependsOnWorkGroup },
		"say();":                               func(k Kernel) bool { return k.Prints && k.DependsOnWorkGroup },
		"int printf_count = get_global_id(1);": func(k Kernel) bool { return !k.Prints && !k.AsksThirdDimension },
		"int z = get_global_id(N / 4);":        func(k Kernel) bool { return k.AsksThirdDimension },
		"int y = get_local_id(1);":             func(k Kernel) bool { return k.LocalIDDims == [2]bool{false, true} },
	}
	for body, holds := range facts {
		if k := parse("#define N 8\nvoid say(void) { printf(\"a\"); }\nkernel void k() { " + body + " }")[0]; !holds(k) {
			t.Errorf("%s gives %+v", body, k)
		}
	}
}
