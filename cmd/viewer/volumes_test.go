package main

import (
	"fmt"
	"slices"
	"testing"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

const flipKernel = `
kernel void flip(read_only image3d_t src, write_only image3d_t dst) {
    int4 p = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    write_imagef(dst, p, read_imagef(src, (int4)(p.xy, get_image_depth(src) - 1 - p.z, 0)));
}`

func opaqueVolume(format pixel.Format) *pixel.Image {
	m := pixel.Pattern(pixel.Size{W: 13, H: 7, D: 5}, format, 1)
	m.MakeOpaque()
	return m
}

// volumeFolder returns a folder with flip.cl and stack.tif, and the volume of that stack.
func volumeFolder(t *testing.T) (dir string, volume *pixel.Image) {
	t.Helper()
	dir = t.TempDir()
	volume = opaqueVolume(pixel.RGBA16)
	testkit.Write(t, dir, "flip.cl", flipKernel)
	testkit.Must(t, imagefile.Write(dir+"/stack.tif", volume))
	return dir, volume
}

func TestVolumesKeepTheirValuesInArrays(t *testing.T) {
	testkit.Slow(t, "it renders a dozen arrays")
	dir, _ := volumeFolder(t)
	runNumPy(t, dir, `import os; os.mkdir("in"); r = np.random.default_rng(1)
for name, a in dict(u1=r.integers(0, 256, (4, 5, 6), "u1"), u2=r.integers(0, 65536, (4, 5, 6, 3), "u2"),
        i2=r.integers(-32768, 32768, (4, 5, 6), "i2"), i4=r.integers(-10**6, 10**6, (4, 5, 6), "i4"), b=r.random((4, 5, 6)) > 0.5,
        f2=r.normal(size=(4, 5, 6, 4)).astype("f2"), f4=(1e6 * r.normal(size=(4, 5, 6, 2))).astype("f4"),
        narrow=r.random((6, 5, 3), "f4"), thin=r.random((1, 5, 6), "f4"), axis=r.random((4, 5, 6, 1), "f4"),
        fortran=np.asfortranarray(r.random((4, 5, 6, 3), "f4")), big=r.random((4, 5, 6)).astype(">f4")).items():
    np.save("in/" + name, a)`)
	launch(t, dir, "render --each in -k flip.cl -o out/{name}.npy").exits(t, 0)
	runNumPy(t, dir, `import os
for name in os.listdir("in"):
    a, b = np.load("in/" + name), np.load("out/" + name)
    assert a.dtype.name == b.dtype.name and np.array_equal(a[::-1], b), (name, a.shape, b.shape, b.dtype)`)
}

func TestUnchangedVoxelsKeepMoreThanAFloatHolds(t *testing.T) {
	testkit.Slow(t, "it renders several arrays three times")
	dir := t.TempDir()
	testkit.Write(t, dir, "clear.cl", `kernel void clear(read_only image3d_t src, write_only image3d_t dst, float blue) { // @default 0
    int4 p = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    float4 c = read_imagef(src, p);
    write_imagef(dst, p, p.z == 1 ? (float4)(0, 0, blue, c.w) : c);
}`)
	runNumPy(t, dir, `import os; os.mkdir("in"); r = np.random.default_rng(1)
for name, a in dict(f8=r.normal(size=(4, 5, 6)), i8=r.integers(-2**60, 2**60, (4, 5, 6)), c16=r.random((4, 5, 6)) + 1j * r.random((4, 5, 6)),
        u4=r.integers(0, 2**32, (4, 5, 6, 4), "u4"), opaque=np.full((4, 5, 6, 4), 255, "u1")).items():
    np.save("in/" + name, a)`)
	launch(t, dir, "render --each in -k clear.cl -o out/{name}.npy").exits(t, 0)
	launch(t, dir, "render -i in/f8.npy -k clear.cl -o pages.tif").exits(t, 0)
	launch(t, dir, "render -i pages.tif -k clear.cl -o pages.npy").exits(t, 0)
	launch(t, dir, "render --each in -k clear.cl --set blue=1 -o blue/{name}.npy").exits(t, 0)
	runNumPy(t, dir, `import os
for name in os.listdir("in"):
    a, b = np.load("in/" + name), np.load("out/" + name)
    a[(1, ..., slice(3)) if a.ndim == 4 else 1] = 0
    assert a.dtype == b.dtype and np.array_equal(a, b), (name, a.shape, b.shape, b.dtype)
    assert np.load("blue/" + name)[1, ..., 2].all(), name
assert np.array_equal(np.load("pages.npy"), np.load("out/f8.npy"))`)
}

func TestAVolumeFilterMatchesNumPy(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "laplace.cl", `
kernel void laplace(global const float *in, global float *out, int nx, int ny, int nz) {
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2), i = (z * ny + y) * nx + x;
    if (x >= nx || y >= ny || z >= nz) return;
    bool inside = x > 0 && y > 0 && z > 0 && x < nx - 1 && y < ny - 1 && z < nz - 1;
    out[i] = inside ? in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - nx * ny] + in[i + nx * ny] - 6 * in[i] : 0;
}`)
	testkit.Write(t, dir, "p.toml", `version = 1
inputs.scan = "in.npy"
[[nodes]]
kernel = "laplace.cl"
local = "4x4x2"
global = "12x8x8"
`)
	runNumPy(t, dir, `np.save("in", np.random.default_rng(1).normal(size=(7, 8, 9)).astype("f4"))`)
	launch(t, dir, "render p.toml --check -o out.npy").exits(t, 0).said(t, "(9x8x7)", "the check found nothing")
	runNumPy(t, dir, `a = np.load("in.npy"); want = sum(np.roll(a, s, axis) for s in (1, -1) for axis in range(3)) - 6 * a
assert np.allclose(np.load("out.npy"), np.pad(want[1:-1, 1:-1, 1:-1], 1), atol=1e-5)`)
}

