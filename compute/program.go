package compute

import (
	"fmt"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/diskcache"
)

const programCache = "programs"

func (c *Context) buildOptions() string {
	options := "-cl-kernel-arg-info"
	for _, name := range c.ownMacros() {
		options += " -D" + name
	}
	return options
}

// ProgramInfo is what is known of a built program. It is plain data, which goes with the program's binary into the disk
// cache and to other processes, so that they need no clang.
type ProgramInfo struct {
	Kernels []signature.Kernel
	// Plain and Lowered are the texts of the program's builds. Both are empty for SPIR-V, which is neither cached nor lowered.
	// Lowered is also empty if the program will never be lowered.
	Plain, Lowered DriverText
	// KernelTexts holds a text for each kernel, if the kernels are built one by one. Plain is then only their outline.
	KernelTexts map[string]string
	// HasBorderSampler means that the program may name CLK_ADDRESS_CLAMP.
	HasBorderSampler bool
}

// Program is a built program, with the signatures of its kernels.
type Program struct {
	ProgramInfo
	CL       cl.Program
	Source   *source.Source // as it was given to Build
	Warnings []string       // from the compiler; empty if the program came from the cache
	cached   bool           // the program is kept in the disk cache
	lowered  variants

	kernelPrograms map[string]*lazyKernelProgram // for KernelTexts
}

// Build compiles a program or loads it from the disk cache. It is safe on any goroutine.
// The error for a mistake in the source names the user's file and line.
func (c *Context) Build(src *source.Source) (*Program, error) {
	// MaxItems is in the key because signatures hold the largest work-group size, which a driver setting can change.
	parts := []string{c.Device.Name, c.Device.Driver, fmt.Sprint(c.Device.MaxItems), c.buildOptions(), src.Text}
	parts = append(parts, src.Function, src.PrintCondition, fmt.Sprint(src.DriverOnly, src.Guards, c.lowering == loweringOff, c.separatesVariants))
	for _, file := range src.Files {
		parts = append(parts, file.Path) // signatures say in which file each kernel is
	}
	key := diskcache.Key(parts...)
	if info, ok := diskcache.Get[ProgramInfo](programCache, key); ok {
		binary := c.cachedBinary(info.Plain.Text)
		if p, err := c.Adopt(src, binary, info); err == nil {
			p.cached = true
			if binary == nil {
				c.cacheBinary(p.CL, p.Plain.Text, len(p.Kernels))
			}
			return p, nil
		}
	}

	p, err := c.Compile(src)
	if err != nil {
		return nil, err
	}
	p.cached = len(p.Kernels) > 0 && src.Module == nil && !src.Incomplete
	if p.cached {
		diskcache.Put(programCache, key, p.ProgramInfo)
		c.cacheBinary(p.CL, p.Plain.Text, len(p.Kernels))
	}
	return p, nil
}

// BuildLive calls Build for a program that has no file, and Compile for a program whose files the user may be editing.
func (c *Context) BuildLive(src *source.Source) (*Program, error) {
	if len(src.Depends) == 0 {
		return c.Build(src)
	}
	return c.Compile(src)
}

// Adopt makes a program from what Binary returned in another process on the same device. If binary is nil, it builds
// the described text.
func (c *Context) Adopt(src *source.Source, binary []byte, description ProgramInfo) (p *Program, err error) {
	if src.Module != nil {
		return c.compileIL(src)
	}
	p = &Program{ProgramInfo: description, Source: src}
	c.deferKernelBuilds(p)
	if binary != nil {
		p.CL, err = c.CL.BuildBinary(c.Device, binary, c.buildOptions())
	} else {
		p.CL, _, err = c.buildQuietly(p.Plain.Text)
	}
	return p, err
}

// Binary returns the program's binary for Adopt, or nil on a device where building the source again is quicker.
func (c *Context) Binary(p *Program) []byte {
	if c.Device.IsPoCL() {
		return nil
	}
	return p.CL.Binary()
}

// buildQuietly builds text with the context's options, and keeps the compiler's error counts off standard error.
func (c *Context) buildQuietly(text string) (p cl.Program, log string, err error) {
	restore := hideErrorCounts()
	defer restore()
	return BuildSource(c.CL, c.Device, text, c.buildOptions())
}

// signatureOf returns the signature of the named kernel. It is zero for a kernel that the program does not have.
func (p *Program) signatureOf(name string) signature.Kernel {
	for _, k := range p.Kernels {
		if k.Name == name {
			return k
		}
	}
	return signature.Kernel{}
}

// newKernel makes a kernel by the name that it has in the source, even if PoCL has renamed it.
func (p *Program) newKernel(name string) (cl.Kernel, error) {
	built, err := p.programOf(name)
	if err != nil {
		return cl.Kernel{}, err
	}
	kernel, err := built.NewKernel(name)
	if err != nil {
		if renamed, err := built.NewKernel(renamedPrefix + name); err == nil {
			return renamed, nil
		}
	}
	return kernel, err
}

// NewKernels makes a kernel object for each of Kernels.
func (p *Program) NewKernels() ([]cl.Kernel, error) {
	made := make([]cl.Kernel, len(p.Kernels))
	for i, k := range p.Kernels {
		var err error
		made[i], err = p.newKernel(k.Name)
		if err != nil {
			for _, kernel := range made[:i] {
				kernel.Close()
			}
			return nil, fmt.Errorf("kernel %s: %w", k.Name, err)
		}
	}
	return made, nil
}

// Close releases the program. Runners that use it keep working, because their kernels keep it alive.
func (p *Program) Close() {
	p.lowered.close()
	for _, b := range p.kernelPrograms {
		b.close()
	}
	p.CL.Close()
}
