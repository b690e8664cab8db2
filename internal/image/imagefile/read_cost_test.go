package imagefile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

func littleEndianWords[T int32 | uint32](words ...T) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, words)
	return data
}

// webpWithChunk returns a WebP file of one chunk.
func webpWithChunk(kind, body string) []byte {
	return slices.Concat([]byte("RIFF"), littleEndianWords(int32(12+len(body))), []byte("WEBP"+kind), littleEndianWords(int32(len(body))), []byte(body))
}

// greyTIFF returns a square TIFF with one strip of floats, whose tags come before the strip.
func greyTIFF(side, compression int32, strip []byte) []byte {
	tags := [][2]int32{{256, side}, {257, side}, {258, 32}, {259, compression}, {262, 1}, {273, 134}, {277, 1}, {278, side}, {279, int32(len(strip))}, {339, 3}}
	file := []byte("II*\x00\x08\x00\x00\x00\x0a\x00")
	for _, tag := range tags {
		file = append(file, littleEndianWords(tag[0]|4<<16, 1, tag[1])...)
	}
	return slices.Concat(file, littleEndianWords[int32](0), strip)
}

// oversizedHeaders returns tiny files, by extension, whose headers declare a square with the given side, or the nearest
// side that the format allows.
func oversizedHeaders(t *testing.T, side int32) map[string][]byte {
	small := func(name string, format pixel.Format) []byte {
		return encoded(t, name, pixel.Pattern(pixel.Size{W: 16, H: 16}, format, 0))
	}

	png := small("a.png", pixel.RGBA16)
	binary.BigEndian.PutUint64(png[16:], uint64(side)<<32|uint64(side))
	binary.BigEndian.PutUint32(png[29:], crc32.ChecksumIEEE(png[12:29]))
	jpeg := small("a.jpg", pixel.RGBA8)
	binary.BigEndian.PutUint32(jpeg[bytes.Index(jpeg, []byte("\xff\xc0"))+5:], uint32(min(side, 65500))*0x10001)
	exr := bytes.ReplaceAll(small("a.exr", pixel.RGBA32F), littleEndianWords[int32](0, 0, 15, 15), littleEndianWords(0, 0, side-1, side-1))
	files := map[string][]byte{
		"png": png, "jpg": jpeg, "exr": append(exr, make([]byte, 9000)...),
		"tif":     greyTIFF(side, 8, zlibStream(1000, func(raw []byte) { clear(raw) })),
		"raw.tif": greyTIFF(side, 1, make([]byte, 1000)),
		"bmp":     bmpWith(side, side, 24, bmpPlain, "", "abc."),
		"rle.bmp": bmpWith(side, side, 8, bmpRLE8, "abc.", "\x05\x00\x00\x01"),
		"hdr":     fmt.Appendf(nil, "#?RADIANCE\n\n-Y %d +X %[1]d\nabcd", side),
		"pfm":     fmt.Appendf(nil, "PF %d %[1]d -1 abcd", side),
		"cube":    fmt.Appendf(nil, "LUT_3D_SIZE %d\n0 0 0\n", side/64),
		"webp":    webpWithChunk("VP8X", "\x00\x00\x00\x00\x3f\x9c\x00\x3f\x9c\x00"), // 40000 a side
	}
	if side < 1<<14 {
		files["webp"] = webpWithChunk("VP8 ", "\x10\x02\x00\x9d\x01\x2a"+string(littleEndianWords(side*0x10001))+strings.Repeat("\x00", 40))
	}
	return files
}

func TestTinyFilesThatClaimHugePicturesAllocateNothing(t *testing.T) {
	if !testkit.WithMemoryLimit(t, 256<<20) {
		return
	}
	for side, causes := range map[int32][]string{100000: {"past the limit", "exceeds the maximum", "from 2 to 256"}, 16383: {"cut short", "ends after"}} {
		for extension, data := range oversizedHeaders(t, side) {
			path := testkit.Write(t, t.TempDir(), "oversized."+extension, string(data))
			var err error
			if n := testkit.Allocated(func() { _, err = Read(path) }); n > 1<<20 {
				t.Errorf("%s of %d a side took %d bytes", extension, side, n)
			}
			testkit.WantError(t, err, path)
			if err != nil && !slices.ContainsFunc(causes, func(c string) bool { return strings.Contains(err.Error(), c) }) {
				t.Errorf("%d a side: %v", side, err)
			}
		}
	}
}

