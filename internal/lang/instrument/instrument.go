// Package instrument rewrites a program in OpenCL C so that it finds its own mistakes while it runs on any driver.
//
// [Rewrite] returns the new text with a [Table]. Each place that can go wrong is a [Site] in that table, and has a record in
// a report buffer, which every kernel takes as a further argument. After a launch, [Table.Hits] reads the records.
//
// Every pointer is accompanied by a region, which holds the bounds of the object that the pointer came from. A pointer
// variable gets a second variable for its region, and a function gets a second parameter. So this line:
//
//	out[i] = v;
//
// becomes, in short:
//
//	{ global float *p = out + i; if (_ks_inside(site, region_of_out, p, sizeof *p)) *p = v; }
//
// The rewriting keeps the shape of all arithmetic, so that a correct kernel gives the same pixels as before.
//
// Each check is one file, with its part of the rewriting, its code for the device, and its messages. checksOf lists them.
// All generated names start with _ks.
//
// The debugger's builds are made in the same way, on top of the guards. debug.go has what they share, and record.go, probe.go and
// count.go have one mode each.
package instrument

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

// Mode says what a rewritten program looks for.
type Mode uint8

// The modes.
const (
	// Guard keeps every access to memory within bounds, and costs little.
	Guard Mode = iota
	// Check runs all checks.
	Check
	// TraceNaN finds where the NaNs that a kernel stores were born. It is a mode of its own because it keeps the compiler from
	// fusing a multiplication with an addition, which changes the last bit of results.
	TraceNaN
	// Record writes down what one work-item does.
	Record
	// Probe stores, for each work-item, the value at a marker of package expression.
	Probe
	// Count counts the statements that each work-item and each work-group runs.
	Count
)

// checks reports whether a mode counts its hits in a full report, and has shadow cells.
func (m Mode) checks() bool { return m == Check || m == TraceNaN }

// debugs reports whether a mode is one of the debugger's.
func (m Mode) debugs() bool { return m >= Record }

// Options say how to rewrite a program.
type Options struct {
	Mode Mode
	// Kernel names the kernel that a mode of the debugger will launch. Functions that it does not call lose their bodies.
	Kernel string
	// Wrappers are further changes to the text, as in clc.Rewriter.
	Wrappers map[*clc.Node]func(text string) string
	// Atomics64 means that the device has cl_khr_int64_base_atomics, which the checks of shared memory need.
	Atomics64 bool
	// SkipRepeatable leaves out, in Guard mode, the guards of the accesses that dependence.go calls repeatable.
	SkipRepeatable bool
	// ForPoCL works around the faults of PoCL that joins.go and localpointers.go describe.
	ForPoCL bool
}

// check is one kind of mistake that a program can be made to look for. Any of its functions may be nil.
type check struct {
	// runtime is OpenCL C that comes before the program.
	runtime string
	// prepare is called once, before the text is written. It may add wrappers, advice, and notes on what is not checked.
	prepare func(w *rewriter)
	// replace returns the new text of a node, or reports false.
	replace func(w *rewriter, n *clc.Node) (string, bool)
	// access returns the statements to run at an access to memory that is within bounds.
	access func(w *rewriter, a *access) string
	// prologue and epilogue return the statements that come first and last in a function.
	prologue, epilogue func(w *rewriter, function *clc.Node) string
}

func checksOf(mode Mode) []check {
	switch mode {
	case Check:
		return []check{boundsCheck, barrierCheck, raceCheck, uninitializedCheck, imageCheck, arithmeticCheck, nanCheck, unwrittenCheck, adviceCheck}
	case TraceNaN:
		return []check{boundsCheck, nanTrace}
	case Record:
		return []check{boundsCheck, debugging, recording}
	case Probe:
		return []check{boundsCheck, debugging, probing}
	case Count:
		return []check{boundsCheck, debugging, counting}
	}
	return []check{boundsCheck}
}

// Rewrite returns the text of the instrumented program, and its table. Each kernel gains the parameters that Kernel
// describes. In Guard mode the text is empty if the program has nothing to guard.
func Rewrite(tree *clc.Tree, options Options) (text string, table *Table, err error) {
	if tree.Failed {
		firstError, _, _ := strings.Cut(tree.Source.Explain(tree.Log), "\n")
		return "", nil, fmt.Errorf("clang cannot read it: %s", firstError)
	}
	w := newRewriter(tree, options)
	for _, c := range w.checks {
		if c.prepare != nil {
			c.prepare(w)
		}
	}
	if tree.IsTranslation() && options.Mode != Guard {
		w.muteNeighbourRuns()
	}
	if options.ForPoCL {
		w.markJoins()
		w.keepLocalPointersAsArguments()
	}
	program := w.Program()
	w.listKernels()
	if w.refusal != "" {
		return "", nil, errors.New(w.refusal)
	}
	if options.Mode == Guard && len(w.table.Sites) == 0 {
		return "", w.table, nil
	}
	if options.Mode.debugs() {
		program = clc.WithoutLoopHints(program)
	}
	if options.Mode != Guard {
		program = unrollHint.ReplaceAllString(inlineHint.ReplaceAllString(program, ""), "#pragma nounroll")
	}
	return w.runtime() + withoutPurity(program), w.table, nil
}

// These match the requests to unroll a loop and to inline a function. Each access has so much code around it when it is checked
// that a driver could take minutes to build all the copies. NVIDIA's compiler unrolls such loops unless it is told not to.
var (
	unrollHint = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*pragma[ \t]+unroll\b.*$`)
	inlineHint = regexp.MustCompile(`\b(__)?always_inline(__)?\b`)
)

// MayNeedGuards reports whether a program has any pointer or index. It is much quicker than Rewrite.
func MayNeedGuards(tree *clc.Tree) bool {
	for _, f := range tree.Functions() {
		for n := range f.Walk() {
			if n.Type.Kind == clc.Pointer || n.Kind == clc.ArraySubscriptExpr {
				return true
			}
		}
	}
	return false
}

func newRewriter(tree *clc.Tree, options Options) *rewriter {
	w := &rewriter{
		options:   options,
		checks:    checksOf(options.Mode),
		table:     newTable(options.Mode),
		barriers:  findBarriers(tree),
		functions: map[*clc.Node]*functionInfo{},
		objects:   map[*clc.Node]int{},
		captures:  map[*clc.Node]string{},
		offsets:   map[*clc.Node]uint64{},
		paths:     map[*clc.Node]uint64{},
		jumps:     map[*clc.Node]string{},
	}
	w.Rewriter = clc.Rewriter{Tree: tree, Replace: w.replace, Wrappers: map[*clc.Node]func(string) string{}}
	w.table.FromShader = tree.IsTranslation()
	maps.Copy(w.Wrappers, options.Wrappers)
	w.survey()
	if options.Mode == Guard {
		w.dependence = w.findDependence()
	}
	return w
}
