package imagefile

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// layeredFiles makes OpenEXR files of noise with partial alpha, several sample types, several parts and various windows.
func layeredFiles(t *testing.T) (dir string) {
	dir = t.TempDir()
	const noise = " --pattern noise:min=0.1:max=0.9:seed="
	run(t, dir, "oiiotool"+
		noise+"1 9x7 9 --chnames R,G,B,A,Z,diffuse.R,diffuse.G,diffuse.B,id -d half -d Z=float -d id=uint -o layers.exr -d float"+
		noise+"2 9x7 4 -o alpha.exr"+
		noise+"3 9x7 3 --attrib oiio:subimagename left"+noise+"4 4x3 2 --chnames Y,Z --origin +2+1 --fullsize 9x7+0+0 --attrib oiio:subimagename right"+
		" --siappend -o parts.exr"+
		noise+"5 12x12 4 --origin +8+8 --fullsize 8x8+10+10 -o overscan.exr"+
		noise+"6 3x3 3 --origin +2+2 --fullsize 8x8+0+0 -o small.exr")
	return dir
}

// checkSameInOIIO checks that oiiotool finds no difference between two files' samples, channel names, types or windows.
func checkSameInOIIO(t *testing.T, a, b string) {
	t.Helper()
	run(t, "", "oiiotool -a --fail 0 --warn 0 --hardfail 0 "+a+" "+b+" --diff")
	layout := func(path string) (lines []string) {
		for line := range strings.Lines(run(t, "", "oiiotool -a --info -v "+path)) {
			if strings.Contains(line, "channel list") || strings.Contains(line, "origin") || strings.Contains(line, " name:") {
				lines = append(lines, line)
			}
		}
		return lines
	}
	if !slices.Equal(layout(a), layout(b)) {
		t.Errorf("%s has %q, and %s has %q", a, layout(a), b, layout(b))
	}
}

func TestAConversionKeepsEveryPartOfAnEXR(t *testing.T) {
	testkit.Slow(t, "it runs oiiotool many times")
	t.Parallel()
	dir := layeredFiles(t)
	for name, words := range map[string][]string{
		"layers.exr": {"unprocessed", "Z, id, diffuse", "--layer"}, "parts.exr": {"unprocessed", "right"}, "overscan.exr": {"the overscan"},
		"alpha.exr": nil, "small.exr": nil,
	} {
		wantText(t, convert(t, dir+"/"+name, dir+"/out.exr"), words...)
		checkSameInOIIO(t, dir+"/"+name, dir+"/out.exr")
	}
	for _, layer := range []string{"diffuse", "Z", "id", "B,G,R", "A"} {
		conversion{Reader: Reader{Layer: layer}}.convert(t, dir+"/layers.exr", dir+"/out.exr")
		checkSameInOIIO(t, dir+"/layers.exr", dir+"/out.exr")
	}
	for _, path := range testkit.SharedImages(t, "exr/t*.exr") {
		convert(t, path, dir+"/out.exr")
		checkSameInOIIO(t, path, dir+"/out.exr")
	}
}

func TestLayersArePickedByNameOrNumber(t *testing.T) {
	for _, c := range []struct {
		file, layer, names, chosen string
		want                       [4]float32
		data                       bool
	}{
		{"layers.exr", "", "[rgba Z diffuse]", "rgba", [4]float32{0.1, 0.2, 0.3, 1}, false},
		{"layers.exr", "DIFFUSE", "[rgba Z diffuse]", "diffuse", [4]float32{0.7, 0.8, 0.9, 1}, false},
		{"layers.exr", "Z", "[rgba Z diffuse]", "Z", [4]float32{50, 50, 50, 1}, true},
		{"layers.exr", "5,diffuse.G", "[rgba Z diffuse]", "5,diffuse.G", [4]float32{50, 0.8, 0, 1}, true},
		{"parts.exr", "right", "[left right]", "right", [4]float32{0.5, 0.5, 0.5, 1}, false},
		{"aces.exr", "diffuse", "[]", "", [4]float32{0.1, 0.4, 0.1, 1}, false},
	} {
		m, err := Reader{Layer: c.layer}.Read(sharedCase(t, c.file))
		testkit.Must(t, err)
		names, chosen := Layers(m)
		err = testkit.Compare(m, 1e-3, func(_, _ int) [4]float32 { return c.want })
		if err != nil || fmt.Sprint(names) != c.names || chosen != c.chosen || m.SourceInfo.Data != c.data {
			t.Errorf("%s, %q: %v %q, data %v: %v", c.file, c.layer, names, chosen, m.SourceInfo.Data, err)
		}
	}
	for layer, cause := range map[string]string{"specular": `no layer or channel "specular"`, "9": "from 1 to 8", "1,1": "twice", "1,2,3,4,5": "at most 4"} {
		_, err := Reader{Layer: layer}.Read(sharedCase(t, "layers.exr"))
		testkit.WantError(t, err, "layers.exr", "--layer "+layer, cause, "rgba, Z, diffuse")
	}
}

