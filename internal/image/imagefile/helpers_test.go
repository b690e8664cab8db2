package imagefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
	"pgregory.net/rapid"

	"example.com/kernelscope/internal/image/icc"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// sharedCase returns a file of ../shared/cases/files, and skips the test if it is absent.
func sharedCase(t *testing.T, name string) string {
	t.Helper()
	return testkit.SharedImages(t, filepath.Join("..", "cases", "files", name))[0]
}

// python runs a script in a folder and returns its output. NumPy (as np), tifffile and Pillow's Image are imported for it.
func python(t *testing.T, dir, script string) string {
	t.Helper()
	const imports = "import numpy as np, tifffile\nfrom PIL import Image\n"
	for _, program := range []string{"python3", "/usr/bin/python3"} {
		if exec.CommandContext(t.Context(), program, "-c", imports).Run() == nil {
			return testkit.Run(t, dir, program, "-c", imports+script).String()
		}
	}
	t.Skip("no python3 has NumPy, tifffile and Pillow: sudo apt install python3-numpy python3-tifffile python3-pil")
	return ""
}

// run splits a command line at white space, runs it in a folder, and returns its output.
func run(t *testing.T, dir, line string) string {
	t.Helper()
	words := strings.Fields(line)
	return testkit.Run(t, dir, words[0], words[1:]...).String()
}

// conversion reads, processes and writes a file as the renderer does, but with a Go function as the kernel.
type conversion struct {
	Reader
	Writer
	samples    pixel.SampleType                           // zero for the type that is nearest to the input's
	kernel     func(x, y int, rgba [4]float32) [4]float32 // nil leaves the pixels unchanged
	size       pixel.Size                                 // zero for the input's size; a smaller size crops
	editSource func(*pixel.SourceInfo)                    // if not nil, it edits the SourceInfo that the result inherits
}

// result returns the processed picture, ready to be written to the path to.
func (c conversion) result(t *testing.T, in *pixel.Image, to string) *pixel.Image {
	t.Helper()
	format, err := OutputFormat(to)
	testkit.Must(t, err)
	if c.samples == 0 {
		c.samples = format.NearestSamples(in.Samples())
	}
	if c.size == (pixel.Size{}) {
		c.size = in.Size
	}
	out := pixel.NewImage(c.size, pixel.RGBA32F)
	out.SourceInfo = in.SourceInfo
	out.SourceInfo.Samples = c.samples
	if c.editSource != nil {
		c.editSource(&out.SourceInfo)
	}

	for y := range out.Size.H {
		for x := range out.Size.W {
			rgba := in.At(x, y)
			if c.kernel != nil {
				rgba = c.kernel(x, y, rgba)
			}
			out.Set(x, y, rgba)
		}
	}
	return out
}

// convert converts one file to another, and returns the writer's notes, a line each.
func (c conversion) convert(t *testing.T, from, to string) string {
	t.Helper()
	in, err := c.Read(from)
	testkit.Must(t, err)
	notes, err := c.Write(to, c.result(t, in, to))
	testkit.Must(t, err)
	return strings.Join(notes, "\n")
}

// convert converts one file to another with the default options and no kernel.
func convert(t *testing.T, from, to string) string {
	t.Helper()
	return conversion{}.convert(t, from, to)
}

// fillWith returns a kernel that sets every pixel to one colour.
func fillWith(rgba [4]float32) func(int, int, [4]float32) [4]float32 {
	return func(int, int, [4]float32) [4]float32 { return rgba }
}

// wantText checks that a text contains all the words. If no words are given, the text must be empty.
func wantText(t *testing.T, text string, words ...string) {
	t.Helper()
	if len(words) == 0 && text != "" || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
		t.Errorf("want %q in:\n%s", words, text)
	}
}

// wantNoText checks that a text contains none of the words.
func wantNoText(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if strings.Contains(text, word) {
			t.Errorf("%q is in:\n%.2000q", word, text)
		}
	}
}

// Tolerances of one 8-bit and one 16-bit level, with room for the rounding of a float.
const step8, step16 = 1.01 / 255, 1.01 / 65535

func read(t *testing.T, path string) *pixel.Image {
	t.Helper()
	m, err := Read(path)
	testkit.Must(t, err)
	return m
}

// encodeTo writes to w the bytes that Write would put in the file.
func encodeTo(w io.Writer, path string, m *pixel.Image) error {
	c, err := codecForWriting(path)
	if err != nil {
		return err
	}
	job, err := Writer{}.prepare(c, m, 1)
	if err != nil {
		return err
	}
	return c.encode(w, job)
}

// formatsOf returns the picture formats that a codec writes without conversion.
func formatsOf(c *codec) (formats []pixel.Format) {
	for _, samples := range c.Samples {
		if !isWide(samples) {
			formats = append(formats, samples.Format())
		}
	}
	return formats
}

