package instrument

import (
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

// Most indices depend only on the work-item's ID and on the kernel's integer arguments, and so does whether they are used at all.
// Such an access is repeatable: if its guard has caught nothing in one launch, it would catch nothing in any launch with the same
// integers. The host then runs a build that guards only the other accesses. This file finds the repeatable accesses.

// dependencySet is the set of things that a value depends on. Bit i stands for parameter i of the kernel.
type dependencySet uint64

// data stands for everything that may change between two launches with the same integers. That includes every float, because
// two builds may round it differently.
const data dependencySet = 1 << 63

// dependenceAnalysis works out the inputs of all variables and accesses. It does not tell apart the values that one variable has in turn.
type dependenceAnalysis struct {
	// of holds, for a variable, the inputs of its value. For a function it holds the inputs of its result. For a loop or a switch
	// it holds the inputs that decide whether it is left early.
	of map[*clc.Node]dependencySet
	// entry holds the inputs that decide whether a function is called.
	entry map[*clc.Node]dependencySet
	// accesses holds, for each expression, the inputs of its value or address together with those that decide whether it runs.
	accesses map[*clc.Node]dependencySet

	returned dependencySet // what decides whether the function that is being read has returned by now
	changed  bool
}

// findDependence reads the program again and again, until it learns nothing new.
func (w *rewriter) findDependence() map[*clc.Node]dependencySet {
	d := dependenceAnalysis{of: map[*clc.Node]dependencySet{}, entry: map[*clc.Node]dependencySet{}, accesses: map[*clc.Node]dependencySet{}}
	for variable := range w.addressTaken {
		d.of[variable] = data
	}
	for _, f := range w.Tree.Functions() {
		for i, param := range f.Params() {
			if f.Kernel && param.Type.Kind != clc.Pointer && param.Type.Kind != clc.Opaque {
				d.of[param] |= 1 << min(i, 63)
			}
		}
	}

	for d.changed = true; d.changed; {
		d.changed = false
		for _, f := range w.Tree.Functions() {
			d.returned = 0
			d.visit(f.Body(), d.entry[f])
		}
	}
	return d.accesses
}

func (d *dependenceAnalysis) add(to map[*clc.Node]dependencySet, n *clc.Node, more dependencySet) {
	if to[n]|more != to[n] {
		to[n] |= more
		d.changed = true
	}
}

// visit returns the inputs of a node's value. For an object, that is its address. control decides whether the node runs.
func (d *dependenceAnalysis) visit(n *clc.Node, control dependencySet) (value dependencySet) {
	if n.Constant {
		return 0
	}
	condition := conditionOf(n)
	if n.IsLoop() || n.Kind == clc.SwitchStmt {
		control |= d.of[n]
	}
	if n.Kind == clc.BinaryConditionalOperator {
		control |= data // The tree repeats the a of a ?: b, so the few uses of that form are not followed.
	}
	values := make([]dependencySet, len(n.Children))
	for i, child := range n.Children {
		values[i] = d.visit(child, control)
		value |= values[i]
		if child == condition {
			control |= values[i]
		}
		if child == condition && n.IsLoop() {
			d.add(d.of, n, values[i])
		}
	}
	control |= d.returned

	switch {
	case n.Op == clc.Load:
		value |= d.contents(n.Children[0])
	case n.Op == clc.Decay && n.Parent.Kind != clc.ArraySubscriptExpr && !n.Type.Elem.Const && n.Type.Elem.Space != clc.Constant:
		d.add(d.of, rootVariable(n.Children[0]), data) // The array may be written through the pointer.
	case n.IsAssignment():
		d.add(d.of, rootVariable(n.Children[0]), value|control)
		value |= d.contents(n.Children[0])
	case n.Kind == clc.VarDecl && len(n.Children) == 0 && !isZeroedUnderGuards(n):
		d.add(d.of, n, data) // It starts with leftovers.
	case n.Kind == clc.VarDecl:
		d.add(d.of, n, value)
	case n.Kind == clc.CallExpr:
		value |= d.call(n, values, control)
	case n.Kind == clc.StmtExpr || n.Op == "PointerToIntegral" || n.Op == "IntegralToPointer":
		value = data
	case n.JumpScope() != nil:
		d.jump(n, value, control)
	}
	if n.Type.IsFloat() && !isObject(n) {
		value = data
	}
	d.accesses[n] = value | control
	return value
}

// isZeroedUnderGuards reports whether a variable is an integer or a pointer without an initialiser. Guards set such a variable to
// zero, because its leftovers may be in bounds in one launch and out of bounds in the next.
func isZeroedUnderGuards(decl *clc.Node) bool {
	t := decl.Type
	return decl.Kind == clc.VarDecl && len(decl.Children) == 0 && t.Space == clc.Private && (t.IsInteger() || t.Kind == clc.Pointer)
}

// isObject reports whether an expression stands for an object in memory, which has an address space, and not for a value.
func isObject(n *clc.Node) bool { return n.Type.Space != "" && n.Op != clc.Load && !n.IsAssignment() }

// contents returns the inputs of what an object holds.
func (d *dependenceAnalysis) contents(object *clc.Node) dependencySet {
	root, throughPointer := object.Root()
	switch {
	case throughPointer || root.Type.Space == clc.Local:
		return data
	case object.Type.Kind == clc.Pointer && object.WithoutParens() != root:
		return data // It has lost its region, so whether it is in bounds depends on where the other buffers are.
	case root.Kind == clc.DeclRefExpr:
		return d.of[root.Decl]
	}
	return 0 // It is a literal, whose parts are its children.
}

// call passes the arguments to a function, and returns what its result depends on besides them.
func (d *dependenceAnalysis) call(n *clc.Node, args []dependencySet, control dependencySet) dependencySet {
	if n.Decl != nil {
		d.add(d.entry, n.Decl, control)
		for i, param := range n.Decl.Params() {
			if n.Decl.Kernel || i >= len(args) { // The bits of a kernel's own parameters would be mixed with its caller's.
				d.add(d.of, param, data)
			} else {
				d.add(d.of, param, args[i])
			}
		}
		return d.of[n.Decl]
	}

	for _, arg := range n.Children {
		if arg.Type.Kind == clc.Pointer {
			return data
		}
	}
	asksOtherItems := strings.Contains(n.Name, "sub_group") || strings.HasPrefix(n.Name, "work_group")
	if n.Guessed || asksOtherItems || strings.HasPrefix(n.Name, "read_image") || strings.HasPrefix(n.Name, "__") {
		return data
	}
	return 0
}

func (d *dependenceAnalysis) jump(n *clc.Node, value, control dependencySet) {
	switch n.Kind {
	case clc.GotoStmt:
		d.add(d.entry, n.Function(), data)
	case clc.ReturnStmt:
		d.returned |= control
		d.add(d.of, n.Function(), value|control)
	}
	for outer := n.Parent; outer != n.JumpScope().Parent; outer = outer.Parent {
		if outer.IsLoop() || outer.Kind == clc.SwitchStmt {
			d.add(d.of, outer, control)
		}
	}
}

// accessInputs returns what decides whether an object or a built-in function is accessed, and at which addresses.
func (w *rewriter) accessInputs(n *clc.Node) (dependsOn dependencySet) {
	switch {
	case w.dependence == nil:
		return data
	case n.Kind != clc.CallExpr:
		return w.dependence[n]
	}
	for i, arg := range n.Children {
		isOffset := vectorAccess.MatchString(n.Name) && i == len(n.Children)-2
		isCount := strings.HasPrefix(n.Name, "async_") && arg.Type.IsInteger()
		if arg.Type.Kind == clc.Pointer || isOffset || isCount {
			dependsOn |= w.dependence[arg]
		}
	}
	return dependsOn
}

// needsNoGuard reports whether an access is left as it is written, because an earlier launch has shown it to be in bounds.
func (w *rewriter) needsNoGuard(n *clc.Node) bool {
	return w.options.SkipRepeatable && w.accessInputs(n)&data == 0
}
