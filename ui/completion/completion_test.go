package completion

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

var libraries = map[source.Language]func() (BuiltInSymbols, error){
	source.OpenCL: sync.OnceValues(func() (BuiltInSymbols, error) { return LoadLibrary(source.OpenCL) }),
	source.GLSL:   sync.OnceValues(func() (BuiltInSymbols, error) { return LoadLibrary(source.GLSL) }),
}

const (
	header = "#define TWICE(x) (2 * (x))\nfloat soften(float v);\ntypedef struct { float radius, reach; } Ball;\nfloat soften(float v) { return v; }\n"
	// inKernel leaves a kernel open, as it is while its body is typed.
	inKernel = "#include \"util.h\"\nvoid other(int strange) { int stray; }\n" +
		"__attribute__((reqd_work_group_size(8, 8, 1))) kernel void paint(global float4 *pixels, // @range 0 1\n float strength) {\n" +
		"int across = get_global_id(0), down = max(1, 2);\nBall ball;\n"
	inShadertoy = "uniform Block { float glow; };\nvoid mainImage(out vec4 fragColor, in vec2 fragCoord) {\n"
)

// programAt returns a program whose cursor is at the | in the text, or else at its end.
func programAt(t *testing.T, text string) (p *Program, cursor int) {
	t.Helper()
	before, after, _ := strings.Cut(text, "|")
	files := []source.File{{Path: "my.cl", Text: before + after}, {Path: "util.h", Text: header}}
	if strings.HasPrefix(text, inShadertoy) {
		files = []source.File{{Path: "my.frag", Text: before + after}}
	}
	library, err := libraries[LanguageOf(files)]()
	testkit.Must(t, err)
	return NewProgram(files, library), len(before)
}

func TestTheFirstChoice(t *testing.T) {
	for text, want := range map[string]string{
		inKernel + "str":                    "float strength",
		inKernel + "x = pix|;\n}":           "global float4 *pixels",
		inKernel + "x = dow":                "int down",
		inKernel + "for (int round_; round": "", // It is a whole name already.
		inKernel + "ball.rea":               "float reach",
		inKernel + "sof":                    "float soften(float v)",
		inKernel + "TWI":                    "#define TWICE(x)",
		inKernel + "x = global_si":          "size_t get_global_size(uint",
		inKernel + "x = read_imagef|(":      "",
		inKernel + "CLK_FILTER_L":           "#define CLK_FILTER_LINEAR",
		inKernel + "const floa":             "float",
		inKernel + "float le":               "", // A new name is being declared.
		inKernel + "// the str":             "",
		inKernel + "printf(\"str|\");":      "",
		inKernel + "x = 1e":                 "",
		inKernel + "}\nx = stre":            "",
		inKernel + "// @ra":                 "range LOW HIGH",
		inKernel + "/* @bind pos| */":       "positions",
		inKernel + "// @draw g":             "glow",
		inKernel + "// @then ":              "kernel void paint(",
		inShadertoy + "x = iRes":            "vec3 iResolution",
		inShadertoy + "x = fragCoo":         "in vec2 fragCoord",
		inShadertoy + "x = glo":             "float glow",
		inShadertoy + "x = gl_FragCoo":      "vec4 gl_FragCoord",
		inShadertoy + "x = texelFet":        "vec4 texelFetch(sampler2D, ivec2, int)",
	} {
		p, cursor := programAt(t, text)
		got := ""
		if choices := p.Complete(cursor); choices.Expected {
			got = choices.Symbols[0].Declaration()
		}
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("after %q the first choice is %q, not %q", text[strings.LastIndex(text[:cursor], "\n"):], got, want)
		}
	}
}

// parametersNames matches the names that some versions of clang's header have and others lack.
var parametersNames = regexp.MustCompile(` (x|y|a|minval|maxval|image|sampler|coord)\b`)

