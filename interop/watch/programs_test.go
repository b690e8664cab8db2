package watch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/testkit"
)

const (
	kernelHead  = "kernel void k(read_only image2d_t a) { int2 p = 0; int x = get_global_id(0);\n"
	badRead     = "read_imageui(a, p);\n"
	badKernel   = kernelHead + badRead + "}\n"
	wrongAccess = "wrong-image-access"
)

// launch launches the kernel, whose image has a normalised format.
func (s script) launch() script { return s.play("before-launch", 0, []uint64{aKernel}) }

// wantVerdict fails the test unless the build is checked in full, and gives a finding of that kind or none.
func wantVerdict(t *testing.T, b buildInputs, kind string) {
	t.Helper()
	r := withKernel(b.text, b.options, b.folder, b.extensions, b.version).handOver("acquire", 0).launch().report()
	if got := nth(r.Findings, 0).Kind; got != kind || len(r.Unchecked) > 0 {
		t.Errorf("found %q, want %q, with the gaps %v, in %+v", got, kind, r.Unchecked, b)
	}
}

func TestWhatTheSourceShows(t *testing.T) {
	testkit.Slow(t, "it runs clang for each program")
	const (
		head       = kernelHead
		normalised = "constant sampler_t s = CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_NEAREST;\n"
		helper     = "void f(image2d_t a, int n) { int2 p = 0;"
	)
	for kind, texts := range map[string][]string{
		wrongAccess: {
			badKernel,
			"#define GET(p) read_imagei(a, p)\n" + head + "GET(p); }",
			"#define JOIN(x, y) x##y\n" + head + "JOIN(read_image, i)(a, p); }",
			"typedef image2d_t picture; int get(int n, picture b) { return read_imagei((b), (int2)(n)).x; }\n" + head + "get(1, a); }",
			"#ifndef GUARD\n" + head + "get_image_width(a);" + badRead + "}\n#endif",
			"#if A\n" + head + "}\n#else\n" + badKernel + "#endif",
			helper + "if (p.x < n) " + badRead + "}" + head + "f(a, 1); }",
			head + "if (2 > 1) " + badRead + "else read_imagef(a, p); }",
		},
		"normalised-sampler": {
			normalised + head + "read_imagef(a, s, p + 1); }",
			normalised + "void f(sampler_t t, image2d_t b) { read_imagef(b, t, (int2)(0, 1)); }" + head + "f(s, a); }",
		},
		"": {
			helper + "if (n > 0) " + badRead + "}" + head + "f(a, 1); }",
			helper + "n ? read_imageui(a, p).x : 0; }" + head + "f(a, 1); }",
			head + "if (x) " + badRead + "else read_imagef(a, p); }",
			head + "if (0) " + badRead + "}",
			head + "if (1) return;" + badRead + "}",
			head + "if (get_image_channel_data_type(a) == CLK_UNSIGNED_INT8) " + badRead + "}",
			head + "#if INTEGERS\n" + badRead + "#endif\n}",
			"#define read_imageui(a, p) 0\n" + badKernel,
			strings.Replace(badKernel, " k(", " other(", 1) + head + "read_imagef(a, p); }",
			normalised + head + "{ float2 p = 0; read_imagef(a, s, p); } }",
			normalised + head + "const sampler_t s = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST; read_imagef(a, s, p); }",
		},
	} {
		for _, text := range texts {
			wantVerdict(t, buildInputs{text: text}, kind)
		}
	}
}

