package main

import (
	"fmt"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// twoPassFilter shares a helper between its passes, and has a macro and a name that the functions around it have too.
const twoPassFilter = `#include <picture.h>
#define STEP 2
float4 shade(read_only image2d_t src, int2 p, int2 along, float by);
float4 shade(read_only image2d_t src, int2 p, int2 along, float by) {
    return mix(read_imagef(src, nearest, p - STEP * along), read_imagef(src, nearest, p + along), by);
}
void put(write_only image2d_t dst, float4 c) { write_imagef(dst, here(), c); }

// @then down @fuses reads @writes_all
kernel void smear(read_only image2d_t src, write_only image2d_t dst, float by /* @default 0.25 */) {
    put(dst, shade(src, here(), ACROSS, by));
}

// @fuses writes @writes_all
kernel void down(read_only image2d_t src, write_only image2d_t dst, float by) { put(dst, shade(src, here(), DOWN, by)); }
`

func TestFunctionsFuseIntoAFilter(t *testing.T) {
	dir, _ := sampleFolder(t)
	testkit.Write(t, dir, "smear.cl", twoPassFilter)
	testkit.Write(t, dir, "square.cl", "#define STEP 3\nfloat4 square(float4 c, float by) { return c * c * by / STEP; }")
	testkit.Write(t, dir, "shade.cl", "float3 shade(float3 c, float2 uv, float by) { return c * c + by * uv.xyx; }")
	const line = "render -i in.png --data 1 --depth 32f -k square.cl -k smear.cl -k shade.cl -k invert --set 1.by=2 --set 3.by=0.5 -o "

	together := renderJSON(t, dir, line+"fused.tif")
	if got := fmt.Sprint(together.Fused); got != "[[square smear shade invert]]" || len(together.Warnings) > 0 {
		t.Errorf("fused %s; warnings %q", got, together.Warnings)
	}
	if apart := renderJSON(t, dir, "KERNELSCOPE_FUSE=off "+line+"apart.tif"); len(apart.Fused) > 0 {
		t.Errorf("fused %v", apart.Fused)
	}
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/fused.tif"), 1e-6, readImage(t, dir+"/apart.tif").At))
}
