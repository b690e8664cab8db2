package binding

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

const bodyHelpers = `
float get(global float *q) { return q[0]; }
void put(global float *q) { q[0] = 1; }
float4 at(global const float4 *q, int x, int y, int w) { return q[y * w + x]; }
void fourth(int v, global uchar *p, int n) { p[4 * n] = v; }
void raw(global uchar *q, int m) { q[m] = 0; }
int noise(int x) { x *= 4; return x; }
int place(int x) { int at = x * 4; return at; }
#define FIRST(b) b[0]
#define AT(b, e) b[(e) << 2]
#define HALF(x) ((x) / 2)
#define MACRO (4)
constant int global_step = 4;
constant sampler_t unit = CLK_NORMALIZED_COORDS_TRUE;
`

// bodyCase is a kernel's parameters and body, and what a test expects of it.
type bodyCase struct{ parameters, body, want string }

// withBodies gives kernels that have the same parameters.
func withBodies(parameters string, wants map[string]string) (cases []bodyCase) {
	for _, body := range slices.Sorted(maps.Keys(wants)) {
		cases = append(cases, bodyCase{parameters, body, wants[body]})
	}
	return cases
}

// expectBound binds each kernel, and compares what describe says of it. The kernels are parsed all at once.
func expectBound(t *testing.T, cases []bodyCase, describe func(*Node, Pass) string) {
	t.Helper()
	text := bodyHelpers
	for i, c := range cases {
		text += fmt.Sprintf("kernel void k%d(%s) { int x = get_global_id(0), y = get_global_id(1); int2 p = (int2)(x, y); float4 v = 0; %s; }\n", i, c.parameters, c.body)
	}
	kernels := kernelsIn(text)
	for i, c := range cases {
		node, err := Bind("k.cl", kernels, fmt.Sprint("k", i))
		testkit.Must(t, err)
		if got := describe(node, node.Passes[0]); got != c.want {
			t.Errorf("(%s) { %s }\n got %s\nwant %s", c.parameters, c.body, got, c.want)
		}
	}
}

// rolesAfterTwo lists the roles of all arguments but the first two.
func rolesAfterTwo(n *Node, p Pass) string {
	var roles []string
	for _, arg := range p.Args[2:] {
		roles = append(roles, n.BindText(arg))
	}
	return strings.Join(roles, " ")
}

func TestChannelsOfAScalarBuffer(t *testing.T) {
	expectBound(t, withBodies("global uchar *out, int numChannels, int w", map[string]string{
		"out[x] = 0": "1", "out[x * 4 + 1] = 0": "4", "int j = x << 2; out[j] = 0": "4", "vstore4((uchar4)0, x, out)": "4", "out[x * MACRO] = 0": "4",
		"const int c = 4; int j = (y * w + x) * c; out[j] = 0": "4", "out[global_step * x] = 0": "4", "out[x * numChannels] = 0": "4",
		"int channels = 1; out[x * channels] = 0": "1", "out[(x / 4) * 4] = 0": "1", "out[x / 3 * 3] = 0": "1", "out[(x >> 2) << 2] = 0": "1",
		"out[(x / 4) * 4 * 4] = 0": "4", "int j = y * w + x; j *= 4; out[j] = 0": "4", "fourth(1, out, x)": "4", "raw(out, 4 * x)": "4", "raw(out, x)": "1",
		"AT(out, x) = 0": "4", "((global uchar4 *)out)[x] = 0": "4", "*(global uint *)(out + x) = 0": "4", "out[mad24(x, 4, y)] = 0": "4",
		"global uchar *row = out + y * w; row[4 * x] = 0": "4", "out[y * w + x] = noise(4 * x)": "1", "out[place(x)] = 0": "4", "out[x] = HALF(4 * y)": "1",
		"out += 3 * x; out[0] = 0": "3", "for (int k = 0; k < 9; k++) { int dy = k / 3, dx = k - dy * 3; out[(y + dy) * w + x + dx] = 0; }": "1",
	}), func(_ *Node, p Pass) string {
		if p.Args[1].Role != Channels || p.Args[1].Index != p.Args[0].Format.Channels {
			return fmt.Sprintf("%+v", p.Args)
		}
		return fmt.Sprint(p.Args[0].Format.Channels)
	})
	if node, err := bind("", "global float *out // @channels 4"); err != nil || node.Passes[0].Args[0].Format.Channels != 4 {
		t.Error(node, err)
	}
}

