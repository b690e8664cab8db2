package binding

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

func bindBody(parameters, body string) (*Node, error) {
	const helpers = "float get(global float *q) { return q[0]; }\nvoid put(global float *q) { q[0] = 1; }\n#define AT(b) b[0]\n" +
		"float4 at(global const float4 *q, int x, int y, int w) { return q[y * w + x]; }\n"
	text := helpers + "kernel void k(" + parameters + ") { int x = get_global_id(0), y = get_global_id(1); " + body + "; }"
	return Bind("k.cl", signature.Parse(source.FromText("k.cl", text)).Unconfirmed(), "")
}

func TestAPointerIsAListOnlyIfNothingCanWriteIt(t *testing.T) {
	for want, bodies := range map[Role][]string{
		List: {
			"m += x; v = m[0]", "global float *row = m + y; v = row[x]", "global float *e = &m[x]; v = *e", "v = get(m + 1)", "v = vload4(x, m)",
		},
		Output: {
			"global float *row = m + y; row[x] = m[0]", "put(m); v = m[0]", "AT(m) = m[1]", "*m = m[1]", "*m++ = m[1]", "*(m + 1) = m[0]", "if (x) v = m[0]; else *m = 1",
			"vstore4(m[0], x, m)", "global float *e = m++; *e = m[0]", "global float *e = &m[x]; *e += m[0]", "((global int *)m)[x] = m[0]", "v = sincos(m[0], m + 1)",
		},
	} {
		for _, body := range bodies {
			node, err := bindBody(images+"global float *m", body)
			testkit.Must(t, err)
			if got := node.Passes[0].Args[2].Role; got != want {
				t.Errorf("%s: got %s, want %s", body, got, want)
			}
		}
	}
}

func TestAnInputLargerThanTheOutputNeedsABorder(t *testing.T) {
	const buffers, loop = "global const float4 *in, global float4 *out, int width, int r", "for (int i = 0; i < r; i++) "
	for body, cause := range map[string]string{
		"int row = get_global_size(0) + 2 * r; v = in[y * row + x]":            "get_global_size(0) + 2 * r long",
		"int w = width + 2; v = at(in, x, y, w) + at(in, x + 2, y, w)":         "width + 2 long",
		"v = in[(r + width) * (y + 1) + x]":                                    "r + width long",
		loop + "v += in[(y + i) * width + x]":                                  "border=0xN",
		"int at = x; if (x < width) " + loop + "{ v += in[at]; at += width; }": "border=0xN",
	} {
		_, err := bindBody(buffers, body)
		testkit.WantError(t, err, "k.cl:", cause)
		_, err = bindBody(strings.Replace(buffers, "*in", "*in /* @bind input */", 1), body)
		testkit.Must(t, err)
	}
	for _, body := range []string{
		"int i = y * width + x; v = in[(i + width) * 4]", "v = in[(y + r) * width + x]", loop + "v += in[y * width + (x + i + width) % width]",
		"v = in[y * width + x / 8 * (r + 1)]", "int seed = y * (width + 7); v = in[clamp(x + seed % 3, 0, width - 1)]", loop + "v += in[(y / 8 * 8 + i) * width + x]",
		"int row = width + r; out[y * row + x] = in[y * row + x]",
		loop + "v += in[min(y + i, 99) * width + x]", loop + "if (y + i < 99) v += in[(y + i) * width + x]",
		loop + "v += y + i < 99 ? in[(y + i) * width + x] : 0", "for (int i = 0; y + i < 99; i++) v += in[(y + i) * width + x]",
	} {
		if _, err := bindBody(buffers, body); err != nil {
			t.Errorf("%s: %v", body, err)
		}
	}
}

func TestGuessedDefaultsGiveAVisiblePicture(t *testing.T) {
	for body, want := range map[string]float64{"c = c * 2 + brightness": 0, "c += brightness": 0, "c = c * brightness": 1, "c *= 1.0f + brightness": 1, "c = 1 - brightness * c": 1} {
		node, err := bindBody(images+"float brightness", body)
		testkit.Must(t, err)
		if got := node.Controls[0].Default[0]; got != want {
			t.Errorf("%s: starts at %g, want %g", body, got, want)
		}
	}
	node, err := bindBody(images+"constant float *coefficients, int clen", "")
	testkit.Must(t, err)
	if f := node.Controls[0].ListSize; f == nil || f.Of(OptionValue{Count: 9}) != 9 {
		t.Errorf("clen follows %v", f)
	}
}

func TestAnyBodyIsRead(t *testing.T) {
	word := rapid.SampledFrom(strings.Fields("in in[ m m[ ] ( ) * + += = ; , ? & for if x y width r 0 99 float get_global_size(0) get_global_size get put at AT"))
	rapid.Check(t, func(t *rapid.T) {
		_, err := bindBody("global const float4 *in, global float4 *out, global float *m, int width, int r", strings.Join(rapid.SliceOfN(word, 0, 40).Draw(t, "body"), " "))
		if err != nil && !strings.Contains(err.Error(), "k.cl:") {
			t.Fatal(err)
		}
	})
}

func TestOnlyTheOutputsIndexTransposesTheLaunch(t *testing.T) {
	for body, want := range map[string]bool{
		"out[x * width + y] = 0": true, "out[mad24(x, width, y) * 4] = 0": true, "out[x * height + y] = 0": false,
		"int sx = y, sy = x; if (sx < width && sy < height) out[y * width + x] = in[sy * width + sx]": false,
	} {
		node, err := bindBody("global const float *in, global float *out, int width, int height", body)
		testkit.Must(t, err)
		if node.Passes[0].Transposed() != want {
			t.Errorf("%s: want %v", body, want)
		}
	}
}

func TestSizesAndStridesFindTheirPicture(t *testing.T) {
	const buffers = "global const uchar *in, global uchar *out, "
	for _, c := range [][3]string{
		{"read_only image2d_t in, global float4 *out, int in_width", "", "width"},
		{images + "int width, int src_width", "", "width:src"},
		{buffers + "int in_step", "v = in[mad24(y, in_step, x)]", "stride:in"},
		{buffers + "int in_step", "v = in[x] / in_step * in_step", "control"},
		{images + "int w, global float4 *overlay", "v = overlay[y * w + x]", "input:2"},
		{images + "global const ushort4 *image", "", "input:2"},
	} {
		node, err := bindBody(c[0], c[1])
		testkit.Must(t, err)
		if args := node.Passes[0].Args; node.BindText(args[len(args)-1]) != c[2] {
			t.Errorf("%s { %s }: got %s, want %s", c[0], c[1], node.BindText(args[len(args)-1]), c[2])
		}
	}
	node, err := bindBody("global const half *in, global half *out", "vstore_half_rte(vload_half(x * 4 + 1, in), x, out)")
	testkit.Must(t, err)
	if args := node.Passes[0].Args; args[0].Format.Channels != 4 || args[1].Format.Channels != 1 {
		t.Errorf("halves have %v and %v", args[0].Format, args[1].Format)
	}
}
