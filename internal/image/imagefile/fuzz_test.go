package imagefile

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// fuzzDecoder checks that any input gives either an error that names the format, or a picture. Every byte of that picture
// must have been written, and the picture must survive being saved as a TIFF.
func fuzzDecoder(f *testing.F, seeds ...[]byte) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		// dirty returns a reader whose pictures start out filled with a byte, so that an unwritten byte shows.
		dirty := func(fill byte) Reader {
			return Reader{Data: true, Alloc: func(size pixel.Size, format pixel.Format) *pixel.Image {
				return &pixel.Image{Size: size, Format: format, Pix: bytes.Repeat([]byte{fill}, size.Pixels()*format.Bytes())}
			}}
		}
		m, err := dirty(0x55).decode(data)
		if err != nil {
			if c := codecByContent(data); c != nil && !strings.HasPrefix(err.Error(), "bad "+c.Name+": ") && !strings.Contains(err.Error(), "memory") {
				t.Fatal(err)
			}
			return
		}
		if m.Size.Check() != nil || len(m.Pix) != m.Size.Pixels()*m.Format.Bytes() {
			t.Fatalf("%v %v has %d bytes", m.Size, m.Format, len(m.Pix))
		}
		if m.Size.Pixels() > 1<<16 {
			return
		}
		if !bytes.Equal(decoded(t, dirty(0xaa), data).Pix, m.Pix) {
			t.Fatal("a second reading differs")
		}
		m.SourceInfo = pixel.SourceInfo{}
		if !bytes.Equal(decoded(t, Reader{Data: true}, encoded(t, "a.tif", m)).Pix, m.Pix) {
			t.Fatal("a TIFF does not keep it")
		}
	})
}

// patternFile returns a small file in the format that the name's extension says.
func patternFile(f *testing.F, name string, format pixel.Format) []byte {
	return encoded(f, name, pixel.Pattern(pixel.Size{W: 9, H: 3}, format, 0))
}

func FuzzHDR(f *testing.F) {
	fuzzDecoder(f, patternFile(f, "a.hdr", pixel.RGBA32F), []byte("#?RGBE\r\nEXPOSURE=1\r\n\r\n+X 2 +Y 3\r\nabcd\x01\x01\x01\x02efghijklmnop"))
}

func FuzzPFM(f *testing.F) {
	fuzzDecoder(f, patternFile(f, "a.pfm", pixel.RGBA32F), []byte("Pf\r\n# a note\r\n2 1\r\n1.0\r\nabcdefgh"))
}

func FuzzNetpbm(f *testing.F) {
	fuzzDecoder(f, patternFile(f, "a.pam", pixel.RGBA16), patternFile(f, "a.ppm", pixel.RGBA8), []byte("P1 # a note\n2 2 0110"), []byte("P4 9 1 ab"), []byte("P2 2 1 9 0 9"))
}

func FuzzNumPy(f *testing.F) {
	fuzzDecoder(f, patternFile(f, "a.npy", pixel.RGBA16F), append(npyHeader("c8", 1, 2), "abcdefghijklmnop"...), append(npyHeader("i8", 1, 1, 2), "abcdefghijklmnop"...))
}

func FuzzAnimations(f *testing.F) {
	var seeds [][]byte
	for _, name := range []string{"a.png", "a.webp", "a.tif"} {
		path := filepath.Join(f.TempDir(), name)
		a, err := Writer{}.Create(path, 0)
		testkit.Must(f, err)
		for seed := range 2 {
			testkit.Must(f, a.Add(pixel.Pattern(pixel.Size{W: 3, H: 2}, pixel.RGBA8, seed), time.Second))
		}
		_, err = a.Close()
		testkit.Must(f, err)
		seeds = append(seeds, []byte(testkit.Read(f, path)))
	}
	fuzzDecoder(f, seeds...)
}

func FuzzBMP(f *testing.F) {
	fuzzDecoder(f, bmpWith(1, -2, 24, bmpPlain, "", "abc.def."), bmpWith(4, 1, 2, bmpPlain, "abc.def.", "\x1b..."),
		bmpWith(1, 1, 32, bmpMasks, "\xff\x03\x00\x00\x00\xfc\x0f\x00\x00\x00\xf0\x3f", "abcd"),
		bmpWith(4, 2, 4, bmpRLE4, "abc.def.", "\x03\x12\x00\x00\x00\x02\x01\x00\x00\x03\x32\x10\x00\x01"))
}

// FuzzLibraries checks that no error or exception from the C libraries gets past the shims.
func FuzzLibraries(f *testing.F) {
	fuzzDecoder(f, patternFile(f, "a.png", pixel.RGBA16), patternFile(f, "a.jpg", pixel.RGBA8), patternFile(f, "a.tif", pixel.RGBA8), patternFile(f, "a.tif", pixel.RGBA16F),
		greyTIFF(2, 1, []byte("abcdefghijklmnop")), patternFile(f, "a.exr", pixel.RGBA16F), webpWithChunk("VP8L", "\x2f\x01\x40\x00\x00\x88\x88\x08"))
}
