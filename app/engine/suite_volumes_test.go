package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/render"
)

var oddVolume = pixel.Size{W: 13, H: 7, D: 5}

var volumeSources = map[string]*source.Source{"v": source.FromText("volumes.cl", `
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#define HERE (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0)
#define INDEX(z) (((z) * height + get_global_id(1)) * width + get_global_id(0))
kernel void flip(read_only image3d_t src, write_only image3d_t dst) {
    int4 p = HERE;
    write_imagef(dst, p, read_imagef(src, (int4)(p.xy, get_image_depth(src) - 1 - p.z, 0)));
}
kernel void flip_buffer(global const float4 *src, global float4 *dst, int width, int height, int depth) {
    dst[INDEX(get_global_id(2))] = src[INDEX(depth - 1 - get_global_id(2))];
}
kernel void flip_in_a_loop(global const uchar4 *src, global uchar4 *dst, int width, int height, int depth) {
    for (int z = 0; z < depth; z++) dst[INDEX(z)] = src[INDEX(depth - 1 - z)];
}
kernel void last_slice(global const float4 *src, write_only image2d_t dst, int width, int height, int depth) {
    float4 c = 0;
    for (int z = 0; z < depth; z++) c = src[INDEX(z)];
    write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), c);
}
kernel void flip_group(read_only image3d_t src, write_only image3d_t dst, local float4 *tile) {
    int area = get_local_size(0) * get_local_size(1), within = get_local_id(1) * get_local_size(0) + get_local_id(0);
    tile[get_local_id(2) * area + within] = read_imagef(src, HERE);
    barrier(CLK_LOCAL_MEM_FENCE);
    write_imagef(dst, HERE, tile[(get_local_size(2) - 1 - get_local_id(2)) * area + within]);
}
kernel void count(read_only image3d_t before, // @bind previous
                  write_only image3d_t dst) {
    write_imagef(dst, HERE, read_imagef(before, HERE) + convert_float4(HERE));
}
kernel void overrun(global float *out, int width, int height) { out[INDEX(get_global_id(2) + 1)] = 1; }
kernel void gap(write_only image3d_t dst) { if (any(HERE != (int4)(3, 2, 4, 0))) write_imagef(dst, HERE, (float4)1); }
kernel void racy(global float *out, int width, int height) {
    int z = get_global_id(2);
    out[INDEX(z == 3 && get_global_id(0) == 5 && get_global_id(1) == 1 ? 0 : z)] = z;
}
`)}

func startVolumes(e *Engine, chain string, inputs ...*pixel.Image) *chainTest {
	t := startChainWith(e, volumeSources, chain, inputs...)
	for i := range t.w.Inputs {
		t.w.Inputs[i].IsData = true
	}
	if len(inputs) > 0 {
		t.withOutput(pixel.Size{}, inputs[0].Format)
	}
	return t
}

// movedAlongZ returns the voxels of a volume whose slice z is the slice from(z) of another.
func movedAlongZ(m *pixel.Image, from func(z int) int) func(x, row int) [4]float32 {
	return func(x, row int) [4]float32 { return m.Slice(from(row/m.Size.H)).At(x, row%m.Size.H) }
}

func flipped(m *pixel.Image) func(x, row int) [4]float32 {
	return movedAlongZ(m, func(z int) int { return m.Size.D - 1 - z })
}

func (t *chainTest) expectSize(want pixel.Size) *chainTest {
	return t.do(func() error {
		if got := t.Result().Size(); got != want {
			return fmt.Errorf("the result is %v, want %v", got, want)
		}
		return nil
	})
}

// volumeImages has sizes on both sides of the blocks in which GPUs store 3D textures.
func volumeImages(e *Engine) error {
	sizes := []pixel.Size{{W: 1, H: 1, D: 1}, {W: 33, H: 5, D: 1}, {W: 2, H: 3, D: 70}, {W: 9, H: 150, D: 2}, oddVolume, {W: 130, H: 67, D: 35}}
	for _, format := range []pixel.Format{pixel.RGBA8, pixel.RGBA16, pixel.RGBA16F, pixel.RGBA32F} {
		for _, size := range sizes {
			m := pixel.Pattern(size, format, 1)
			if err := startVolumes(e, "v:flip", m).run(0).expectSize(size).expect(0, flipped(m)).err; err != nil {
				return fmt.Errorf("%v %v: %w", size, format, err)
			}
		}
	}
	if info := e.Bridge.Info(); info.Volumes != info.Route {
		return fmt.Errorf("volumes take the %s route: %q", info.Volumes, info.Reasons)
	}

	// The second frame has other voxels in the same textures.
	first := pixel.Pattern(oddVolume, pixel.RGBA8, 1)
	second := pixel.Pattern(oddVolume, pixel.RGBA8, 2)
	t := startVolumes(e, "v:flip v:flip v:flip", first).run(0).expect(0, flipped(first))
	return t.do(func() error { return e.SetInputPicture(0, second) }).run(1).expect(0, flipped(second)).err
}