func encoded(t rapid.TB, name string, m *pixel.Image) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := encodeTo(&file, name, m); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func decoded(t rapid.TB, r Reader, data []byte) *pixel.Image {
	t.Helper()
	m, err := r.decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// paddedProfile returns an ICC profile of Adobe RGB, or of its grey, padded with noise to the given size.
func paddedProfile(t *testing.T, grey bool, size int) []byte {
	t.Helper()
	made, err := icc.Profile(adobeRGB, grey)
	testkit.Must(t, err)
	padded := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(padded)
	copy(padded, made)
	binary.BigEndian.PutUint32(padded, uint32(size))
	return padded
}

// checkTruncationsAreRefused checks that the file cannot be read when it is cut short at various lengths.
func checkTruncationsAreRefused(t *testing.T, name string, file []byte) {
	t.Helper()
	const marker = 2 // A file that lacks only its end marker still has all its pixels.
	for at := len(file) - marker - 1; at >= 0; at -= 1 + (len(file)-at)/8 {
		if _, err := Decode(file[:at]); err == nil {
			t.Errorf("%s was read though cut at %d of %d", name, at, len(file))
			return
		}
	}
}

// checkDamageIsSurvived changes random bytes of the file, and checks that reading gives an error or usable frames.
func checkDamageIsSurvived(t *testing.T, file []byte) {
	t.Helper()
	t.Run("damage", rapid.MakeCheck(func(t *rapid.T) {
		data := bytes.Clone(file)
		for range rapid.IntRange(1, 3).Draw(t, "changes") {
			data[rapid.IntRange(0, len(data)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
		}
		f, err := Reader{}.open("", data)
		for n := 0; err == nil && n < f.Frames; n++ {
			var m *pixel.Image
			m, err = f.Frame(n)
			if err == nil {
				mustBeWritable(t, m)
			}
		}
	}))
}

// mustBeWritable checks that a picture is complete, and that it can be written in the formats that keep most of its extras.
func mustBeWritable(t *rapid.T, m *pixel.Image) {
	if m.Size.Check() != nil || len(m.Pix) != m.Size.Pixels()*m.Format.Bytes() {
		t.Fatal(m.Size, len(m.Pix))
	}
	if m.Size.Pixels() > 1<<10 {
		return
	}
	for _, name := range []string{"a.tif", "a.exr", "a.png"} {
		out := *m.ToFloats()
		out.SourceInfo = m.SourceInfo
		out.SourceInfo.Samples = codecByExtension(name).NearestSamples(m.Samples())
		decoded(t, Reader{}, encoded(t, name, &out))
	}
}

// mustBeQuiet fails the test if anything, including C code, writes to standard error before the test ends.
func mustBeQuiet(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	testkit.Must(t, err)
	saved, err := unix.Dup(unix.Stderr)
	testkit.Must(t, err)
	testkit.Must(t, debug.SetCrashOutput(os.Stderr, debug.CrashOptions{}))
	testkit.Must(t, unix.Dup2(int(log.Fd()), unix.Stderr))
	t.Cleanup(func() {
		testkit.Must(t, errors.Join(unix.Dup2(saved, unix.Stderr), unix.Close(saved), log.Close(), debug.SetCrashOutput(nil, debug.CrashOptions{})))
		if text := readBytes(t, log.Name()); len(text) > 0 {
			t.Errorf("standard error got: %s", text)
		}
	})
}

func readBytes(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	testkit.Must(t, err)
	return data
}

// mapPixels returns a copy of a picture in floats, with each pixel passed through change.
func mapPixels(m *pixel.Image, change func(p [4]float32) [4]float32) *pixel.Image {
	out := pixel.NewImage(m.Size, pixel.RGBA32F)
	for y := range m.Size.H {
		for x := range m.Size.W {
			out.Set(x, y, change(m.At(x, y)))
		}
	}
	return out
}

// checkPixels compares every channel of every pixel. A NaN matches only a NaN.
func checkPixels(t *testing.T, name string, got, want *pixel.Image, tolerance float32) {
	t.Helper()
	if got.Size != want.Size {
		t.Errorf("%s is %v, want %v", name, got.Size, want.Size)
		return
	}
	for y := range got.Size.H {
		for x := range got.Size.W {
			g := got.At(x, y)
			w := want.At(x, y)
			for c := range g {
				if near := g[c] == w[c] || max(g[c]-w[c], w[c]-g[c]) <= tolerance || g[c] != g[c] && w[c] != w[c]; !near {
					t.Errorf("%s: pixel (%d, %d) is %v, want %v", name, x, y, g, w)
					return
				}
			}
		}
	}
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatal("nothing matches", pattern, err)
	}
	return paths
}