// samplesAt returns the values of a file's channels at one pixel, by name.
func samplesAt(t *testing.T, path string, x, y int) map[string]float64 {
	t.Helper()
	m, err := Reader{KeepPremultiplied: true}.Read(path)
	testkit.Must(t, err)
	values := map[string]float64{}
	picture, others := Channels(m)
	for _, l := range append(others, picture) {
		for _, c := range l.Channels {
			values[c.Name] = c.Value(x, y)
		}
	}
	return values
}

func TestAKernelReplacesOnlyItsLayer(t *testing.T) {
	t.Parallel()
	dir := layeredFiles(t)
	in := dir + "/layers.exr"
	out := dir + "/out.exr"
	for layer, c := range map[string]struct {
		colour  [4]float32
		changes map[string]float64
	}{
		"diffuse": {[4]float32{1, 2, 3, 0.5}, map[string]float64{"diffuse.R": 0.5, "diffuse.G": 1, "diffuse.B": 1.5, "diffuse.A": 0.5}},
		"Z":       {[4]float32{7, 7, 7, 1}, map[string]float64{"Z": 7}},
		"":        {[4]float32{1, 2, 3, 1}, map[string]float64{"R": 1, "G": 2, "B": 3, "A": 1}},
	} {
		wantText(t, conversion{Reader: Reader{Layer: layer}, kernel: fillWith(c.colour)}.convert(t, in, out), "may show what a kernel was meant to hide")
		want := samplesAt(t, in, 3, 2)
		for name, value := range c.changes {
			want[name] = value
		}
		if got := samplesAt(t, out, 3, 2); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%q: got %v, want %v", layer, got, want)
		}
	}

	white := conversion{kernel: fillWith([4]float32{1, 1, 1, 1})}
	white.convert(t, dir+"/overscan.exr", out)
	if samplesAt(t, out, 0, 0)["R"] != 1 || fmt.Sprint(samplesAt(t, out, -2, 9)) != fmt.Sprint(samplesAt(t, dir+"/overscan.exr", -2, 9)) {
		t.Error("the kernel missed the picture, or changed the overscan")
	}
	white.convert(t, dir+"/small.exr", out)
	testkit.Must(t, testkit.Compare(read(t, out), 0, func(_, _ int) [4]float32 { return [4]float32{1, 1, 1, 1} }))
}

func TestNotesNameWhatIsLeftOut(t *testing.T) {
	testkit.Slow(t, "it runs oiiotool many times")
	t.Parallel()
	dir := layeredFiles(t)
	run(t, dir, "oiiotool alpha.exr -otex levels.exr")
	run(t, dir, "oiiotool --pattern constant:color=0.5 9x7 2 --chnames A,Z --attrib oiio:subimagename fog --deepen -o fog.exr")
	run(t, dir, "exrmultipart -combine -i fog.exr alpha.exr::flat -o deep.exr")
	cropped := conversion{size: pixel.Size{W: 4, H: 4}}
	recolored := conversion{editSource: func(job *pixel.SourceInfo) {
		job.Space = colorspace.Space{Primaries: colorspace.Rec2020, Transfer: colorspace.Linear}
	}}
	coloured := conversion{Reader: Reader{Layer: "Z"}, kernel: fillWith([4]float32{1, 0, 0, 1})}
	for _, c := range []struct {
		conversion
		from, to, channels string
		words              []string
	}{
		{conversion{}, "layers.exr", "a.png", "R, G, B, A\n", []string{"PNG holds one layer", "only rgba", "left out: Z, id, diffuse", "--layer"}},
		{cropped, "layers.exr", "a.exr", "R, G, B, A\n", []string{"size has changed", "left out: Z, id, diffuse"}},
		{coloured, "layers.exr", "a.exr", "R, G, B\n", []string{"more channels", "left out: rgba, id, diffuse"}},
		{recolored, "layers.exr", "a.exr", "id (uint)\n", []string{"describes its colours otherwise than the input: diffuse;", "hide: Z, id;"}},
		{conversion{}, "layers.exr", "a.tif", "8 channel, float", []string{"cannot hold them: id;", "hide: Z, diffuse;"}},
		{conversion{}, "overscan.exr", "a.tif", "8 x    8", []string{"overscan is left out", ".exr"}},
		{cropped, "overscan.exr", "a.exr", "4 x    4", []string{"overscan is left out", "size"}},
		{conversion{}, "deep.exr", "a.exr", "9 x    7", []string{"the deep part fog"}},
		{conversion{}, "levels.exr", "a.exr", "9 x    7", []string{"smaller levels"}},
	} {
		wantText(t, c.convert(t, dir+"/"+c.from, dir+"/"+c.to), c.words...)
		wantText(t, run(t, dir, "oiiotool --info -v "+c.to), c.channels)
	}
}

func TestSubsampledChannelsPassThrough(t *testing.T) {
	dir := t.TempDir()
	in := testkit.SharedImages(t, "exr/Rec709_YC.exr")[0]
	conversion{Reader: Reader{Layer: "Y"}}.convert(t, in, dir+"/a.exr")
	wantText(t, run(t, dir, "exrheader a.exr"), "RY, 16-bit floating-point, sampling 2 2")
	checkPixels(t, "a.exr", read(t, dir+"/a.exr"), read(t, in), 0)
}

