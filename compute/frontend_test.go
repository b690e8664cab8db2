package compute

import (
	"encoding/binary"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/kernels"
)

func compile(t *testing.T, c *Context, text string) *Program {
	t.Helper()
	p, err := c.Compile(source.FromText("k.cl", text))
	testkit.Must(t, err)
	t.Cleanup(p.Close)
	return p
}

func TestOnlyReservedNamesAreAskedOfTheDriver(t *testing.T) {
	for text, want := range map[string]string{
		"#ifndef __MY_H__\n#define __MY_H__\n#endif\n__kernel __attribute__((x)) void k(__global int *_A) { __LINE__; }": "",
		"#ifdef cl_khr_fp64\n#elif USE_HALF // __APPLE__\n#endif":                                                        "",
		"#if defined(__x86_64__) || \\\n _WIN32\n#elif FP_FAST_FMAF\n#endif\nint _B = __OPENCL_VERSION__;":               "FP_FAST_FMAF _WIN32 __OPENCL_VERSION__ __x86_64__",
		"#ifndef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__ 100\n#endif":                                         "__OPENCL_C_VERSION__",
	} {
		if got := strings.Join(reservedNames(source.FromText("k.cl", text)), " "); got != want {
			t.Errorf("%q asks about %q, want %q", text, got, want)
		}
	}
}

func TestClangSeesTheDriversMacros(t *testing.T) {
	c := openCPU(t)
	answer := make([]byte, 8)
	testkit.Must(t, c.runQueryKernel("kernel void kernelscope_ask(global int *out) { out[0] = __OPENCL_VERSION__; out[1] = __OPENCL_C_VERSION__; }", answer))
	text := fmt.Sprintf(`#if __OPENCL_VERSION__ == %d && __OPENCL_C_VERSION__ == %d && !defined __NV_CL_C_VERSION && defined KERNELSCOPE_CPU
float4 tone(float4 c, float right) { return c * right; }
#else
float4 tone(float4 c, int wrong) { return c * wrong; }
#endif`, binary.NativeEndian.Uint32(answer), binary.NativeEndian.Uint32(answer[4:]))
	if k := compile(t, c, text).Kernels[0]; k.Function == nil || k.Index("right") != 1 {
		t.Errorf("the kernel has %+v", k.Params)
	}
}

func TestInlineAssemblyIsUnderstood(t *testing.T) {
	c := openCPU(t)
	if !c.Device.WorksInPlace() || runtime.GOARCH != "amd64" {
		t.Skip("the assembly is for PoCL on x86-64")
	}
	p := compile(t, c, `kernel void k(global int *out) { int v; __asm__("movl $7, %0" : "=r"(v) : : "rax"); out[get_global_id(1)] = v; }`)
	if p.Warnings != nil || p.Kernels[0].Dims != 2 {
		t.Errorf("it has %d dimensions, and the warnings %q", p.Kernels[0].Dims, p.Warnings)
	}
}

// PoCL lets a kernel overload a built-in function, and clang does not.
func TestWhatOnlyTheDriverAcceptsStillHasItsParameters(t *testing.T) {
	c := openCPU(t)
	if !c.Device.IsPoCL() {
		t.Skip("the kernel needs PoCL's header")
	}
	p := compile(t, c, "kernel void step(global float *out, float2 edge /* @default 1 */) { out[0] = step(edge.x, 2.0f); }")
	k := p.Kernels[0]
	if len(k.Params) != 2 || k.Params[1].Type.String() != "float2" || !k.Params[1].Notes.Has("default") {
		t.Errorf("the parameters are %+v", k.Params)
	}
	if !slices.ContainsFunc(p.Warnings, func(w string) bool { return strings.Contains(w, "k.cl:1:") && strings.Contains(w, "clang does not") }) {
		t.Errorf("the warnings are %q", p.Warnings)
	}
}

func TestPackedStructsHaveTheDriversSize(t *testing.T) {
	p := compile(t, openCPU(t), "#pragma pack(1)\ntypedef struct { char a; int b; } S;\nkernel void k(global int *out, S s) { out[0] = s.b; }")
	if s := p.Kernels[0].Params[1]; s.Bytes != 5 || s.Fields != nil {
		t.Errorf("the struct is %+v", s)
	}
}

func TestTreeEdits(t *testing.T) {
	const text = `#define SAY(x) printf("%d", x)
#define TAPS 3
void put(__read_write
    image2d_t m);
void put(image2d_t read_write m) { write_imagef(m, (int2)(0), (float4)(1)); }
kernel void k(read_write image2d_t both, read_only image2d_t src) {
    for (int i = -1; i < TAPS; i++) write_imagef(both, (int2)(i), read_imagef(src, (int2)(i)));
    for (int j = 0; j < 99; j++) write_imagef(both, (int2)(j), read_imagef(src, (int2)(j)));
    for (int n = 0; n < 2; n++) SAY(n); // printf("no")
    put(both);
}`
	c := openCPU(t)
	p, err := c.Compile(source.FromText("k.cl", text).PrintingIf("get_global_id(0) == 4"))
	testkit.Must(t, err)
	defer p.Close()
	if both := p.Kernels[0].Params[0]; !both.Buffered || p.Warnings != nil || !p.Kernels[0].Prints {
		t.Errorf("the kernel is %+v, with the warnings %q", p.Kernels[0], p.Warnings)
	}
	if !strings.Contains(p.Plain.Text, `(!(get_global_id(0) == 4) ? 0 : printf("%d", n));`) || strings.Contains(p.Plain.Text, "unroll") {
		t.Error(p.Plain.Text)
	}
	if hinted := `_Pragma("unroll") for (int i`; c.lowering != loweringOff && (!strings.Contains(p.Lowered.Text, hinted) || strings.Count(p.Lowered.Text, "unroll") != 1) {
		t.Error(p.Lowered.Text)
	}
}

func TestAnErrorInAnEditedSourceHasTheUsersColumn(t *testing.T) {
	const text = "#define LONG_NAME 1\nkernel void k(global int *out) {\n    printf(\"a\");   out[LONG_NAME] =   missing;\n}"
	_, err := openCPU(t).Compile(source.FromText("k.cl", text).PrintingIf("1"))
	testkit.WantError(t, err, "k.cl:3:39: error", "missing")
}

func TestBuiltInsGoToTheDriverAsPredicted(t *testing.T) {
	testkit.Slow(t, "it runs clang on every built-in")
	c := openCPU(t)
	for _, name := range kernels.Names() {
		src, err := kernels.Load(name)
		testkit.Must(t, err)
		translated, err := c.translate(src)
		testkit.Must(t, err)
		plain, err := translated.driverText(plainBuild)
		testkit.Must(t, err)
		if likely, _ := c.likelyText(src); translated.tree.Failed || plain.Text != likely {
			t.Errorf("%s is not built as predicted: %s", name, translated.tree.Log)
		}
	}
}

func TestACachedProgramNeedsNoClang(t *testing.T) {
	c := openCPU(t)
	src := source.FromText("k.cl", "float4 half_as_bright(float4 c) { return c / 2; }")
	first, err := c.Build(src)
	testkit.Must(t, err)
	defer first.Close()

	t.Setenv(clc.ClangVariable, "there is no such clang")
	second, err := c.Build(src)
	testkit.Must(t, err)
	defer second.Close()
	if second.Lowered.Text != first.Lowered.Text || second.Kernels[0].Function == nil {
		t.Errorf("the cache gives %+v", second.ProgramInfo)
	}
	_, err = c.Compile(src)
	testkit.WantError(t, err, "k.cl", clc.ClangVariable)
}
