package imagefile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/image/metadata/ifd"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// pythonNoise defines a Python function that makes an array of random bits.
const pythonNoise = `
def noise(dtype, *shape):
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    return np.frombuffer(np.random.default_rng(size).bytes(size), dtype).reshape(shape).copy()
`

// flushDenormals is the identity kernel as it behaves on a device that has no denormals.
func flushDenormals(_, _ int, rgba [4]float32) [4]float32 {
	for c, v := range rgba {
		if max(v, -v) < 0x1p-126 {
			rgba[c] = 0
		}
	}
	return rgba
}

func TestEveryTIFFSampleTypeRoundTripsExactly(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	python(t, dir, pythonNoise+`
for kind in 'u1 u2 u4 u8 i1 i2 i4 i8 f2 f4 f8'.split():
    tifffile.imwrite(f'{kind}-grey.tif', noise(kind, 37, 21))
    tifffile.imwrite(f'{kind}-big.tif', noise(kind, 37, 21, 3), photometric='rgb', byteorder='>', bigtiff=True, tile=(16, 16))
    tifffile.imwrite(f'{kind}-alpha.tif', noise(kind, 37, 21, 4), photometric='rgb', extrasamples=['unassalpha'], compression='zlib')
    tifffile.imwrite(f'{kind}-bands.tif', noise(kind, 6, 37, 21), photometric='minisblack', planarconfig='separate')
`)
	for _, path := range glob(t, dir+"/*.tif") {
		c := conversion{}
		if in := read(t, path); isWide(in.Samples()) {
			c.kernel = flushDenormals
			if in.SourceInfo.Data != (!in.Samples().Floating() || strings.Contains(path, "bands")) {
				t.Errorf("%s is data: %v", path, in.SourceInfo.Data)
			}
		}
		notes := c.convert(t, path, path+"f")
		if !strings.Contains(path, "bands") {
			wantText(t, notes)
		}
	}
	run(t, dir, "tiffinfo -D "+strings.Join(glob(t, dir+"/*.tiff"), " "))
	for _, path := range glob(t, dir+"/f[24]-*.tiff") { // tifffile lacks the predictor for floats.
		run(t, dir, "tiffcp -c none "+path+" plain")
		run(t, dir, "mv plain "+path)
	}
	python(t, dir, `
import glob
for name in glob.glob('*.tif'):
    a, b = tifffile.imread(name), tifffile.imread(name + 'f')
    a = np.moveaxis(a, 0, 2) if 'bands' in name else a
    assert a.dtype == b.dtype and a.shape == b.shape and np.array_equal(a, b, equal_nan=True), name
`)
}

// Only a file beyond 4 GiB is written as BigTIFF, so the test forces that layout on a small file.
func TestOtherProgramsReadWrittenBigTIFF(t *testing.T) {
	m := pixel.Pattern(pixel.Size{W: 301, H: 450}, pixel.RGBA16, 0)
	job, err := Writer{}.prepare(codecByExtension("a.tif"), m, 1)
	testkit.Must(t, err)
	page, err := newTIFFPage(job, arrangeTIFFBands(job))
	testkit.Must(t, err)
	pages := []*tiffPageWriter{page, page}
	end := page.placeStrips(ifd.HeaderRoom)
	layout := tiffLayout(pages, math.MaxUint32-100)
	file := bytes.NewBuffer(slices.Concat(layout.Header(end), slices.Concat(page.strips...)))
	testkit.Must(t, writeTIFFDirectories(file, layout, pages, end))

	path := testkit.Write(t, t.TempDir(), "a.tif", file.String())
	checkPixels(t, path, readFrame(t, openAndProbe(t, path), 1), m, 0)
	wantText(t, python(t, "", fmt.Sprintf("f = tifffile.TiffFile(%q); print(f.is_bigtiff, f.asarray().shape)", path)), "True (2, 450, 301, 4)")
}

