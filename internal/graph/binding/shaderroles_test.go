package binding

import (
	"testing"

	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

func TestMisusedShaderRolesNameThePlace(t *testing.T) {
	for parameter, cause := range map[string]string{
		"read_only image2d_t a // @format rgb9":              `"rgb9" is not a format`,
		"read_only image2d_t a // @bind previous:nothing":    "nor one of the outputs [dst]",
		"int n // @bind bytes":                               "write bytes:ARG",
		"int n // @bind bytes:src":                           `"src" is not a buffer`,
		"int t // @bind rising_progress":                     "is a fraction",
		"float2 m // @bind drag":                             `cannot be "drag"`,
		"global float *p // @bind picture":                   `cannot be "picture"`,
		"struct { float a[4]; } m // @bind control":          `cannot be "control"`,
		"struct { float a[5]; float b; } m // @bind control": `cannot be "control"`,
		"struct { float2 a[5]; } m // @bind control":         `cannot be "control"`,
	} {
		_, err := bind("", images+parameter)
		testkit.WantError(t, err, "k.cl:2", cause)
	}
}

func TestThePreviousFrameIsThatOfTheLastWriter(t *testing.T) {
	node, err := Bind("k.cl", kernelsIn(`
// @then second
kernel void first(read_only image2d_t past /* @bind previous:buffer */, write_only image2d_t buffer) {}
// @then third
kernel void second(write_only image2d_t other, int frame, write_only image2d_t buffer) {}
kernel void third(read_only image2d_t buffer, write_only image2d_t dst) {}`), "")
	testkit.Must(t, err)
	if got := node.Passes[0].Args[0].Previous.PassOutput; got == nil || *got != (PassArg{Pass: 1, Arg: 2}) {
		t.Errorf("it is that of %v", got)
	}
}

func TestGLMakesNoGeometry(t *testing.T) {
	kernels := kernelsIn("kernel void k(global float4 *p /* @bind positions */) {}")
	kernels[0].Language = source.GLSL
	_, err := Bind("k.cl", kernels, "")
	testkit.WantError(t, err, "k.cl:1", "--shaders opencl")
}
