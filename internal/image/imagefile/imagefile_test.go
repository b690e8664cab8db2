package imagefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func drawPicture(t *rapid.T, formats ...pixel.Format) *pixel.Image {
	side := rapid.IntRange(1, 9)
	m := pixel.NewImage(pixel.Size{W: side.Draw(t, "w"), H: side.Draw(t, "h")}, rapid.SampledFrom(formats).Draw(t, "format"))
	_, _ = rand.NewChaCha8([32]byte{rapid.Byte().Draw(t, "seed")}).Read(m.Pix)
	if rapid.Bool().Draw(t, "opaque") {
		m.MakeOpaque()
	}
	return m
}

func TestLosslessFormatsKeepEveryBit(t *testing.T) {
	for _, name := range []string{"a.png", "a.tif", "a.exr", "a.pfm", "a.npy", "a.pam", "a.webp"} {
		rapid.Check(t, func(t *rapid.T) {
			m := drawPicture(t, formatsOf(codecByExtension(name))...)
			m.SourceInfo.Data = name == "a.exr" || name == "a.npy"
			file := encoded(t, name, m)
			if name == "a.pfm" {
				m.MakeOpaque()
			}
			back := decoded(t, Reader{Data: m.SourceInfo.Data}, file)
			if back.Size != m.Size || back.Format != m.Format || !bytes.Equal(back.Pix, m.Pix) ||
				back.Samples() != m.Samples() || back.SourceInfo.Data != m.SourceInfo.Data {
				t.Fatal(name, back, m)
			}
		})
	}
}

func TestHalfEXRSurvivesDividingByAlpha(t *testing.T) {
	m := pixel.NewImage(pixel.Size{W: 256, H: 256}, pixel.RGBA16F)
	for i := range 1 << 16 { // every half, in each channel
		copy(viewAs[uint16](m.Pix)[4*i:], []uint16{uint16(i * 31), uint16(i*257 + 9), uint16(^i), uint16(i)})
	}
	m.SourceInfo.Data = true
	file := encoded(t, "a.exr", m)
	straight := decoded(t, Reader{}, file)
	if straight.Format != pixel.RGBA32F || straight.Samples() != pixel.SamplesHalf || straight.SourceInfo.Data {
		t.Fatal(straight.Format, straight.SourceInfo)
	}
	before := bytes.Clone(straight.Pix)
	if !bytes.Equal(encoded(t, "a.exr", straight), file) || !bytes.Equal(straight.Pix, before) {
		t.Error("writing changed the file or the picture")
	}
	if tiff := decoded(t, Reader{}, encoded(t, "a.tif", straight)); tiff.Format != pixel.RGBA32F {
		t.Error("straight colours overflow halves, yet the TIFF is", tiff.Format)
	}
}

func TestEXRKeepsTheColourOfTransparentPixels(t *testing.T) {
	for _, format := range []pixel.Format{pixel.RGBA16F, pixel.RGBA32F} {
		m := pixel.NewImage(pixel.Size{W: 2, H: 1}, format)
		m.Set(0, 0, [4]float32{1, 2, 3, 0})
		m.Set(1, 0, [4]float32{1, 2, 3, 0.5})
		file := encoded(t, "a.exr", m)
		if raw := decoded(t, Reader{Data: true}, file); raw.At(0, 0) != m.At(0, 0) || raw.At(1, 0) != [4]float32{0.5, 1, 1.5, 0.5} {
			t.Error("the file holds", raw.At(0, 0), raw.At(1, 0))
		}
		if back := decoded(t, Reader{}, file); !bytes.Equal(back.Pix, m.Pix) {
			t.Error(back.Format, back.At(0, 0), back.At(1, 0))
		}
	}
}

func TestDataKeepsATIFFsAssociatedAlpha(t *testing.T) {
	// The two files hold the same samples, but only the first declares them premultiplied.
	got, err := Reader{Data: true}.Read(testkit.SharedImages(t, "tiff/seq-4c-8b-rgba-5*")[0])
	testkit.Must(t, err)
	checkPixels(t, "the data", got, read(t, testkit.SharedImages(t, "tiff/seq-4c-8b-rgba-unassoc*")[0]), 0)
}

