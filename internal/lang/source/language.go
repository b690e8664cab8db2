package source

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/sys/files"
)

// Language is what a program is written in, and so which API runs it.
type Language uint8

// The languages. A SPIR-V module counts as the language that it was made for.
const (
	OpenCL Language = iota // OpenCL C kernels, which an OpenCL device runs
	GLSL                   // a shader, which GL runs unless it is translated
)

// The extensions of source files.
var (
	openCLExtensions = []string{".cl", ".ocl", ".opencl"}
	glslExtensions   = []string{".comp", ".glsl", ".frag", ".fs", ".fsh", ".isf"}
	vertexExtensions = []string{".vs", ".vert", ".VS", ".VERT"}
)

const moduleExtension = ".spv"

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// glslEntry matches the start of a function that is the entry of some form of shader.
var glslEntry = regexp.MustCompile(`(?m)^[ \t]*(void\s+main(Image)?|vec4\s+transition)\s*\(`)

// LanguageOf returns the language of a source file. Its text decides if its extension does not.
func LanguageOf(path, text string) Language {
	if IsGLSL(path) || !slices.Contains(openCLExtensions, extension(path)) && glslEntry.MatchString(text) {
		return GLSL
	}
	return OpenCL
}

// IsGLSL reports whether a path has the extension of a shader in GLSL.
func IsGLSL(path string) bool {
	return slices.Contains(glslExtensions, extension(path)) || slices.Contains(vertexExtensions, extension(path))
}

// IsModule reports whether a path has the extension of a SPIR-V module.
func IsModule(path string) bool { return extension(path) == moduleExtension }

var kernelSuffix = regexp.MustCompile(`:\w+$`)

// HasExtension reports whether a name is that of a kernel or shader file, with or without a :KERNEL after it.
func HasExtension(name string) bool {
	path := kernelSuffix.ReplaceAllString(name, "")
	return slices.Contains(openCLExtensions, extension(path)) || IsGLSL(path) || IsModule(path)
}

// IsProgram reports whether a name is that of a kernel or shader file. If its extension does not say so, its text decides.
func IsProgram(name string) bool {
	if HasExtension(name) {
		return true
	}
	if files.IsSpecial(name) {
		return false
	}
	isText := func(head []byte) bool { return !slices.Contains(head, 0) }
	data, _ := files.ReadIf(name, maxBytes, isText)
	return isText(data) && glslEntry.Match(data)
}

// isfHeader matches the start of the comment that holds an ISF shader's JSON, and its group is the opening brace. Other comments
// and a #version may come before it.
var isfHeader = regexp.MustCompile(`^(?:\s|//.*\n|#\s*version.*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*?/\*[\s*]*(\{)(?:\s|//.*\n)*["}]`)

// ISFHeader returns the offset at which the JSON of an ISF shader starts, and reports whether the text has any.
func ISFHeader(text string) (offset int, found bool) {
	match := isfHeader.FindStringSubmatchIndex(text)
	if match == nil {
		return 0, false
	}
	return match[2], true
}
