package compute

import (
	"regexp"
	"sync"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
)

// A built-in filter has several variants, of which a plan runs one. A GPU's driver would compile them all, so there each
// kernel is built on its own, when it is first needed. The program itself is then only an outline, in which every function
// has an empty body. That is enough for the driver to report the kernels' parameters and work-group sizes.

var variantAnnotation = regexp.MustCompile(`@(prefer|shortcut) `)

// buildsKernelsApart reports whether a source's kernels are built one by one.
func (c *Context) buildsKernelsApart(src *source.Source) bool {
	return c.separatesVariants && src.IsBuiltIn() && variantAnnotation.MatchString(src.Text)
}

// separateKernels returns the outline of a program, and for each kernel the text in which only that kernel and the functions
// that it calls have bodies.
func (t *parsedSource) separateKernels() (outline string, texts map[string]string) {
	keepingOnly := func(kernels ...*clc.Node) string {
		edits := map[*clc.Node]func(string) string{}
		for _, function := range t.tree.Functions() {
			edits[function.Body()] = func(string) string { return "{}" }
		}
		for _, function := range clc.Reachable(kernels...) {
			delete(edits, function.Body())
		}
		rewriter := clc.Rewriter{Tree: t.tree, Wrappers: edits}
		return t.context.withDirectWrites(t.whole.Edited(emptyBodiesPragma + rewriter.Program()))
	}

	texts = map[string]string{}
	for _, k := range t.kernels {
		texts[k.Name] = keepingOnly(t.tree.KernelNamed(k.Name))
	}
	return keepingOnly(), texts
}

// emptyBodiesPragma allows a function that nothing calls to return no value.
const emptyBodiesPragma = "#pragma clang diagnostic ignored \"-Wreturn-type\"\n"

// lazyKernelProgram is the program of one kernel, which is built once and only if it is needed.
type lazyKernelProgram struct {
	once    sync.Once
	build   func() (cl.Program, error)
	program cl.Program
	err     error
}

func (b *lazyKernelProgram) get() (cl.Program, error) {
	b.once.Do(func() { b.program, b.err = b.build() })
	return b.program, b.err
}

// close waits for a build that is under way, and frees the program.
func (b *lazyKernelProgram) close() {
	b.once.Do(func() {})
	b.program.Close()
}

// deferKernelBuilds makes a program build each of its KernelTexts when that kernel is first needed.
func (c *Context) deferKernelBuilds(p *Program) {
	p.kernelPrograms = map[string]*lazyKernelProgram{}
	for name, text := range p.KernelTexts {
		p.kernelPrograms[name] = &lazyKernelProgram{build: func() (cl.Program, error) { return c.buildKernelText(p.Source, text) }}
	}
}

// buildKernelText builds the text of one kernel, or loads it from the disk cache.
func (c *Context) buildKernelText(src *source.Source, text string) (cl.Program, error) {
	if built, ok := c.buildFromCache(text); ok {
		return built, nil
	}
	built, err := c.startBuild(text).take(src)
	if err == nil {
		c.cacheBinary(built, text, 1)
	}
	return built, err
}

// programOf returns the driver's program that has a kernel's body. It is safe on any goroutine.
func (p *Program) programOf(kernel string) (cl.Program, error) {
	if b := p.kernelPrograms[kernel]; b != nil {
		return b.get()
	}
	return p.CL, nil
}