func volumeBuffers(e *Engine) error {
	m := pixel.Pattern(oddVolume, pixel.RGBA8, 3)
	picture := m.Slice(1)
	return errors.Join(
		startVolumes(e, "v:flip_buffer", m).run(0).expectSize(oddVolume).expect(0, flipped(m)).err,
		startVolumes(e, "v:flip_in_a_loop", m).run(0).expectSize(oddVolume).expect(0, flipped(m)).err,
		startVolumes(e, "v:flip_buffer v:flip v:flip_in_a_loop", m).run(0).expect(0, flipped(m)).err,
		startVolumes(e, "v:flip v:last_slice invert", m).run(0).expectSize(oddVolume.Flat()).expect(byteStep, testkit.Inverted(m.Slice(0))).err,
		startVolumes(e, "v:flip_buffer invert", picture).run(0).expectSize(picture.Size).expect(byteStep, testkit.Inverted(picture)).err,
		startVolumes(e, "v:flip invert", m).expectError("invert takes a picture", "a volume of 13x7x5"),
	)
}

func volumeGroups(e *Engine) error {
	m := pixel.Pattern(pixel.Size{W: 8, H: 6, D: 12}, pixel.RGBA32F, 4)
	inFours := movedAlongZ(m, func(z int) int { return z/4*4 + 3 - z%4 })
	err := errors.Join(
		startVolumes(e, "v:flip_group local:4x2x4", m).run(0).expect(0, inFours).err,
		startVolumes(e, "v:flip_group global:8x6x12 groups:2x3x3", m).run(0).expect(0, inFours).err,
		startVolumes(e, "v:flip_group local:4x2x4 groups:2x3x3", m).run(0).expect(0, inFours).err,
		startVolumes(e, "v:flip_group local:4x2x5", m).expectError("12 = 2 x 5 + 2", "--global 8x6x15"),
	)
	findings := whileChecking(e, func() {
		err = errors.Join(err, startVolumes(e, "v:flip_group local:4x2x4", m).run(0).expect(0, inFours).err)
	})
	if len(findings) > 0 {
		return fmt.Errorf("a correct kernel has findings: %v", findings)
	}
	return err
}

func volumeFeedback(e *Engine) error {
	t := startVolumes(e, "v:count").withOutput(oddVolume, pixel.RGBA32F)
	return t.run(0).run(1).run(2).expect(floatStep, func(x, row int) [4]float32 {
		return [4]float32{float32(3 * x), float32(3 * (row % oddVolume.H)), float32(3 * (row / oddVolume.H))}
	}).err
}

// whileChecking returns what the check finds during some work.
func whileChecking(e *Engine, work func()) (findings []string) {
	e.Check = true
	e.OnFinding = func(f kernelcheck.Finding) { findings = append(findings, f.String()) }
	work()
	e.Check = false
	e.OnFinding = nil
	return findings
}

func volumeMistakes(e *Engine) error {
	generate := func(chain string) *chainTest {
		return startVolumes(e, chain).withOutput(oddVolume, pixel.RGBA32F).run(0)
	}
	err := generate("v:overrun").expectError("overrun writes out[", "455")

	for chain, words := range map[string][]string{
		"v:overrun":           {"writes out[455]", "work-item (0, 0, 4)"},
		"v:gap":               {"never writes 1 of the 455 voxels of dst; the first is (3, 2, 4)"},
		"v:racy local:13x1x5": {"writes out[18]", "(5, 1, 0)", "(5, 1, 3)"},
		"v:racy local:1x7x1":  {"writes out[18]", "(5, 1, 0)", "(5, 1, 3)"},
	} {
		findings := strings.Join(whileChecking(e, func() { err = errors.Join(err, generate(chain).err) }), "\n")
		if slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(findings, word) }) {
			err = errors.Join(err, fmt.Errorf("%s: want findings with %q, got:\n%s", chain, words, findings))
		}
	}
	return err
}

func volumeViews(e *Engine) error {
	m := pixel.Pattern(oddVolume, pixel.RGBA32F, 5)
	t := startVolumes(e, "v:flip v:flip", m).run(0).do(e.swapResults)
	voxels := map[render.Axis]func(x, y, slice int) [4]float32{
		render.AlongZ: func(x, y, slice int) [4]float32 { return m.Slice(slice).At(x, y) },
		render.AlongY: func(x, y, slice int) [4]float32 { return m.Slice(y).At(x, slice) },
		render.AlongX: func(x, y, slice int) [4]float32 { return m.Slice(x).At(slice, y) },
	}
	expectView := func(view render.VolumeView, want func(x, y int) [4]float32) {
		t.do(func() error {
			got := pixel.NewImage(view.PictureSize(oddVolume), pixel.RGBA32F)
			return cmp.Or(e.SetVolumeView(view), e.Front().Read(got), testkit.Compare(got, 0, want))
		})
	}

	for axis, voxel := range voxels {
		view := render.VolumeView{Axis: axis}
		view.SetSlice(oddVolume, 3)
		expectView(view, func(x, y int) [4]float32 { return voxel(x, y, 3) })

		view.Projection = render.MaximumProjection
		expectView(view, func(x, y int) (largest [4]float32) {
			for slice := range view.Slices(oddVolume) {
				for c, v := range voxel(x, y, slice) {
					largest[c] = max(largest[c], v)
				}
			}
			return largest
		})
	}
	return t.err
}