func TestAnUnnamedPartIsGivenAName(t *testing.T) {
	file := strings.Replace(string(readBytes(t, sharedCase(t, "parts.exr"))), "\x05\x00\x00\x00right", "\x05\x00\x00\x00\x00\x00\x00\x00\x00", 1)
	back := decoded(t, Reader{}, encoded(t, "a.exr", decoded(t, Reader{}, []byte(file))))
	if names, _ := Layers(back); fmt.Sprint(names) != "[left part2]" {
		t.Error(names)
	}
}

func TestLayersSurviveATIFF(t *testing.T) {
	dir := t.TempDir()
	convert(t, sharedCase(t, "layers.exr"), dir+"/a.tif")
	wantText(t, python(t, dir, `print(tifffile.imread('a.tif')[0, 0].round(2))`), "[ 0.1  0.2  0.3  1.  50.   0.7  0.8  0.9]")
	convert(t, dir+"/a.tif", dir+"/b.exr")
	checkSameInOIIO(t, sharedCase(t, "layers.exr"), dir+"/b.exr")

	convert(t, sharedCase(t, "parts.exr"), dir+"/parts.tif")
	if m, err := (Reader{Layer: "right"}).Read(dir + "/parts.tif"); err != nil || m.At(0, 0) != [4]float32{0.5, 0.5, 0.5, 1} {
		t.Error("the second part is lost:", err)
	}
}

func TestTIFFBands(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	python(t, dir, pythonNoise+`
a = noise('u2', 6, 5, 5)
tifffile.imwrite('five.tif', a, photometric='rgb', planarconfig='contig', extrasamples=['unspecified', 'unassalpha'])
tifffile.imwrite('infrared.tif', a[..., :4], photometric='rgb', extrasamples=['unspecified'])
tifffile.imwrite('associated.tif', a, photometric='rgb', planarconfig='contig', extrasamples=['assocalpha', 'unspecified'])
tifffile.imwrite('turned.tif', a, photometric='minisblack', planarconfig='contig', extratags=[(274, 'H', 1, 6)])
tifffile.imwrite('inks.tif', a, photometric='separated', planarconfig='contig', extrasamples=['unspecified'])
`)
	if !read(t, dir+"/infrared.tif").Opaque() {
		t.Error("a fourth band is taken for alpha")
	}
	for _, path := range glob(t, dir+"/*.tif") {
		wantText(t, convert(t, path, filepath.Join(dir, "out-"+filepath.Base(path))), "unprocessed", "band")
	}
	bands := conversion{Reader: Reader{Layer: "4,3,2"}, kernel: func(_, _ int, rgba [4]float32) [4]float32 { return [4]float32{0, rgba[1], 1, 1} }}
	wantText(t, bands.convert(t, dir+"/five.tif", dir+"/painted.tif"), "the rest of rgba")
	conversion{Reader: Reader{Layer: "4,3,2"}}.convert(t, dir+"/five.tif", dir+"/picked.npy")
	conversion{Reader: Reader{Data: true}}.convert(t, dir+"/five.tif", dir+"/five.exr")
	python(t, dir, `
a = tifffile.imread('five.tif')
for name in 'five.tif', 'infrared.tif', 'associated.tif':
    assert np.array_equal(tifffile.imread('out-' + name), tifffile.imread(name)), name
    assert tifffile.TiffFile('out-' + name).pages[0].extrasamples == tifffile.TiffFile(name).pages[0].extrasamples, name
assert np.array_equal(tifffile.imread('out-turned.tif'), np.rot90(a, -1))
assert np.array_equal(tifffile.imread('out-inks.tif')[..., 3], a[..., 4])
assert np.array_equal(np.load('picked.npy'), a[..., [3, 2, 1]])
a[..., 3], a[..., 1] = 0, 65535
assert np.array_equal(tifffile.imread('painted.tif'), a)
`)
	wantText(t, run(t, dir, "oiiotool --info -v five.exr"), "R, G, B, A, band4")
}

func TestPlainFilesKeepNoSamplesBesideThePicture(t *testing.T) {
	for _, name := range []string{"a.exr", "a.tif", "a.npy", "a.png"} {
		for _, format := range formatsOf(codecByExtension(name)) {
			m := pixel.Pattern(pixel.Size{W: 64, H: 64}, format, 0)
			m.MakeOpaque()
			if e := decoded(t, Reader{}, encoded(t, name, m)).SourceInfo.Extras; e != nil && e.Bytes() > 0 {
				t.Errorf("%s of %v keeps %d bytes", name, format, e.Bytes())
			}
		}
	}
}

func TestDamagedLayersAreRefusedOrWritten(t *testing.T) {
	mustBeQuiet(t)
	for _, name := range []string{"layers.exr", "parts.exr", "overscan.exr", "five_bands.tif", "int16.tif", "pages.tif", "animated.png", "metadata.jpg"} {
		checkDamageIsSurvived(t, readBytes(t, sharedCase(t, name)))
	}
}
