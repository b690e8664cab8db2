package compute

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/lang/spirv"
)

// buildIL builds OpenCL SPIR-V, on a device that says that it takes the module's version. Others may crash in the call.
func (c *Context) buildIL(src *source.Source) (cl.Program, error) {
	m, err := spirv.Parse(src.Module)
	if err != nil {
		return cl.Program{}, fmt.Errorf("%s: %w", src.Name(), err)
	}
	if bits := c.Device.AddressBits(); m.AddressBits != bits {
		return cl.Program{}, fmt.Errorf("%s has addresses of %d bits, and %s has %d; compile it with -target %s",
			src.Name(), m.AddressBits, c.Device.Name, bits, map[int]string{32: "spir", 64: "spir64"}[bits])
	}
	if err := takesIL(c.Device.Name, c.Device.ILVersions(), m.Version); err != nil {
		return cl.Program{}, fmt.Errorf("%s is an OpenCL kernel in SPIR-V %s, and %w", src.Name(), m.Version, err)
	}
	built, log, err := c.CL.BuildIL(c.Device, src.Module)
	if err != nil {
		return built, fmt.Errorf("%s does not build on %s: %w\n%s", src.Name(), c.Device.Name, err, strings.TrimSpace(log))
	}
	return built, nil
}

// takesIL lets a newer version stand for the older ones, since some drivers list only their newest.
func takesIL(device, offered, version string) error {
	switch {
	case !strings.Contains(offered, "SPIR-V"):
		return fmt.Errorf("%s takes no SPIR-V (its CL_DEVICE_IL_VERSION names none); give the kernel as OpenCL C, or choose another --device", device)
	case !slices.ContainsFunc(strings.Fields(offered), func(name string) bool { return strings.HasPrefix(name, "SPIR-V_") && name >= "SPIR-V_"+version }):
		return fmt.Errorf("%s takes only %s; make an older module, as with llvm-spirv --spirv-max-version", device, strings.TrimSpace(offered))
	}
	return nil
}

// compileIL is Compile for SPIR-V. The signatures are the module's, since a driver need not tell the arguments of such a program.
func (c *Context) compileIL(src *source.Source) (*Program, error) {
	kernels := signature.InModule(src)
	for _, k := range kernels {
		if i := slices.IndexFunc(k.Params, func(p signature.Param) bool { return p.Type.Access == "read_write" }); i >= 0 {
			return nil, fmt.Errorf("%s: %s of kernel %s is a read_write image, which works only in OpenCL C; use a read_only and a write_only one", src.Name(), k.Params[i].Name, k.Name)
		}
	}
	built, err := c.buildIL(src)
	if err != nil {
		return nil, err
	}
	p := &Program{CL: built, Kernels: kernels}
	for i := range kernels {
		k := &kernels[i]
		made, err := built.NewKernel(k.Name)
		if err != nil {
			p.Close()
			return nil, fmt.Errorf("%s: kernel %s: %w", src.Name(), k.Name, err)
		}
		r := made.Describe(c.Device)
		made.Close()
		k.MaxGroup = r.MaxGroup
		k.LocalBytes = r.LocalBytes
	}
	return p, nil
}
