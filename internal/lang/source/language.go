package source

import "strings"

// Language is what a program is written in, and so which API runs it.
type Language uint8

// The languages. A SPIR-V module counts as the language whose API runs it.
const (
	OpenCL Language = iota // OpenCL C kernels, which an OpenCL device runs
	GLSL                   // a compute shader, which GL runs
)

// languageOf returns the language of a source file, judged by its extension.
func languageOf(path string) Language {
	if IsGLSL(path) {
		return GLSL
	}
	return OpenCL
}

func hasSuffixFold(path, ending string) bool {
	return len(path) >= len(ending) && strings.EqualFold(path[len(path)-len(ending):], ending)
}

// IsGLSL reports whether a path has the extension of a compute shader in GLSL.
func IsGLSL(path string) bool { return hasSuffixFold(path, ".comp") || hasSuffixFold(path, ".glsl") }

// IsModule reports whether a path has the extension of a SPIR-V module.
func IsModule(path string) bool { return hasSuffixFold(path, ".spv") }
