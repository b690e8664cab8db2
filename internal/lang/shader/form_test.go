package shader

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

func TestFormsAreToldApartByContent(t *testing.T) {
	for text, want := range map[string]Form{
		"// void main() and transition(\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(p, p); }":                                      Shadertoy,
		"#define mainImage(c, p) c = vec4(p, p)":                                                                                      Shadertoy,
		"vec2 mainImage(vec2 p) { return p * ratio; }\nvec4 transition(vec2 uv) { return getToColor(mainImage(uv)); }":                Transition,
		"uniform float iTime;\nvoid mainImage(out vec4 c) { c = vec4(iTime); }\nvoid main() { mainImage(gl_FragColor); }":             Plain,
		"/* {not JSON} */ void main() { gl_FragColor = vec4(1); }":                                                                    Plain,
		"// A licence.\n/*\n{}*/ vec4 transition(vec2 uv) { return vec4(TIME); } void main() { gl_FragColor = transition(vec2(0)); }": ISF,
		computeStart + "writeonly uniform image2D dst; void main() {}":                                                                Compute,
	} {
		p, err := compileText(t, "s.glsl", text)
		testkit.Must(t, err)
		if p.Form != want {
			t.Errorf("got %s, not %s, for\n%s", p.Form, want, text)
		}
	}
}

func TestShadertoyGetsOnlyWhatItReaches(t *testing.T) {
	p, err := compileText(t, "s.frag", `uniform vec3 iResolution;
		uniform float glow; // @default 2 @range 0 3
		vec4 unused() { return texture(iChannel0, iMouse.xy * iTime); }
		void mainImage(out vec4 c, vec2 p) { c = glow * texture(iChannel2, p / iResolution.xy); }`)
	testkit.Must(t, err)
	rows := describeBinding(t, p)
	for _, want := range []string{"iChannel2, sampler2D, input:3, texture", "glow, float, control, 2, range 0 to 3"} {
		if !slices.Contains(rows, want) {
			t.Errorf("%q is not among %q", want, rows)
		}
	}
	if all := strings.Join(rows, "\n"); strings.Contains(all, "iChannel0") || strings.Contains(all, "iTime") {
		t.Errorf("the shader has parameters that it cannot reach:\n%s", all)
	}
}

func TestISFHeaderGivesTheControls(t *testing.T) {
	p, err := compileText(t, "s.fs", `/*{"description": "Does a\nthing.", "INPUTS": [
		{"NAME": "mask", "TYPE": "image"}, {"NAME": "inputImage", "TYPE": "image"},
		{"NAME": "sample", "TYPE": "float", "MIN": 2, "MAX": "6"}, {"NAME": "time", "TYPE": "float", "MIN": 0, "MAX": 1, "DEFAULT": 9},
		{"NAME": "mode", "TYPE": "long", "VALUES": [0, 1], "LABELS": ["Soft, @range 7 8", 2], "DEFAULT": 1}]}*/
		void main() { gl_FragColor = vec4(sample); }`)
	testkit.Must(t, err)
	want := []string{
		"dst, out vec4, output, texture", "inputImage, sampler2D, input:1, texture", "mask, sampler2D, input:2, texture",
		"sample, float, control, 4, range 2 to 6", "time, float, control, 1, range 0 to 1", "mode, int, control, 1, range 0 to 1",
	}
	if diff := cmp.Diff(want, describeBinding(t, p)); diff != "" || p.Notes.Help != "Does a thing." {
		t.Errorf("the help is %q\n%s", p.Notes.Help, diff)
	}
}

func TestISFHeaderMayBeLoose(t *testing.T) {
	p, err := compileText(t, "s.fs", `/* A licence. */
		#version 120
		/*{ // Written by hand.
		"DESCRIPTION": "See http://example.com,]
			and more.", "CREDIT": ["A", "B"], "INPUTS": [
			{"NAME": "steps", "TYPE": "long", "LABEL": 1, "DEFAULT": 2.5, "MIN": 0.5, "MAX": 4.5,},
			{"NAME": "on", "TYPE": "bool", "DEFAULT": 0.5}, // The last.
		],}*/
		void main() { gl_FragColor = vec4(on ? steps : 0); }`)
	testkit.Must(t, err)
	rows := describeBinding(t, p)
	if rows[1] != "steps, int, control, 2, range 0 to 4" || !strings.Contains(rows[2], "control, 1") || p.Notes.Help != "See http://example.com,] and more." {
		t.Errorf("the help is %q, and the parameters are %q", p.Notes.Help, rows)
	}
}

func TestAnISFTargetIsOnlyAPlaceholder(t *testing.T) {
	p, err := compileText(t, "s.fs", `/*{"PASSES": [{"TARGET": "small"}, {}], "IMPORTED": {"mask": {"PATH": "mask.png"}}}*/
		void main() { gl_FragColor = IMG_THIS_PIXEL(small) * IMG_THIS_PIXEL(mask); }`)
	testkit.Must(t, err)
	node, err := binding.Bind("s.fs", p.Kernels(), "")
	testkit.Must(t, err)
	got := map[string]bool{}
	for _, option := range node.Options {
		got[option.Param.Name] = node.IsPlaceholder(option)
	}
	if diff := cmp.Diff(map[string]bool{"small": true, "mask": false}, got); diff != "" {
		t.Error(diff)
	}
}

