package shader

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func compileText(t *testing.T, name, text string) (*Program, error) {
	t.Helper()
	testkit.Need(t, "glslangValidator")
	src, err := source.Options{}.LoadText(name, text)
	testkit.Must(t, err)
	return Compile(src)
}

// computeStart is one line, so that a test's own text starts on line 3.
const computeStart = "#version 430\nlayout(local_size_x = 8) in;\n"

// describeBinding binds a shader, and returns each uniform of its first pass as "name, type, role, detail".
func describeBinding(t *testing.T, p *Program) (rows []string) {
	t.Helper()
	n, err := binding.Bind(p.Source.Name(), p.Kernels(), "")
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
		"images by use": {`layout(rgba8) uniform image2D a, b, c; layout(r32i) uniform iimage2D d; uniform highp usampler2D e;
			void main() { ivec2 p; imageAtomicAdd(d, p, 1); imageStore(c, p, vec4(0)); imageStore(a, imageSize(b), imageLoad(b, p) + imageLoad(c, p)); }`,
			[]string{"a, rgba8 image2D, output, texture", "b, rgba8 image2D, input:1, texture", "c, rgba8 image2D, inplace:2, texture",
				"d, r32i iimage2D, inplace:3, texture", "e, usampler2D, input:4, texture"}},
		"macros and branches": {`#define JOIN(a, b) a ## b
			#define IMAGE(format, name) \
				layout(format) writeonly uniform image2D name
			#if __VERSION__ >= 430 && (1 << 3) - 2 * 4 == 0 && defined(JOIN) && !defined OTHER
				#ifdef NOT_SET
					IMAGE(rgba8, dst);
				#elif 0x10 == 16
					IMAGE(rgba16f, dst);
				#else
					IMAGE(rgba32f, dst);
				#endif
			#else
				#if 1
					uniform float wrong;
				#else
					uniform float worse;
				#endif
			#endif
			#if 0
				uniform float gain; // @default 2
			#else
				uniform float gain; // @default 3
			#endif
			void main() {}`, []string{"dst, rgba16f image2D, output, texture", "gain, float, control, 3, range 0 to 6"}},
		"annotations": {out + `// Not this one's. @default 9

			// @range 0 8
			/* @default 3 */
			uniform float a; // @log
			uniform int b, // @default 1 @range 0 2
			            c; // @default 2 @range 0 3
			uniform float d; void main() {}`,
			[]string{"dst, image2D, output, texture", "a, float, control, 3, range 0 to 8", "b, int, control, 1, range 0 to 2", "c, int, control, 2, range 0 to 3", "d, float, control, 1, range 0 to 4"}},
		"structs, blocks and arrays": {out + `const int N = 2, M = N + 1;
			struct Spot { vec2 at; /* @default 0.25 @range 0 1 */ };
			uniform Spot spots[N];
			layout(std140) uniform One { float[M] taps;
				float gain; } one;
			uniform Two { float gain; bool on; mat2 m; };
			uniform sampler3D neverUsed; void main() {}`,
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
			s, err := compileText(t, "s.comp", computeStart+c.text)
			testkit.Must(t, err)
			if diff := cmp.Diff(c.want, describeBinding(t, s)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestInitialisersAreDefaults(t *testing.T) {
	s, err := compileText(t, "s.comp", computeStart+`writeonly uniform image2D dst;
		uniform float gain = 0, time = 0, dt = 0.1, radius, taps[3] = float[](1, 2, 3);
		uniform float amount = 1; // @default 0.25
		void main() {}`)
	testkit.Must(t, err)
	want := []string{"gain, float, control, 0, range 0 to 4", "time, float, time", "dt, float, control, 0.1, range 0 to 4", "radius, float, control, 2, range 0 to 16",
		"taps, float[3], control, 1,2,3, range 0 to 6", "amount, float, control, 0.25, range 0 to 1"}
	if diff := cmp.Diff(want, describeBinding(t, s)[1:]); diff != "" {
		t.Error(diff)
	}
}

func TestHelpAndDimensions(t *testing.T) {
	const out = "writeonly uniform image2D dst;\n"
	const size = "layout(local_size_x = 8) in;\n"
	for text, want := range map[string]string{
		"// Opens it.\n#version 430\n" + size + out + "void main() { uint x = gl_GlobalInvocationID.x; }":                     "Opens it. 1",
		"#version 430\n// A licence.\n\n" + size + out + "// Above.\nvoid main() { uvec2 p = gl_GlobalInvocationID.xy; }":     "Above. 2",
		"#version 430\n// The output.\n" + out + size + "void main() { uvec3 p = gl_GlobalInvocationID.x + gl_WorkGroupID; }": " 2",
		computeStart + out + "#if 0\n// Dead.\ngl_GlobalInvocationID.y\n#endif\nvoid main(){uint x = gl_WorkGroupID.x;}":      " 1",
	} {
		p, err := compileText(t, "s.comp", text)
		testkit.Must(t, err)
		if got := fmt.Sprint(p.Notes.Help, " ", p.Kernels()[0].Dims); got != want {
			t.Errorf("got %q, not %q, from\n%s", got, want, text)
		}
	}
}

func TestWhatIsNotSupportedIsNamed(t *testing.T) {
	for _, c := range []struct{ declaration, use, want string }{
		{"uniform B { float x; } b[2];", "b[1].x", "s.comp:4: B is an array of blocks"},
		{"uniform sampler2D many[2];", "textureSize(many[1], 0).x", "s.comp:4: many is an array of sampler2D"},
		{"writeonly uniform uimage3D cube;", "imageSize(cube).x", "s.comp:4: cube is of type uimage3D"},
		{"uniform vec4 table[1000];", "table[1]", "s.comp:4: table has 4000 numbers"},
		{"uniform B { float deep[99][99][2]; };", "deep[1][1][1]", "past the limit"},
	} {
		_, err := compileText(t, "s.comp", computeStart+"writeonly uniform image2D dst;\n"+c.declaration+"\nvoid main() { imageStore(dst, ivec2(0), vec4("+c.use+")); }")
		testkit.WantError(t, err, c.want)
	}
}

func TestLogsNameTheUsersFileAndLine(t *testing.T) {
	dir := t.TempDir()
	header := testkit.Write(t, dir, "lib.glsl", "\nfloat f() { return oops; }\n")
	main := testkit.Write(t, dir, "s.comp", "\ufeff/*\r\n#version 100 */\r\n#version 430 core // ok\r\n#extension GL_GOOGLE_include_directive : require\r\n"+
		"#include \"lib.glsl\"\r\n#line 90\r\nvoid main() { nope(); }\r\n")
	src, err := source.Options{Defines: []string{"A=1"}}.Load(main)
	testkit.Must(t, err)
	text := newText(src)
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