func TestHDRRoundsToEightBitsOfTheBrightest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := pixel.NewImage(pixel.Size{W: rapid.SampledFrom([]int{1, 7, 8, 300, pixel.MaxSide}).Draw(t, "w"), H: 1}, pixel.RGBA32F)
		value := rapid.Float32Range(1e-30, 1e30)
		for x := 0; x < m.Size.W; {
			p := [4]float32{value.Draw(t, "r"), value.Draw(t, "g"), value.Draw(t, "b"), 1}
			for end := min(x+rapid.IntRange(1+m.Size.W/400, m.Size.W).Draw(t, "run"), m.Size.W); x < end; x++ {
				m.Set(x, 0, p)
			}
		}
		back := decoded(t, Reader{}, encoded(t, "a.hdr", m))
		for x := range m.Size.W {
			got := back.At(x, 0)
			want := m.At(x, 0)
			for c := range 3 {
				if max(got[c]-want[c], want[c]-got[c]) > max(want[0], want[1], want[2])/255 {
					t.Fatal(x, got, want)
				}
			}
		}
	})
	m := pixel.NewImage(pixel.Size{W: 2, H: 1}, pixel.RGBA32F)
	m.Set(0, 0, [4]float32{-1, float32(math.NaN()), 1, 0})
	m.Set(1, 0, [4]float32{float32(math.Inf(1)), 0, 0, 1})
	if back := decoded(t, Reader{}, encoded(t, "a.hdr", m)); back.At(0, 0) != [4]float32{0, 0, 1, 1} || back.At(1, 0) != [4]float32{255 * 0x1p119, 0, 0, 1} {
		t.Error(back.At(0, 0), back.At(1, 0))
	}
}

func TestJPEGStaysClose(t *testing.T) {
	m := pixel.Pattern(pixel.Size{W: 17, H: 13}, pixel.RGBA8, 0)
	path := filepath.Join(t.TempDir(), "a.JPG")
	testkit.Must(t, Write(path, m))
	m.MakeOpaque()
	checkPixels(t, path, read(t, path), m, 5*step8)
}

// The stored picture has "abc" as its first row and "def" as its second, in its red channel.
func TestEveryOrientation(t *testing.T) {
	stored := pixel.NewImage(pixel.Size{W: 3, H: 2}, pixel.RGBA8)
	var rgbe []byte
	for i, letter := range []byte("abcdef") {
		stored.Pix[4*i] = letter
		rgbe = append(rgbe, letter, 0, 0, 128)
	}
	png := encoded(t, "a.png", stored)
	for i, want := range []string{"abc/def", "cba/fed", "fed/cba", "def/abc", "ad/be/cf", "da/eb/fc", "fc/eb/da", "cf/be/ad"} {
		axes := []string{"-Y 2 +X 3", "-Y 2 -X 3", "+Y 2 -X 3", "+Y 2 +X 3", "+X 2 -Y 3", "-X 2 -Y 3", "-X 2 +Y 3", "+X 2 +Y 3"}[i]
		for name, file := range map[string][]byte{
			"PNG": slices.Concat(png[:33], slices.Concat(pngChunk{"eXIf", orientationEXIF(i + 1)}.parts()...), png[33:]),
			"HDR": append([]byte("#?RGBE\n\n"+axes+"\n"), rgbe...),
		} {
			m := decoded(t, Reader{}, file)
			got := ""
			for p := range m.Size.Pixels() {
				if p > 0 && p%m.Size.W == 0 {
					got += "/"
				}
				got += string(rune(m.At(p%m.Size.W, p/m.Size.W)[0] * 256))
			}
			if got != want {
				t.Errorf("%s: orientation %d gave %s", name, i+1, got)
			}
		}
	}
}

// orientationEXIF returns an EXIF block that holds only an orientation.
func orientationEXIF(orientation int) []byte {
	return fmt.Appendf(nil, "II*\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00%c\x00\x00\x00\x00\x00\x00\x00", orientation)
}

func TestWebPOrientation(t *testing.T) {
	plain := readBytes(t, testkit.SharedImages(t, "webp/yellow_rose.lossy-with-alpha.webp")[0])
	want := Reader{}.upright(decoded(t, Reader{}, plain), 6)
	for _, block := range [][]byte{orientationEXIF(6), append([]byte("Exif\x00\x00"), orientationEXIF(6)...)} {
		file := slices.Concat(plain, []byte("EXIF"), []byte{byte(len(block)), 0, 0, 0}, block)
		binary.LittleEndian.PutUint32(file[4:], uint32(len(file)-8))
		checkPixels(t, "the WebP", decoded(t, Reader{}, file), want, 0)
	}
}

