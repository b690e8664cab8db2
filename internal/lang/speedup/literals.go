package speedup

import (
	"math"
	"slices"

	"example.com/kernelscope/internal/lang/clc"
)

// SingleLiterals adds an f to each literal that makes the named functions compute in double. It leaves a literal alone if
// the expression has a double that the user has declared, or if the compiler can work the expression out.
func SingleLiterals(tree *clc.Tree, functions []string) Rewrite {
	return rewrite(tree, functions, singleLiteral)
}

func singleLiteral(tree *clc.Tree, n *clc.Node) (from, to string, applies bool) {
	if n.Kind != clc.FloatingLiteral || !isDouble(n) || !fitsFloat(n.Float) {
		return "", "", false
	}
	expression := doubleExpression(n)
	if needsDouble(expression) || hasDeclaredDouble(expression) || isConstant(expression) {
		return "", "", false
	}
	from = tree.TextOf(n)
	return from, from + "f", true
}

func isDouble(n *clc.Node) bool { return n.Type.Scalar().Name == "double" }

func fitsFloat(value float64) bool {
	const smallestNormal = 0x1p-126
	return value == 0 || value >= smallestNormal && value <= math.MaxFloat32
}

// doubleExpression returns the largest expression around a literal that is computed in double. That may be a comparison or an
// assignment such as *=, although their own type is not double.
func doubleExpression(n *clc.Node) *clc.Node {
	for isDouble(n.Parent) && isOperation(n.Parent) {
		n = n.Parent
	}
	isComparison := n.Parent.Kind == clc.BinaryOperator && slices.Contains([]string{"<", "<=", ">", ">=", "==", "!="}, n.Parent.Op)
	if isComparison || n.Parent.Kind == clc.CompoundAssignOperator {
		return n.Parent
	}
	return n
}

// isOperation reports whether a node takes its precision from its operands.
func isOperation(n *clc.Node) bool {
	isBuiltInCall := n.Kind == clc.CallExpr && n.Decl == nil
	return isBuiltInCall || n.Is(clc.ParenExpr, clc.UnaryOperator, clc.BinaryOperator, clc.ConditionalOperator, clc.ImplicitCastExpr)
}

// needsDouble reports whether an expression's value goes to a double, such as a variable, a parameter or a function's result.
func needsDouble(n *clc.Node) bool {
	isConverted := n.Parent.IsCast() && !isDouble(n.Parent)
	return isDouble(n) && !isConverted
}

// hasDeclaredDouble reports whether a double in an expression comes from anything but a literal.
func hasDeclaredDouble(n *clc.Node) bool {
	if isDouble(n) && n.Kind != clc.FloatingLiteral && !isOperation(n) {
		return true
	}
	return slices.ContainsFunc(n.Children, func(child *clc.Node) bool { return isDouble(child) && hasDeclaredDouble(child) })
}

// isConstant reports whether an expression is made of literals alone.
func isConstant(n *clc.Node) bool {
	for inner := range n.Walk() {
		if inner.Is(clc.DeclRefExpr, clc.CallExpr, clc.ConditionalOperator) {
			return false
		}
	}
	return true
}
