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
