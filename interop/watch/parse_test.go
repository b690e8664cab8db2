package watch

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// In every case the image has a normalised format.
func TestWhatTheSourceShows(t *testing.T) {
	const (
		head       = "kernel void k(read_only image2d_t a) {\n"
		bad        = "read_imageui(a, p);\n"
		normalised = "sampler_t s = CLK_NORMALIZED_COORDS_TRUE;\n"
	)
	for text, kind := range map[string]string{
		head + bad + "}": "wrong-image-access",
		"#define GET(p) read_imagei(a, p)\n" + head + "GET(0); }":                               "wrong-image-access",
		"int get(int n, image2d_t b) { return read_imagei(b, n).x; }\n" + head + "get(1, a); }": "wrong-image-access",
		"#ifndef GUARD\n" + head + "get_image_width(a);" + bad + "}\n#endif":                    "wrong-image-access",
		normalised + head + "read_imagef(a, s, (int2)(0, 1)); }":                                "normalised-sampler",
		"void f(image2d_t a, int w) { if (x < w) " + bad + "}" + head + "f(a, 1); }":            "wrong-image-access",
		"void f(image2d_t a, int use) { if (use > 0) " + bad + "}" + head + "f(a, 1); }":        "",
		"void f(image2d_t a, int use) { c = use ? " + bad + "}" + head + "f(a, 1); }":           "",
		head + "if (x) " + bad + "else read_imagef(a, p); }":                                    "",
		head + "#if INTEGERS\n" + bad + "#endif\n}":                                             "",
		head + "// " + bad + "}":                                                                      "",
		head + bad + "from_a_header(a); }":                                                            "",
		"#define read_imageui(a, p) 0\n" + head + bad + "}":                                           "",
		"#if A\n" + head + bad + "}\n#else\n" + head + "}\n#endif":                                    "",
		"#if A\n#define GET(i) read_imagei(i, 0)\n#endif\n" + head + "GET(a); }":                      "",
		"kernel void other(image2d_t a) {" + bad + "}\n" + head + "read_imagef(a, p); }":              "",
		normalised + head + "read_imagef(a, s, (float2)((int2)(0, 1).x)); }":                          "",
		normalised + head + "{ int2 p; } float2 p; read_imagef(a, s, p); }":                           "",
		normalised + head + "sampler_t s = CLK_NORMALIZED_COORDS_FALSE; int2 p; read_imagef(a,s,p);}": "",
	} {
		s := withKernel(text).handOver("acquire", 0).play("before-launch", 0, []uint64{aKernel})
		if got := nth(s.report().Findings, 0).Kind; got != kind {
			t.Errorf("found %q, want %q, in:\n%s", got, kind, text)
		}
	}
}

func TestAnySourceCanBeRead(t *testing.T) {
	words := strings.Fields(`kernel void k f M a s ( ) ( ) { } , ; = image2d_t sampler_t int2 read_imagef write_imageui
		/* */ " #define #if #else #endif`)
	words = append(words, "\n", "\n#define M ", "void k(image2d_t a) {", "f(a)", "void f(image2d_t a) {")
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOfN(rapid.SampledFrom(words), 0, 60).Draw(t, "pieces")
		p := &program{text: strings.Join(pieces, " "), kernels: map[string][]parameter{}}
		got := p.parameters("k", 1)
		if len(got) != 1 || len(got[0].accesses) > 0 && !strings.Contains(p.text, "_image") {
			t.Fatalf("got %+v", got)
		}
	})
}

func appendField(data []byte, tag byte, n uint64, bytes []byte) []byte {
	data = append(data, tag)
	data = binary.NativeEndian.AppendUint64(data, n)
	return append(data, bytes...)
}

func TestRecordsAreReadWholeOrNotAtAll(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		numbers := rapid.SliceOf(rapid.Uint64()).Draw(t, "numbers")
		texts := rapid.SliceOf(rapid.String()).Draw(t, "texts")
		list, _ := binary.Append(nil, binary.NativeEndian, numbers)
		data := appendField(nil, 'l', uint64(len(list)), list)
		for _, n := range numbers {
			data = appendField(data, 'n', n, nil)
		}
		for _, text := range texts {
			data = appendField(data, 's', uint64(len(text)), []byte(text))
		}
		data = appendField(data, '.', 0, nil)

		var r record
		if n := r.decode(data[:rapid.IntRange(0, len(data)-1).Draw(t, "cut")]); n != 0 {
			t.Fatalf("a part was read as a record of %d bytes", n)
		}
		if r.decode(append(data, data...)) != len(data) ||
			!slices.Equal(r.numbers, numbers) || !slices.Equal(r.texts, texts) || !slices.Equal(r.lists[0], numbers) {
			t.Fatalf("got %+v", r)
		}
	})
}
