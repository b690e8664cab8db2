package compute

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
)

// compileSlots limits the sources that are compiled at once, since each has a clang and a syntax tree of its own.
var compileSlots = make(chan struct{}, max(runtime.GOMAXPROCS(0), 2))

// Compile is like Build without the disk cache. It is for source that will not be built again, because PoCL takes half a
// second to make the binary for the cache.
func (c *Context) Compile(src *source.Source) (*Program, error) {
	compileSlots <- struct{}{}
	defer func() { <-compileSlots }()

	switch {
	case src.Module != nil:
		return c.compileIL(src)
	case src.DriverOnly:
		return c.compileWithoutClang(src)
	}

	var early *driverBuild
	if text, ok := c.likelyText(src); ok && !c.buildsKernelsApart(src) {
		early = c.startBuild(text)
	}
	defer early.discard()

	t, err := c.translate(src)
	if err != nil && t.tree != nil && t.tree.Failed {
		return nil, cmp.Or(c.errorAsWritten(src), err)
	}
	if err != nil {
		return nil, err
	}
	return c.compileTranslation(src, t, early)
}

// compileTranslation builds a source that clang has read. early is a build that is under way, or nil.
func (c *Context) compileTranslation(src *source.Source, t *parsedSource, early *driverBuild) (*Program, error) {
	plain, err := t.driverText(plainBuild)
	if err != nil {
		return nil, err
	}
	var kernelTexts map[string]string
	if c.buildsKernelsApart(src) && !t.tree.Failed {
		plain.Text, kernelTexts = t.separateKernels()
		plain.Edited = true
	}
	build := early
	if build == nil || build.text != plain.Text {
		build = c.startBuild(plain.Text)
		defer build.discard()
	}

	// The lowered text is written now, while the driver works, so that no later build waits for clang.
	p := &Program{Source: src}
	p.Plain = plain
	p.KernelTexts = kernelTexts
	c.deferKernelBuilds(p)
	p.HasBorderSampler = t.tree.Failed || hasNode(t.tree, isBorderMode)
	if c.lowering != loweringOff && slices.ContainsFunc(t.kernels, takesImage) {
		p.Lowered, err = t.driverText(loweredBuild)
		if err != nil {
			return nil, err
		}
	}

	p.CL, err = build.take(src)
	if err != nil && plain.Guards != nil { // Either the source has a mistake, or the guards have.
		t.guardsRefused = rewriteRefused(err)
		return c.compileTranslation(src, t, nil)
	}
	if err != nil && plain.Edited && preludeFor(t.tree) == "" {
		return nil, cmp.Or(c.errorAsWritten(t.whole), err)
	}
	if err != nil {
		return nil, err
	}
	p.Warnings = t.warnings(plain, build.log)
	if err := c.confirmKernels(p, t.kernels, !t.tree.Failed); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func takesImage(k signature.Kernel) bool {
	return slices.ContainsFunc(k.Params, func(p signature.Param) bool { return p.Type.Image() })
}

func isBorderMode(n *clc.Node) bool {
	return n.Kind == clc.BuiltinConstant && n.Name == "CLK_ADDRESS_CLAMP"
}

// warnings returns the warnings of a build that has succeeded. For an edited text they are clang's, because the driver's
// would be about generated code too.
func (t *parsedSource) warnings(plain DriverText, driverLog string) []string {
	warnings := t.whole.Warnings(driverLog)
	if plain.Edited {
		warnings = t.whole.Warnings(t.tree.Log)
	}
	if t.tree.Failed {
		first, _, _ := strings.Cut(t.whole.Explain(t.tree.Log), "\n")
		const message = "%s; the driver accepts this but clang does not, so the arguments may need --bind"
		warnings = append(warnings, fmt.Sprintf(message, strings.Replace(first, "error: ", "", 1)))
	}
	return warnings
}

// errorAsWritten builds a source without any edit, so that the driver's messages have the user's columns.
func (c *Context) errorAsWritten(src *source.Source) error {
	built, err := c.startBuild(src.Text).take(src)
	built.Close()
	return err
}

// compileWithoutClang builds a source as it is, and takes its signatures from the driver alone.
func (c *Context) compileWithoutClang(src *source.Source) (*Program, error) {
	build := c.startBuild(src.Text)
	built, err := build.take(src)
	if err != nil {
		return nil, err
	}

	p := &Program{CL: built, Source: src}
	p.Plain = DriverText{Text: src.Text}
	p.Lowered = p.Plain
	p.Warnings = src.Warnings(build.log)
	if err := c.confirmKernels(p, nil, false); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// confirmKernels gives the program a signature for each kernel that the driver has built. parsed holds the signatures from
// clang, whose parameters are the driver's too if understood is set.
func (c *Context) confirmKernels(p *Program, parsed []signature.Kernel, understood bool) error {
	for _, name := range p.CL.KernelNames() {
		kernel, err := p.CL.NewKernel(name)
		if err != nil {
			return fmt.Errorf("%s: kernel %s: %w", p.Source.Name(), name, err)
		}
		reported := withSourceNames(reportedSignature(kernel.Describe(c.Device)))
		kernel.Close()

		// Nothing is known of the body of a kernel that clang has not seen.
		k := signature.Kernel{Name: reported.Name, Place: p.Source.Name(), Dims: 2, DependsOnWorkGroup: true}
		i := slices.IndexFunc(parsed, func(k signature.Kernel) bool { return k.Name == reported.Name })
		if i >= 0 {
			k = parsed[i]
		}
		if !understood || i < 0 {
			k, err = k.WithReportedParams(reported)
		}
		if err != nil && !p.Source.DriverOnly {
			return err
		}
		p.Kernels = append(p.Kernels, k.WithLimits(reported))
	}
	return c.resolveOpaqueTypes(p)
}

// driverBuild is a build that the driver runs on another goroutine.
type driverBuild struct {
	text   string
	device string
	done   sync.WaitGroup

	program cl.Program
	log     string
	err     error
}

func (c *Context) startBuild(text string) *driverBuild {
	b := &driverBuild{text: text, device: c.Device.Name}
	b.done.Go(func() { b.program, b.log, b.err = c.buildQuietly(text) })
	return b
}

// take waits for the build, and hands its program over to the caller. An error names the places in the source's files.
func (b *driverBuild) take(src *source.Source) (cl.Program, error) {
	b.done.Wait()
	if b.err != nil {
		return cl.Program{}, src.BuildError(b.device, cmp.Or(src.Edited(b.text).Explain(b.log), b.err.Error()))
	}
	program := b.program
	b.program = cl.Program{}
	return program, nil
}

// discard waits for the build, and frees its program unless that has been taken. The build may be nil.
func (b *driverBuild) discard() {
	if b != nil {
		b.done.Wait()
		b.program.Close()
	}
}
