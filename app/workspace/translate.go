package workspace

import (
	"fmt"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/lang/shader"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/lang/translate"
	"example.com/kernelscope/kernels"
)

// StandaloneKernel is a shader's translation as a file that needs no other source.
type StandaloneKernel struct {
	Text      string
	Warnings  []string
	FilesRead []string // The shader's files, and the pictures that it imports.
}

// TranslateShader translates the shader that a ref names, for a file that will be saved at a path.
func TranslateShader(ref string, p Pipeline, path string) (StandaloneKernel, error) {
	if err := p.checkBuildFlags(); err != nil {
		return StandaloneKernel{}, err
	}
	src, _, err := LoadKernel(ref, source.Options{Defines: p.Defines, Includes: p.Includes})
	if err != nil {
		return StandaloneKernel{}, err
	}
	if src.Language != source.GLSL {
		return StandaloneKernel{}, fmt.Errorf("%s is a kernel for OpenCL already, and only a shader can be translated", src.Name())
	}

	program, err := shader.Compile(src)
	if err != nil {
		return StandaloneKernel{}, err
	}
	translation, err := translate.Program(program, kernels.Headers)
	if err != nil {
		return StandaloneKernel{}, err
	}
	pinned, err := binding.Pinned(translation.Kernels)
	if err != nil {
		return StandaloneKernel{}, err
	}
	kernel, err := binding.Bind(src.Name(), pinned, "")
	if err != nil {
		return StandaloneKernel{}, err
	}

	n := new(Node)
	n.setKernel(kernel)
	result := StandaloneKernel{Text: translation.Standalone(pinned, path), FilesRead: append(n.optionFiles(), src.Depends...)}
	if translation.LimitsDerivatives {
		result.Warnings = append(result.Warnings, fmt.Sprintf("%s: %v", src.Name(), errLimitedDerivatives))
	}
	return result, nil
}
