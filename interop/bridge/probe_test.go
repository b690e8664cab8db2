package bridge

import (
	"testing"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/testkit"
)

func TestKernelsNeedNoClang(t *testing.T) {
	testkit.Slow(t, "it builds a program several times")
	t.Setenv(clc.ClangVariable, "there is no such clang")
	b := must(OpenHeadless(Options{}))(t)
	defer b.Close()
	p := must(b.Build(`typedef float2 pair;
typedef struct { int a; pair b; } both;
typedef global float *list;
float first(global float *values) { return values[0]; }
kernel void sum(global float *restrict from, list to, pair p, both s) { to[0] = first(from) + p.y + s.a + s.b.x; }
kernel void store(global float *to) { vstore2((float2)(1), 0, to); }
kernel void bytes(read_only image2d_t src, list to) { to[0] = read_imageui(src, (int2)(0)).x; }
kernel void floats(read_only image2d_t src, list to) { to[0] = read_imagef(src, (int2)(0)).x; }`))(t)

	from := must(b.NewBuffer(8, ReadOnly))(t)
	to := must(b.NewBuffer(8, ReadWrite))(t)
	picture := must(b.NewTexture(1, 1, RGBA8, ReadOnly))(t)
	testkit.Must(t, b.Acquire(from, to, picture))
	type both struct {
		A int32
		_ int32
		B [2]float32
	}
	testkit.Must(t, p.Run("sum", 1, 1, from, to, [2]float32{}, both{}))
	testkit.WantError(t, p.Run("sum", 1, 1, from, to, [2]float32{}, int32(0)), "a value of 16 bytes")
	testkit.WantError(t, p.Run("store", 1, 1, from), "is ReadOnly")
	testkit.WantError(t, p.Run("bytes", 1, 1, picture, to), "takes read_imagef")
	testkit.Must(t, p.Run("floats", 1, 1, picture, to))
	testkit.Must(t, b.Release())
}
