package clc

// Root returns the expression that a.b[i].x or p->b[i].x starts from, and reports whether that is a pointer.
func (n *Node) Root() (root *Node, throughPointer bool) {
	for {
		n = n.WithoutParens()
		isPart := n.Is(MemberExpr, SwizzleExpr, ArraySubscriptExpr) || n.Kind == UnaryOperator && n.Op == "*"
		if !isPart {
			return n, false
		}
		base := n.Base()
		if array := base.DecayedArray(); array != nil {
			base = array
		}
		if base.Type.Kind == Pointer {
			return base, true
		}
		n = base
	}
}

// Base returns the a of a.b, a->b, *a or a[i]. C also allows i[a].
func (n *Node) Base() *Node {
	if n.Kind == ArraySubscriptExpr && n.Children[1].Type.Kind == Pointer {
		return n.Children[1]
	}
	return n.Children[0]
}

// DecayedArray returns the array that a pointer expression is, or nil.
func (n *Node) DecayedArray() *Node {
	n = n.WithoutParens()
	if n.Kind == ImplicitCastExpr && n.Op == Decay {
		return n.Children[0]
	}
	return nil
}
