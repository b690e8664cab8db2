package builtins_test

import (
	"fmt"
	"math"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// expectImplementationsAgree compares every implementation of a built-in with the plain one, which comes last.
func expectImplementationsAgree(t *testing.T, j job, format pixel.Format, tolerance float64) {
	ways := implementationsOf(t, j.kernel)
	want := fieldOf(runTiled(t, j, format, ways[len(ways)-1]))
	for _, way := range ways[:len(ways)-1] {
		t.Run(way.name, func(t *testing.T) {
			expectRounded(t, runTiled(t, j, format, way), want, false, tolerance)
		})
	}
}

func TestImplementationsAgreeOnAnOutputOfAnotherSize(t *testing.T) {
	testkit.Slow(t, "it builds every implementation of the filters")
	filters := map[string][]settings{
		"box":      {{"radius": "2"}, {"radius": "9"}},
		"dilate":   {{"radius": "2"}, {"radius": "9"}},
		"gaussian": {{"sigma": "2"}},
		"median":   {{"radius": "1"}, {"radius": "4"}},
	}
	for kernel, variants := range filters {
		for _, values := range variants {
			for _, size := range []pixel.Size{{W: 21, H: 11}, {W: 2100, H: 26}} {
				for _, p := range []tiledPicture{tiledPictures[0], tiledPictures[3]} {
					t.Run(fmt.Sprint(kernel, values, size, p.name), func(t *testing.T) {
						tolerance := 1e-4
						if p.out == pixel.RGBA8 {
							tolerance = 1.0 / 255 // Both sides are rounded.
						}
						j := job{kernel: kernel, settings: values, inputs: []*pixel.Image{p.input(pixel.Size{W: 40, H: 24})}, size: size}
						expectImplementationsAgree(t, j, p.out, tolerance)
					})
				}
			}
		}
	}
}

func TestImplementationsAgreeOnAWindowOfNothingButNaN(t *testing.T) {
	testkit.Slow(t, "it builds every implementation of dilate")
	for _, alpha := range []float32{1, 0.5} {
		in := newImage(20, 20, func(int, int) [4]float32 { return [4]float32{float32(math.NaN()), 0, 1, alpha} })
		for _, radius := range []string{"0", "2", "9"} {
			j := job{kernel: "dilate", settings: asData(settings{"radius": radius}), inputs: []*pixel.Image{in}}
			expectImplementationsAgree(t, j, pixel.RGBA32F, 0)
		}
	}
}

func TestRowsOfFloatsAreReadAndWrittenWithAndWithoutLowering(t *testing.T) {
	const text = `#include <rows.h>
constant sampler_t nearest = CLK_FILTER_NEAREST; // The header leaves such names to its user.
// @tile 43x1 @writes_all
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void shift(read_only image2d_t src, write_only image2d_t dst) {
    float4 pixels[49];
    read_row(src, (int2)(-3, get_global_id(1)), 49, pixels);
    write_row(dst, (int2)(0, get_global_id(1)), 43, pixels + 1);
}`
	for _, format := range []pixel.Format{pixel.RGBA8, pixel.RGBA32F} {
		in := pixel.Pattern(pixel.Size{W: 43, H: 3}, format, 1)
		for _, lowering := range []string{"off", "always"} {
			got := runTiled(t, job{inputs: []*pixel.Image{in}}, format, implementation{text: text, lowering: lowering})
			expect(t, got, 0, func(x, y int) [4]float64 { return clampedAt(in, x-2, y) })
		}
	}
}