// bmpWith returns a BMP file with a 40-byte info header, followed by table (a palette or masks) and body.
func bmpWith(width, height int32, bits, compression uint16, table, body string) []byte {
	file, _ := binary.Append([]byte("BM"), binary.LittleEndian,
		[]int32{0, 0, int32(54 + len(table)), 40, width, height, int32(bits)<<16 | 1, int32(compression), 0, 0, 0, 0, 0})
	return append(file, table+body...)
}

func TestRareBMPs(t *testing.T) {
	const reds = "\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x02\x00\x00\x00\x03\x00"
	for name, c := range map[string]struct {
		file []byte
		want []float32 // the reds, in 255ths
	}{
		"top-down":  {bmpWith(1, -2, 24, bmpPlain, "", "\x00\x00\x01.\x00\x00\x02."), []float32{1, 2}},
		"2 bits":    {bmpWith(4, 1, 2, bmpPlain, reds, "\x1b..."), []float32{0, 1, 2, 3}},
		"16 bits":   {bmpWith(2, 1, 16, bmpPlain, "", "\x00\x7c\x00\x80"), []float32{255, 0}},
		"padded":    {bmpWith(1, 1, 32, bmpPlain, "", "\x00\x00\x07\x00"), []float32{7}},
		"10 bits":   {bmpWith(1, 1, 32, bmpMasks, "\xff\x03\x00\x00\x00\xfc\x0f\x00\x00\x00\xf0\x3f", "\x01\x00\x00\x00"), []float32{255.0 / 1023}},
		"4-bit RLE": {bmpWith(4, 2, 4, bmpRLE4, reds, "\x03\x12\x00\x00\x00\x02\x01\x00\x00\x03\x32\x10\x00\x01"), []float32{0, 3, 2, 1, 1, 2, 1, 0}},
		"8-bit RLE": {bmpWith(4, 1, 8, bmpRLE8, reds, "\x00\x03\x03\x02\x01.\x02\x03\x00\x01"), []float32{3, 2, 1, 3}},
	} {
		m := decoded(t, Reader{}, c.file)
		if err := testkit.Compare(m, step16, func(x, y int) [4]float32 { return [4]float32{c.want[y*m.Size.W+x] / 255, 0, 0, 1} }); err != nil || m.Size.Pixels() != len(c.want) {
			t.Error(name, m.Size, err)
		}
		checkDamageIsSurvived(t, c.file)
	}
}

func TestRecycledPicturesAreWhollyWritten(t *testing.T) {
	for _, pattern := range []string{"derived/*.jpg", "jpeg/*.cmyk.jpeg", "jpeg/*.gray.jpeg", "bmp/*.bmp", "hdr/*.hdr", "derived/*.pfm", "webp/*.webp", "cube/*/*"} {
		for _, path := range testkit.SharedImages(t, pattern) {
			var given []*pixel.Image
			got, err := Reader{Alloc: func(size pixel.Size, format pixel.Format) *pixel.Image {
				given = append(given, &pixel.Image{Size: size, Format: format, Pix: bytes.Repeat([]byte{0x55}, size.Pixels()*format.Bytes()),
					SourceInfo: pixel.SourceInfo{Space: colorspace.Space{Transfer: colorspace.PQ}, Samples: pixel.SamplesHalf}})
				return given[0]
			}}.Read(path)
			testkit.Must(t, err)
			if len(given) != 1 || got != given[0] || !bytes.Equal(got.Pix, read(t, path).Pix) || got.SourceInfo.Samples != 0 || got.SourceInfo.Space.IsHDR() {
				t.Errorf("%s: %d pictures were asked for, or the result differs", path, len(given))
			}
		}
	}
}

func TestDamagedFilesAreRefusedOrDecodedCompletely(t *testing.T) {
	mustBeQuiet(t)
	for _, c := range codecs {
		for _, format := range formatsOf(c) {
			file := encoded(t, c.extensions[0], pixel.Pattern(pixel.Size{W: 17, H: 19}, format, 0))
			checkTruncationsAreRefused(t, c.Name, file)
			checkDamageIsSurvived(t, file)
		}
	}
	t.Run("shared", func(t *testing.T) {
		checkTruncationsAreRefused(t, "the mipmap", readBytes(t, testkit.SharedImages(t, "exr/ColorCodedLevels.exr")[0]))
		for _, pattern := range []string{"webp/*pink.loss*", "bmp/*small*.bmp", "tiff/seq*", "tiff/tiled-jpeg*", "tiff-go/bw*", "exr/stripes.exr", "hdr/old-rle.hdr"} {
			for _, path := range testkit.SharedImages(t, pattern) {
				checkTruncationsAreRefused(t, path, readBytes(t, path))
				checkDamageIsSurvived(t, readBytes(t, path))
			}
		}
	})
}

