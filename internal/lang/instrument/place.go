package instrument

import (
	"fmt"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

// lvalue is an expression that stands for an object, such as p[i].a[j].xy, taken apart so that it can be tested before it is used.
type lvalue struct {
	// setup evaluates the pointer and the indices, once each.
	setup string
	// indexTests are true if the indices of arrays are within their lengths.
	indexTests []string
	// object is the place without its swizzle, in terms of the variables of setup. Its address can be taken.
	object     string
	objectType *clc.Type
	swizzle    string
	// lanes lists the components that the swizzle names. It is nil for a whole object, and empty for a computed component.
	lanes []int

	variable *clc.Node // the variable that the place is in, or nil if it is reached through a pointer
	pointer  *clc.Node // that pointer
	region   string    // the region of the pointer
}

func (p *lvalue) text() string { return p.object + p.swizzle }

// canTakeApart reports whether an expression is a part of a variable or of what a pointer points to, and holds data.
func (w *rewriter) canTakeApart(n *clc.Node) bool {
	root, throughPointer := n.Root()
	if n.Type.Kind == clc.Opaque {
		return false
	}
	if throughPointer || root.Kind == clc.DeclRefExpr && root.Decl != nil {
		return true
	}
	if part := n.WithoutParens(); part.Kind == clc.ArraySubscriptExpr && !part.Children[1].Constant {
		w.skip(n, "an index into a value that is not a variable")
	}
	return false
}

// takeApart returns the place that an expression stands for. kind says what is done to the place.
func (w *rewriter) takeApart(n *clc.Node, kind accessKind) *lvalue {
	n = n.WithoutParens()
	if n.Kind == clc.DeclRefExpr {
		return &lvalue{object: n.Name, objectType: n.Type, variable: n.Decl}
	}

	base := n.Base()
	var index *clc.Node
	if n.Kind == clc.ArraySubscriptExpr {
		index = n.Children[1]
		if index == base {
			index = n.Children[0]
		}
	}

	var p *lvalue
	array := base.DecayedArray()
	switch {
	case array != nil && hasTrueLength(array):
		p = w.takeApart(array, kind)
		p.object += "[" + w.testedIndex(p, n, array, index, kind) + "]"
		p.objectType = array.Type.Elem
	case base.Type.Kind == clc.Pointer:
		p = w.pointedTo(base, index)
	default:
		p = w.takeApart(base, kind)
		if index != nil { // It is a component of a vector.
			p.swizzle += "[" + w.testedIndex(p, n, base, index, kind) + "]"
			p.lanes = []int{}
		}
	}

	switch {
	case n.Kind == clc.SwizzleExpr:
		p.swizzle += "." + n.Name
		p.lanes = selectLanes(p.lanes, p.objectType.Len, n.Name)
	case n.Kind == clc.MemberExpr && n.Name != "":
		p.object += "." + n.Name
		p.objectType = n.Type
	}
	return p
}

// hasTrueLength reports whether an array's declared length limits its indices. By custom, a member of length 1 or 0 in a struct
// behind a pointer stands for as many elements as the memory holds.
func hasTrueLength(array *clc.Node) bool {
	_, throughPointer := array.Root()
	return array.Type.Len > 1 || array.Type.Len == 1 && (!throughPointer || array.WithoutParens().Kind != clc.MemberExpr)
}

// pointedTo returns the place of *pointer or pointer[index].
func (w *rewriter) pointedTo(pointer, index *clc.Node) *lvalue {
	p := &lvalue{object: "(*_ks_p)", objectType: pointer.Type.Elem, pointer: pointer}
	region := w.regionOf(pointer)
	p.setup = define(pointer.Type, "_ks_p", w.Text(pointer)) + "_ks_region _ks_r = " + region + ";"
	if index != nil {
		p.setup += "_ks_p += (" + w.Text(index) + ");"
	}
	p.setup += resolveRegion(pointer, "_ks_r", "_ks_p")
	p.region = "_ks_r"
	return p
}

// resolveRegion returns a statement that replaces an unknown region by that of the object which holds an address.
func resolveRegion(pointer *clc.Node, variable, address string) string {
	space := pointer.Type.Elem.Space
	if space == clc.Global || space == clc.Local {
		return fmt.Sprintf("_KS_RESOLVE(%s, (ulong)(%s), %s);", variable, address, spaceMacro(space))
	}
	return ""
}

// testedIndex adds the evaluation and the test of an index to a place, and returns the text to index with. A nil index is 0.
func (w *rewriter) testedIndex(p *lvalue, n, array, index *clc.Node, kind accessKind) string {
	switch {
	case index == nil:
		return "0"
	case index.Constant && index.Value >= 0 && index.Value < int64(array.Type.Len):
		return fmt.Sprint(index.Value)
	}
	// An index of 32 bits is kept so, since a GPU takes two instructions to compare 64 bits.
	t := clc.Number("long", 1)
	if index.Type.Bytes <= 4 && !index.Guessed {
		t = clc.Number("int", 1)
	}
	name := fmt.Sprint("_ks_i", len(p.indexTests))
	p.setup += define(t, name, w.Text(index))
	site := w.indexSite(n, array, kind)
	p.indexTests = append(p.indexTests, fmt.Sprintf("_KS_INDEX(%d, u%s, %s, %d)", site, t.Name, name, array.Type.Len))
	return name
}

// selectLanes returns the components that a swizzle such as "xy", "s03" or "hi" picks from the lanes of a vector. Nil lanes are
// all of its width.
func selectLanes(lanes []int, width int, swizzle string) []int {
	if lanes == nil {
		for lane := range width {
			lanes = append(lanes, lane)
		}
	}
	half := (len(lanes) + 1) / 2
	var picks []int
	for i := range half {
		if pick, isHalf := map[string]int{"lo": i, "hi": half + i, "even": 2 * i, "odd": 2*i + 1}[swizzle]; isHalf {
			picks = append(picks, pick)
		}
	}
	if picks == nil {
		digits, isNumeric := strings.CutPrefix(strings.ToLower(swizzle), "s")
		for _, letter := range digits {
			if isNumeric {
				picks = append(picks, strings.IndexRune("0123456789abcdef", letter))
			} else {
				picks = append(picks, strings.IndexRune("xyzwrgba", letter)%4)
			}
		}
	}

	selected := []int{}
	for _, pick := range picks {
		if pick >= 0 && pick < len(lanes) {
			selected = append(selected, lanes[pick])
		}
	}
	return selected
}
