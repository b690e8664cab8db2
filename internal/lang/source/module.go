package source

import (
	"crypto/sha256"
	"fmt"

	"example.com/kernelscope/internal/lang/spirv"
	"example.com/kernelscope/internal/sys/files"
)

// loadModule reads a module. The macros of -D set a shader's specialization constants.
func (o Options) loadModule(path string) (*Source, error) {
	data, err := files.Read(path, maxBytes)
	if err != nil {
		return nil, err
	}
	src, err := FromModule(path, data)
	if err != nil || src.Language != GLSL {
		return src, err
	}

	values, defines := o.macros()
	src.Constants = values
	src.Text += defines
	if o.Unguarded {
		src.Guards = NoGuards
	}
	return src, nil
}

// FromModule makes a program of a SPIR-V module. The module's entry points tell whether it is a shader or OpenCL kernels.
func FromModule(path string, data []byte) (*Source, error) {
	m, err := spirv.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	isShader := m.Has(spirv.GLCompute) || m.Has(spirv.Fragment)
	if !isShader && !m.Has(spirv.Kernel) {
		return nil, fmt.Errorf("%s has no compute shader, fragment shader or OpenCL kernel, and no other entry point can be a node", path)
	}

	language := OpenCL
	if isShader {
		language = GLSL
	}
	return &Source{
		Files: []File{{Path: path}}, Depends: []string{path}, Module: data, Language: language,
		Text: fmt.Sprintf("// SPIR-V %x\n", sha256.Sum256(data)),
	}, nil
}
