package builtins_test

import (
	"fmt"
	"slices"
	"testing"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
)

// subgroupKernel writes subgroupBands pixels of results for each pixel of its input.
const subgroupKernel = `#include <subgroup.h>
#define PUT(a, b, c, d) write_imagef(dst, (int2)(get_global_id(0) * 9 + band++, get_global_id(1)), (float4)(a, b, c, d))
#define FOLDS(f, x) PUT(f##_add(team, x), f##_min(team, (float)x - 50), f##_max(team, (int)x - 50), 0)

// @tile 9x1
kernel void probe(read_only image2d_t src, write_only image2d_t dst) {
    SUBGROUP(team, 128);
    uint x = read_imagef(src, (int2)(get_global_id(0), get_global_id(1))).x, band = 0;
    uint4 votes = subgroup_ballot(team, x % 3 == 0);
    PUT(subgroup_id(), subgroup_lane(), subgroup_size(), subgroup_count());
    PUT(votes.x & 0xffff, votes.y & 0xffff, votes.z & 0xffff, votes.w & 0xffff);
    PUT(votes.x >> 16, votes.y >> 16, votes.z >> 16, votes.w >> 16);
    PUT(subgroup_shuffle(team, x, x % subgroup_size()),
        subgroup_shuffle(team, -(int)x, subgroup_size() - 1 - subgroup_lane()),
        subgroup_broadcast(team, x + 0.5f, 1), 0);
    FOLDS(subgroup_reduce, x);
    FOLDS(subgroup_scan, x);
    FOLDS(workgroup_reduce, x);
    FOLDS(workgroup_scan, x);
    PUT(workgroup_item(), workgroup_size(), 0, 0);
}`

const subgroupBands = 9

// folds returns the pixel that the kernel's macro FOLDS should write for these values.
func folds(values []float64) [4]float64 {
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return [4]float64{sum, slices.Min(values) - 50, slices.Max(values) - 50}
}

// subgroupResults returns the pixels that one work-item should write. values holds the input of each work-item in the
// work-group, and ids holds the sub-group that each work-item reported.
func subgroupResults(values []float64, ids []int, item int) [subgroupBands][4]float64 {
	var own []float64
	var votes [2][4]float64
	lane := 0
	for i, v := range values {
		if i == item {
			lane = len(own)
		}
		n := len(own)
		if ids[i] == ids[item] {
			own = append(own, v)
			if int(v)%3 == 0 {
				votes[n/16%2][n/32] += float64(int(1) << (n % 16))
			}
		}
	}

	return [...][4]float64{
		{float64(ids[item]), float64(lane), float64(len(own)), float64(slices.Max(ids) + 1)},
		votes[0],
		votes[1],
		{own[int(values[item])%len(own)], -own[len(own)-1-lane], own[1] + 0.5},
		folds(own),
		folds(own[:lane+1]),
		folds(values),
		folds(values[:item+1]),
		{float64(item), float64(len(values))},
	}
}

func TestSubgroups(t *testing.T) {
	d := device(t).Device
	has := func(name string) bool { return slices.Contains(d.Extensions(), name) }
	backEnds := map[string]bool{
		"CHOSEN":          true, // The header ignores this macro, and so chooses for itself.
		"SUBGROUP_LOCAL":  true,
		"SUBGROUP_PTX":    has("cl_nv_pragma_unroll"),
		"SUBGROUP_NATIVE": has("cl_khr_subgroups") || has("cl_intel_subgroups"),
	}
	// These work-groups hold only whole sub-groups, a short last sub-group, and a single short sub-group.
	groups := []plan.Extent{{64, 2}, {10, 7}, {5, 1}}

	for backEnd, offered := range backEnds {
		for _, group := range groups {
			t.Run(fmt.Sprint(backEnd, " ", group), func(t *testing.T) {
				if !offered {
					t.Skipf("%s does not offer it; KERNELSCOPE_TEST_DEVICE picks another", d.Name)
				}

				w := group[0]
				h := group[1]
				noise := randomImage(2*w, h, 7)
				in := newImage(2*w, h, func(x, y int) [4]float32 {
					return [4]float32{float32(int(100 * noise.At(x, y)[0]))}
				})
				out := run(t, job{
					text: subgroupKernel, defines: []string{backEnd}, inputs: []*pixel.Image{in},
					size: pixel.Size{W: 2 * w * subgroupBands, H: h}, local: group,
				})

				expect(t, out, 0, func(x, y int) [4]float64 {
					left := x / subgroupBands / w * w
					var values []float64
					var ids []int
					for i := range w * h {
						values = append(values, clampedAt(in, left+i%w, i/w)[0])
						ids = append(ids, int(out.At((left+i%w)*subgroupBands, i/w)[0]))
					}
					return subgroupResults(values, ids, y*w+x/subgroupBands-left)[x%subgroupBands]
				})
			})
		}
	}
}