func TestTheSourceIsPreprocessedAsTheDriverDoes(t *testing.T) {
	testkit.Slow(t, "it runs clang for each program")
	folder := t.TempDir()
	testkit.Write(t, folder, "here.h", "#define N 2\n")
	testkit.Must(t, os.Mkdir(filepath.Join(folder, "my headers"), 0o700))
	testkit.Write(t, folder, "my headers/there.h", "#define N 3\n")
	for _, c := range []struct{ before, condition, options string }{
		{"", "A == 1 && B == 2 && C == 3", `-DA -D B=2 -D C="1 + 2" -w`},
		{"", "!defined(A) && F(2) == 4", `-DA -U A '-DF(x)=(2 * x)'`},
		{"", "cl_khr_fp64 && __OPENCL_VERSION__ == 300 && __OPENCL_C_VERSION__ == 120", ""},
		{"global int n; void f(int *p) { f(&n); }", "__OPENCL_C_VERSION__ == CL_VERSION_2_0", "-cl-std=CL2.0"},
		{"", "__FAST_RELAXED_MATH__", "-cl-fast-relaxed-math"},
		{`#include "here.h"`, "N == 2", ""},
		{"#include <there.h>", "N == 3", `-I "my headers"`},
		{"#include H", "N == 3", `-Imy\ headers -DH=\"there.h\"`},
	} {
		text := fmt.Sprintf("%s\n%s#if %s\n%s#endif\n}", c.before, kernelHead, c.condition, badRead)
		wantVerdict(t, buildInputs{text, c.options, folder, "cl_khr_fp64", "OpenCL 3.0 card"}, wrongAccess)
	}
}

func TestQuotedOptionsComeBackWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringMatching(`[-DIa=() "'\\]{1,8}`), 1, 5).Draw(t, "words")
		options := ""
		for _, word := range words {
			options += strconv.Quote(word) + " "
		}
		if got := splitOptions(options); !slices.Equal(got, words) {
			t.Fatalf("%s gives %q", options, got)
		}
	})
}

func TestWhatCannotBeReadIsNotChecked(t *testing.T) {
	for why, text := range map[string]string{
		"'gone.h' file not found": "#include \"gone.h\"\n" + badKernel,
		"function without a body": kernelHead + badRead + "vendor_read(a); }",
	} {
		r := withKernel(text).launch().report()
		r.wantFinding(t, "use-without-acquire")
		r.wantGap(t, why)
	}
}

func TestWithoutClangTheOtherRulesWork(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv(clc.ClangVariable, "")
	r := withKernel(badKernel).launch().report()
	r.wantFinding(t, "use-without-acquire", "argument 0 of kernel k")
	r.wantGap(t, "read and write their images")
	r.wantGap(t, "apt install clang")
}

func TestTheRulesGoOnWhileClangRuns(t *testing.T) {
	s := sharing("").handOver("acquire", 0)
	s.analyser.running.Lock()
	for range 2 {
		s.buildKernel(badKernel)
		for range 500 {
			s.launch()
		}
	}
	s.play("memory", 0, []uint64{aMemory}) // The handle now names a buffer.
	s.applyReadyChecks()
	if len(s.findings) != 0 || len(s.waiting.order) != 4 || len(s.analyser.analyses) != 1 {
		t.Errorf("there are %d findings, %d waiting checks and %d analyses", len(s.findings), len(s.waiting.order), len(s.analyser.analyses))
	}
	s.analyser.running.Unlock()
	s.report().wantFinding(t, wrongAccess, "texture 1 (GL_TEXTURE_2D) as argument 0 (a)", "(1000)")
}

func TestClangIsNotRunForBuffersThatTheDriverDescribes(t *testing.T) {
	s := newScript().
		play("program", 0, []uint64{aProgram}, "kernel void k(global int *list) {}").
		play("kernel", 0, []uint64{aKernel, aProgram, 1}, "k", "list int*\n").
		play("memory", 0, []uint64{aMemory}).
		play("argument", 0, []uint64{aKernel, 0, aMemory}).
		launch()
	s.wantPass(t)
	if len(s.analyser.analyses) > 0 {
		t.Error("the program was read")
	}
}

func TestAProgramIsReadAgainWhenItsHeaderChanges(t *testing.T) {
	folder := t.TempDir()
	s := sharing("").handOver("acquire", 0)
	for i, header := range []string{kernelHead + "}", badKernel} {
		testkit.Write(t, folder, "k.h", header)
		r := s.buildKernel(`#include "k.h"`, "", folder).launch().report()
		if len(r.Findings) != i || len(r.Unchecked) > 0 {
			t.Errorf("build %d gives %+v", i, r)
		}
	}
}