func TestWideSamplesAreFractionsAndUnchangedSamplesStayExact(t *testing.T) {
	dir := t.TempDir()
	python(t, dir, `
tifffile.imwrite('i2.tif', np.array([[-32768, -1, 1000]], 'i2'))
tifffile.imwrite('u4.tif', np.array([[4294967295, 123456789, 1000]], 'u4'))
tifffile.imwrite('f8.tif', np.array([[1e300, 0.1, 1000]], 'f8'))
`)
	if got := read(t, dir+"/i2.tif").At(0, 0)[0]; got != -32768.0/32767 {
		t.Error("the lowest int16 is", got)
	}
	double := conversion{kernel: func(x, _ int, rgba [4]float32) [4]float32 {
		if x == 2 {
			return [4]float32{2 * rgba[0], 2 * rgba[1], 2 * rgba[2], 1}
		}
		return rgba
	}}
	for _, kind := range []string{"i2", "u4", "f8"} {
		wantText(t, double.convert(t, dir+"/"+kind+".tif", dir+"/"+kind+".npy"))
	}
	wantText(t, python(t, dir, `print([np.load(k + '.npy').tolist() for k in ('i2', 'u4', 'f8')])`),
		"[[[-32768, -1, 2000]], [[4294967295, 123456789, 2000]], [[1e+300, 0.1, 2000.0]]]")

	wantText(t, convert(t, dir+"/i2.tif", dir+"/a.png"), "signed 16-bit", "negative values become 0", ".tif")
	wantText(t, convert(t, dir+"/u4.tif", dir+"/a.png"), "32-bit integers", "rounded")
	wantText(t, convert(t, dir+"/f8.npy", dir+"/a.png"), "doubles", "clipped")
	wantText(t, convert(t, dir+"/i2.tif", dir+"/a.hdr"), "negative")
	wantText(t, conversion{kernel: fillWith([4]float32{2, 2, 2, 1})}.convert(t, dir+"/i2.tif", dir+"/a.tif"), "clipped", "--depth 32f")

	wantText(t, convert(t, dir+"/u4.tif", dir+"/u4.exr"))
	wantText(t, run(t, dir, "oiiotool --info u4.exr"), "1 channel, uint")
	wantText(t, convert(t, dir+"/u4.exr", dir+"/back.tif"))
	wantText(t, python(t, dir, `print(tifffile.imread('back.tif').tolist())`), "[[4294967295, 123456789, 1000]]")
}

func TestIntegerSamplesRoundTripThroughTheirValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		samples := rapid.SampledFrom([]pixel.SampleType{pixel.SamplesInt8, pixel.SamplesInt16, pixel.SamplesInt32, pixel.SamplesUint32}).Draw(t, "type")
		bits := rapid.Uint64Max(1<<(8*samples.Bytes())-1).Draw(t, "bits")
		if back, clipped := sampleBits(sampleValue(bits, samples), samples); back != bits || clipped {
			t.Fatal(back, clipped)
		}
	})
	for _, c := range []struct {
		value   float64
		samples pixel.SampleType
		want    uint64
	}{
		{2, pixel.SamplesUint64, math.MaxUint64}, {2, pixel.SamplesInt64, math.MaxInt64}, {-2, pixel.SamplesInt64, 1 << 63},
		{-2, pixel.SamplesInt8, 0x80}, {-1, pixel.SamplesUint32, 0}, {math.NaN(), pixel.SamplesInt32, 0},
	} {
		if got, clipped := sampleBits(c.value, c.samples); got != c.want || !clipped {
			t.Errorf("%v as %v is %#x, clipped %v", c.value, c.samples, got, clipped)
		}
	}
}

