package imagefile

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/icc"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// withChunks returns a small PNG with further chunks after its header.
func withChunks(t *testing.T, chunks ...pngChunk) []byte {
	t.Helper()
	const headerEnd = 33
	file := encoded(t, "a.png", pixel.Pattern(pixel.Size{W: 4, H: 3}, pixel.RGBA8, 0))
	var inserted bytes.Buffer
	testkit.Must(t, writePNGChunks(&inserted, chunks...))
	return slices.Concat(file[:headerEnd], inserted.Bytes(), file[headerEnd:])
}

func TestPNGColorChunksHaveAPrecedenceAndRoundTrip(t *testing.T) {
	embedded := paddedProfile(t, false, 2000)
	adobe, err := icc.Parse(embedded)
	testkit.Must(t, err)
	all := []pngChunk{
		{"cICP", []byte{9, 16, 0, 1}},
		{"iCCP", append([]byte("name\x00\x00"), zlibCompress(embedded)...)},
		{"sRGB", []byte{1}},
		{"gAMA", bigEndianWords(50000)},
		{"cHRM", bigEndianWords(31270, 32900, 70800, 29200, 17000, 79700, 13100, 4600)},
	}
	for first, want := range []colorspace.Space{
		{Primaries: colorspace.Rec2020, Transfer: colorspace.PQ},
		adobe,
		{Transfer: colorspace.SRGB},
		{Primaries: colorspace.Rec2020, Transfer: colorspace.Power, Gamma: 2},
		{Primaries: colorspace.Rec2020, Transfer: colorspace.SRGB},
		{},
	} {
		file := withChunks(t, all[first:]...)
		m := decoded(t, Reader{}, file)
		if m.SourceInfo.Space != want || len(Notes(m)) > 0 {
			t.Errorf("from chunk %d on: %+v %v", first, m.SourceInfo.Space, Notes(m))
		}
		if !bytes.Equal(encoded(t, "a.png", m), file) {
			t.Errorf("from chunk %d on, the chunks do not come back", first)
		}
	}
}

func TestEveryColorSpaceRoundTripsInEveryFormatThatHoldsIt(t *testing.T) {
	linear := colorspace.Space{Primaries: colorspace.Rec2020, Transfer: colorspace.Linear}
	withProfile := []string{"a.png", "a.jpg", "a.tif", "a.webp"}
	for space, names := range map[colorspace.Space][]string{
		adobeRGB:                      withProfile,
		{Transfer: colorspace.SRGB}:   withProfile,
		{Transfer: colorspace.Linear}: withProfile,
		linear:                        append([]string{"a.exr", "a.hdr"}, withProfile...),
		{Primaries: colorspace.Rec2020, Transfer: colorspace.PQ, Peak: 600}: {"a.png"},
		{Primaries: colorspace.Rec2020, Transfer: colorspace.HLG}:           {"a.png"},
		{Transfer: colorspace.Linear, Exposure: 0.25}:                       {"a.hdr"},
	} {
		for _, name := range names {
			for _, format := range formatsOf(codecByExtension(name)) {
				m := pixel.Pattern(pixel.Size{W: 4, H: 3}, format, 0)
				m.SourceInfo.Space = space
				got := decoded(t, Reader{}, encoded(t, name, m)).SourceInfo.Space.Resolved(format.Floating())
				want := space.Resolved(false)
				if got.Transfer != want.Transfer || !got.Primaries.ApproxEqual(want.Primaries) || math.Abs(got.Gamma-want.Gamma) > 0.01 ||
					got.Exposure != want.Exposure || got.Peak != want.Peak {
					t.Errorf("%s of %v: got %+v, want %+v", name, format, got, want)
				}
			}
		}
	}
}

func TestFaultyDescriptionsAreNoted(t *testing.T) {
	hdr := func(line string) []byte { return []byte("#?RADIANCE\n" + line + "\n\n-Y 1 +X 1\n\x80\x80\x80\x81") }
	for want, file := range map[string][]byte{
		"cannot be decompressed": withChunks(t, pngChunk{"iCCP", []byte("name\x00\x00junk")}),
		"profile is ignored":     withChunks(t, pngChunk{"iCCP", append([]byte("name\x00\x00"), zlibCompress(make([]byte, 300))...)}),
		"it describes grey":      withChunks(t, pngChunk{"iCCP", append([]byte("name\x00\x00"), zlibCompress(paddedProfile(t, true, 2000))...)}),
		"gAMA chunk":             withChunks(t, pngChunk{"gAMA", bigEndianWords(0)}),
		"primaries are not":      withChunks(t, pngChunk{"cHRM", bigEndianWords(1, 1, 1, 1, 1, 1, 1, 1)}),
		"transfer 9":             withChunks(t, pngChunk{"cICP", []byte{1, 9, 0, 1}}),
		"EXPOSURE is not valid":  hdr("EXPOSURE=0"),
		"sRGB's are assumed":     hdr("PRIMARIES=1 2 3"),
		"scale of 2":             []byte("Pf 1 1 -2 abcd"),
	} {
		m := decoded(t, Reader{}, file)
		wantText(t, strings.Join(Notes(m), "\n"), want)
		if m.SourceInfo.Space.Tagged() {
			t.Errorf("%s: it is tagged %+v", want, m.SourceInfo.Space)
		}
	}
}

