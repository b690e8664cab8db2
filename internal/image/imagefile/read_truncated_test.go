package imagefile

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// filesInEveryLayout returns the paths of small files in each compression, in tiles, with mipmap levels, and in several scans.
func filesInEveryLayout(t *testing.T) []string {
	dir := t.TempDir()
	testkit.Must(t, Write(dir+"/in.png", pixel.Pattern(pixel.Size{W: 24, H: 18}, pixel.RGBA8, 0)))
	line := "in.png --compression lzw -o lzw.tif --compression packbits -o packbits.tif --attrib jpeg:progressive 1 -o progressive.jpg -d half"
	for method := range strings.FieldsSeq("none rle zips piz pxr24 b44a dwaa") {
		line += " --compression " + method + " -o " + method + ".exr"
	}
	line += " --tile 16 16 --compression zip -o tiles.exr -o tiles.tif -otex levels.exr"
	testkit.Run(t, dir, "oiiotool", strings.Fields(line)...)
	paths, err := filepath.Glob(dir + "/*")
	testkit.Must(t, err)
	return paths
}

func TestTruncatedFilesAreRefusedInEveryLayout(t *testing.T) {
	mustBeQuiet(t)
	files := map[string][]byte{"a TIFF whose tags come first": greyTIFF(8, 1, make([]byte, 8*8*4))}
	for _, path := range filesInEveryLayout(t) {
		files[filepath.Base(path)] = readBytes(t, path)
	}
	for name, file := range files {
		whole := decoded(t, Reader{}, file)
		for at := len(file) - 1; at >= 0; at -= 1 + min((len(file)-at)/16, 22) {
			// A file that lacks only its last two bytes may be read, since a JPEG's end marker holds no pixels.
			if m, err := Decode(file[:at]); err == nil && (at < len(file)-2 || string(m.Pix) != string(whole.Pix)) {
				t.Fatalf("%s was read though cut at %d of %d", name, at, len(file))
			}
		}
	}
}

func TestJPEGThatEndsInZerosIsRefused(t *testing.T) {
	path := t.TempDir() + "/a.jpg"
	testkit.Must(t, Write(path, pixel.Pattern(pixel.Size{W: 64, H: 48}, pixel.RGBA8, 0)))
	file := readBytes(t, path)
	decoded(t, Reader{}, append(file[:len(file):len(file)], make([]byte, 9999)...))
	for at := len(file) / 2; at < len(file)-16; at += 37 {
		if _, err := Decode(append(file[:at:at], make([]byte, 9999)...)); err == nil {
			t.Fatalf("it was read though zero from %d of %d", at, len(file))
		}
	}
}
