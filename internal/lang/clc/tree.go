// Package clc is the front end for OpenCL C. It runs clang, and returns the program as a typed tree.
//
// [Parse] first preprocesses a program with the macros of a [Device], and then has clang write out the tree of the
// preprocessed text. A [Tree] holds that text, and each [Node] is a range of it with a [Type]. A [Rewriter] writes the
// text out again with some nodes replaced.
//
// The preprocessed text still suits any driver, because names whose values differ between drivers, such as
// CLK_FILTER_LINEAR, are not expanded in it. It has no comments, and keeps its #line and #pragma directives.
package clc

import (
	"iter"
	"slices"

	"example.com/kernelscope/internal/lang/source"
)

// Tree is a parsed program.
type Tree struct {
	Source *source.Source
	// Text is the preprocessed program.
	Text string
	// Decls holds the top-level declarations in the order of the text.
	Decls []*Node
	// Log is what clang has said, in the form that Source.Explain and Source.Warnings take.
	Log string
	// Failed means that clang has found errors, so the tree may lack statements. The driver may still accept the program.
	Failed bool
	// Unknown lists the functions that the program calls and clang does not know, such as a vendor's. Each is taken to
	// return an int, and every expression around such a call is marked as Guessed.
	Unknown []string

	device  Device
	code    string // Text with its directives and the contents of its literals blanked
	lines   []preprocessedLine
	reached map[string][]int // by path, the sorted numbers of the lines that the preprocessor has kept

	shaderWords map[string]bool // for a translation
}

// Kind is the sort of a node. The names are those of clang's classes.
type Kind string

// The declarations. A function's children are its parameters and then its body. A variable's child is its initialiser.
const (
	FunctionDecl     Kind = "FunctionDecl"
	ParmVarDecl      Kind = "ParmVarDecl"
	VarDecl          Kind = "VarDecl"
	TypedefDecl      Kind = "TypedefDecl"
	RecordDecl       Kind = "RecordDecl"
	FieldDecl        Kind = "FieldDecl"
	EnumDecl         Kind = "EnumDecl"
	EnumConstantDecl Kind = "EnumConstantDecl"
)

// The statements. The range of a statement includes its semicolon.
const (
	CompoundStmt Kind = "CompoundStmt"
	DeclStmt     Kind = "DeclStmt"
	ExprStmt     Kind = "ExprStmt"   // an expression that stands as a statement; clang has no such node
	IfStmt       Kind = "IfStmt"     // the condition, the branch, and perhaps the else branch
	ForStmt      Kind = "ForStmt"    // the start, the condition, the step and the body; a missing part is Absent
	WhileStmt    Kind = "WhileStmt"  // the condition and the body
	DoStmt       Kind = "DoStmt"     // the body and the condition
	SwitchStmt   Kind = "SwitchStmt" // the value and the body
	CaseStmt     Kind = "CaseStmt"
	DefaultStmt  Kind = "DefaultStmt"
	LabelStmt    Kind = "LabelStmt"
	GotoStmt     Kind = "GotoStmt"
	BreakStmt    Kind = "BreakStmt"
	ContinueStmt Kind = "ContinueStmt"
	ReturnStmt   Kind = "ReturnStmt"
	NullStmt     Kind = "NullStmt"
	AsmStmt      Kind = "GCCAsmStmt"
	Absent       Kind = "Absent"
)

// The expressions.
const (
	IntegerLiteral         Kind = "IntegerLiteral"
	FloatingLiteral        Kind = "FloatingLiteral"
	StringLiteral          Kind = "StringLiteral"
	BuiltinConstant        Kind = "BuiltinConstant" // a macro of OpenCL C that was not expanded, such as CLK_FLOAT or NAN
	DeclRefExpr            Kind = "DeclRefExpr"
	ParenExpr              Kind = "ParenExpr"
	UnaryOperator          Kind = "UnaryOperator"
	BinaryOperator         Kind = "BinaryOperator" // also = and the comma
	CompoundAssignOperator Kind = "CompoundAssignOperator"
	ConditionalOperator    Kind = "ConditionalOperator"
	ImplicitCastExpr       Kind = "ImplicitCastExpr"
	CStyleCastExpr         Kind = "CStyleCastExpr"
	CallExpr               Kind = "CallExpr" // its children are the arguments alone
	ArraySubscriptExpr     Kind = "ArraySubscriptExpr"
	MemberExpr             Kind = "MemberExpr"
	SwizzleExpr            Kind = "ExtVectorElementExpr"
	CompoundLiteralExpr    Kind = "CompoundLiteralExpr" // also (int2)(x, y), whose child is an InitListExpr
	InitListExpr           Kind = "InitListExpr"
	SizeofExpr             Kind = "UnaryExprOrTypeTraitExpr" // it has no children, because nothing in it runs
	StmtExpr               Kind = "StmtExpr"

	BinaryConditionalOperator Kind = "BinaryConditionalOperator" // a ?: b
)