func TestPNGInVideoRangeIsExpanded(t *testing.T) {
	m := decoded(t, Reader{}, withChunks(t, pngChunk{"cICP", []byte{1, 13, 0, 0}}))
	if want := []byte{0, 28, 86, 255}; !bytes.Equal(m.Pix[:4], want) { // The stored pixel is 0, 40, 90, 255.
		t.Errorf("got %v, want %v", m.Pix[:4], want)
	}
}

func TestRadianceHeaders(t *testing.T) {
	const pixels = "\n-Y 1 +X 1\n\x80\x80\x80\x81"
	m := decoded(t, Reader{}, []byte("#?RADIANCE\nEXPOSURE=2\n\tEXPOSURE=9\nEXPOSURE= 3e0\nCOLORCORR=1 2 4\nPIXASPECT=0.5\n"+pixels))
	if m.SourceInfo.Space != (colorspace.Space{Transfer: colorspace.Linear, Exposure: 6}) || m.At(0, 0) != [4]float32{1, 0.5, 0.25, 1} {
		t.Error(m.SourceInfo.Space, m.At(0, 0))
	}
	wantText(t, string(encoded(t, "a.hdr", m)), "\nEXPOSURE=6\n", "\nPIXASPECT=0.5\n")

	file := []byte("#?RADIANCE\nEXPOSURE=2\nFORMAT=32-bit_rle_xyze\n" + pixels)
	m = decoded(t, Reader{}, file)
	if m.SourceInfo.Space != (colorspace.Space{Primaries: colorspace.XYZ, Transfer: colorspace.Linear, Exposure: 2 * 179}) || !bytes.Equal(encoded(t, "a.hdr", m), file) {
		t.Errorf("%+v became %q", m.SourceInfo.Space, encoded(t, "a.hdr", m))
	}
}

func TestChromaticitiesMakeTwoFilesLookAlike(t *testing.T) {
	xyz := read(t, testkit.SharedImages(t, "exr/XYZ_YC.exr")[0])
	rec709 := read(t, testkit.SharedImages(t, "exr/Rec709_YC.exr")[0])
	matrix := xyz.SourceInfo.Space.Primaries.MatrixTo(rec709.SourceInfo.Space.Primaries)
	total := 0.0
	for i := range xyz.Size.Pixels() {
		p := xyz.At(i%xyz.Size.W, i/xyz.Size.W)
		q := rec709.At(i%xyz.Size.W, i/xyz.Size.W)
		for c, v := range matrix.Apply([3]float64{float64(p[0]), float64(p[1]), float64(p[2])}) {
			total += math.Abs(v - float64(q[c]))
		}
	}
	if mean := total / float64(3*xyz.Size.Pixels()); mean > 0.005 {
		t.Error("they differ by", mean)
	}
}

func TestOIIOReadsTheChromaticitiesOfAWrittenEXR(t *testing.T) {
	dir := t.TempDir()
	wantText(t, convert(t, sharedCase(t, "aces.exr"), dir+"/a.exr"))
	wantText(t, run(t, dir, "oiiotool --info -v a.exr"), "0.7347, 0.2653, 0, 1, 0.0001, -0.077, 0.32168, 0.33767", `Copyright: "me"`, "PixelAspectRatio: 2")
}

func TestCMYKGoesThroughItsProfile(t *testing.T) {
	dir := t.TempDir()
	jpeg := sharedCase(t, "cmyk.jpg")
	run(t, dir, "convert "+jpeg+" -write 8.tif -depth 16 -alpha set -channel A -evaluate set 50% +channel alpha.tif")
	for path, alpha := range map[string]float32{jpeg: 1, dir + "/8.tif": 1, dir + "/alpha.tif": 0.5} {
		m := read(t, path)
		if err := testkit.Compare(m, 2*step8, func(_, _ int) [4]float32 { return [4]float32{0, 176.0 / 255, 240.0 / 255, alpha} }); err != nil ||
			m.SourceInfo.Space.Transfer != colorspace.SRGB {
			t.Error(path, m.SourceInfo.Space, err)
		}
		data, err := Reader{Data: true}.Read(path)
		testkit.Must(t, err)
		if got := data.At(0, 0); got[1] < 0.99 || data.SourceInfo.Space.Tagged() {
			t.Errorf("%s as data is %v", path, got)
		}
	}
}

func TestACamerasAdobeRGBMark(t *testing.T) {
	dir := t.TempDir()
	testkit.Must(t, Write(dir+"/a.jpg", pixel.Pattern(pixel.Size{W: 8, H: 8}, pixel.RGBA8, 0)))
	run(t, dir, "exiftool -n -ColorSpace=65535 -InteropIndex=R03 a.jpg")
	if got := read(t, dir+"/a.jpg").SourceInfo.Space; got != adobeRGB {
		t.Errorf("got %+v", got)
	}
	conversion{editSource: func(job *pixel.SourceInfo) { job.Space = colorspace.Space{} }}.convert(t, dir+"/a.jpg", dir+"/b.jpg")
	if got := read(t, dir+"/b.jpg").SourceInfo.Space; got.Tagged() {
		t.Errorf("the mark outlived a conversion to sRGB: %+v", got)
	}
}
