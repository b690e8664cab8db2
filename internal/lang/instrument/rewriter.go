package instrument

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
)

// rewriter holds the state of one Rewrite.
type rewriter struct {
	clc.Rewriter
	options Options
	checks  []check
	table   *Table
	refusal string // why the program cannot be rewritten, or ""

	functions    map[*clc.Node]*functionInfo // by definition
	objects      map[*clc.Node]int           // the index in Table.Objects of each variable and kernel parameter
	addressTaken map[*clc.Node]bool          // the variables that & is applied to, or that inline assembly uses
	inAssembly   map[*clc.Node]bool          // the variables that inline assembly uses
	barriers     map[*clc.Node]*clc.Node     // from findBarriers
	castsPointer bool                        // the program reads memory as another type than it was declared with
	searches     bool                        // some access has to find its region by address

	dependence map[*clc.Node]dependencySet // from findDependence; nil except in Guard mode

	captures map[*clc.Node]string // the variable that gets the region of a pointer expression
	offsets  map[*clc.Node]uint64 // what a call adds to the number of its caller's call path
	paths    map[*clc.Node]uint64 // the number of call paths that lead to a function
	jumps    map[*clc.Node]string // the text that replaces a return, break, continue or goto

	debug debugState // zero except in a mode of the debugger
}

// functionInfo is what the rewriter collects about one function.
type functionInfo struct {
	temporaries []string // declarations to put at the start of the body
	notChecked  []Note
	advice      []Note
	locals      []int         // the objects that it declares in local memory
	repeatable  bool          // it has a guard of a repeatable access
	indexInputs dependencySet // what those accesses depend on
	votes       bool          // it makes the work-items of a group compare a condition
}

// survey finds what must be known of the whole program before any of it is rewritten.
func (w *rewriter) survey() {
	w.addressTaken = map[*clc.Node]bool{}
	w.inAssembly = map[*clc.Node]bool{}
	for _, f := range w.Tree.Functions() {
		w.functions[f] = new(functionInfo)
	}
	for n := range w.code() {
		switch {
		case n.Kind == clc.UnaryOperator && n.Op == "&":
			w.addressTaken[rootVariable(n.Children[0])] = true
		case n.Kind == clc.AsmStmt:
			if w.mayUseMemory(n) {
				w.skip(n, "inline assembly")
			}
			for _, operand := range n.Children {
				w.addressTaken[rootVariable(operand)] = true
				w.inAssembly[rootVariable(operand)] = true
			}
		case n.Kind == clc.CStyleCastExpr && n.Type.Kind == clc.Pointer:
			w.castsPointer = true
		}
	}
	w.numberCallPaths()
	w.addAliases()
}

// memoryInstruction matches what may stand for an access or a barrier in assembly: an address in brackets, or such a word.
var memoryInstruction = regexp.MustCompile(`\[|\(%|memory|bar|fence`)

// mayUseMemory reports whether inline assembly may do more than compute with registers, as a shuffle or a vote does.
func (w *rewriter) mayUseMemory(asm *clc.Node) bool {
	mayBeAddress := func(operand *clc.Node) bool { return !operand.Type.IsNumber() || operand.Type.Bytes > 4 }
	return slices.ContainsFunc(asm.Children, mayBeAddress) || memoryInstruction.MatchString(w.Tree.TextOf(asm))
}

// code yields the nodes of all functions that run on the device, and so may be rewritten.
func (w *rewriter) code() iter.Seq[*clc.Node] {
	return func(yield func(*clc.Node) bool) {
		var visit func(n *clc.Node) bool
		visit = func(n *clc.Node) bool {
			if isCompileTime(n) {
				return true
			}
			return yield(n) && !slices.ContainsFunc(n.Children, func(child *clc.Node) bool { return !visit(child) })
		}
		for _, f := range w.Tree.Functions() {
			if !visit(f.Body()) {
				return
			}
		}
	}
}

// isCompileTime reports whether the compiler must be able to evaluate a node, so that no code may be put into it.
func isCompileTime(n *clc.Node) bool {
	if n.Kind == clc.VarDecl {
		return n.Function() == nil || n.Type.Space == clc.Constant || n.Type.IsSampler()
	}
	return n.Constant || n.Is(clc.TypedefDecl, clc.RecordDecl, clc.EnumDecl)
}

// replace is the clc.Rewriter's Replace.
func (w *rewriter) replace(n *clc.Node) (string, bool) {
	if n.Kind == clc.SizeofExpr && n.Constant && w.namesFunction(n) {
		return fmt.Sprintf("((%s)%d)", n.Type.Name, n.Value), true
	}
	for outer := n; outer != nil; outer = outer.Parent {
		if isCompileTime(outer) {
			return "", false
		}
	}
	for _, c := range w.checks {
		if c.replace == nil {
			continue
		}
		if text, replaced := c.replace(w, n); replaced {
			return text, true
		}
	}

	switch {
	case n.Kind == clc.FunctionDecl:
		return w.function(n)
	case n.Kind == clc.CallExpr && n.Decl != nil:
		return w.call(n), true
	case n.Kind == clc.CallExpr:
		return w.builtinCall(n)
	case n.Kind == clc.ImplicitCastExpr && n.Op == clc.Load:
		return w.load(n)
	case n.IsAssignment():
		return w.store(n)
	}
	return w.followRegions(n)
}

