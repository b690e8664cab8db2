package binding

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/kerneltest"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const images = "read_only image2d_t src, write_only image2d_t dst, "

func bind(above, parameters string) (*Node, error) {
	return Bind("k.cl", kernelsIn(above+"\nkernel void k("+parameters+"\n) {}"), "")
}

func kernelsIn(text string) []signature.Kernel {
	return kerneltest.Kernels(source.FromText("k.cl", text))
}

func TestRoles(t *testing.T) {
	for parameters, want := range map[string]string{
		images + "int p_Width, int imageHeight, int lineWidth, float time, float dt, float2 mouse, sampler_t s": "input output width height control time dt mouse sampler",
		"write_only image2d_t dst, unsigned int anything, read_only image2d_t a":                                "output frame input",
		"global float4 *result, global float4 *pInput0, int stride, int n":                                      "output input stride count",
		"global uchar4 *pixels": "inplace",
		images + "constant float *w, int n, local int *tile, struct s p, global const int *map": "input output list control local struct list",
		"global float4 *pixels, constant float *w, int n":                                       "inplace list count",
		"write_only image2d_t dst, global float2 *pos, global float4 *vel":                      "output state state",
		"global float4 *posIn, global float4 *posOut":                                           "state positions",
		"global float4 *pos, global float4 *vel, global float4 *colour":                         "positions state colors",
		images + "float time // @default 1":                                                     "input output control",
		images + "float t // @bind time":                                                        "input output time",
	} {
		node, err := bind("", parameters)
		testkit.Must(t, err)
		var got []string
		for _, arg := range node.Passes[0].Args {
			got = append(got, string(arg.Role))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s\n got %v, want %s", parameters, got, want)
		}
	}
}

func TestMisspeltAnnotationsGetAWarning(t *testing.T) {
	node, err := bind("// @brief Fine. @check_bounds", images+"float x // @dfeault 0.3 @param x @rang 0 1")
	testkit.Must(t, err)
	if got := strings.Join(node.Warnings, "\n"); len(node.Warnings) != 3 || !strings.Contains(got, "k.cl:2: @dfeault is ignored; did you mean @default?") {
		t.Error(got)
	}
}

func TestTheDescriptionOfAParameterIsNoAnnotation(t *testing.T) {
	const parameters = images + "int TILE, int sample, int shortcut, int resizes"
	node, err := bind("/**\n * @TILE: 16x16\n * @sample: which\n * @shortcut: whether\n * @resizes: how often\n */", parameters)
	testkit.Must(t, err)
	if pass := node.Passes[0]; pass.Tile.W != 0 || pass.ChecksBounds || node.Resizes || len(node.Warnings) > 0 {
		t.Errorf("tile %v, resizes %v, warnings %q", pass.Tile, node.Resizes, node.Warnings)
	}
	node, err = bind("// @tile 4x1", parameters)
	testkit.Must(t, err)
	if node.Passes[0].Tile.W != 4 {
		t.Errorf("tile %v", node.Passes[0].Tile)
	}
}

func TestRefusalsNameThePlace(t *testing.T) {
	for _, c := range [][3]string{
		{"", "read_only image2d_t src", "no output"},
		{"", "read_only image2d_t src, global float *in", "--bind in=output"},
		{"", "global float4 *vel", "--bind vel=positions"},
		{"", "global const float4 *home_pos, global float4 *pos_now", "--bind home_pos=state"},
		{"", images + "write_only image2d_array_t scan", "or a read_only or write_only image3d_t"},
		{"", "global float *a, global float *b", "@bind input"},
		{"", images + "read_only image1d_t line", "cannot bind line"},
		{"", images + "float x // @default 1,2", "one number"},
		{"", images + "uchar x // @default 300", "0 to 255"},
		{"", images + "float x // @range 2 1", "lowest"},
		{"", images + "int x // @color", "float3 or float4"},
		{"", images + "float x // @bind output", "cannot be"},
		{"", images + "global float *x // @bind input:0", "from 1"},
		{"", images + "global float4 *x // @bind input, channels=3", "3 channel"},
		{"", images + "global float *x // @bind input count=3", "takes no count"},
		{"", images + "constant float2 *x // @default 1,2,3", "multiple of 2"},
		{"", images + "local float *x // @default -1", "not a size"},
		{"", images + "sampler_t x // @default cubic", "linear"},
		{"// @then k", images + "float x", "circle"},
		{"// @count 99999999999", "global float4 *pos", "whole number"},
	} {
		_, err := bind(c[0], c[1])
		testkit.WantError(t, err, "k.cl:", c[2])
	}
}

func control(t *testing.T, declaration string) Control {
	t.Helper()
	node, err := bind("", images+declaration)
	testkit.Must(t, err)
	return node.Controls[0]
}