func TestVolumesPassThroughGroupsAndSubPipelines(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "flip.cl", flipKernel)
	testkit.Write(t, dir, "halve.cl", `kernel void halve(read_only image3d_t src, write_only image3d_t dst) {
    int4 p = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    write_imagef(dst, p, read_imagef(src, 2 * p));
}`)
	testkit.Write(t, dir, "inner.toml", `version = 1
inputs.volume = "in.npy"
[[nodes]]
kernel = "flip.cl"
`)
	testkit.Write(t, dir, "p.toml", `version = 1
inputs.scan = "in.npy"
groups.level = { repeat = 2, carry.flipped = "halve" }
[[nodes]]
name = "flipped"
kernel = "inner.toml"
[[nodes]]
kernel = "halve.cl"
group = "level"
size = "1/2"
`)
	runNumPy(t, dir, `np.save("in", np.random.default_rng(1).random((12, 8, 16), "f4"))`)
	launch(t, dir, "render p.toml -o out.npy").exits(t, 0)
	runNumPy(t, dir, `assert np.array_equal(np.load("out.npy"), np.load("in.npy")[::-4, ::4, ::4])`)
}

func TestVolumesInPagesAndNumberedFiles(t *testing.T) {
	dir, volume := volumeFolder(t)
	if r := renderJSON(t, dir, "render -i stack.tif -k flip.cl -o s%02d.png"); len(r.Outputs) != 5 || r.Frames != 1 {
		t.Errorf("wrote %v in %d frames", r.Outputs, r.Frames)
	}
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/s01.png"), 0, volume.Slice(3).At))

	launch(t, dir, "render -i s%02d.png -k flip.cl -o back.tif").exits(t, 0)
	pages, err := imagefile.Reader{}.Open(dir + "/back.tif")
	testkit.Must(t, err)
	back, err := imagefile.StackSlices("back.tif", pages.Frames, pages.Frame)
	testkit.Must(t, err)
	if back.Size != volume.Size || !slices.Equal(back.Pix, volume.Pix) {
		t.Errorf("two flips give another volume, of %v", back.Size)
	}

	launch(t, dir, "render -i stack.tif -k flip.cl -o mosaic.png").exits(t, 0).said(t, "5 slices side by side")
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/mosaic.png"), 0, func(x, y int) [4]float32 {
		if z := y/7*3 + x/13; z < 5 {
			return volume.Slice(4-z).At(x%13, y%7)
		}
		return [4]float32{3: 1}
	}))
}

func TestTheKernelDecidesBetweenAVolumeAndFrames(t *testing.T) {
	dir, volume := volumeFolder(t)
	testkit.Must(t, imagefile.Write(dir+"/array.npy", volume))
	for _, input := range []string{"stack.tif", "array.npy"} {
		if r := renderJSON(t, dir, "render -k copy -o f%d.png -i "+input); r.Frames != 5 {
			t.Errorf("%s gives %d frames", input, r.Frames)
		}
		testkit.Must(t, testkit.Compare(readImage(t, dir+"/f3.png"), 0, volume.Slice(3).At))
	}

	// Several frames of a volume have a file each, and such a sequence is read as frames again.
	launch(t, dir, "render -i stack.tif -k flip.cl --frames 2 -o t%d.npy").exits(t, 0)
	if r := renderJSON(t, dir, "render -i t%d.npy -k flip.cl -o u%d.npy"); r.Frames != 2 {
		t.Errorf("a sequence of volumes gives %d frames", r.Frames)
	}
	if testkit.Read(t, dir+"/u1.npy") != testkit.Read(t, dir+"/array.npy") {
		t.Error("two flips give another array")
	}
}