func TestTheSignatureOfTheCallAroundTheCursor(t *testing.T) {
	for text, want := range map[string]string{
		inKernel + "soften(":                            "0 float soften(float v)",
		inKernel + "read_imagef(src, s, (int2)(1, 2":    "2 float4 read_imagef(read_only image2d_t, sampler_t, int2)",
		inKernel + "clamp(soften(a[1]), /* , */ |, 2);": "1 float clamp(float, float, float)",
		inKernel + "soften(1) + (":                      "",
		inKernel + "soften(1; x":                        "",
		inKernel + "}\nfloat length(":                   "",
		inShadertoy + "texture(iChannel0, ":             "1 vec4 texture(sampler2D, vec2",
	} {
		p, cursor := programAt(t, text)
		got := ""
		if call := p.CallAt(cursor); len(call.Overloads) > 0 {
			got = fmt.Sprint(call.Argument, " ", parametersNames.ReplaceAllString(call.Overloads[0].Declaration(), ""))
		}
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("in %q the call is %q, not %q", text[strings.LastIndex(text, "\n"):], got, want)
		}
	}
}

func TestOverloadsOfEveryWidthAreListedOnce(t *testing.T) {
	p, cursor := programAt(t, inKernel+"dot(")
	overloads := p.CallAt(cursor).Overloads
	if len(overloads) > 6 || !strings.HasPrefix(overloads[1].Declaration(), "float dot(floatN") {
		t.Errorf("the overloads are %v", overloads)
	}
}

func TestDefinition(t *testing.T) {
	for text, want := range map[string]string{
		inKernel + "x = stren|gth":                    "my.cl:4:8",
		inKernel + "{ int down; }\nx = down":          "my.cl:5:32",
		inKernel + "{ int down;\nx = |down }":         "my.cl:7:7",
		inKernel + "soften|(1)":                       "util.h:4:7",
		inKernel + "ball.reach":                       "util.h:3:32",
		inKernel + "Ball":                             "util.h:3:41",
		inKernel + "// @then paint":                   "my.cl:3:60",
		strings.Replace(inKernel, "util", "ut|il", 1): "util.h:1:1",
		inKernel + "x = stray":                        "stray is not declared",
		inKernel + "x = cross":                        "cross is built in",
	} {
		p, cursor := programAt(t, text)
		place, err := p.Definition(cursor)
		got := fmt.Sprintf("%s:%d:%d", place.File.Path, place.Line, place.Column)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("the definition is at %q, not %q", got, want)
		}
	}
}

func TestEveryAnnotationOfTheManualIsOffered(t *testing.T) {
	p, cursor := programAt(t, "// @")
	offered := p.Complete(cursor).Symbols
	manual := testkit.Read(t, filepath.Join(testkit.Root(t), "docs", "kernels.md"))
	rows := regexp.MustCompile("(?m)^\\|[\\w ]*\\| `@([a-z_]+)").FindAllStringSubmatch(manual, -1)
	if len(rows) == 0 {
		t.Fatal("the manual has no table of annotations")
	}
	for _, row := range rows {
		if !slices.ContainsFunc(offered, func(s Symbol) bool { return s.Name == row[1] }) {
			t.Errorf("@%s is not offered", row[1])
		}
	}
}

func TestAnyTextGivesPlacesWithinIt(t *testing.T) {
	pieces := strings.Split("a|bc|int |struct |enum |for|layout|#define |#|(|)|{|}|[|]|,|;|*|.|=|\"|//|/*|@|@bind |\n|\\|é| ", "|")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30).Draw(t, "pieces"), "")
		p := NewProgram([]source.File{{Path: "my.cl", Text: text}}, nil)
		for cursor := range text + " " {
			choices := p.Complete(cursor)
			call := p.CallAt(cursor)
			place, _ := p.Definition(cursor)
			if choices.Start > cursor || choices.End < cursor || call.Start > cursor || place.Line > 1+strings.Count(text, "\n") {
				t.Fatalf("at %d there are %+v, %+v and %+v", cursor, choices, call, place)
			}
		}
	})
}
