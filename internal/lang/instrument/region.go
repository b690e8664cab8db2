package instrument

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
)

// This file works out the region of each pointer. A pointer that has been stored in memory, or made from an integer, has lost
// its region. An access through such a pointer to global or local memory searches the kernel's objects by address.

// The regions that belong to no object.
const (
	nullRegion    = "_ks_object(0, 0, _KS_NULL)"
	unknownRegion = "_ks_object(0, ULONG_MAX - 1, _KS_UNKNOWN)"
)

// hasRegion reports whether values of a type are accompanied by a region. For an image or a sampler, the region's size holds
// what the checks need to know of it.
func (w *rewriter) hasRegion(t *clc.Type) bool {
	return t.Kind == clc.Pointer || w.options.Mode != Guard && (t.IsImage() || t.IsSampler())
}

func regionVariable(decl *clc.Node) string { return fmt.Sprint("_ks_r", decl.At) }

// keepsRegion reports whether a variable or parameter has a region variable that follows its value.
func (w *rewriter) keepsRegion(decl *clc.Node) bool {
	return decl != nil && w.hasRegion(decl.Type) && !w.addressTaken[decl] && (decl.Kind == clc.ParmVarDecl || !isCompileTime(decl))
}

// rootVariable returns the variable that an expression such as a.b[i].x is a part of, or nil if it goes through a pointer.
func rootVariable(n *clc.Node) *clc.Node {
	root, throughPointer := n.Root()
	if throughPointer || root.Kind != clc.DeclRefExpr {
		return nil
	}
	return root.Decl
}

// regionOf returns an expression for the region of a pointer, image or sampler. It must be called before the node's text is
// written, and the expression must be evaluated after the node.
func (w *rewriter) regionOf(n *clc.Node) string {
	switch {
	case n.Type.IsSampler() && n.Constant:
		return fmt.Sprintf("_ks_object(0, %d, _KS_NULL)", n.Value)
	case n.Op == "NullToPointer" || n.Kind == clc.BuiltinConstant:
		return nullRegion
	case n.Op == clc.Decay || n.Kind == clc.UnaryOperator && n.Op == "&":
		return w.regionOfObject(n.Children[0])
	case n.Kind == clc.DeclRefExpr && w.keepsRegion(n.Decl):
		return regionVariable(n.Decl)
	case n.Op == "IntegralToPointer":
		return unknownRegion
	case n.Op == "," || n.Op == "=" && !w.keepsRegion(n.Children[0].WithoutParens().Decl):
		return w.regionOf(n.Children[1])
	case n.IsCast() || n.Kind == clc.ParenExpr || n.IsAssignment():
		return w.regionOf(n.Children[0])
	case n.Kind == clc.BinaryOperator:
		isPointer := func(operand *clc.Node) bool { return operand.Type.Kind == clc.Pointer }
		return w.regionOf(n.Children[max(slices.IndexFunc(n.Children, isPointer), 0)])
	case n.Type.Kind == clc.Pointer && (n.Kind == clc.ConditionalOperator || n.Kind == clc.CallExpr && n.Decl != nil):
		if w.captures[n] == "" {
			w.captures[n] = w.temporary(n, "_ks_region %s = "+nullRegion)
		}
		return w.captures[n]
	}
	return unknownRegion
}

// regionOfObject returns the region of the object that an expression such as a.b[i] is a part of.
func (w *rewriter) regionOfObject(n *clc.Node) string {
	root, throughPointer := n.Root()
	switch {
	case throughPointer:
		return w.regionOf(root)
	case root.Kind != clc.DeclRefExpr || root.Decl == nil || root.Type.Kind == clc.Array && root.Type.Len == 0:
		return unknownRegion
	case root.Type.Space == clc.Local:
		return regionVariable(root.Decl)
	}
	region := fmt.Sprintf("_ks_object((ulong)&%s, sizeof %[1]s, %d)", root.Name, w.objectOf(root.Decl))
	if w.tracksBytes(root.Decl) {
		return fmt.Sprintf("_ks_with_bits(%s, %s, %d)", region, setVariable(root.Decl), granuleShift(root.Decl.Type))
	}
	return region
}