func TestHalvesThatWouldOverflowBecomeFloats(t *testing.T) {
	m := pixel.NewImage(pixel.Size{W: 1, H: 1}, pixel.RGBA32F)
	m.SourceInfo.Samples = pixel.SamplesHalf
	for _, name := range []string{"a.exr", "a.tif", "a.npy"} {
		for _, c := range []struct {
			Writer
			value, want float32
			format      pixel.Format
			note        []string
		}{
			{Writer{}, 65519, 65504, pixel.RGBA16F, nil},
			{Writer{}, -70000, -70000, pixel.RGBA32F, []string{"the output has floats", "--depth"}},
			{Writer{ExactDepth: true}, 70000, float32(math.Inf(1)), pixel.RGBA16F, []string{"infinite", "--depth 32f"}},
		} {
			path := filepath.Join(t.TempDir(), name)
			m.Set(0, 0, [4]float32{c.value, float32(math.Inf(1)), 0, 1})
			notes, err := c.Write(path, m)
			testkit.Must(t, err)
			wantText(t, strings.Join(notes, "\n"), c.note...)
			if back := read(t, path); back.Format != c.format || back.At(0, 0)[0] != c.want {
				t.Errorf("%s of %v is %v in %v", name, c.value, back.At(0, 0), back.Format)
			}
		}
	}
}

func TestGreyStaysOneChannel(t *testing.T) {
	testkit.Slow(t, "it runs oiiotool many times")
	dir := t.TempDir()
	run(t, dir, "convert -size 8x8 gradient: -depth 16 -write grey.png -alpha set -channel A -evaluate set 50% alpha.png")
	for name, want := range map[string]int{"a.png": 2, "a.tif": 2, "a.exr": 2, "a.jpg": 1, "a.pfm": 1, "a.pnm": 1} {
		for input, channels := range map[string]int{"grey.png": 1, "alpha.png": want} {
			convert(t, dir+"/"+input, dir+"/"+name)
			wantText(t, run(t, dir, "oiiotool --info "+name), fmt.Sprint(channels, " channel"))
		}
		conversion{kernel: fillWith([4]float32{1, 0, 0, 1})}.convert(t, dir+"/grey.png", dir+"/"+name)
		wantText(t, run(t, dir, "oiiotool --info "+name), "3 channel")
	}

	tagged := sharedCase(t, "grey_profile.tif")
	for _, name := range []string{"b.png", "b.jpg", "b.tif"} {
		convert(t, tagged, dir+"/"+name)
		if run(t, dir, "convert "+name+" icc:-") != run(t, dir, "convert "+tagged+" icc:-") {
			t.Errorf("%s has lost the grey profile", name)
		}
	}
}

func TestNumPyArraysRoundTrip(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	python(t, dir, pythonNoise+`
for kind in 'u1 u2 u4 u8 i1 i2 i4 i8 f2 f4 f8 c8 c16 ?'.split():
    for shape in [(5, 7)] if 'c' in kind else [(5, 7), (5, 7, 1), (5, 7, 2), (5, 7, 3), (5, 7, 4)]:
        a = noise('u1', *shape) > 127 if kind == '?' else noise(kind, *shape)
        name = f'{a.dtype}-{len(shape)}-{shape[-1]}'
        np.save(name + '-c.npy', a)
        np.save(name + '-f.npy', np.asfortranarray(a.astype(a.dtype.newbyteorder('>'))))
np.save('opaque.npy', np.ones((2, 2, 4), 'f4'))
np.lib.format.write_array(open('ramp.npy', 'wb'), np.asfortranarray(np.arange(18, dtype='>f4').reshape(2, 3, 3)), version=(2, 0))
`)
	if m := read(t, dir+"/ramp.npy"); m.Size != (pixel.Size{W: 3, H: 2}) || m.At(2, 1) != [4]float32{15, 16, 17, 1} || m.At(1, 0)[0] != 3 || !m.SourceInfo.Data {
		t.Error(m.Size, m.At(2, 1), m.SourceInfo)
	}
	for _, path := range glob(t, dir+"/*.npy") {
		wantText(t, convert(t, path, path+".NPY"))
	}
	python(t, dir, `
import glob
for name in glob.glob('*.npy'):
    a, b = np.load(name), np.load(name + '.NPY')
    assert a.dtype.name == b.dtype.name and a.shape == b.shape, (name, b.dtype, b.shape)
    assert np.array_equal(a.real, b.real, equal_nan=True) and np.array_equal(a.imag, b.imag, equal_nan=True), name
`)
}