func TestFormatsAndStridesOfBuffers(t *testing.T) {
	expectBound(t, []bodyCase{
		{"global half *out, int k", "vstore_half_rte(0.0f, (y * k + x) * 4 + 1, out)", "rgba16f 1"},
		{"global half *out, int k", "vstore_half(0.0f, y * k + x, out)", "r16f 1"},
		{"global uchar *out, int k", "out[y * k + x * 4] = 0", "rgba8 4"},
		{"global uchar *out, int stride", "out[(y * stride + x) * 4] = 0", "rgba8 1"},
		{"global uchar *out, int step", "*(global float *)(out + y * 4 * step + x * 4) = 0", "r32f 4"},
		{"global float4 *out, int k", "((global float4 *)((global char *)out + y * k))[x] = 0", "rgba32f 16"},
		{"global float4 *out, int k", "out[y * (k / 16) + x] = 0", "rgba32f 16"},
		{"global float4 *out, int k", "out[y * 2 * k + x] = 0", "rgba32f 1"},
	}, func(_ *Node, p Pass) string { return fmt.Sprint(p.Args[0].Format, " ", p.Args[1].Index) })
}

func TestRolesAreGuessedFromTheBody(t *testing.T) {
	const buffers, paint = "global const uchar *in, global uchar *out, ", "write_imagef(dst, p, v)"
	expectBound(t, []bodyCase{
		{images + "int size", "if (y * get_global_size(0) + x < size) {}", "count"},
		{images + "int nx, int ny, int size", "if (x >= nx || p.y >= ny) return; x / size", "width height control"},
		{images + "int2 size, int2 tile_size", "if (x < size.x) {}", "size control"},
		{images + "int split", "if (x < split) v = 1; " + paint, "control"},
		{images + "int a, int n", "if (x < a && y < n) " + paint, "width height"},
		{images + "int2 extent", "if (all(p < extent)) " + paint, "size"},
		{images + "int a /* @default 5 */, int frame", "if (x < a && y < frame) " + paint, "control frame"},
		{images + "float2 a, float b, float c", "read_imagef(src, unit, convert_float2(p) * a) + read_imagef(src, unit, (float2)(x * b, y * c))", "inverse_size inverse_width inverse_height"},
		{images + "uint uiWidth, int oheight, int num_cols, int numRows, int npixels, int pitch, float yaw_pitch", "", "width height width height count stride control"},
		{"int unused, int other, global float *Pin, global float *Pout", "Pout[x] = Pin[x] + Pin[x + 1]", "input:1 output"},
		{images + "global float *a, global float *b, global float *c", "a[x] += b[x] == 1; atomic_xchg(&c[x], 1)", "output list output"},
		{"read_only image2d_t in, global float4 *out, int in_width", "", "width"},
		{images + "int width, int src_width", "", "width width:src"},
		{buffers + "int a, int b", "out[y * a + x] = in[mad24(y, b, x)]", "stride:out stride:in"},
		{buffers + "int a, int b", "out[x] = in[(int)(x * 0.5f + y) * a + x]; v = b", "stride:in control"},
		{buffers + "int a, int b", "int z = get_group_id(0) / a + get_group_id(1) / b", "width height"},
		{buffers + "int in_step", "v = in[x] / in_step * in_step", "control"},
		{buffers + "int a, int b", "if (x < a && y < b) out[x * b + y] = in[x * b + y]", "height width"},
		{images + "int w, global float4 *overlay", "v = overlay[y * w + x]", "width input:2"},
		{images + "global const ushort4 *image", "", "input:2"},
		{"global float4 *pos, float time, int side", "pos[y * side + x] = 0", "width"},
		{"int a, global float4 *pos_back, global float4 *pos_front", "pos_back[x] = pos_front[x]", "previous:pos_back"},
	}, rolesAfterTwo)
}

func TestAPointerIsAListOnlyIfNothingCanWriteIt(t *testing.T) {
	expectBound(t, withBodies(images+"global float *m", map[string]string{
		"m += x; v = m[0]": "list", "global float *row = m + y; v = row[x]": "list", "global float *e = &m[x]; v = *e": "list", "v = get(m + 1)": "list",
		"v = vload4(x, m)": "list", "v = FIRST(m)": "list",
		"global float *row = m + y; row[x] = m[0]": "output", "put(m); v = m[0]": "output", "FIRST(m) = m[1]": "output", "*m = m[1]": "output",
		"*m++ = m[1]": "output", "*(m + 1) = m[0]": "output", "if (x) v = m[0]; else *m = 1": "output", "vstore4((float4)m[0], x, m)": "output",
		"global float *e = m++; *e = m[0]": "output", "global float *e = &m[x]; *e += m[0]": "output", "((global int *)m)[x] = m[0]": "output",
		"v = sincos(m[0], m + 1)": "output",
	}), rolesAfterTwo)
}

