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

// buildIL builds a module of OpenCL SPIR-V. It first checks that the device claims to take the module's version,
// because other devices may crash in the call.
func (c *Context) buildIL(src *source.Source) (cl.Program, error) {
	m, err := spirv.Parse(src.Module)
	if err != nil {
		return cl.Program{}, fmt.Errorf("%s: %w", src.Name(), err)
	}
	if bits := c.Device.AddressBits(); m.AddressBits != bits {
		return cl.Program{}, fmt.Errorf("%s has addresses of %d bits, and %s has %d; compile it with -target %s",
			src.Name(), m.AddressBits, c.Device.Name, bits, map[int]string{32: "spir", 64: "spir64"}[bits])
	}
	if err := checkILVersion(c.Device.Name, c.Device.ILVersions(), m.Version); err != nil {
		return cl.Program{}, fmt.Errorf("%s is an OpenCL kernel in SPIR-V %s, and %w", src.Name(), m.Version, err)
	}

	built, log, err := c.CL.BuildIL(c.Device, src.Module)
	if err != nil {
		return built, fmt.Errorf("%s does not build on %s: %w\n%s", src.Name(), c.Device.Name, err, strings.TrimSpace(log))
	}
	return built, nil
}

// checkILVersion returns an error unless the device offers the version of SPIR-V or a newer one.
// A newer one is enough, because some drivers list only their newest.
func checkILVersion(device, offered, version string) error {
	newEnough := func(name string) bool { return strings.HasPrefix(name, "SPIR-V_") && name >= "SPIR-V_"+version }
	switch {
	case !strings.Contains(offered, "SPIR-V"):
		return fmt.Errorf("%s takes no SPIR-V (its CL_DEVICE_IL_VERSION names none); give the kernel as OpenCL C, or choose another --device", device)
	case !slices.ContainsFunc(strings.Fields(offered), newEnough):
		return fmt.Errorf("%s takes only %s; make an older module, as with llvm-spirv --spirv-max-version", device, strings.TrimSpace(offered))
	}
	return nil
}

// compileIL does the work of Compile for SPIR-V. The signatures are read from the module, because a driver need not
// report the arguments of such a program.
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

	p := &Program{CL: built, Source: src, ProgramInfo: ProgramInfo{Kernels: kernels}}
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