// openRegion returns an expression that makes the region of a kernel's argument or local variable.
func (w *rewriter) openRegion(space clc.Space, address, size string, decl *clc.Node) string {
	return fmt.Sprintf("_ks_open(_ks, (ulong)%s, %s, %d, %s)", address, size, w.objectOf(decl), spaceMacro(space))
}

func spaceMacro(space clc.Space) string {
	switch space {
	case clc.Global:
		return "_KS_GLOBAL"
	case clc.Local:
		return "_KS_LOCAL"
	}
	return "_KS_OTHER"
}

// objectOf returns the index in Table.Objects of a variable or a kernel's parameter.
func (w *rewriter) objectOf(decl *clc.Node) int {
	if index, known := w.objects[decl]; known {
		return index
	}
	t := decl.Type
	object := Object{Param: -1, Space: t.Space, Bytes: t.Bytes, Element: t.Innermost().Bytes, IsScalar: t.Kind != clc.Array}
	if decl.Kind == clc.ParmVarDecl && decl.Parent.Kernel && w.hasRegion(t) {
		object = Object{Param: slices.Index(decl.Parent.Params(), decl)}
		if t.Kind == clc.Pointer {
			object.Space = t.Elem.Space
			object.Element = t.Elem.Bytes
		}
	}
	object.Name = w.Tree.UsersName(decl)
	object.Element = max(object.Element, 1)
	w.objects[decl] = len(w.table.Objects)
	w.table.Objects = append(w.table.Objects, object)
	return w.objects[decl]
}

// captured returns the text of a pointer expression that also stores its region in a variable.
func (w *rewriter) captured(n *clc.Node, variable string) string {
	region := w.regionOf(n)
	if region == variable || isPrivateNull(n) { // A null pointer lies outside any region that the variable may still hold.
		return w.Text(n)
	}
	return block(define(n.Type, "_ks_v", w.Text(n)), variable+" = "+region+"; _ks_v;")
}

// followRegions rewrites the declarations, choices and returns through which a region must follow its pointer.
func (w *rewriter) followRegions(n *clc.Node) (string, bool) {
	var edits []source.Edit
	capture := func(value *clc.Node, variable string) {
		edits = append(edits, source.Edit{Begin: value.Begin, End: value.End, Text: w.captured(value, variable)})
	}

	switch {
	case n.Kind == clc.ConditionalOperator && w.captures[n] != "":
		edits = w.Edits(n.Children[0])
		capture(n.Children[1], w.captures[n])
		capture(n.Children[2], w.captures[n])
	case n.Kind == clc.ReturnStmt && len(n.Children) > 0:
		return "return " + w.returnedValue(n.Children[0]) + ";", true
	case n.Kind == clc.DeclStmt:
		for _, decl := range n.Children {
			edits = append(edits, w.declare(decl)...)
		}
	default:
		return "", false
	}
	return w.Splice(n.Begin, n.End, edits), true
}

// returnedValue returns the text of what a function returns. The region of a pointer is returned through the state.
func (w *rewriter) returnedValue(n *clc.Node) string {
	if n.Type.Kind == clc.Pointer {
		return w.captured(n, "_ks->returned")
	}
	return "(" + w.Text(n) + ")"
}

// declare returns the edits for one variable of a declaration.
func (w *rewriter) declare(decl *clc.Node) []source.Edit {
	f := w.functions[decl.Function()]
	if decl.Kind != clc.VarDecl || decl.Type.Space != clc.Local && !w.keepsRegion(decl) {
		return append(w.Edits(decl), w.startUnset(decl)...)
	}
	variable := regionVariable(decl)
	f.temporaries = append(f.temporaries, fmt.Sprintf("_ks_region %s = %s;", variable, nullRegion))

	if decl.Type.Space == clc.Local {
		f.locals = append(f.locals, w.objectOf(decl))
		region := w.openRegion(clc.Local, "&"+decl.Name, "sizeof "+decl.Name, decl)
		return []source.Edit{source.Insertion(decl.Parent.End, " "+variable+" = "+region+";")}
	}
	if len(decl.Children) == 0 {
		return w.startUnset(decl)
	}
	value := decl.Children[0]
	if value.Kind == clc.InitListExpr && len(value.Children) == 1 {
		value = value.Children[0]
	}
	return []source.Edit{{Begin: value.Begin, End: value.End, Text: w.captured(value, variable)}}
}
