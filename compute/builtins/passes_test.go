package builtins_test

import (
	"testing"

	"example.com/kernelscope/internal/image/pixel"
)

// multiPassKernels is a chain of passes that uses each way of handing data to a later pass.
const multiPassKernels = `
#define HERE (int2)(get_global_id(0), get_global_id(1))

// @then shrink @grid 3x2
kernel void tally(global int *count) // @bind scratch,count=1
{
    atomic_add(count, 1 + get_global_id(1));
}

// @then grow @size 1/2 input
kernel void shrink(read_only image2d_t photo, write_only image2d_t narrow) {
    write_imagef(narrow, HERE, read_imagef(photo, HERE * (int2)(2, 1)));
}

// @then join @size 1/2 input @repeat 3
kernel void grow(read_only image2d_t src, write_only image2d_t dst) {
    write_imagef(dst, HERE, 2.0f * read_imagef(src, HERE));
}

// @tile 4x1
kernel void join(read_only image2d_t src, write_only image2d_t dst,
                 read_only image2d_t photo, // @bind earlier
                 read_only image2d_t small, // @bind earlier:narrow
                 global const int *count)   // @bind scratch
{
    int end = min(4 * (int)get_global_id(0) + 4, get_image_width(dst));
    for (int2 p = HERE * (int2)(4, 1); p.x < end && p.y < get_image_height(dst); p.x++) {
        int2 q = p / (int2)(2, 1);
        write_imagef(dst, p, (float4)(read_imagef(src, q).x, read_imagef(photo, p).y, read_imagef(small, q).z,
                                      *count + 100 * get_image_width(src)));
    }
}`

func TestPassesSharePicturesAndScratchMemory(t *testing.T) {
	in := randomImage(13, 5, 1)
	s := start(t, job{text: multiPassKernels, inputs: []*pixel.Image{in}})
	if s.plan.Stateful || s.plan.Animated {
		t.Error("scratch memory counts as state")
	}
	expect(t, s.advance(2).picture(), 0, func(x, y int) [4]float64 {
		shrunk := clampedAt(in, x/2*2, y)
		return [4]float64{8 * shrunk[0], clampedAt(in, x, y)[1], shrunk[2], 3*(1+2) + 100*7}
	})
}

func TestPreferredKernelRunsWhereItIsBuilt(t *testing.T) {
	const text = `
// @prefer other
kernel void plain(write_only image2d_t dst, float level /* @default 3 */) {
    write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), level);
}
#ifdef OTHER
kernel void other(write_only image2d_t dst, float level) {
    write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), -level);
}
#endif`
	for define, want := range map[string]float64{"PLAIN": 3, "OTHER": -3} {
		got := run(t, job{text: text, defines: []string{define}})
		expect(t, got, 0, func(int, int) [4]float64 { return [4]float64{want, want, want, want} })
	}
}
