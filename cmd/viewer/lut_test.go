package main

import (
	"testing"

	"example.com/kernelscope/internal/testkit"
)

func TestTablesAgreeWithFFmpeg(t *testing.T) {
	table := testkit.SharedImages(t, "cube/iridas/Colour_Correct.cube")[0]
	dir := ffmpegFolder(t)
	launch(t, dir, "render -i in.png -o ours.png -i", table).exits(t, 0)
	runTool(t, dir, "cp", "", table, "look.cube")
	runTool(t, dir, "ffmpeg", "-v error -i in.png -vf lut3d=look.cube:interp=tetrahedral theirs.png")
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/ours.png"), 1.001/255, readImage(t, dir+"/theirs.png").At))
}

func TestATableGoesToAPointerToFloats(t *testing.T) {
	dir, _ := sampleFolder(t)
	testkit.Write(t, dir, "t.cube", "LUT_1D_SIZE 2\n0 0 0\n0.2 0.4 0.6\n")
	for _, qualifier := range []string{"global", "global const", "constant"} {
		testkit.Write(t, dir, "k.cl",
			"kernel void k(read_only image2d_t src, write_only image2d_t dst, "+qualifier+` float *clut) {
	write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)(vload3(1, clut), 1)); }`)
		launch(t, dir, "render -i in.png -i t.cube -k k.cl -o out.png").exits(t, 0)
		testkit.Must(t, testkit.Compare(readImage(t, dir+"/out.png"), 1e-5, solid([4]float32{0.2, 0.4, 0.6, 1})))
	}
}

func TestEachTableFindsItsNode(t *testing.T) {
	dir, picture := sampleFolder(t)
	testkit.Write(t, dir, "turn.cube", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")
	testkit.Write(t, dir, "same.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
	testkit.Write(t, dir, "k.cl", `#define I get_global_id(0)
kernel void second(global const float4 *a, global const float4 *b, global float4 *out) { out[I] = b[I]; }
kernel void ramp(global const float4 *in, global float4 *out, global const float *lut) {
	out[I] = (float4)(mix(vload3(0, lut), vload3(1, lut), in[I].xyz), in[I].w); }`)
	for _, flags := range []string{
		"-i turn.cube -k lut -k lut --set 2.table=same.cube",
		"-i in.png -i turn.cube -k k.cl:second -k k.cl:ramp",
	} {
		launch(t, dir, "render -o out.png -i in.png "+flags).exits(t, 0)
		testkit.Must(t, testkit.Compare(readImage(t, dir+"/out.png"), 1e-5, testkit.Inverted(picture)))
	}
}
