package shader

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// reflectText reflects GLSL as if the driver had reported only the given uniforms.
func reflectText(text string, active ...Uniform) (*Shader, error) {
	return NewText(source.FromText("s.comp", text)).Reflect(Linked{Uniforms: active, Group: [3]int{8, 8, 1}, Has: func(name string) bool { return name == "GL_ARB_known" }})
}

// describeBinding binds a shader, and returns each uniform as "name, type, role, detail".
func describeBinding(t *testing.T, s *Shader) (rows []string) {
	t.Helper()
	n, err := binding.Bind(s.File, []signature.Kernel{s.Kernel()}, "")
	testkit.Must(t, err)
	pass := n.Passes[0]
	for i, p := range pass.Kernel.Params {
		rows = append(rows, strings.TrimSuffix(fmt.Sprintf("%s, %s, %s, %s", p.Name, p.Declared, n.BindText(pass.Args[i]), n.Describe(pass, i)), ", "))
	}
	return rows
}

func TestUniformsBind(t *testing.T) {
	const out = "writeonly uniform image2D dst;\n"
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"images by use": {`layout(RGBA8, binding = 2) uniform image2D a, b, c, d; uniform highp usampler2D e;
			void main() { imageStore(a, imageSize(b), imageLoad(b, p) + imageLoad(c, p)); imageStore(c, p, v); imageAtomicAdd(d, p, 1); }`,
			[]string{"a, rgba8 image2D, output, texture", "b, rgba8 image2D, input:1, texture", "c, rgba8 image2D, inplace:2, texture",
				"d, rgba8 image2D, inplace:3, texture", "e, usampler2D, input:4, texture"}},
		"macros and branches": {`#define JOIN(a, b) a ## b
			#define IMAGE(format, name) \
				layout(JOIN(rgba, format)) writeonly uniform image2D name
			#if __VERSION__ >= 430 && (1 << 3) - 2 * 4 == 0 && defined(GL_ARB_known) && !defined GL_ARB_other
				#ifdef NOT_SET
					IMAGE(8, dst);
				#elif 0x10 == 16u
					IMAGE(16f, dst);
				#else
					IMAGE(32f, dst);
				#endif
			#else
				#if 1
					uniform float wrong;
				#else
					uniform float worse;
				#endif
			#endif`, []string{"dst, rgba16f image2D, output, texture"}},
		"annotations": {out + `// Not this one's. @default 9

			// @range 0 8
			/* @default 3 */
			uniform float a; // @log
			uniform int b, // @default 1 @range 0 2
			            c; // @default 2 @range 0 3
			uniform float d;`,
			[]string{"dst, image2D, output, texture", "a, float, control, 3, range 0 to 8", "b, int, control, 1, range 0 to 2", "c, int, control, 2, range 0 to 3", "d, float, control, 1, range 0 to 4"}},
		"structs, blocks and arrays": {out + `const int N = 2, M = N + 1;
			struct Spot { vec2 at; /* @default 0.25 @range 0 1 */ };
			uniform Spot spots[N];
			layout(std140) uniform One { float[M] taps;
				float gain; } one;
			uniform Two { float gain; bool on; mat2 m; };
			uniform sampler3D neverUsed;`,
			[]string{"dst, image2D, output, texture", "spots_0_at, vec2, control, 0.25, range 0 to 1", "spots_1_at, vec2, control, 0.25, range 0 to 1",
				"taps, float[3], control, 1, range 0 to 4", "One_gain, float, control, 1, range 0 to 4", "gain, float, control, 1, range 0 to 4",
				"on, bool, control, 0, range 0 to 1", "m, mat2, control, 1,0,0,1, range 0 to 4"}},
		"automatic values": {out + `uniform uint anything; uniform float iTime; uniform vec3 iResolution; uniform ivec2 size, tileSize; uniform int nx, ny;
			void main() { ivec2 p = ivec2(gl_GlobalInvocationID.xy); uint y = gl_GlobalInvocationID.y; uvec2 l = gl_LocalInvocationID.xy;
			if (any(greaterThanEqual(p, size)) || p.x >= nx || y >= uint(ny) || l.x < tileSize.x) return; }`,
			[]string{"dst, image2D, output, texture", "anything, uint, control, 1, range 0 to 16", "iTime, float, time", "iResolution, vec3, size", "size, ivec2, size",
				"tileSize, ivec2, control, 8, range 1 to 64", "nx, int, width", "ny, int, height"}},
	} {
		t.Run(name, func(t *testing.T) {
			s, err := reflectText("#version 430\n" + c.text)
			testkit.Must(t, err)
			if diff := cmp.Diff(c.want, describeBinding(t, s)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestInitialisersAreDefaults(t *testing.T) {
	valued := func(path string, length int, values ...float64) Uniform {
		u := Uniform{Path: path, Type: ParseType("float"), Initial: values}
		u.Type.Length = length
		return u
	}
	s, err := reflectText(`#version 430
		writeonly uniform image2D dst;
		uniform float gain = 0, time = 0, dt = 0.1, radius, taps[3] = float[](1, 2, 3);
		uniform float amount = 1; // @default 0.25`,
		valued("amount", 0, 1), valued("dt", 0, float64(float32(0.1))), valued("gain", 0, 0), valued("radius", 0, 0), valued("taps", 2, 1, 2), valued("time", 0, 0))
	testkit.Must(t, err)
	want := []string{"gain, float, control, 0, range 0 to 4", "time, float, time", "dt, float, control, 0.1, range 0 to 4", "radius, float, control, 2, range 0 to 16",
		"taps, float[3], control, 1,2,0, range 0 to 4", "amount, float, control, 0.25, range 0 to 1"}
	if diff := cmp.Diff(want, describeBinding(t, s)[1:]); diff != "" {
		t.Error(diff)
	}
}

func TestHelpAndDimensions(t *testing.T) {
	const out = "writeonly uniform image2D dst;\n"
	for text, want := range map[string]string{
		"// Opens it.\n#version 430\n" + out + "void main() { gl_GlobalInvocationID.x; }":                           "Opens it. 1",
		"#version 430\n// A licence.\n\n" + out + "// Above.\nvoid main() { gl_GlobalInvocationID.xy; }":            "Above. 2",
		"#version 430\n// The output.\n" + out + "void main() { gl_GlobalInvocationID.x; f(gl_WorkGroupID); }":      " 2",
		"#version 430\n" + out + "#if 0\n// Dead.\ngl_GlobalInvocationID.y\n#endif\nvoid main(){gl_WorkGroupID.x;}": " 1",
	} {
		s, err := reflectText(text)
		testkit.Must(t, err)
		if got := fmt.Sprint(s.Notes.Help, " ", s.Dims); got != want {
			t.Errorf("got %q, not %q, from\n%s", got, want, text)
		}
	}
}

func TestWhatIsNotSupportedIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"buffer B { float x[]; } b;":         "s.comp:3: B is a storage buffer",
		"uniform B { float x; } b[2];":       "s.comp:3: B is an array of blocks",
		"uniform image2D many[2]; f(many)":   "s.comp:3: many is an array of image2D",
		"uniform atomic_uint n; f(n)":        "s.comp:3: n is of type atomic_uint",
		"uniform uimage3D cube; f(cube)":     "s.comp:3: cube is of type uimage3D",
		"uniform vec4 table[1000]; f(table)": "s.comp:3: table has 4000 numbers",
		"uniform float deep[9999][9999][2];": "past the limit",
	} {
		_, err := reflectText("#version 430\nwriteonly uniform image2D dst;\n" + text)
		testkit.WantError(t, err, want)
	}
}

func TestLogsNameTheUsersFileAndLine(t *testing.T) {
	dir := t.TempDir()
	header := testkit.Write(t, dir, "lib.glsl", "\nfloat f() { return oops; }\n")
	main := testkit.Write(t, dir, "s.comp", "\ufeff/*\r\n#version 100 */\r\n#version 430 core // ok\r\n#extension GL_GOOGLE_include_directive : require\r\n"+
		"#include \"lib.glsl\"\r\n#line 90\r\nvoid main() { nope(); }\r\n")
	src, err := source.Options{Defines: []string{"A=1"}}.Load(main)
	testkit.Must(t, err)
	text := NewText(src)
	given := text.String()
	if !strings.HasPrefix(given, "#version 430 core\n") || strings.Contains(given, "#line") || strings.Contains(given, "#extension") || !strings.Contains(given, "#define A 1") {
		t.Fatalf("the driver would get:\n%s", given)
	}
	line := func(word string) int { return 1 + strings.Count(strings.Split(given, word)[0], "\n") }
	for _, form := range []string{
		"0:%d(7): error: bad\n0:%d(7): warning: odd\n", "0(%d) : error C1503: bad\n0(%d) : warning C7050: odd\n", "ERROR: 0:%d: bad\nWARNING: 0:%d: odd\n",
	} {
		log := fmt.Sprintf(form, line("oops"), line("nope"))
		got := append(text.Warnings(log), text.Explain(log))
		if diff := cmp.Diff([]string{main + ":7: odd", header + ":2: error: bad\n    float f() { return oops; }"}, got); diff != "" {
			t.Error(diff)
		}
	}
	if got := text.Explain("error: no local size\n"); got != "error: no local size" {
		t.Errorf("a linker's log became %q", got)
	}
}

func TestAnyTextIsReadWithoutAPanic(t *testing.T) {
	words := append(strings.Fields(`uniform buffer struct layout const writeonly image2D sampler2D float int mat3 S a b main imageStore gl_GlobalInvocationID
		( ) [ ] { } , ; = . x < 2 0 / % << ## defined \ // /* */ @default "`),
		"\n", "\n#define ", "\n#define a(", "\n#if ", "\n#else\n", "\n#elif ", "\n#endif\n", "\n#version 430\n", "\n#", "writeonly uniform image2D dst;")
	for range 30 {
		rapid.Check(t, func(t *rapid.T) {
			if s, err := reflectText(strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 60).Draw(t, "words"), " ")); err == nil && len(s.Kernel().Params) != len(s.Uniforms) {
				t.Fatal("a uniform has no parameter")
			}
		})
	}
}

func TestMacrosThatDoubleAreCutShort(t *testing.T) {
	text := "#version 430\nwriteonly uniform image2D dst;\n#define m0(x) x x\n"
	for i := 1; i < 60; i++ {
		text += fmt.Sprintf("#define m%d(x) m%d(m%[2]d(x))\n", i, i-1)
	}
	_, err := reflectText(text + "void main() { m59(a) }")
	testkit.Must(t, err)
}
