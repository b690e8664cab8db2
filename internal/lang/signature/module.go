package signature

import (
	"cmp"
	"fmt"

	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/lang/spirv"
)

// InModule returns the OpenCL kernels of a SPIR-V program, without the facts that only a driver can tell. They have
// no annotations.
func InModule(src *source.Source) (kernels []Kernel) {
	m, err := spirv.Parse(src.Module)
	if err != nil {
		return nil
	}
	for _, e := range m.Entries {
		if e.Model != spirv.Kernel {
			continue
		}
		k := Kernel{
			Name: e.Name, Place: src.Name(), Dims: m.Dimensions(e), UsesLocalMemory: m.HasBarrier(e), DependsOnWorkGroup: true,
			RequiredGroup: [2]int(e.Group[:2]), RequiredDepth: e.Group[2],
		}
		for i, p := range m.Parameters(e) {
			param := Param{Name: cmp.Or(p.Name, fmt.Sprintf("arg%d", i+1)), Place: src.Name(), Type: parseType(p.Words), Bytes: p.Bytes}
			if param.Type.Image() {
				param.Texel = map[bool]string{false: "f", true: "ui"}[p.Integer]
			}
			k.UsesLocalMemory = k.UsesLocalMemory || param.Type.Space == "local"
			k.AsksThirdDimension = k.AsksThirdDimension || param.Type.Volume() && param.Type.Access == "write_only"
			k.Params = append(k.Params, param)
		}
		kernels = append(kernels, k)
	}
	return kernels
}
