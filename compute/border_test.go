package compute

import (
	"encoding/binary"
	"slices"
	"testing"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

const borderKernel = `
constant sampler_t point = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;

float4 outside(read_only image2d_t m) { return read_imagef(m, point, (int2)(-1, 0)); }

kernel void borders(read_only image2d_t red, read_only image2d_t rgba, read_only image2d_t counts, global float4 *out) {
    out[0] = outside(red);
    out[1] = read_imagef(red, smooth, (float2)(0.0f, 0.5f));
    out[2] = outside(rgba);
    out[3] = convert_float4(read_imageui(counts, point, (int2)(0, 5)));
}`

func TestAWidenedImageHasAnOpaqueBorder(t *testing.T) {
	c := openCPU(t)
	p, err := c.Compile(source.FromText("k.cl", borderKernel))
	testkit.Must(t, err)
	t.Cleanup(p.Close)

	one := pixel.Size{W: 1, H: 1}
	red := imageOf(one, pixel.UNorm8)
	counts := imageOf(one, pixel.Uint8)
	red.UsedChannels = 1
	counts.UsedChannels = 2
	// The type of the true RGBA image in each mode. Only a lowered kernel can tell apart two images of the same size and type.
	ways := map[loweringMode]pixel.Type{loweringOff: pixel.Float}
	if c.Device.WorksInPlace() {
		ways[loweringAuto] = pixel.UNorm8
	}
	for lowering, other := range ways {
		rgba := imageOf(one, other)
		data, _ := loweringTester{c, p}.launch(t, lowering, plan.Step{Kernel: "borders", Dims: 1, Global: plan.Extent{1, 1}}, []operand{
			reading(red, []byte{255, 0, 0, 255}), reading(rgba, make([]byte, rgba.Bytes())), reading(counts, []byte{7, 9, 0, 1}), writing(plan.BytesLayout(64)),
		})
		got := make([]float32, 16)
		_, err := binary.Decode(data, binary.NativeEndian, got)
		testkit.Must(t, err)
		if want := []float32{0, 0, 0, 1, 0.5, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1}; !slices.Equal(got, want) {
			t.Errorf("in lowering mode %d the borders are %v", lowering, got)
		}
	}
}
