package imagefile

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// sharedCase returns a file of ../shared/cases/files, and skips the test if it is absent.
func sharedCase(t *testing.T, name string) string {
	t.Helper()
	return testkit.Outside(t, filepath.Join("..", "cases", "files", name))[0]
}

// python runs a script in a folder, after importing NumPy as np, tifffile and Pillow's Image.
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

// run runs a command line whose words have no spaces.
func run(t *testing.T, dir, line string) string {
	t.Helper()
	words := strings.Fields(line)
	return testkit.Run(t, dir, words[0], words[1:]...).String()
}

// conversion does to a file what the renderer does, with a kernel in Go.
type conversion struct {
	Reader
	Writer
	samples pixel.SampleType                           // zero for the nearest to the input's
	kernel  func(x, y int, rgba [4]float32) [4]float32 // nil for none
	size    pixel.Size                                 // zero for the input's; a smaller one crops
	origin  func(*pixel.SourceInfo)                    // changes what the result inherits, unless it is nil
}

func (c conversion) result(t *testing.T, in *pixel.Image, to string) *pixel.Image {
	t.Helper()
	format, err := Describe(to)
	testkit.Must(t, err)
	if c.samples == 0 {
		c.samples = format.Nearest(in.Samples())
	}
	if c.size == (pixel.Size{}) {
		c.size = in.Size
	}
	out := pixel.NewImage(c.size, pixel.RGBA32F)
	out.SourceInfo = in.SourceInfo
	out.SourceInfo.Samples = c.samples
	if c.origin != nil {
		c.origin(&out.SourceInfo)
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

// convert returns the notes of writing, as one text.
func (c conversion) convert(t *testing.T, from, to string) string {
	t.Helper()
	in, err := c.Read(from)
	testkit.Must(t, err)
	notes, err := c.Write(to, c.result(t, in, to))
	testkit.Must(t, err)
	return strings.Join(notes, "\n")
}

func convert(t *testing.T, from, to string) string {
	t.Helper()
	return conversion{}.convert(t, from, to)
}

func paint(rgba [4]float32) func(int, int, [4]float32) [4]float32 {
	return func(int, int, [4]float32) [4]float32 { return rgba }
}

// mentions checks that a text has all the words, or that it is empty if there are none.
func mentions(t *testing.T, text string, words ...string) {
	t.Helper()
	if len(words) == 0 && text != "" || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
		t.Errorf("want %q in:\n%s", words, text)
	}
}

func lacks(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if strings.Contains(text, word) {
			t.Errorf("%q is in:\n%.2000q", word, text)
		}
	}
}
