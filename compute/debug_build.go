package compute

import (
	"fmt"
	"slices"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/expression"
	"example.com/kernelscope/internal/lang/instrument"
	"example.com/kernelscope/internal/lang/source"
)

// maxDebugBuilds is enough to move between the nodes of a pipeline, and between a few probes in each, without building again.
const maxDebugBuilds = 24

// debugBuildKind says what one of the debugger's builds is for.
type debugBuildKind uint8

const (
	forTrace debugBuildKind = iota
	forProbe
	forCondition
	forCounts
)

var modeForPurpose = [...]instrument.Mode{forTrace: instrument.Record, forProbe: instrument.Probe, forCondition: instrument.Probe, forCounts: instrument.Count}

// debugBuild is a kernel as it is rewritten for one purpose, or the reason why there is none.
type debugBuild struct {
	source *source.Source
	key    string // everything else that the build depends on

	program       Program
	kernel        cl.Kernel
	maxGroup      int
	table         *instrument.Table
	watchProblems []string
	refusal       error
	// hasRun means that the kernel has been launched, so that a driver has nothing left to compile.
	hasRun bool
}

func (b *debugBuild) close() {
	b.kernel.Close()
	b.program.CL.Close()
}

// debugBuilds keeps the builds that were used last, and the tree of the last source.
type debugBuilds struct {
	recent []*debugBuild // the least recently used comes first
	source *source.Source
	tree   *clc.Tree
}

func (d *debugBuilds) close() {
	for _, b := range d.recent {
		b.close()
	}
	*d = debugBuilds{}
}

func sameSource(a, b *source.Source) bool { return a == b || a.Same(b) }

// build returns a snapshot's kernel for a purpose, with the given expressions in it.
func (d *Debugger) build(s *snapshot, purpose debugBuildKind, expressions ...kerneldebug.Expression) (*debugBuild, error) {
	builds := &d.builds
	b := &debugBuild{source: s.source, key: fmt.Sprintf("%s %d %s %#v", s.step.Kernel, purpose, s.widenedTest, append([]kerneldebug.Expression{}, expressions...))}
	at := slices.IndexFunc(builds.recent, func(other *debugBuild) bool { return other.key == b.key && sameSource(other.source, b.source) })
	if at >= 0 {
		b = builds.recent[at]
		builds.recent = slices.Delete(builds.recent, at, at+1)
	} else {
		b.refusal = d.compile(b, s, purpose, expressions)
	}

	builds.recent = append(builds.recent, b)
	if len(builds.recent) > maxDebugBuilds {
		delete(d.runner.launched, builds.recent[0].kernel)
		builds.recent[0].close()
		builds.recent = slices.Delete(builds.recent, 0, 1)
	}
	return b, b.refusal
}

func (d *Debugger) compile(b *debugBuild, s *snapshot, purpose debugBuildKind, expressions []kerneldebug.Expression) (err error) {
	c := d.context
	if !sameSource(s.source, d.builds.source) {
		tree, err := c.debuggedTree(s.source)
		if err != nil {
			return err
		}
		d.builds.source = s.source
		d.builds.tree = tree
	}
	tree, err := b.withExpressions(d.builds.tree, s.step.Kernel, purpose, expressions)
	if err != nil {
		return err
	}

	if err := c.buildDebugged(b, s, tree, modeForPurpose[purpose]); err != nil {
		return fmt.Errorf("%s: %s cannot be debugged, because %w", s.step.Place, s.step.Kernel, err)
	}
	return nil
}

// debuggedTree returns the tree of a whole program that clang understands.
func (c *Context) debuggedTree(src *source.Source) (*clc.Tree, error) {
	if src.Module != nil || src.DriverOnly {
		return nil, fmt.Errorf("%s cannot be debugged, because it has no source in OpenCL C", src.Name())
	}
	t, err := c.translate(src)
	if err != nil {
		return nil, err
	}
	tree, err := t.wholeTree(plainBuild)
	if err == nil && tree.Failed {
		return nil, fmt.Errorf("%s cannot be debugged, because clang cannot read it:\n%s", src.Name(), tree.Source.Explain(tree.Log))
	}
	return tree, err
}

// KernelsWithLine lists the kernels of a program that reach a line. It is safe on any goroutine.
func (c *Context) KernelsWithLine(src *source.Source, path string, line int) ([]string, error) {
	tree, err := c.debuggedTree(src)
	if err != nil {
		return nil, err
	}
	return expression.KernelsWithLine(tree, path, line), nil
}

func (b *debugBuild) withExpressions(tree *clc.Tree, kernel string, purpose debugBuildKind, expressions []kerneldebug.Expression) (*clc.Tree, error) {
	switch purpose {
	case forProbe:
		return expression.Probe(tree, kernel, expressions[0])
	case forCondition:
		return expression.Condition(tree, kernel, expressions[0])
	default:
	}

	watched, problems, err := expression.Watches(tree, kernel, expressions)
	b.watchProblems = make([]string, len(problems))
	for i, problem := range problems {
		if problem != nil {
			b.watchProblems[i] = problem.Error()
		}
	}
	return watched, err
}

func (c *Context) buildDebugged(b *debugBuild, s *snapshot, tree *clc.Tree, mode instrument.Mode) error {
	text, table, err := c.rewrite(tree, plainBuild, instrument.Options{Mode: mode, Kernel: s.step.Kernel})
	if err != nil {
		return err
	}
	if s.widenedTest != "" {
		text = withOpaqueBorder(text, s.widenedTest)
	}

	b.table = table
	b.program.CL, err = c.startBuild(text).take(tree.Source)
	if err != nil {
		return rewriteRefused(err)
	}
	b.kernel, err = b.program.newKernel(s.step.Kernel)
	if err != nil {
		return err
	}
	b.maxGroup = b.kernel.Describe(c.Device).MaxGroup
	return nil
}