func TestRefusalsNameFilePlaceAndCause(t *testing.T) {
	half := func(name string, format pixel.Format) string {
		file := encoded(t, name, pixel.Pattern(pixel.Size{W: 64, H: 64}, format, 0))
		return string(file[:len(file)*2/3])
	}
	for text, want := range map[string]string{
		"":                                                           "it is empty",
		"words":                                                      "its format is unknown; convert it to PNG, JPEG, TIFF, WebP, BMP, OpenEXR, Radiance HDR, PFM, PBM, PGM, PPM, PAM, NumPy or .cube",
		half("a.png", pixel.RGBA8):                                   "bad PNG: the file is cut short in the chunk at byte 33",
		half("a.jpg", pixel.RGBA8):                                   "bad JPEG: at row ",
		half("a.tif", pixel.RGBA8):                                   "bad TIFF: in the header: the file is cut short at byte ",
		half("a.exr", pixel.RGBA32F):                                 "bad OpenEXR: in the pixels: the file is cut short at byte ",
		half("a.hdr", pixel.RGBA32F):                                 "bad Radiance HDR: at row ",
		half("a.pfm", pixel.RGBA32F):                                 "bad PFM: the file is cut short after 42 of 64 rows",
		"PF 32768 32768 -1 ":                                         "past the limit",
		"#?RADIANCE\n\n-Y 1 +X 40000\n":                              "past the limit",
		"#?RADIANCE\n\n-Y 1 +Y 1\n":                                  `line 3: "-Y 1 +Y 1" is not a size`,
		"#?RGBE\nFORMAT=32-bit_rle_cmyk\n":                           `line 2: format "32-bit_rle_cmyk" is not supported`,
		string(bmpWith(40000, 1, 24, 0, "", "")):                     "past the limit",
		string(bmpWith(1, 1, 0, 4, "", "")):                          "compression 4 with 0 bits a pixel is not supported",
		"RIFF\x0c\x00\x00\x00WEBPANIM\x00\x00\x00\x00":               "bad WebP: in the header",
		"P5 2 2 255\nabc":                                            "bad PGM: the file is cut short: its header says 2x2",
		"P2 1 2 9 1 10":                                              "bad PGM: at row 1: 10 is above its largest value, 9",
		"P6 1 1 70000\nabcdef":                                       "its largest value 70000 is not from 1 to 65535",
		"P7\nWIDTH 1\nHEIGHT 1\nDEPTH 5\nMAXVAL 1\nENDHDR\n":         "its depth 5 is not from 1 to 4",
		string(npyHeader("f4", 3, 20, 30)):                           "3 slices of 30x20, which cannot fit",
		string(npyHeader("f4", 2, 3, 20, 30)):                        "shape (2, 3, 20, 30) is not (height, width)",
		string(npyHeader("U8", 2, 2)):                                `dtype "U8" is not supported`,
		string(npyHeader("f4", 2, 2)):                                "bad NumPy: the file is cut short",
		"v/1\x01\x02\x00\x00\x00owner\x00string\x00\xff\xff\xff\x7f": "cut short in the header's attribute at byte 8",
		"LUT_3D_SIZE 2\n0 0\n":                                       "line 2: want 3 numbers",
		"LUT_1D_SIZE 65536\n" + strings.Repeat("0 0 0\n", 65536):     "a table of size 65536 is too large to be a picture",
	} {
		path := testkit.Write(t, t.TempDir(), "in.png", text)
		_, err := Read(path)
		testkit.WantError(t, err, path, want)
		if unknown := text == "" || text == "words"; Sniff([]byte(text[:min(len(text), 4096)])) == unknown {
			t.Errorf("%.20q: %v", text, err)
		}
	}
}

func TestVideosAreNotSniffed(t *testing.T) {
	for _, head := range []string{"\x00\x00\x00\x20ftypisom", "\x1aE\xdf\xa3", "RIFF\x00\x00\x00\x00AVI LIST", "GIF89a", "YUV4MPEG2 W2", "BMW, PF and other notes"} {
		if Sniff([]byte(head)) {
			t.Errorf("%q was taken for a picture", head)
		}
	}
}

