package main

import (
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/icc"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// These are the same colour in Adobe RGB and in sRGB, according to lcms2's transicc.
var (
	adobeGreen = fromBytes(40, 140, 90)
	sRGBGreen  = fromBytes(0, 141, 86)
)

// fromBytes returns the opaque colour with the given 8-bit values.
func fromBytes(r, g, b float32) [4]float32 { return [4]float32{r / 255, g / 255, b / 255, 1} }

func adobeRGB(t testing.TB) colorspace.Space {
	t.Helper()
	primaries := colorspace.Rec709
	primaries.Green = colorspace.Chromaticity{X: 0.21, Y: 0.71}
	profile, err := icc.Profile(colorspace.Space{Primaries: primaries, Transfer: colorspace.Power, Gamma: 563.0 / 256}, false)
	testkit.Must(t, err)
	space, err := icc.Parse(profile)
	testkit.Must(t, err)
	return space
}

// writeSolid saves a picture of one colour.
func writeSolid(t testing.TB, path string, format pixel.Format, space colorspace.Space, color [4]float32) {
	t.Helper()
	m := pixel.NewImage(pixel.Size{W: 32, H: 18}, format)
	for i := range m.Size.Pixels() {
		m.Set(i%m.Size.W, i/m.Size.W, color)
	}
	m.SourceInfo.Space = space
	_, err := imagefile.Writer{}.Write(path, m)
	testkit.Must(t, err)
}

// solid returns the reference for a picture of one colour.
func solid(color [4]float32) func(x, y int) [4]float32 {
	return func(int, int) [4]float32 { return color }
}

// expectSolid checks that every pixel of a file has the wanted colour, and returns the picture.
func expectSolid(t *testing.T, path string, tolerance float32, want [4]float32) *pixel.Image {
	t.Helper()
	m := readImage(t, path)
	if err := testkit.Compare(m, tolerance, solid(want)); err != nil {
		t.Errorf("%s: %v", path, err)
	}
	return m
}

func TestAnOutputCarriesTheDescriptionOrIsConverted(t *testing.T) {
	testkit.Slow(t, "it starts many renders")
	dir := t.TempDir()
	adobe := adobeRGB(t)
	writeSolid(t, dir+"/adobe.png", pixel.RGBA8, adobe, adobeGreen)
	for _, flags := range []string{"-o out.tif", "--linear -o out.png", "--data 1 -o out.png", "-o out.webp"} {
		launch(t, dir, "render -i adobe.png "+flags).exits(t, 0)
		_, output, _ := strings.Cut(flags, "-o ")
		if got := expectSolid(t, dir+"/"+output, 0, adobeGreen); got.SourceInfo.Space != adobe {
			t.Errorf("%s: the profile has become %+v", flags, got.SourceInfo.Space)
		}
	}

	launch(t, dir, "render -i adobe.png -o out.ppm").exits(t, 0)
	expectSolid(t, dir+"/out.ppm", 0.5/255, sRGBGreen)
	launch(t, dir, "render -i adobe.png -o out.exr").exits(t, 0)
	expectSolid(t, dir+"/out.exr", 5e-4, [4]float32{-0.0828, 0.2675, 0.0941, 1})
	launch(t, dir, "render -i adobe.png -o out.npy").exits(t, 0)
	expectSolid(t, dir+"/out.npy", 0, adobeGreen)

	for _, name := range []string{"out.gif", "out.mp4"} {
		testkit.Need(t, "ffmpeg")
		launch(t, dir, "render -i adobe.png -o "+name).exits(t, 0)
		runTool(t, dir, "ffmpeg", "-v error -y -i "+name+" -sws_flags accurate_rnd+full_chroma_int frame.ppm")
		expectSolid(t, dir+"/frame.ppm", 2.0/255, sRGBGreen)
	}
}

func TestAFurtherInputIsConvertedToTheFirstInputsSpace(t *testing.T) {
	dir := t.TempDir()
	writeSolid(t, dir+"/adobe.png", pixel.RGBA8, adobeRGB(t), adobeGreen)
	writeSolid(t, dir+"/plain.png", pixel.RGBA8, colorspace.Space{}, fromBytes(200, 100, 50))
	testkit.Write(t, dir, "inner.toml", `version = 1
inputs = { a = "plain.png", b = "adobe.png" }
nodes = [
  { kernel = "invert", inputs = ["b"] }, { name = "same", kernel = "invert" },
  { kernel = "blend", inputs = ["a", "same"] }, { kernel = "exposure" },
]`)
	for _, flags := range []string{
		"-i plain.png -i adobe.png -k blend", "-i plain.png -i adobe.png -k blend --linear", "inner.toml",
	} {
		launch(t, dir, "render -o out.png "+flags).exits(t, 0).said(t, "adobe.png is converted", "--data 2")
		expectSolid(t, dir+"/out.png", 0.5/255, sRGBGreen)
	}

	for flags, want := range map[string][4]float32{
		"-i plain.png -i adobe.png --data 2": adobeGreen,
		"-i adobe.png -i plain.png":          fromBytes(200, 100, 50),
	} {
		said := launch(t, dir, "render -k blend -o out.png "+flags).exits(t, 0).stderr.String()
		if strings.Contains(said, "warning") {
			t.Errorf("%s: %s", flags, said)
		}
		expectSolid(t, dir+"/out.png", 0, want)
	}
}

func TestDataBesideAPictureIsNotConverted(t *testing.T) {
	dir := t.TempDir()
	writeSolid(t, dir+"/adobe.png", pixel.RGBA8, adobeRGB(t), adobeGreen)
	writeSolid(t, dir+"/depth.png", pixel.RGBA16, colorspace.Space{}, [4]float32{0.2, 0.4, 0.6, 1})
	testkit.Write(t, dir, "two.toml", `version = 1
output = ["a", "b"]
inputs = { photo = "adobe.png", depth = { file = "depth.png", data = true } }
nodes = [{ name = "a", kernel = "copy" }, { name = "b", kernel = "copy", inputs = ["depth"] }]`)
	for _, flag := range []string{"", "--linear"} {
		launch(t, dir, "render two.toml -o a.png -o b.exr "+flag).exits(t, 0)
		expectSolid(t, dir+"/b.exr", 1e-6, [4]float32{0.2, 0.4, 0.6, 1})
	}
}

func TestEncodedFloatsAndLinearIntegers(t *testing.T) {
	dir := t.TempDir()
	profile, err := icc.Profile(colorspace.Space{Primaries: colorspace.Rec2020, Transfer: colorspace.SRGB}, false)
	testkit.Must(t, err)
	encoded, err := icc.Parse(profile)
	testkit.Must(t, err)
	writeSolid(t, dir+"/encoded.tif", pixel.RGBA32F, encoded, [4]float32{0.501, 0.501, 0.501, 1})
	launch(t, dir, "render -i encoded.tif --depth 8 -o out.png").exits(t, 0)
	expectSolid(t, dir+"/out.png", 0, fromBytes(128, 128, 128))

	for _, name := range []string{"linear.png", "linear.tif"} {
		writeSolid(t, dir+"/"+name, pixel.RGBA8, colorspace.Space{Transfer: colorspace.Linear}, fromBytes(128, 128, 128))
		launch(t, dir, "render -o out.exr -i "+name).exits(t, 0)
		expectSolid(t, dir+"/out.exr", 5e-4, fromBytes(128, 128, 128))
	}
}

// The values are those that ImageMagick and libvips give.
func TestOtherProgramsColourDescriptions(t *testing.T) {
	dir := t.TempDir()
	for name, want := range map[string][4]float32{
		"adobe_rgb.jpg": fromBytes(0, 161, 46), "cmyk.jpg": fromBytes(0, 176, 240),
		"grey_profile.tif": fromBytes(146, 146, 146), "gamma1.png": fromBytes(188, 188, 188),
	} {
		launch(t, dir, "render --depth 8 -o out.ppm -i", testkit.SharedImages(t, "../cases/files/"+name)[0]).exits(t, 0)
		expectSolid(t, dir+"/out.ppm", 1.01/255, want)
	}

	for _, name := range []string{"XYZ_YC", "Rec709_YC"} {
		launch(t, dir, "render --depth 8 -o "+name+".png -i", testkit.SharedImages(t, "exr/*"+name+".exr")[0]).exits(t, 0)
	}
	a := readImage(t, dir+"/XYZ_YC.png")
	b := readImage(t, dir+"/Rec709_YC.png")
	total := 0
	for i := range a.Pix {
		total += max(int(a.Pix[i])-int(b.Pix[i]), int(b.Pix[i])-int(a.Pix[i]))
	}
	if mean := float64(total) / float64(len(a.Pix)); mean > 1 {
		t.Errorf("the same picture in XYZ and in Rec. 709 differs by %.2f levels on average", mean)
	}
}

func TestHighDynamicRangeIsCarriedOrToneMapped(t *testing.T) {
	dir := t.TempDir()
	pq := colorspace.Space{Primaries: colorspace.Rec2020, Transfer: colorspace.PQ}
	const tenNits = 0.299699
	writeSolid(t, dir+"/pq.png", pixel.RGBA16, pq, [4]float32{tenNits, tenNits, tenNits, 1})
	launch(t, dir, "render -i pq.png --linear -k exposure -o out.png").exits(t, 0)
	if got := expectSolid(t, dir+"/out.png", 1e-4, [4]float32{tenNits, tenNits, tenNits, 1}); got.SourceInfo.Space != pq {
		t.Errorf("PQ has become %+v", got.SourceInfo.Space)
	}
	launch(t, dir, "render -i pq.png -o out.exr").exits(t, 0)
	expectSolid(t, dir+"/out.exr", 1e-4, [4]float32{10.0 / 203, 10.0 / 203, 10.0 / 203, 1})
	launch(t, dir, "render -i pq.png -o out.jpg").exits(t, 0).said(t, "tone mapped", "--depth 16")
	expectSolid(t, dir+"/out.jpg", 0.5/255, fromBytes(63, 63, 63))
}

func TestTheWindowConvertsFromTheColourDescription(t *testing.T) {
	dir := t.TempDir()
	writeSolid(t, dir+"/adobe.png", pixel.RGBA8, adobeRGB(t), adobeGreen)
	const tenNits = 0.299699
	pq := colorspace.Space{Primaries: colorspace.Rec2020, Transfer: colorspace.PQ}
	writeSolid(t, dir+"/pq.png", pixel.RGBA16, pq, [4]float32{tenNits, tenNits, tenNits, 1})
	for flags, want := range map[string][3]byte{
		"adobe.png": {0, 141, 86}, "adobe.png --linear": {0, 141, 86}, "adobe.png --data 1": {40, 140, 90}, "pq.png": {63, 63, 63},
	} {
		t.Run(flags, func(t *testing.T) {
			u := openWindow(t, dir, flags)
			u.seesQuarters("the colour in sRGB", want, want, want)
			u.quits()
		})
	}
}

func TestAnAnimationConvertsFramesToTheFirstFramesSpace(t *testing.T) {
	dir := t.TempDir()
	writeSolid(t, dir+"/f0.png", pixel.RGBA8, colorspace.Space{}, adobeGreen)
	writeSolid(t, dir+"/f1.png", pixel.RGBA8, adobeRGB(t), adobeGreen)
	launch(t, dir, "render -i f%d.png -o both.png").exits(t, 0)
	launch(t, dir, "render -i both.png --frames 1-1 -o second.png").exits(t, 0)
	expectSolid(t, dir+"/second.png", 0, sRGBGreen)
}