func TestAPictureTooLargeForMemoryGivesAnError(t *testing.T) {
	if !testkit.WithMemoryLimit(t, 256<<20) {
		return
	}
	exr := encoded(t, "a.exr", pixel.Pattern(pixel.Size{W: 16, H: 16}, pixel.RGBA32F, 0))
	copy(exr[bytes.Index(exr, []byte("displayWindow\x00box2i"))+24:], littleEndianWords[int32](0, 0, 16383, 16383))
	for name, data := range map[string][]byte{
		"framed.exr":    exr,
		"flat.hdr":      []byte("#?RADIANCE\n\n-Y 8192 +X 8192\n" + strings.Repeat("abcd\x01\x01\x01\xff\x01\x01\x01\x1f", 8192)),
		"lossless.webp": webpWithChunk("VP8L", "\x2f"+string(littleEndianWords[int32](16383|16383<<14))+"\x00"),
		"lerc.tif":      greyTIFF(16384, 34887, make([]byte, 100)),
	} {
		_, err := Read(testkit.Write(t, t.TempDir(), name, string(data)))
		testkit.WantError(t, err, name, "MiB of memory")
	}

	sparse := testkit.Write(t, t.TempDir(), "long.png", pngMagic)
	for size, cause := range map[int64]string{1 << 30: "1024 MiB of memory", 3 << 30: "limit of 2048 MiB"} {
		testkit.Must(t, os.Truncate(sparse, size))
		_, err := Read(sparse)
		testkit.WantError(t, err, sparse, cause)
	}
}

// The assumed limits on compression ratios must still let a completely flat picture through.
func TestFlatPicturesAreNotMistakenForTruncatedFiles(t *testing.T) {
	testkit.Slow(t, "its pictures are large")
	t.Parallel()
	dir := t.TempDir()
	testkit.Run(t, dir, "convert", strings.Fields(`-size 2048x2048 xc:black -depth 8 -quality 90 -write PNG32:a.png -write b.png -write a.webp -write a.hdr
		-interlace plane -write a.jpg -interlace none -type grayscale -define tiff:rows-per-strip=2048 -compress zip -write zip.tif -compress lzw -write lzw.tif
		-compress rle -write rle.tif -compress zstd -write zstd.tif -compress lzma -write lzma.tif -compress jpeg jpeg.tif`)...)
	testkit.Run(t, dir, "oiiotool", strings.Fields(`--create 2048x2048 1 -d half --compression zip -o zip.exr --compression piz -o piz.exr
		--compression pxr24 -o pxr.exr --compression dwab -o dwa.exr --compression zip --tile 2048 2048 -o tile.exr`)...)
	entries, err := os.ReadDir(dir)
	testkit.Must(t, err)
	for _, entry := range entries {
		if m := read(t, dir+"/"+entry.Name()); m.Size != (pixel.Size{W: 2048, H: 2048}) || m.At(2047, 2047) != [4]float32{3: 1} {
			t.Errorf("%s is %v, and ends in %v", entry.Name(), m.Size, m.At(m.Size.W-1, m.Size.H-1))
		}
	}
}

func TestPipesDevicesAndFolders(t *testing.T) {
	dir := t.TempDir()
	picture := pixel.Pattern(pixel.Size{W: 300, H: 200}, pixel.RGBA16, 0)
	for _, path := range []string{"/dev/zero", dir} {
		_, err := Read(path)
		testkit.WantError(t, err, path, "a folder or a device")
	}

	// readPipe reads a named pipe to which data is written once, or over and over if endless is set.
	readPipe := func(name string, data []byte, endless bool) (*pixel.Image, error) {
		testkit.Must(t, syscall.Mkfifo(dir+name, 0o600))
		go func() {
			pipe, err := os.OpenFile(dir+name, os.O_WRONLY, 0)
			for more := true; more && err == nil; more = endless {
				_, err = pipe.Write(data)
			}
			_ = pipe.Close()
		}()
		return Read(dir + name)
	}
	if m, err := readPipe("/whole", encoded(t, "a.png", picture), false); err != nil || !bytes.Equal(m.Pix, picture.Pix) {
		t.Errorf("a picture does not come through a pipe: %v", err)
	}
	_, err := readPipe("/endless", make([]byte, 1000), true)
	testkit.WantError(t, err, "endless", "format is unknown")
}
