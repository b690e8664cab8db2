package compute

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/diskcache"
)

const programCache = "programs"

func (c *Context) buildOptions() string {
	options := "-cl-kernel-arg-info"
	// llvmpipe runs a kernel as it would a shader, and ends its loops after 65535 rounds in all, so a work-item cannot take a large tile.
	if c.Device.CPU && !c.Device.GPU && !strings.HasPrefix(c.Device.Name, "llvmpipe") {
		options += " -DKERNELSCOPE_CPU"
	}
	// The compiler's own macros will not do: Oclgrind's promise what it cannot run.
	if offered := c.Device.Extensions(); slices.Contains(offered, "cl_khr_subgroups") || slices.Contains(offered, "cl_intel_subgroups") {
		options += " -DKERNELSCOPE_SUBGROUPS"
	}
	return options
}

// Program is built source and the signatures of its kernels.
type Program struct {
	CL       cl.Program
	Kernels  []signature.Kernel
	Warnings []string // the compiler's, unless it came from the cache
	text     string   // as it was given; empty for SPIR-V, which is neither cached nor lowered
	lasting  bool     // it goes through the disk cache
	lowered  variants
}

// cachedProgram holds the signatures too, since a binary need not keep argument names.
type cachedProgram struct {
	Binary  []byte
	Kernels []signature.Kernel
}

// Build compiles a program or loads it from the disk cache. It is safe on any goroutine.
// The error for a mistake in the source names the user's file and line.
func (c *Context) Build(src *source.Source) (*Program, error) {
	// Signatures hold the largest work-group, which a setting of the driver can change.
	parts := []string{c.Device.Name, c.Device.Driver, fmt.Sprint(c.Device.MaxItems), c.buildOptions(), src.Text}
	for _, file := range src.Files {
		parts = append(parts, file.Path) // signatures name their places
	}
	key := diskcache.Key(parts...)
	if cached, ok := diskcache.Get[cachedProgram](programCache, key); ok {
		if p, err := c.Adopt(src, cached.Binary, cached.Kernels); err == nil {
			p.lasting = true
			return p, nil
		}
	}
	p, err := c.Compile(src)
	if err != nil {
		return nil, err
	}
	p.lasting = len(p.Kernels) > 0 && p.text != "" && !src.Incomplete
	if p.lasting {
		cached := cachedProgram{Kernels: p.Kernels}
		if !slowBinary(c.Device, len(p.Kernels)) {
			cached.Binary = p.CL.Binary()
		}
		diskcache.Put(programCache, key, cached)
	}
	return p, nil
}

// BuildLive is Build for a program that has no file, and Compile for one that the user may be editing.
func (c *Context) BuildLive(src *source.Source) (*Program, error) {
	if len(src.Depends) == 0 {
		return c.Build(src)
	}
	return c.Compile(src)
}

// Adopt makes a program of what Binary gave in another process on the same device.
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

// Binary is what Adopt takes. It is nil where building the source again is quicker.
func (c *Context) Binary(p *Program) []byte {
	if c.Device.IsPoCL() {
		return nil
	}
	return p.CL.Binary()
}

// Compile is Build without the cache, for source that will not be built again: PoCL takes half a second to make a binary.
func (c *Context) Compile(src *source.Source) (*Program, error) {
	if src.Module != nil {
		return c.compileIL(src)
	}
	given := src.Text
	src = withoutReadWrite(src)
	built, log, err := c.buildQuietly(src.Text)
	if err != nil {
		return nil, fmt.Errorf("%s does not build on %s:\n%s", src.Name(), c.Device.Name, cmp.Or(src.Explain(log), err.Error()))
	}
	p := &Program{CL: built, Warnings: src.Warnings(log), text: given}
	parsed := signature.Parse(src)
	for _, name := range built.KernelNames() {
		kernel, err := built.NewKernel(name)
		if err != nil {
			p.Close()
			return nil, fmt.Errorf("%s: kernel %s: %w", src.Name(), name, err)
		}
		confirmed, err := parsed.Confirm(withOwnNames(reportedSignature(kernel.Describe(c.Device))))
		kernel.Close()
		if err != nil {
			p.Close()
			return nil, err
		}
		p.Kernels = append(p.Kernels, confirmed)
	}
	if err := c.settleOpaque(src, p.Kernels); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (c *Context) buildQuietly(text string) (p cl.Program, log string, err error) {
	restore := hideErrorCounts()
	defer restore()
	return BuildSource(c.CL, c.Device, text, c.buildOptions())
}

func (p *Program) newKernel(name string) (cl.Kernel, error) {
	kernel, err := p.CL.NewKernel(name)
	if err != nil {
		if renamed, err := p.CL.NewKernel(renamedPrefix + name); err == nil {
			return renamed, nil
		}
	}
	return kernel, err
}

// NewKernels makes each of Kernels, with arguments of its own.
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

// Close frees the program once no runner uses it.
func (p *Program) Close() {
	p.lowered.close()
	p.CL.Close()
}
