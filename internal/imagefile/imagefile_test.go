package imagefile

import (
	"bytes"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func read(t *testing.T, path string) *pixel.Image {
	t.Helper()
	m, err := Read(path)
	testkit.Must(t, err)
	return m
}

// distance is the mean error of the colour channels, in 255ths.
func distance(a, b *pixel.Image) (mean float64) {
	if a.Size != b.Size {
		return 255
	}
	for i := range a.Size.Pixels() {
		p, q := a.At(i%a.Size.W, i/a.Size.W), b.At(i%a.Size.W, i/a.Size.W)
		for c := range 3 {
			mean += float64(max(p[c]-q[c], q[c]-p[c]))
		}
	}
	return mean * 255 / float64(3*a.Size.Pixels())
}

func TestPNGKeepsEveryBit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		side := rapid.IntRange(1, 9)
		m := pixel.NewImage(pixel.Size{W: side.Draw(t, "w"), H: side.Draw(t, "h")}, rapid.SampledFrom([]pixel.Format{pixel.RGBA8, pixel.RGBA16}).Draw(t, "format"))
		m.Pix = rapid.SliceOfN(rapid.Byte(), len(m.Pix), len(m.Pix)).Draw(t, "pixels")
		var file bytes.Buffer
		if err := encodePNG(&file, m); err != nil {
			t.Fatal(err)
		}
		if back, err := Decode(file.Bytes()); err != nil || back.Size != m.Size || !bytes.Equal(back.Pix, m.Pix) {
			t.Fatal(back, err)
		}
	})
}

func TestJPEGRoundTrip(t *testing.T) {
	m, path := pixel.Pattern(pixel.Size{W: 17, H: 13}, pixel.RGBA8, 0), filepath.Join(t.TempDir(), "a.JPG")
	testkit.Must(t, Write(path, m))
	if d := distance(read(t, path), m); d > 2 {
		t.Errorf("mean error %.2f", d)
	}
}

func TestDamagedFilesAreRefusedOrWhole(t *testing.T) {
	m := pixel.Pattern(pixel.Size{W: 37, H: 19}, pixel.RGBA8, 0)
	for _, c := range codecs {
		var file bytes.Buffer
		testkit.Must(t, c.encode(&file, m))
		rapid.Check(t, func(t *rapid.T) {
			data, at := bytes.Clone(file.Bytes()), rapid.IntRange(0, file.Len()-20).Draw(t, "at")
			if _, err := Decode(data[:at]); err == nil {
				t.Fatalf("a %s cut at %d was read", c.name, at)
			}
			data[at] = rapid.Byte().Draw(t, "byte")
			if got, err := Decode(data); err == nil && len(got.Pix) != got.Size.Pixels()*got.Format.Bytes() {
				t.Fatal(got.Size, len(got.Pix))
			}
		})
	}
}

func TestPNGSuite(t *testing.T) {
	for _, path := range testkit.Outside(t, "pngsuite/*.png") {
		data, err := os.ReadFile(path)
		testkit.Must(t, err)
		want, err := png.Decode(bytes.NewReader(data))
		if err != nil {
			_, err = Read(path)
			testkit.Refused(t, err, path)
			continue
		}
		got := read(t, path)
		// Go gives every kind of picture premultiplied, so that is how the two are compared.
		for i := range got.Size.Pixels() {
			x, y := i%got.Size.W, i/got.Size.W
			c := got.At(x, y)
			r, g, b, a := color.NRGBA64{R: uint16(c[0]*65535 + 0.5), G: uint16(c[1]*65535 + 0.5), B: uint16(c[2]*65535 + 0.5), A: uint16(c[3]*65535 + 0.5)}.RGBA()
			if wr, wg, wb, wa := want.At(x, y).RGBA(); [4]uint32{r, g, b, a} != [4]uint32{wr, wg, wb, wa} {
				t.Fatalf("%s: pixel (%d, %d) is %v, want %v", path, x, y, c, want.At(x, y))
			}
		}
	}
}

func TestKindsOfJPEG(t *testing.T) {
	for _, path := range testkit.Outside(t, "jpeg/*.jpeg") {
		// A file's own reference is Go's decoding, which repeats subsampled channels where libjpeg interpolates.
		// The other files are the same picture at quality 50 or better.
		reference, limit := strings.TrimSuffix(path, ".jpeg")+".png", 5.0
		if _, err := os.Stat(reference); err != nil {
			reference, limit = strings.NewReplacer(".q50", "", ".progressive.jpeg", ".png").Replace(path), 8
			if !strings.Contains(path, "gray") {
				reference = filepath.Join(filepath.Dir(path), "video-001.png")
			}
		}
		if d := distance(read(t, path), read(t, reference)); d > limit {
			t.Errorf("%s: mean error %.1f", path, d)
		}
	}
}

func TestEXIFOrientation(t *testing.T) {
	paths := testkit.Outside(t, "exif-orientation/Landscape_*.jpg")
	for _, path := range paths[1:] {
		if d := distance(read(t, path), read(t, paths[0])); d > 5 {
			t.Errorf("%s: mean error %.1f", path, d)
		}
	}
}

func TestEveryOrientation(t *testing.T) {
	for orientation, want := range map[int]string{1: "abc/def", 2: "cba/fed", 3: "fed/cba", 4: "def/abc", 5: "ad/be/cf", 6: "da/eb/fc", 7: "fc/eb/da", 8: "cf/be/ad"} {
		m := upright(&pixel.Image{Size: pixel.Size{W: 3, H: 2}, Format: pixel.Format{Channels: 1}, Pix: []byte("abcdef")}, orientation)
		var rows []string
		for y := range m.Size.H {
			rows = append(rows, string(m.Row(y)))
		}
		if got := strings.Join(rows, "/"); got != want {
			t.Errorf("orientation %d gave %s", orientation, got)
		}
	}
}
