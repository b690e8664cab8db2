package source

import (
	"crypto/sha256"
	"fmt"

	"example.com/kernelscope/internal/lang/spirv"
	"example.com/kernelscope/internal/sys/files"
)

func loadModule(path string) (*Source, error) {
	data, err := files.Read(path, maxBytes)
	if err != nil {
		return nil, err
	}
	return FromModule(path, data)
}

// FromModule makes a program of a SPIR-V module. The module's entry points tell whether it is for GL or for OpenCL.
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
