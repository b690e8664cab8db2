package signature

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func parse(text string) []Kernel { return Parse(source.FromText("k.cl", text)).Unconfirmed() }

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
	} {
		k := parse("#define ROW get_local_id(1)\nint row(void) { return get_global_id(1); }\nkernel void k(int axis) { " + body + " }")[0]
		if k.Dims != want {
			t.Errorf("%q has %d dimensions", body, k.Dims)
		}
	}
}

func TestSpellingDoesNotChangeASignature(t *testing.T) {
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
	pieces := strings.Split(`kernel void k(|kernel|float|x|global int *p|(|)|){|{|}|[|]|,|;|*|"|'|/*|*/|//|#define|typedef|\|@default|p[4*|get_global_id(|read_imageui(|`+"\n", "|")
	rapid.Check(t, func(t *rapid.T) {
		for range 30 {
			text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 16).Draw(t, "pieces"), " ")
			for _, k := range parse(text) {
				if k.Name == "" || !strings.Contains(text, k.Name) {
					t.Fatalf("%q has no %q", text, k.Name)
				}
			}
		}
	})
}

func TestReturnBeforeABarrier(t *testing.T) {
	for body, want := range map[string]int{
		"if (x >= n) return; barrier(1);": 3, "if (get_local_id(0) > 9) {\n return; } meet();": 4, "if (OUTSIDE) return; barrier(1);": 3,
		"barrier(1); if (x >= n) return;": 0, "if (n == 0) return; barrier(1);": 0, "if (get_group_id(0) > n) return; barrier(1);": 0,
		"if (x < n) out[x] = 1; barrier(1); return;": 0, "if (x >= n) return; // barrier(1);\n": 0, "if (x": 0,
	} {
		text := "#define OUTSIDE get_global_id(1) > 4\nvoid meet(void) { barrier(1); }\nkernel void k(int n) { int x = get_global_id(0); " + body + " }"
		if k := parse(text)[0]; k.ReturnBeforeBarrierLine != want {
			t.Errorf("%q returns before a barrier at line %d, want %d", body, k.ReturnBeforeBarrierLine, want)
		}
	}
}
