package compute

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/diskcache"
)

const programCache = "programs"

func (c *Context) buildOptions() string {
	options := "-cl-kernel-arg-info"
	// KERNELSCOPE_CPU lets a work-item take a large tile. That fails on llvmpipe, which runs a kernel like a shader, and so
	// ends its loops after 65535 iterations in all.
	if c.Device.CPU && !c.Device.GPU && !strings.HasPrefix(c.Device.Name, "llvmpipe") {
		options += " -DKERNELSCOPE_CPU"
	}
	// The compiler's own macros for subgroups cannot be trusted: Oclgrind defines them, but cannot run subgroups.
	if c.Device.HasExtension("cl_khr_subgroups") || c.Device.HasExtension("cl_intel_subgroups") {
		options += " -DKERNELSCOPE_SUBGROUPS"
	}
	return options
}

// Program is a built program, with the signatures of its kernels.
type Program struct {
	CL       cl.Program
	Kernels  []signature.Kernel
	Warnings []string // from the compiler; empty if the program came from the cache
	text     string   // the source as it was given; empty for SPIR-V, which is neither cached nor lowered
	cached   bool     // the program is kept in the disk cache
	lowered  variants
}

// cachedProgram is an entry of the disk cache. It holds the signatures too, because a binary need not keep argument names.
type cachedProgram struct {
	Binary  []byte
	Kernels []signature.Kernel
}

// Build compiles a program or loads it from the disk cache. It is safe on any goroutine.
// The error for a mistake in the source names the user's file and line.
func (c *Context) Build(src *source.Source) (*Program, error) {
	// MaxItems is in the key because signatures hold the largest work-group size, which a driver setting can change.
	parts := []string{c.Device.Name, c.Device.Driver, fmt.Sprint(c.Device.MaxItems), c.buildOptions(), src.Text}
	for _, file := range src.Files {
		parts = append(parts, file.Path) // signatures say in which file each kernel is
	}
	key := diskcache.Key(parts...)
	if cached, ok := diskcache.Get[cachedProgram](programCache, key); ok {
		if p, err := c.Adopt(src, cached.Binary, cached.Kernels); err == nil {
			p.cached = true
			return p, nil
		}
	}

	p, err := c.Compile(src)
	if err != nil {
		return nil, err
	}
	p.cached = len(p.Kernels) > 0 && p.text != "" && !src.Incomplete
	if p.cached {
		cached := cachedProgram{Kernels: p.Kernels}
		if !binaryIsSlow(c.Device, len(p.Kernels)) {
			cached.Binary = p.CL.Binary()
		}
		diskcache.Put(programCache, key, cached)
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
// the source.
func (c *Context) Adopt(src *source.Source, binary []byte, kernels []signature.Kernel) (p *Program, err error) {
	if src.Module != nil {
		return c.compileIL(src)
	}
	p = &Program{Kernels: kernels, text: src.Text}
	if binary != nil {
		p.CL, err = c.CL.BuildBinary(c.Device, binary, c.buildOptions())
	} else {
		p.CL, _, err = c.buildQuietly(withoutReadWrite(src).Text)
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

// Compile is like Build without the disk cache. It is for source that will not be built again, because PoCL takes half a
// second to make the binary for the cache.
func (c *Context) Compile(src *source.Source) (*Program, error) {
	if src.Module != nil {
		return c.compileIL(src)
	}

	given := src.Text
	src = withoutReadWrite(src)
	built, log, err := c.buildQuietly(src.Text)
	if err != nil {
		return nil, src.BuildError(c.Device.Name, cmp.Or(src.Explain(log), err.Error()))
	}

	p := &Program{CL: built, Warnings: src.Warnings(log), text: given}
	parsed := signature.Parse(src)
	for _, name := range built.KernelNames() {
		kernel, err := built.NewKernel(name)
		if err != nil {
			p.Close()
			return nil, fmt.Errorf("%s: kernel %s: %w", src.Name(), name, err)
		}
		confirmed, err := parsed.Confirm(withSourceNames(reportedSignature(kernel.Describe(c.Device))))
		kernel.Close()
		if err != nil {
			p.Close()
			return nil, err
		}
		p.Kernels = append(p.Kernels, confirmed)
	}

	if err := c.resolveOpaqueTypes(src, p.Kernels); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// buildQuietly builds text with the context's options, and keeps the compiler's error counts off standard error.
func (c *Context) buildQuietly(text string) (p cl.Program, log string, err error) {
	restore := hideErrorCounts()
	defer restore()
	return BuildSource(c.CL, c.Device, text, c.buildOptions())
}

// newKernel makes a kernel by the name that it has in the source, even if PoCL has renamed it.
func (p *Program) newKernel(name string) (cl.Kernel, error) {
	kernel, err := p.CL.NewKernel(name)
	if err != nil {
		if renamed, err := p.CL.NewKernel(renamedPrefix + name); err == nil {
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
	p.CL.Close()
}
