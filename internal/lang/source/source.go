// Package source loads a program, in OpenCL C, GLSL or SPIR-V, and maps a compiler's log back to the user's files.
//
// Options.Load reads a file with its includes into a Source, which holds both each File as the user wrote it and the
// single text that a compiler gets.
package source

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/lang/shadertoy"
	"example.com/kernelscope/internal/sys/files"
)

// Limits on one program together with its includes.
const (
	maxBytes    = 8 << 20
	maxDepth    = 32
	maxIncludes = 10000
)

// File is the text of one file, with its byte-order mark dropped and its line ends made LF.
type File struct {
	Path     string
	InMemory bool // the file is not on disk, so it cannot change
	Text     string
}

// BuiltInPrefix comes before a built-in's name to make the Path of its File.
const BuiltInPrefix = "built-in "

// Source is one program.
type Source struct {
	Files    []File // the main file first
	Language Language

	// Text is what the compiler gets. Includes are expanded, and #line names each file by its index, because compilers
	// mangle some of the characters in paths.
	Text string
	// Module is the program's SPIR-V, if it is a module. Then Text holds only a digest, and the one File has no text.
	Module []byte
	// Constants holds values for a shader's specialization constants, by name.
	Constants map[string]string
	// VertexText is like Text, for the vertex shader of an ISF shader. It is empty if there is none.
	VertexText string
	// Shader is the shader of which this program is the translation into OpenCL C, or nil.
	Shader *Source

	// Depends lists the paths whose change calls for a reload, including those of missing headers.
	Depends []string
	// Incomplete means that an #include was left to the compiler, so the compiler may read more than Text.
	Incomplete bool
	// HasComputedInclude means that a macro names the header of such an #include. The compiler may well find that
	// header, and it may hold kernels.
	HasComputedInclude bool
	// FromCurrentFolder means that a header was found only in the current folder, so the program would not load from
	// another folder.
	FromCurrentFolder bool

	// Function names the per-pixel function to run if the program has no kernel. If it is empty, the file's last one runs.
	Function string
	// PrintCondition, if it is set, is an OpenCL C expression on one line. The program's printf prints only where it holds.
	PrintCondition string
	// Guards says which of the program's accesses to memory are kept within bounds.
	Guards GuardLevel
	// DriverOnly means that clang does not read the program. The driver gets Text as it is, and the signatures hold only
	// what the driver reports.
	DriverOnly bool
}

// GuardLevel says which accesses have guards.
type GuardLevel uint8

// The levels.
const (
	AllGuards   GuardLevel = iota
	LightGuards            // only the accesses whose addresses depend on data
	NoGuards
)

// Name returns the path of the main file.
func (s *Source) Name() string { return s.Files[0].Path }

// Original returns the program as the user gave it, which for a translation is its shader.
func (s *Source) Original() *Source { return cmp.Or(s.Shader, s) }

// IsBuiltIn reports whether the file is a built-in kernel or header.
func (f File) IsBuiltIn() bool { return f.InMemory && IsBuiltInPath(f.Path) }

// IsBuiltInPath reports whether a path, or a place that starts with a path, names a built-in or generated file.
func IsBuiltInPath(path string) bool { return strings.HasPrefix(path, BuiltInPrefix) }

// IsBuiltIn reports whether the program is made of built-in files alone.
func (s *Source) IsBuiltIn() bool {
	return !slices.ContainsFunc(s.Files, func(f File) bool { return !f.IsBuiltIn() })
}

// IsHeader reports whether a path is that of one of the program's files other than the main file.
func (s *Source) IsHeader(path string) bool {
	return slices.IndexFunc(s.Files, func(f File) bool { return f.Path == path }) > 0
}

// DefinesFile is the path of the File that holds the macros of -D.
const DefinesFile = "-D"

// Same reports whether two programs are certain to build alike, with the same messages.
func (s *Source) Same(other *Source) bool {
	return other != nil && !s.Incomplete && s.Text == other.Text && slices.Equal(s.Files, other.Files) &&
		s.Function == other.Function && s.PrintCondition == other.PrintCondition && s.DriverOnly == other.DriverOnly && s.Guards == other.Guards
}

// PrintingIf returns a copy of the program with a PrintCondition.
func (s *Source) PrintingIf(condition string) *Source {
	filtered := *s
	filtered.PrintCondition = condition
	return &filtered
}