// The values of Node.Op for the casts that matter most.
const (
	Load  = "LValueToRValue" // reads the object that its child stands for
	Decay = "ArrayToPointerDecay"
)

// Node is a declaration, a statement or an expression.
type Node struct {
	Kind     Kind
	Parent   *Node
	Children []*Node

	// Begin and End are the node's range in Tree.Text. Both are zero for a node that has no text, such as the zeros that
	// fill up an initialiser. At is where a declaration's name is, and is Begin for any other node.
	Begin, End, At int

	// Type is the type of an expression, a variable or a typedef, or the type that a function returns. It is never nil.
	Type *Type
	// Name is the name that is declared or used, the name of a called function or a member, or a swizzle such as "xy".
	Name string
	// Op is an operator such as "+=", the "." or "->" of a member, or the kind of a cast.
	Op string
	// Postfix marks x++ and x--.
	Postfix bool
	// Decl is the declaration that a name or a call refers to. For a call it is the function's definition, and is nil
	// if the program has none, as for a built-in function.
	Decl *Node
	// Kernel marks a function that is a kernel.
	Kernel bool

	// Constant marks an integer or sampler whose Value is known. That includes a const variable, and its uses.
	Constant bool
	Value    int64
	// Float is the value of a FloatingLiteral.
	Float float64
	// Guessed marks an expression that holds a call of an unknown function, so that its Type may be wrong.
	Guessed bool
}

// Walk yields the node and all nodes below it, each parent before its children.
func (n *Node) Walk() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// Is reports whether the node has one of the kinds.
func (n *Node) Is(kinds ...Kind) bool { return slices.Contains(kinds, n.Kind) }

// IsCast reports whether the node is a cast, implicit or written out.
func (n *Node) IsCast() bool { return n.Is(ImplicitCastExpr, CStyleCastExpr) }

// IsAssignment reports whether the node stores to its first child: with =, with an operator such as +=, or with ++ or --.
func (n *Node) IsAssignment() bool {
	return n.Kind == CompoundAssignOperator || n.Op == "=" || n.Op == "++" || n.Op == "--"
}

// WithoutParens returns the expression inside any parentheses.
func (n *Node) WithoutParens() *Node {
	for n.Kind == ParenExpr {
		n = n.Children[0]
	}
	return n
}

// Bare returns the expression inside any parentheses and implicit casts.
func (n *Node) Bare() *Node {
	for n.Is(ParenExpr, ImplicitCastExpr) {
		n = n.Children[0]
	}
	return n
}

// Params returns a function's parameters.
func (n *Node) Params() []*Node {
	if n.Body() != nil {
		return n.Children[:len(n.Children)-1]
	}
	return n.Children
}

// Body returns a function's body, or nil for a prototype.
func (n *Node) Body() *Node {
	if last := len(n.Children) - 1; last >= 0 && n.Kind == FunctionDecl && n.Children[last].Kind == CompoundStmt {
		return n.Children[last]
	}
	return nil
}

// Function returns the function that the node is in, or nil for a node at the top level.
func (n *Node) Function() *Node {
	for n.Parent != nil {
		n = n.Parent
	}
	if n.Kind != FunctionDecl {
		return nil
	}
	return n
}

// Functions returns the functions that the program defines.
func (t *Tree) Functions() []*Node {
	return slices.DeleteFunc(slices.Clone(t.Decls), func(n *Node) bool { return n.Body() == nil })
}

// KernelNamed returns the definition of a kernel, or nil.
func (t *Tree) KernelNamed(name string) *Node {
	for _, f := range t.Functions() {
		if f.Kernel && f.Name == name {
			return f
		}
	}
	return nil
}

// Reachable returns the given functions and every function that they call, directly or not. Callees come before their
// callers.
func Reachable(functions ...*Node) (all []*Node) {
	seen := map[*Node]bool{}
	var visit func(*Node)
	visit = func(function *Node) {
		if seen[function] {
			return
		}
		seen[function] = true
		for n := range function.Walk() {
			if n.Kind == CallExpr && n.Decl != nil {
				visit(n.Decl)
			}
		}
		all = append(all, function)
	}
	for _, function := range functions {
		visit(function)
	}
	return all
}

// TextOf returns a node's text after preprocessing.
func (t *Tree) TextOf(n *Node) string { return t.Text[n.Begin:n.End] }