func TestNetpbmAgreesWithItsOwnPrograms(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testkit.Need(t, "pamdepth")
	testkit.Must(t, Write(dir+"/in.pam", pixel.Pattern(pixel.Size{W: 13, H: 5}, pixel.RGBA16, 0)))
	testkit.Run(t, dir, "sh", "-ec", `
		pamtopnm in.pam >16.ppm; ppmtopgm 16.ppm >16.pgm; pamdepth 4095 16.pgm >12.pgm; pamdepth 100 16.ppm >100.ppm; pamdepth 255 in.pam >8.pam
		pamthreshold -simple 16.pgm | pamtopnm >1.pbm
		for name in 12.pgm 100.ppm 1.pbm; do pnmtoplainpnm $name >plain-$name; done`)
	paths := glob(t, dir+"/*.p?m")
	for i, want := range readWithMagick(t, paths) {
		got := read(t, paths[i])
		checkPixels(t, paths[i], got, want, 1.01/float32(got.Format.White()))
	}
	for _, name := range []string{"16.ppm", "16.pgm", "12.pgm", "100.ppm", "8.pam"} {
		wantText(t, convert(t, dir+"/"+name, dir+"/out-"+name))
		if string(readBytes(t, dir, name)) != string(readBytes(t, dir, "out-"+name)) {
			t.Errorf("%s does not come back", name)
		}
	}

	conversion{kernel: fillWith([4]float32{0.3, 0.3, 0.3, 1})}.convert(t, dir+"/12.pgm", dir+"/changed.pnm")
	wantText(t, run(t, dir, "pamfile changed.pnm"), "PGM raw", "maxval 65535")
	wantText(t, convert(t, dir+"/16.ppm", dir+"/luma.pgm"), "only grey", ".ppm")
}

func TestArrays(t *testing.T) {
	dir := t.TempDir()
	floats, _ := binary.Append(nil, binary.NativeEndian, []float32{0.1, -2, 1e-7, 16777216})
	shorts, _ := binary.Append(nil, binary.NativeEndian, []uint16{0x2e66, 0xfbff})
	for _, c := range []struct {
		columns  int
		samples  pixel.SampleType
		data     []byte
		csv, npy string
	}{
		{2, pixel.SamplesFloat, floats, "0.1,-2\n1e-07,1.6777216e+07\n", "float32 (2, 2) 16777216.0"},
		{1, pixel.SamplesHalf, shorts, "0.1\n-65500\n", "float16 (2,) -65500.0"},
		{2, pixel.SamplesInt16, shorts, "11878,-1025\n", "int16 (1, 2) -1025"},
	} {
		testkit.Must(t, WriteArray(dir+"/a.csv", c.columns, c.samples, c.data))
		if got := string(readBytes(t, dir, "a.csv")); got != c.csv {
			t.Errorf("got %q, want %q", got, c.csv)
		}
		testkit.Must(t, WriteArray(dir+"/a.npy", c.columns, c.samples, c.data))
		wantText(t, python(t, dir, `a = np.load('a.npy'); print(a.dtype, a.shape, a.flat[-1])`), c.npy)
	}
	testkit.WantError(t, WriteArray(dir+"/a.txt", 1, pixel.SamplesFloat, floats), "a.txt", ".npy or .csv")
	testkit.WantError(t, WriteArray(dir+"/a.csv", 3, pixel.SamplesFloat, floats), "a.csv", "rows of 3")
}