func TestNumberedTexturesTakeTheirInputs(t *testing.T) {
	p, err := compileText(t, "s.frag", "uniform sampler2D u_tex1, u_tex0;\nvoid main() { gl_FragColor = texture(u_tex0, vec2(0)) - texture(u_tex1, vec2(0)); }")
	testkit.Must(t, err)
	if rows := describeBinding(t, p); !slices.Contains(rows, "u_tex0, sampler2D, input:1, texture") {
		t.Errorf("the parameters are %q", rows)
	}
}

func TestMistakesInAFormNameTheirPlace(t *testing.T) {
	const body = "\nvoid main() { gl_FragColor = vec4(1); }"
	for text, want := range map[string]string{
		"/*{\"INPUTS\": [\n{\"NAME\": \"music\", \"TYPE\": \"audioFFT\"}]}*/" + body:      "s.fs:2: the input music is sound (audioFFT)",
		"/*{\"INPUTS\": [\n\n{\"NAME\": \"a\" \"TYPE\": \"float\"}]}*/" + body:            "s.fs:3: the ISF header is not valid",
		"/*{\"INPUTS\": [{\"NAME\": \"a; float b\", \"TYPE\": \"float\"}]}*/" + body:      "is not a name in GLSL",
		"/*{\"INPUTS\": [{\"NAME\": \"a\", \"TYPE\": \"cube\"}]}*/" + body:                `s.fs:1: the input a has the TYPE "cube"`,
		"/*{}*/\n\nvoid main() { gl_FragColor = sample; }":                                "s.fs:3: error: 'sample' : undeclared",
		"/*{}*/\nvarying float lost;\nvoid main() { gl_FragColor = vec4(lost); }":         "the input lost needs a vertex shader",
		"\nvoid mainImage(out vec4 c, vec2 p) {\n c = oops; }":                            "s.fs:3: error: 'oops'",
		"vec2 mainSound(int i, float t) { return vec2(t); }":                              "s.fs has mainSound, so it makes no picture",
		"float helper() { return 1.; }":                                                   "s.fs has no entry",
		"uniform samplerCube sky;\nvoid main() { gl_FragColor = texture(sky, vec3(1)); }": "s.fs:1: sky is of type samplerCube",
	} {
		_, err := compileText(t, "s.fs", text)
		testkit.WantError(t, err, want)
	}
}

func TestASilentGlslangIsNamed(t *testing.T) {
	t.Setenv(GlslangVariable, "false")
	_, err := Compile(source.FromText("s.frag", "void main() { gl_FragColor = vec4(1); }"))
	testkit.WantError(t, err, "neither a module nor a message")
}

func TestVariablesStartAsZero(t *testing.T) {
	for given, want := range map[string]string{
		"float a, b = f(1, c), d[2], e;":                                       "float a = float(0), b = f(1, c), d[2], e = float(0);",
		"void f(float a, int b) { highp vec2 c; }":                             "void f(float a, int b) { highp vec2 c = vec2(0); }",
		"void f() { for (int i; ;) { mat2 m; } }":                              "void f() { for (int i = int(0); ;) { mat2 m = mat2(0); } }",
		"void f(out highp vec2 a, out int b[2]) {}":                            "void f(out highp vec2 a, out int b[2]) { a = vec2(0);}",
		"void f(out int a, out int b, out int c) { { a = 1; } b = 2; c = c; }": "void f(out int a, out int b, out int c) { a = int(0); c = int(0); { a = 1; } b = 2; c = c; }",
		"struct S { float a; }; uniform float b; S c;":                         "",
		"float f(); void g() { struct T { int a; } t; }":                       "",
		"#define A float a; \\\n float b;\n":                                   "",
	} {
		if got := withZeroedVariables(given); got != want && (want != "" || got != given) {
			t.Errorf("%q became %q", given, got)
		}
	}
}

// TestAnyTextKeepsItsLines runs all that reads a text before and after glslang.
func TestAnyTextKeepsItsLines(t *testing.T) {
	pieces := append(strings.Fields(`uniform buffer struct layout in varying sampler2D float vec2 a iTime main mainImage transition texture gl_FragColor for
		( ) [ ] { } , ; = . 2 \ // /* */ @default " gl_FragData[0] "INPUTS": "PASSES": "IMPORTED": "NAME": "TARGET": "a" null`),
		"\n", "\n#define ", "\n#if ", "\n#endif\n", "\n#version 100\n", "\n#extension ", "void main()", "uniform float iTime;", "in\nvec2\nuv;")
	for range 30 {
		rapid.Check(t, func(t *rapid.T) {
			text := rapid.SampledFrom([]string{"", "/*{", `/*{"IMPORTED":`, "/*{}*/"}).Draw(t, "start") +
				strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(t, "pieces"), " ")
			c := newCompilation(source.FromText("s.fs", text))
			before := len(c.main.lines)
			if err := c.applyForm(); err != nil && !strings.Contains(err.Error(), "s.fs") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			c.main.edit(withZeroedOuterAggregates)
			findDeclarations(c.main, c.main.String()).entryNotes("main")

			own := slices.DeleteFunc(slices.Clone(c.main.lines), func(line textLine) bool { return line.file != 0 })
			if len(own) != before || strings.Count(c.main.String(), "\n") != len(c.main.lines) {
				t.Fatalf("%d lines became %d:\n%s", before, len(own), c.main)
			}
		})
	}
}
