package workspace

import (
	"fmt"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/lang/shader"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/lang/translate"
	"example.com/kernelscope/kernels"
)

// Standalone is a shader's translation as a file that needs no other source.
type Standalone struct {
	Text      string
	Warnings  []string
	FilesRead []string // The shader's files, and the pictures that it imports.
}

// TranslateShader translates the shader that a ref names, for a file that will be saved at a path.
func TranslateShader(ref string, p Pipeline, path string) (Standalone, error) {
	if err := p.checkBuildFlags(); err != nil {
		return Standalone{}, err
	}
	src, _, err := LoadKernel(ref, source.Options{Defines: p.Defines, Includes: p.Includes})
	if err != nil {
		return Standalone{}, err
	}
	if src.Language != source.GLSL {
		return Standalone{}, fmt.Errorf("%s is a kernel for OpenCL already, and only a shader can be translated", src.Name())
	}

	program, err := shader.Compile(src)
	if err != nil {
		return Standalone{}, err
	}
	translation, err := translate.Program(program, kernels.Headers)
	if err != nil {
		return Standalone{}, err
	}
	pinned, err := binding.Pinned(translation.Kernels)
	if err != nil {
		return Standalone{}, err
	}
	kernel, err := binding.Bind(src.Name(), pinned, "")
	if err != nil {
		return Standalone{}, err
	}

	n := new(Node)
	n.setKernel(kernel)
	result := Standalone{Text: translation.Standalone(pinned, path), FilesRead: append(n.optionFiles(), src.Depends...)}
	if translation.LimitsDerivatives {
		result.Warnings = append(result.Warnings, fmt.Sprintf("%s: %v", src.Name(), errLimitedDerivatives))
	}
	return result, nil
}
