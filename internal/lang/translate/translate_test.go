package translate

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/shader"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

// The tests in app/engine run translations beside GL. These are about the text, and about what is refused.

func TestMain(m *testing.M) { testkit.Main(m) }

func translateSource(t *testing.T, src *source.Source) (*Translation, error) {
	p, err := shader.Compile(src)
	if err != nil {
		return nil, err
	}
	return Program(p, os.DirFS(filepath.Join(testkit.Root(t), "kernels", "include")))
}

func translateText(t *testing.T, name, text string) (*Translation, error) {
	testkit.Need(t, "glslangValidator")
	src, err := source.Options{}.LoadText(name, text)
	testkit.Must(t, err)
	return translateSource(t, src)
}

// parsed requires that clang accepts a translation without a warning.
func parsed(t *testing.T, src *source.Source) *clc.Tree {
	t.Helper()
	tree, err := clc.Parse(src, clc.Device{Extensions: []string{"cl_khr_fp64"}})
	testkit.Must(t, err)
	if tree.Failed || tree.Log != "" {
		t.Fatalf("%s\n%s", src.Explain(tree.Log), src.Flat())
	}
	return tree
}

func TestTranslationKeepsNamesAndLines(t *testing.T) {
	translation, err := translateText(t, "waves.frag", `uniform float gain;
float height(vec2 p) {
    float sum = 0.0;
    for (int i = 0; i < 3; i++) {
        if (p.x > 0.5 && i == 1) continue;
        sum += floor(p.y) * gain;
    }
    return sum > 1.0 ? 1.0 : sum;
}
void mainImage(out vec4 colour, vec2 at) { colour = vec4(height(at)); }`)
	testkit.Must(t, err)
	parsed(t, translation.Source)

	rows := map[int]string{}
	for line := range translation.Source.Lines() {
		if line.File == 0 {
			rows[line.Row] += strings.TrimSpace(line.Text)
		}
	}
	for row, want := range map[int]string{
		2: "static float height(float2 p, float gain) {",
		3: "float sum = 0.0f;",
		4: "for (int i = 0; i < 3; i = i + 1) {",
		5: "if (p.x > 0.5f && i == 1) { continue; }",
		6: "sum = sum + floor(p.y) * gain;",
		8: "return sum > 1.0f ? 1.0f : sum;",
	} {
		if rows[row] != want {
			t.Errorf("line %d is %q, not %q", row, rows[row], want)
		}
	}
}

func TestNamesThatOpenCLReservesAreChanged(t *testing.T) {
	translation, err := translateText(t, "2 rotate.frag", `uniform float local, step, constant;
		struct float4 { float kernel, x; };
		float rotate(float global) { float floor = ceil(global), M_PI = 3., pixel = 1., _1 = 2., glsl_fract = fract(floor); return floor * M_PI * pixel * _1 * glsl_fract; }
		float select(float a) { return a; } float select(int a) { return 1.; }
		void main() { float4 private = float4(local, step); gl_FragColor = vec4(rotate(private.kernel), select(constant), select(1), private.x); }`)
	testkit.Must(t, err)
	parsed(t, translation.Source)

	kernels, err := signature.InTree(parsed(t, source.FromText("out.cl", translation.Standalone(translation.Kernels, "out.cl"))))
	testkit.Must(t, err)
	if len(kernels) != 1 || kernels[0].Index("step") < 0 || kernels[0].Index("local_") < 0 {
		t.Errorf("got %+v", kernels)
	}
}

func TestNamesOfLaterOpenCLVersionsAreChanged(t *testing.T) {
	translation, err := translateText(t, "s.frag", `struct memory_order { float IMG_RO_AQ; };
		float memory_scope_device(float queue_t) { return queue_t; }
		void main() { gl_FragColor = vec4(memory_scope_device(memory_order(gl_FragCoord.x).IMG_RO_AQ)); }`)
	testkit.Must(t, err)
	wantTexts(t, translation, "} shader_memory_order;", "float IMG_RO_AQ_;", "shader_memory_scope_device(float queue_t_)")
}