func TestExtensionsAndNearestSampleTypes(t *testing.T) {
	// Each list has the nearest type to 8, 16, 32, 64, 8i, 16i, 32i, 64i, 16f, 32f and 64f.
	for name, want := range map[string]string{
		"a.png":  "[8 16 16 16 16 16 16 16 16 16 16]",
		"a.JPEG": "[8 8 8 8 8 8 8 8 8 8 8]",
		"a.tiff": "[8 16 32 64 8i 16i 32i 64i 16f 32f 64f]",
		"a.exr":  "[16f 32f 32 32f 32f 32f 32f 32f 16f 32f 32f]",
		"a.Pfm":  "[32f 32f 32f 32f 32f 32f 32f 32f 32f 32f 32f]",
	} {
		format, err := OutputFormat(name)
		testkit.Must(t, err)
		var got []pixel.SampleType
		for _, have := range allSamples {
			got = append(got, format.NearestSamples(have))
		}
		if fmt.Sprintf("%v", got) != want || !HasPictureExtension(name) {
			t.Error(name, got)
		}
	}
	for name, readable := range map[string]bool{"a.PBM": true, "a.bmp": true, "a.cube": false, "png": false} {
		_, err := OutputFormat(name)
		testkit.WantError(t, err, name, ".png, .apng, .jpg, .jpeg, .tif, .tiff, .webp, .exr, .hdr, .pfm, .pgm, .ppm, .pnm, .pam or .npy")
		if HasPictureExtension(name) != readable {
			t.Error(name, "readable:", !readable)
		}
	}
	testkit.WantError(t, Write(t.TempDir()+"/a.exr", pixel.NewImage(pixel.Size{W: 1, H: 1}, pixel.RGBA8)), "a.exr", "does not hold rgba8")
	testkit.WantError(t, Write(t.TempDir()+"/a.png", &pixel.Image{Format: pixel.RGBA8}), "a.png", "empty")
}

func TestWritersReportAFailedWrite(t *testing.T) {
	gone, w := io.Pipe()
	testkit.Must(t, gone.Close())
	for _, c := range codecs {
		for _, format := range formatsOf(c) {
			if err := encodeTo(w, c.extensions[0], pixel.NewImage(pixel.Size{W: 1, H: 1}, format)); !errors.Is(err, io.ErrClosedPipe) {
				t.Error(c.Name, err)
			}
		}
	}
}

func TestManyGoroutinesAtOnce(t *testing.T) {
	var all sync.WaitGroup
	for _, c := range codecs {
		for _, format := range formatsOf(c) {
			m := pixel.Pattern(pixel.Size{W: 400, H: 350}, format, 0)
			file := encoded(t, c.extensions[0], m)
			want := decoded(t, Reader{}, file)
			for range 4 {
				all.Go(func() {
					var again bytes.Buffer
					err := encodeTo(&again, c.extensions[0], m)
					if got, failure := Decode(file); err != nil || failure != nil || !bytes.Equal(again.Bytes(), file) || !bytes.Equal(got.Pix, want.Pix) {
						t.Error(c.Name, format, err, failure)
					}
				})
			}
		}
	}
	all.Wait()
}

// Benchmark4K uses smooth shades with a little noise, which compress about as a photograph does.
func Benchmark4K(b *testing.B) {
	for _, c := range codecs {
		for _, format := range formatsOf(c) {
			m := pixel.NewImage(pixel.Size{W: 3840, H: 2160}, format)
			noise := rand.New(rand.NewPCG(1, 1))
			for i := range m.Size.Pixels() {
				x := i % m.Size.W
				y := i / m.Size.W
				grain := noise.Float32() / 64
				m.Set(x, y, [4]float32{float32(x)/4000 + grain, float32(y)/2200 + grain, float32(x+y)/6200 + grain, 1})
			}
			b.Run(fmt.Sprint("write/", c.Name, "/", format), func(b *testing.B) {
				for b.Loop() {
					if err := encodeTo(io.Discard, c.extensions[0], m); err != nil {
						b.Fatal(err)
					}
				}
			})
			b.Run(fmt.Sprint("read/", c.Name, "/", format), func(b *testing.B) {
				file := encoded(b, c.extensions[0], m)
				for b.Loop() {
					decoded(b, Reader{}, file)
				}
				b.ReportMetric(float64(len(file))/1e6, "MB")
			})
		}
	}
}