// namesFunction reports whether a sizeof may hold a call. The tree does not show such a call, so it would lack the new arguments.
func (w *rewriter) namesFunction(sizeof *clc.Node) bool {
	for _, word := range source.Tokens(w.Tree.TextOf(sizeof)) {
		if slices.ContainsFunc(w.Tree.Decls, func(decl *clc.Node) bool { return decl.Kind == clc.FunctionDecl && decl.Name == word }) {
			return true
		}
	}
	return false
}

// wrap adds a change to the final text of a node.
func (w *rewriter) wrap(n *clc.Node, change func(text string) string) {
	inner := w.Wrappers[n]
	if inner == nil {
		w.Wrappers[n] = change
		return
	}
	w.Wrappers[n] = func(text string) string { return change(inner(text)) }
}

// temporary declares a variable at the start of the function that a node is in, and returns its name. format is the
// declaration, with %s for the name.
func (w *rewriter) temporary(n *clc.Node, format string) string {
	f := w.functions[n.Function()]
	name := fmt.Sprint("_ks_t", len(f.temporaries))
	f.temporaries = append(f.temporaries, fmt.Sprintf(format, name)+";")
	return name
}

// skip notes that a construct is not checked.
func (w *rewriter) skip(n *clc.Node, what string) {
	f := w.functions[n.Function()]
	if !slices.ContainsFunc(f.notChecked, func(note Note) bool { return note.Text == what }) {
		f.notChecked = append(f.notChecked, Note{Position: w.Tree.Position(n.At), Text: what})
	}
}

// block returns statements as one expression, whose value is that of the last statement. Without __extension__, a cast such
// as (float4) before the block would be read as the start of a vector.
func block(statements ...string) string {
	return "__extension__ ({ " + strings.Join(statements, " ") + " })"
}

// define returns a statement that declares a variable with a value.
func define(t *clc.Type, name, value string) string {
	declaration, named := aliased(t).Declare(name)
	if !named || pointsToPrivate(t) {
		declaration = "__auto_type " + name
	}
	return declaration + " = (" + value + ");"
}

// defineZero returns a statement that declares a variable that holds zeros. like is an expression of the same type.
func defineZero(t *clc.Type, name, like string) string {
	declaration, named := aliased(t).Declare(name)
	if !named {
		declaration = "__typeof__(" + like + ") " + name
	}
	if pointsToPrivate(t) && like != "" {
		declaration = "__typeof__(" + like + " + 0) " + name // The sum has no qualifiers of its own.
	}
	return declaration + " = " + zero(t) + ";"
}

// pointsToPrivate reports whether a type leads through pointers to private memory. Such a type cannot be written out. On NVIDIA
// and on newer PoCL, a pointer without an address space is generic and so differs from a private one, and the tree does not say
// which of the two the user wrote.
func pointsToPrivate(t *clc.Type) bool {
	return t.Kind == clc.Pointer && (t.Elem.Space == clc.Private || pointsToPrivate(t.Elem.Innermost()))
}

// isPrivateNull reports whether an expression is a null pointer to private memory. define cannot hold one, since its text is an int.
func isPrivateNull(n *clc.Node) bool {
	return pointsToPrivate(n.Type) && (n.WithoutParens().Op == "NullToPointer" || n.Bare().Kind == clc.BuiltinConstant)
}

func zero(t *clc.Type) string {
	if t.Kind == clc.Struct || t.Kind == clc.Array {
		return "{}"
	}
	return "0"
}

// arguments evaluates some of a call's arguments into variables. It returns the statements that do that, and the text to pass
// for each argument. An image, a sampler or an event cannot be copied, and is passed as it is written.
func (w *rewriter) arguments(call *clc.Node) (statements string, args []string) {
	for i, arg := range call.Children {
		if arg.Type.Kind == clc.Opaque {
			args = append(args, w.Text(arg))
			continue
		}
		args = append(args, fmt.Sprint("_ks_a", i))
		statements += define(arg.Type, args[i], w.Text(arg))
	}
	return statements, args
}

func callText(name string, args ...string) string { return name + "(" + strings.Join(args, ", ") + ")" }

// eachLane returns a loop that runs the body for each component of a variable. The body finds the component in _ks_x.
func eachLane(t *clc.Type, variable, body string) string {
	const loop = "for (int _ks_lane = 0; _ks_lane < %d; _ks_lane++) { %s _ks_x = ((%[2]s *)&%s)[_ks_lane]; %s }"
	return fmt.Sprintf(loop, t.Len, t.Scalar().Name, variable, body)
}