// UpToDate reports whether the program's files still hold what was loaded. unsaved is as in Options.
func (s *Source) UpToDate(unsaved map[string]string) bool {
	if s.Shader != nil {
		return s.Shader.UpToDate(unsaved)
	}
	if s.Module != nil {
		data, _ := files.Read(s.Name(), maxBytes)
		return slices.Equal(data, s.Module)
	}
	return len(s.Depends) == 0 || !slices.ContainsFunc(s.Files, func(f File) bool {
		text, edited := unsaved[files.Canonical(f.Path)]
		if !edited {
			_, text, _ = Read(f.Path)
		}
		return !f.InMemory && text != f.Text
	})
}

var markerLine = regexp.MustCompile(`(?m)^#line \d+ "` + markerPrefix + `\d+"\n`)

// Flat returns the program as a single file that needs no header and no -D.
func (s *Source) Flat() string { return markerLine.ReplaceAllString(s.Text, "") }

// FromText makes a program of text that is not on disk.
func FromText(name, text string) *Source {
	return &Source{Files: []File{{Path: name, Text: text, InMemory: true}}, Text: lineMarker(1, 0) + text}
}

// ForDriver is like FromText, for a program that is DriverOnly.
func ForDriver(name, text string) *Source {
	src := FromText(name, text)
	src.DriverOnly = true
	return src
}

const markerPrefix = "kernelscope_file_"

func lineMarker(line, file int) string {
	return fmt.Sprintf("#line %d \"%s%d\"\n", line, markerPrefix, file)
}

// parseMarker reads a line that lineMarker wrote.
func parseMarker(text string) (line, file int, ok bool) {
	if !strings.HasPrefix(text, "#line ") {
		return 0, 0, false
	}
	n, _ := fmt.Sscanf(text, `#line %d "`+markerPrefix+`%d"`, &line, &file)
	return line, file, n == 2
}

// AtLine returns a #line directive that makes the text after it count as the given line of the main file.
func AtLine(line int) string { return lineMarker(line, 0) }

// AtLineOf is like AtLine, for the file with an index in Files.
func AtLineOf(file, line int) string { return lineMarker(line, file) }

// Append adds the files of another program to s. It returns text, which is from the other program, with its #line
// directives renumbered to match.
func (s *Source) Append(other *Source, text string) string {
	first := len(s.Files)
	s.Files = append(s.Files, other.Files...)
	s.Depends = append(s.Depends, other.Depends...)
	s.Guards = max(s.Guards, other.Guards)
	return marker.ReplaceAllStringFunc(text, func(name string) string {
		index, _ := strconv.Atoi(strings.TrimPrefix(name, markerPrefix))
		return markerPrefix + strconv.Itoa(first+index)
	})
}

// DiskFile returns the file on disk that holds a source. That is the source's own path, unless the source is a pass in an export
// of Shadertoy's.
func DiskFile(path string) string {
	if export, isMember := shadertoy.ExportOf(path); isMember {
		return export
	}
	return path
}

// Read returns a source file's bytes, and its text in the form that a File holds.
func Read(path string) (data []byte, text string, err error) {
	if DiskFile(path) != path {
		text, err = shadertoy.ReadMember(path)
		return []byte(text), text, err
	}
	data, err = files.Read(path, maxBytes)
	if err != nil {
		return nil, "", err
	}
	text, ok := files.DecodeText(data)
	if !ok {
		return data, "", fmt.Errorf("%s is not text; a kernel is OpenCL C or GLSL saved as UTF-8, or SPIR-V in a .spv file", path)
	}
	return data, text, nil
}

// endsInComment reports whether a block comment is open after the line.
func endsInComment(line string, inComment bool) bool {
	for i := 0; i < len(line); i++ {
		rest := line[i:]
		switch {
		case inComment:
			if strings.HasPrefix(rest, "*/") {
				inComment = false
				i++
			}
		case strings.HasPrefix(rest, "//"):
			return false
		case strings.HasPrefix(rest, "/*"):
			inComment = true
			i++
		case rest[0] == '"' || rest[0] == '\'':
			i += LiteralLength(rest) - 1
		}
	}
	return inComment
}

// LiteralLength returns the length of the string or character literal at the start of text. A literal that is not
// closed ends with its line.
func LiteralLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '\n':
			return i
		case text[0]:
			return i + 1
		}
	}
	return len(text)
}