func TestABorderFollowsFromTheIndexing(t *testing.T) {
	const buffers, loop = "global const float4 *in, global float4 *out, int width, int r, int in_stride", "for (int i = 0; i <= 2 * r; i++) "
	border := func(_ *Node, p Pass) string {
		size, err := p.BorderOf(0, [][]float64{{3}})
		if err != nil {
			return strings.SplitN(err.Error(), ": ", 3)[2]
		}
		return fmt.Sprint(size.W, size.H)
	}
	expectBound(t, withBodies(buffers, map[string]string{
		"int row = get_global_size(0) + 2 * r; " + loop + "v += in[y * row + x + i]":    "3 0",
		"int row = width + 2 * r; " + loop + "v += in[(y + i) * row + x + r]":           "3 3",
		"int w = width + 2; v = at(in, x, y, w) + at(in, x + 2, y + 2, w)":              "1 1",
		"v = in[clamp(y - 1, 0, 99) * (width + 4) + x]":                                 "2 2",
		loop + "v += in[(y + i) * width + x]":                                           "0 3",
		"int k = y * width + x; if (x < width) " + loop + "{ v += in[k]; k += width; }": "0 3",
		"out[y * width + x] = in[(y + r) * in_stride + x + r]":                          "3 3",
		"v = in[(r + width) * (y + 1) + x]":                                             "its rows are width + r long, and its indexing fits no border of up to 4096 pixels that is the same on both sides; if it needs none, give --bind in=input",
	}), border)

	var none []bodyCase
	for _, body := range []string{
		"int i = y * width + x; v = in[(i + width) * 4]", "v = in[(y + r) * width + x]", loop + "v += in[y * width + (x + i + width) % width]",
		"v = in[y * width + x / 8 * (r + 1)]", "int seed = y * (width + 7); v = in[clamp(x + seed % 3, 0, width - 1)]", loop + "v += in[(y / 8 * 8 + i) * width + x]",
		"int row = width + r; out[y * row + x] = in[y * row + x]", "out[y * width + x] = in[(y + 1) * in_stride + x]",
		loop + "v += in[min(y + i, 99) * width + x]", loop + "if (y + i < 99) v += in[(y + i) * width + x]",
		loop + "v += y + i < 99 ? in[(y + i) * width + x] : 0", "for (int i = 0; y + i < 99; i++) v += in[(y + i) * width + x]",
	} {
		none = append(none, bodyCase{buffers, body, "0 0"})
	}
	none = append(none, bodyCase{strings.Replace(buffers, "*in", "*in /* @bind input */", 1), "v = in[y * (width + 2) + x]", "0 0"})
	expectBound(t, none, border)
}

func TestGuessedDefaultsGiveAVisiblePicture(t *testing.T) {
	expectBound(t, withBodies(images+"float brightness", map[string]string{
		"v = read_imagef(src, p) * 2 + brightness": "0", "v = x; v += brightness": "0", "v = v * brightness": "1", "v *= 1.0f + brightness": "1", "v = 1 - brightness * v": "1",
	}), func(n *Node, _ Pass) string { return fmt.Sprint(n.Controls[0].Default[0]) })
}

func TestAControlFollowsTheListThatItBounds(t *testing.T) {
	const list = images + "constant float *coefficients, "
	expectBound(t, []bodyCase{
		{list + "int clen", "", "9 25"},
		{list + "int q", "for (int i = 0; i < q; i++) v += coefficients[i]", "9 25"},
		{list + "int q", "for (int i = -q; i <= q; i++) v += coefficients[i + q]", "4 12"},
		{list + "int q", "int r = (q - 1) / 2; for (int i = -r; i <= r; i++) v += coefficients[i + r]", "9 25"},
		{list + "int q, int u", "for (int j = 0; j < u; j++) for (int i = 0; i < q; i++) v += coefficients[j * q + i]", "3 5"},
		{list + "int n", "for (int i = 0; i < n; i++) v += vload4(i, coefficients)", "2 6"},
		{list + "int q", "v = coefficients[q]", "free"},
	}, func(n *Node, _ Pass) string {
		if size := n.Controls[0].ListSize; size != nil {
			return fmt.Sprint(size.Of(OptionValue{Count: 9}), size.Of(OptionValue{Count: 25}))
		}
		return "free"
	})
}

func TestTheSuggestedListIsLongEnough(t *testing.T) {
	expectBound(t, []bodyCase{
		{images + "constant float *w", "v = w[1]", "1,2,1"},
		{images + "constant float *w", "v = w[3]", "1/4,1/4,1/4,1/4"},
		{images + "constant int2 *w", "v = w[1].x", "1,1,1,1"},
	}, func(n *Node, _ Pass) string {
		option := n.Options[0]
		_, example, _ := strings.Cut(strings.Fields(ListFlags(option.Param))[1], "=")
		list, err := option.Parse(example, "")
		testkit.Must(t, err)
		testkit.Must(t, CheckLength(option.Param, list))
		testkit.WantError(t, CheckLength(option.Param, OptionValue{Count: 1}), "and the list has 1", example)
		return example
	})
}

func TestOnlyTheOutputsIndexTransposesTheLaunch(t *testing.T) {
	expectBound(t, withBodies("global const float *in, global float *out, int width, int height", map[string]string{
		"out[x * width + y] = 0": "true", "out[mad24(x, width, y) * 4] = 0": "true", "out[x * height + y] = 0": "false",
		"int sx = y, sy = x; if (sx < width && sy < height) out[y * width + x] = in[sy * width + sx]": "false",
	}), func(_ *Node, p Pass) string { return fmt.Sprint(p.Transposed()) })
}