func wantTexts(t *testing.T, translation *Translation, wanted ...string) {
	t.Helper()
	text := translation.Standalone(translation.Kernels, "out.cl")
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

func TestTablesShortFunctionsAndSharedComponentsAreWrittenAsSuch(t *testing.T) {
	translation, err := translateText(t, "s.comp", `#version 450
layout(local_size_x = 2) in;
writeonly uniform image2D dst;
shared vec2 both;
float twice(float x) { return 2 * x; }
void main() {
    float weights[2] = float[](1, 3);
    both.y = twice(weights[gl_LocalInvocationID.x]);
    imageStore(dst, ivec2(0), both.xyxy);
}`)
	testkit.Must(t, err)
	parsed(t, translation.Source)
	wantTexts(t, translation, "constant float weights[2] = {", "{ return 2.0f * x; }\n", "((local float *)both)[1] = ")
}

func TestLaunchFollowsCopiesOfTheInvocationID(t *testing.T) {
	const start = "#version 450\nlayout(local_size_x = 8) in;\nwriteonly buffer B { float dst[]; };\nuint pick(uvec3 id) { return id.%s; }\nvoid main() { %s }"
	for _, c := range []struct {
		component, body string
		want            int
	}{
		{"x", "ivec3 id = ivec3(gl_GlobalInvocationID); dst[id.x] = 1;", 1},
		{"x", "dst[pick(gl_GlobalInvocationID)] = 1;", 1},
		{"y", "dst[pick(gl_GlobalInvocationID) + gl_GlobalInvocationID.x] = 1;", 2},
		{"x", "uvec3 id = gl_GlobalInvocationID; dst[id.x] = length(vec3(id));", 2},
	} {
		translation, err := translateText(t, "s.comp", fmt.Sprintf(start, c.component, c.body))
		testkit.Must(t, err)
		if got := translation.Kernels[0].Dims; got != c.want {
			t.Errorf("%s has %d dimensions, not %d", c.body, got, c.want)
		}
	}
}

func TestWhatCannotBeTranslatedIsRefusedWithItsLine(t *testing.T) {
	const compute = "#version 450\n#extension GL_KHR_shader_subgroup_arithmetic : require\nlayout(local_size_x = 64) in;\nwriteonly uniform image2D dst; uniform int n;\n" +
		"#define id int(gl_LocalInvocationID.x)\nint sum() { return subgroupAdd(1); }\n"
	const fragment = "#version 450\nuniform sampler2D src;\nout vec4 c;\n\n\n\n"
	const divergent = "cannot translate to OpenCL C: only some invocations"
	for _, c := range []struct{ text, want string }{
		{compute + "void main() {\nif (id > 3) return;\nsubgroupAdd(1); }", "s.glsl:9: " + divergent},
		{compute + "void main() { int a = 0;\nif (id > 3) a = 1;\nif (a > 0) sum(); }", "s.glsl:6: " + divergent},
		{compute + "void main() { for (int i = 0; i < n; i++) {\nsubgroupAdd(1);\nif (i == id) break; } }", "s.glsl:8: " + divergent},
		{compute + "void set(out int a) { a = id; }\nvoid main() { int a; set(a);\nwhile (a-- > 0) subgroupAdd(1); }", "s.glsl:9: " + divergent},
		{compute + "void main() { for (int i = 0; i < n; i++) { if (id > 3) imageStore(dst, ivec2(i), vec4(1));\nif (gl_WorkGroupID.x > 1) sum(); } }", ""},
		{fragment + "void main() {\nc = textureQueryLod(src, gl_FragCoord.xy).xyxy; }", "s.glsl:8: cannot translate"},
		{fragment + "void main() {\nc = gl_PointCoord.xyxy; }", "s.glsl:8: cannot translate to OpenCL C: it reads the built-in variable gl_PointCoord"},
		{"#version 450\nlayout(local_size_z = 2) in;\nwriteonly uniform image2D dst;\nvoid main() {}", "s.glsl:4: cannot translate to OpenCL C: its local_size_z is 2"},
	} {
		_, err := translateText(t, "s.glsl", c.text)
		if c.want == "" {
			testkit.Must(t, err)
		} else {
			testkit.WantError(t, err, c.want)
		}
	}
}

// TestDamagedModulesNeverCrashTheTranslator changes words of two modules that between them have most kinds of instruction. It
// tries 2000 changes to each, or 200000 if KERNELSCOPE_TEST_SEEDS is set.
func TestDamagedModulesNeverCrashTheTranslator(t *testing.T) {
	rounds := 2000
	if os.Getenv("KERNELSCOPE_TEST_SEEDS") != "" {
		rounds *= 100
	}
	for _, name := range []string{"everything.comp", "everything.frag"} {
		for _, flag := range []string{"-g", "-Os"} {
			path := filepath.Join(t.TempDir(), "whole.spv")
			testkit.Run(t, "testdata", "glslangValidator", "-V", "--target-env", "vulkan1.1", flag, name, "-o", path)
			whole := []byte(testkit.Read(t, path))
			src, err := source.FromModule("m.spv", whole)
			testkit.Must(t, err)
			translation, err := translateSource(t, src)
			testkit.Must(t, err)
			parsed(t, translation.Source)

			t.Run(fmt.Sprint(name, flag), func(t *testing.T) {
				t.Parallel()
				random := rand.New(rand.NewPCG(1, 2))
				for range rounds / 2 {
					src, err := source.FromModule("m.spv", damaged(whole, random))
					if err == nil && src.Language == source.GLSL {
						_, err = translateSource(t, src)
					}
					if err != nil {
						testkit.WantError(t, err, "m.spv")
					}
				}
			})
		}
	}
}

// damaged returns a module in which a few operands or opcodes have changed. The instructions keep their lengths, since the
// parser refuses most other damage at once.
func damaged(whole []byte, random *rand.Rand) []byte {
	data := slices.Clone(whole)
	ids := binary.LittleEndian.Uint32(whole[12:])
	for range 1 + random.IntN(3) {
		word := data[4*(5+random.IntN(len(data)/4-5)):]
		old := binary.LittleEndian.Uint32(word)
		choices := []uint32{random.Uint32N(ids), old + 1, old - 1, random.Uint32N(5), random.Uint32()}
		if old>>16 != 0 {
			choices = []uint32{old&^0xffff | random.Uint32N(370), old + 1, old - 1}
		}
		binary.LittleEndian.PutUint32(word, choices[random.IntN(len(choices))])
	}
	return data
}