func TestControls(t *testing.T) {
	for declaration, want := range map[string]string{
		"float gain":                              "[1] 0 4 false",
		"float x // @default 0.5f @range -1 1":    "[0.5] -1 1 false",
		"float x // @default 50":                  "[50] 0 100 false",
		"uchar max_val":                           "[255] 0 255 false",
		"float min":                               "[0] 0 4 false",
		"uchar threshold":                         "[128] 0 255 false",
		"float4 x // @DEFAULT (1, 0.5, 0) @color": "[1 0.5 0 1] 0 4 true",
	} {
		if c := control(t, declaration); fmt.Sprint(c.Default, c.Min, c.Max, c.Color) != want {
			t.Errorf("%s gave %+v, want %s", declaration, c, want)
		}
	}
}

func TestValuesReachTheKernelExactly(t *testing.T) {
	floats := control(t, "float4 x")
	shorts := control(t, "short2 x")
	rapid.Check(t, func(t *rapid.T) {
		check := func(c Control, text string, want []byte) {
			values, err := c.Parse(text)
			got := make([]byte, c.Type.Bytes())
			Encode(got, c.Type, values)
			if err != nil || !bytes.Equal(got, want) {
				t.Fatalf("%s gave %v, %v", text, values, err)
			}
		}
		f := rapid.SliceOfN(rapid.Float32Range(-1e30, 1e30), 4, 4).Draw(t, "floats")
		s := rapid.SliceOfN(rapid.Int16(), 2, 2).Draw(t, "shorts")
		want, _ := binary.Append(nil, binary.NativeEndian, f)
		check(floats, fmt.Sprintf("%v,%vf, %v %v", f[0], f[1], f[2], f[3]), want)
		want, _ = binary.Append(nil, binary.NativeEndian, s)
		check(shorts, fmt.Sprint(s), want)
	})
}

func TestAnyAcceptedValueFitsItsType(t *testing.T) {
	c := control(t, "uchar2 x")
	rapid.Check(t, func(t *rapid.T) {
		values, err := c.Parse(rapid.StringMatching(`([-0-9.,e ]|nan|inf|0x|true){0,6}`).Draw(t, "text"))
		if err == nil && (len(values) != 2 || !slices.Equal(c.Clamp(slices.Clone(values)), values)) {
			t.Fatal(values)
		}
	})
}

func TestListsReadAsPeopleSaveThem(t *testing.T) {
	node, err := bind("", images+"constant float *w")
	testkit.Must(t, err)
	dir := t.TempDir()
	want, _ := binary.Append(nil, binary.NativeEndian, []float32{0.25, -2, 30, 4})
	for name, text := range map[string]string{
		"plain.txt": "0.25 -2\n30 4", "sheet.CSV": "\ufeff\"1/4\",-2\r\n\r\n3e1,4,\r\n", "source.h": "{0.25f, -2.0f, // first\n 30, 4};\n# done\n", "w.bin": string(want), "dump": string(want),
	} {
		testkit.Write(t, dir, name, text)
		for _, spelling := range []string{name, "@" + name} {
			if got, err := node.Options[0].Parse(spelling, dir); err != nil || got.Count != 4 || !bytes.Equal(got.Bytes, want) {
				t.Errorf("%s gave %v, %v", spelling, got, err)
			}
		}
	}
	for row, cause := range map[string]string{"3 four": "four", "3,,4": "missing", ",3": "missing", "3,#N/A": "#N/A", "#DIV/0!,3": "#DIV", "0,5;0,25": "decimal"} {
		testkit.Write(t, dir, "bad.txt", "1 2\n"+row)
		_, err = node.Options[0].Parse("bad.txt", dir)
		testkit.WantError(t, err, "bad.txt: line 2", cause)
	}
}

func TestAnyBindingIsRefusedOrHasAnOutput(t *testing.T) {
	word := rapid.SampledFrom(strings.Fields("input output inplace previous state positions list table a b 2 0 channels=1 channels=3 count=5 count=2x2 seed=1 seed=random border=1 border=0x2 white=300 stride width = x"))
	types := rapid.SampledFrom([]string{"global float *", "global const float4 *", "global int *", "read_only image2d_t ", "read_write image2d_t ", "write_only image2d_t ", "int ", "constant float *"})
	rapid.Check(t, func(t *rapid.T) {
		var params []string
		for _, name := range []string{"a", "b"} {
			params = append(params, fmt.Sprintf("%s%s /* @bind %s */", types.Draw(t, "type"), name, strings.Join(rapid.SliceOfN(word, 0, 3).Draw(t, "words"), ",")))
		}
		node, err := bind("", strings.Join(params, ",\n"))
		if err != nil && !strings.Contains(err.Error(), "k.cl:") || err == nil && len(node.Outputs) == 0 {
			t.Fatal(node, err)
		}
	})
}