func TestAGeneratedVolumeKeepsItsFloatsInATIFF(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "ramp.cl", `kernel void ramp(global float *out, int width, int height) {
    out[(get_global_id(2) * height + get_global_id(1)) * width + get_global_id(0)] = 100.25f * get_global_id(2) - 7;
}`)
	launch(t, dir, "render -k ramp.cl --size 6x4x3 -o ramp.tif").exits(t, 0)
	pages, err := imagefile.Reader{}.Open(dir + "/ramp.tif")
	testkit.Must(t, err)
	last, err := pages.Frame(2)
	testkit.Must(t, err)
	if got := last.At(5, 3)[0]; pages.Frames != 3 || got != 193.5 || !last.SourceInfo.Grey {
		t.Errorf("the last of %d pages has %v, and grey is %v", pages.Frames, got, last.SourceInfo.Grey)
	}
}

func TestBadVolumesAreRefused(t *testing.T) {
	dir, volume := volumeFolder(t)
	testkit.Write(t, dir, "fill.cl", `kernel void fill(write_only image3d_t dst) {
    write_imagef(dst, (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0), (float4)1);
}`)
	for z := range 3 {
		testkit.Must(t, imagefile.Write(fmt.Sprintf("%s/s%d.png", dir, z+1), volume.Slice(z)))
		testkit.Must(t, imagefile.Write(fmt.Sprintf("%s/odd%d.png", dir, z), pixel.Pattern(pixel.Size{W: 4 + z/2, H: 4}, pixel.RGBA8, 1)))
	}
	before := fileNames(t, dir)

	launch(t, dir, "render -k fill.cl --size 2x2x32768 -o o.npy").exits(t, exitFailed).said(t, "a volume of 2x2x32768", "the largest 3D image on")
	launch(t, dir, "render -k fill.cl --size 2000x2000x2000 -o o.npy").exits(t, exitUsage).said(t, "2000x2000x2000 is past the limit")
	launch(t, dir, "render -i odd%d.png -k flip.cl -o o.npy").exits(t, exitFailed).said(t, "odd%d.png as a volume: slice 2 is 5x4")
	launch(t, dir, "render -i s%d.png -k flip.cl -o s%d.png").exits(t, exitFailed).said(t, "would replace the input s1.png")
	launch(t, dir, "render -i stack.tif -k flip.cl --buffer dst=o.npy").exits(t, exitUsage).said(t, "dst is a volume")
	if after := fileNames(t, dir); !slices.Equal(after, before) {
		t.Errorf("the files %v have become %v", before, after)
	}
}

func TestABypassedFilterPassesOnTheWholeVolume(t *testing.T) {
	dir, volume := volumeFolder(t)
	testkit.Must(t, imagefile.Write(dir+"/want.npy", volume))
	testkit.Write(t, dir, "inner.toml", "version = 1\n"+tomlNodeOf("flip.cl"))
	for _, ref := range []string{"flip.cl", "inner.toml"} {
		testkit.Write(t, dir, "p.toml", "version = 1\n"+tomlNodeOf(ref, "bypass = true"))
		launch(t, dir, "render p.toml -i stack.tif -o out.npy").exits(t, 0)
		if testkit.Read(t, dir+"/out.npy") != testkit.Read(t, dir+"/want.npy") {
			t.Errorf("the bypassed %s does not give its input", ref)
		}
	}
}

func TestLikelyMistakesWithVolumesAreWarnedOf(t *testing.T) {
	dir, volume := volumeFolder(t)
	testkit.Must(t, imagefile.Write(dir+"/picture.npy", volume.Slice(0)))
	launch(t, dir, "render -i picture.npy -k flip.cl -o out.npy").exits(t, 0).said(t, "picture.npy: its last axis of 3 is read as the width of a volume")
	launch(t, dir, "render -i stack.tif -k flip.cl --global 13x7 -o out.npy").exits(t, 0).said(t, "flip works on 5 slices, and its launch of 13x7 has no depth")
}
