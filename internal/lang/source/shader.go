package source

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"strings"

	"example.com/kernelscope/internal/lang/spirv"
	"example.com/kernelscope/internal/sys/files"
)

func hasEnding(path, ending string) bool {
	return len(path) >= len(ending) && strings.EqualFold(path[len(path)-len(ending):], ending)
}

// IsGLSL reports whether the name is that of a compute shader's text.
func IsGLSL(path string) bool { return hasEnding(path, ".comp") || hasEnding(path, ".glsl") }

// IsModule reports whether it is that of SPIR-V.
func IsModule(path string) bool { return hasEnding(path, ".spv") }

func loadModule(path string) (*Source, error) {
	data, err := files.Read(path, maxBytes)
	if err != nil {
		return nil, err
	}
	return FromModule(path, data)
}

// FromModule makes a program of a file's SPIR-V, whose entry points tell whether it is GL's or OpenCL's.
func FromModule(path string, data []byte) (*Source, error) {
	m, err := spirv.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	if !m.Has(spirv.GLCompute) && !m.Has(spirv.Kernel) {
		return nil, fmt.Errorf("%s has neither a compute shader nor an OpenCL kernel, and no other entry point can be a node", path)
	}
	language := OpenCL
	if m.Has(spirv.GLCompute) {
		language = GLSL
	}
	return &Source{
		Files: []File{{Path: path}}, Depends: []string{path}, Module: data, Language: language,
		Text: fmt.Sprintf("// SPIR-V %x\n", sha256.Sum256(data)),
	}, nil
}

// Line is a line of a program's Text, and where it comes from.
type Line struct {
	Text      string
	File, Row int
	Commented bool // it starts inside a comment
}

// Lines yields the Text without its own #line directives.
func (s *Source) Lines() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		var next Line
		for text := range strings.Lines(s.Text) {
			if row, file, ok := parseMarker(text); ok && file >= 0 && file < len(s.Files) {
				next.Row = row
				next.File = file
				continue
			}
			next.Text = strings.TrimSuffix(text, "\n")
			if !yield(next) {
				return
			}
			next.Row, next.Commented = next.Row+1, endsInComment(next.Text, next.Commented)
		}
	}
}
