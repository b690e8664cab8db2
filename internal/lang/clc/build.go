package clc

import (
	"slices"
	"strconv"
	"strings"
)

// builder turns clang's JSON into the nodes of a tree.
type builder struct {
	tree  *Tree
	start int // where the tree's text starts in the text that clang has parsed
	types *typeTable
	decls map[string]*Node // by clang's ID
	// redeclared maps a function's declaration to its next declaration, which leads on to the definition.
	redeclared map[*Node]*Node
	calls      []*Node
}

func newBuilder(tree *Tree, start, pointerBytes int) *builder {
	return &builder{tree: tree, start: start, types: newTypeTable(pointerBytes), decls: map[string]*Node{}, redeclared: map[*Node]*Node{}}
}

func (b *builder) build(unit *jsonNode) {
	for _, j := range unit.Inner {
		if j.IsImplicit || j.Loc == nil {
			continue
		}
		// The declarations of the header and the prelude are not kept, but their types and constants are needed.
		n := b.node(j)
		if b.inProgram(j.Loc.inText()) {
			b.tree.Decls = append(b.tree.Decls, n)
		}
	}

	for _, call := range b.calls {
		for call.Decl != nil && call.Decl.Body() == nil {
			call.Decl = b.redeclared[call.Decl]
		}
	}
}

func (b *builder) inProgram(l *jsonLoc) bool {
	return l.IncludedFrom == nil && l.Length > 0 && l.Offset >= b.start && l.Offset+l.Length <= b.start+len(b.tree.Text)
}

// node converts a node and everything below it.
func (b *builder) node(j *jsonNode) *Node {
	switch j.Kind {
	case "":
		return &Node{Kind: Absent, Type: voidType}
	case "AttributedStmt", "ConstantExpr": // An attribute such as #pragma unroll stays in the text before its statement.
		if len(j.Inner) > 0 {
			return b.node(j.Inner[len(j.Inner)-1])
		}
	}

	n := &Node{Kind: j.Kind, Name: j.Name, Op: j.Opcode + j.CastKind, Postfix: j.IsPostfix, Type: b.types.parse(j.Type)}
	b.setRange(n, j)
	if strings.HasSuffix(string(j.Kind), "Decl") {
		b.decls[j.ID] = n
	}
	if j.Kind == CompoundStmt {
		defer b.types.enterScope()()
	}
	if j.Kind != TypedefDecl {
		for _, child := range slices.Concat(j.Filled, j.Inner) {
			if !child.isAttribute() {
				n.Children = append(n.Children, b.node(child))
			}
		}
	}

	b.complete(n, j)
	n.fold()
	if j.isOneMacro() && n.Type != voidType && n.End > 0 {
		n.Kind = BuiltinConstant
		n.Name = b.tree.TextOf(n)
		n.Op = ""
		n.Children = nil
	}
	b.completeStatement(n)
	for _, child := range n.Children {
		child.Parent = n
		n.End = max(n.End, child.End)
		n.Guessed = n.Guessed || child.Guessed
	}
	return n
}

func (b *builder) setRange(n *Node, j *jsonNode) {
	begin := j.Range.Begin.inText()
	end := j.Range.End.inText()
	if !b.inProgram(begin) || !b.inProgram(end) {
		return
	}
	n.Begin = begin.Offset - b.start
	n.End = end.Offset + end.Length - b.start
	n.At = n.Begin
	if j.Loc != nil && b.inProgram(j.Loc.inText()) {
		n.At = j.Loc.inText().Offset - b.start
	}
	if n.Kind == SwizzleExpr {
		n.Name = b.tree.Text[end.Offset-b.start : n.End]
	}
}

// complete fills in what is particular to each kind of declaration and expression.
func (b *builder) complete(n *Node, j *jsonNode) {
	switch n.Kind {
	case FunctionDecl:
		n.Kernel = j.attribute("OpenCLKernelAttr") != nil
		if previous := b.decls[j.Previous]; previous != nil {
			b.redeclared[previous] = n
			if previous.Body() != nil {
				b.redeclared[n] = previous
			}
		}
	case TypedefDecl:
		b.types.addTypedef(n, b.alignment(j), j.attribute("MayAliasAttr") != nil)
	case RecordDecl:
		b.completeRecord(n, j)
	case EnumDecl:
		b.completeEnum(n)
	case IntegerLiteral, "CharacterLiteral", "CXXBoolLiteralExpr":
		value, _ := strconv.ParseUint(strings.NewReplacer("true", "1", "false", "0").Replace(j.number()), 10, 64)
		n.setValue(int64(value))
	case FloatingLiteral:
		n.Float, _ = strconv.ParseFloat(j.number(), 64)
	case DeclRefExpr:
		n.Name = j.Referenced.Name
		n.Decl = b.decls[j.Referenced.ID]
	case MemberExpr:
		n.Op = "."
		if j.IsArrow {
			n.Op = "->"
		}
	case CallExpr:
		b.completeCall(n)
	case CStyleCastExpr:
		b.includeClosingParens(n)
	case SizeofExpr:
		b.completeSizeof(n, j)
	case ForStmt:
		n.Children = slices.Delete(n.Children, 1, 2) // Only C++ can declare a variable in the condition.
	}
}

func (b *builder) completeCall(n *Node) {
	callee := n.Children[0].Bare()
	n.Name = callee.Name
	n.Decl = callee.Decl
	n.Children = n.Children[1:]
	n.Guessed = slices.Contains(b.tree.Unknown, n.Name)
	b.calls = append(b.calls, n)

	// Clang replaces the name of a top-level sampler by that sampler's initialiser, whose text is elsewhere.
	for i, arg := range n.Children {
		if !arg.Type.IsSampler() || arg.Begin > n.Begin || n.End == 0 {
			continue
		}
		arg.Begin, _ = b.tree.Parens(callee.End)
		if i > 0 {
			arg.Begin = b.tree.After(n.Children[i-1].End, ',')
		}
		arg.At = arg.Begin
		arg.End = b.tree.NextSeparator(arg.Begin)
		arg.Kind = DeclRefExpr
		arg.Name = strings.TrimSpace(b.tree.TextOf(arg))
		arg.Op = ""
		arg.Children = nil
	}

	// The prelude's functions take any arguments, so clang has promoted a float to a double and a char to an int.
	if _, reinterprets := slices.BinarySearch(driverMacros, n.Name); reinterprets || n.Guessed {
		for i, arg := range n.Children {
			if arg.Kind == ImplicitCastExpr && (arg.Op == "FloatingCast" || arg.Op == "IntegralCast") {
				n.Children[i] = arg.Children[0]
			}
		}
	}
}

// includeClosingParens mends the range of (float4)(x), which clang ends at the x.
func (b *builder) includeClosingParens(cast *Node) {
	operand := cast.Children[0]
	if operand.Begin <= cast.Begin {
		return
	}
	cast.End = max(cast.End, operand.End)
	before := b.tree.code[cast.Begin:operand.Begin]
	open := strings.Count(before, "(") - strings.Count(before, ")") - strings.Count(b.tree.code[operand.End:cast.End], ")")
	for range open {
		cast.End = b.tree.After(cast.End, ')')
	}
}

func (b *builder) completeSizeof(n *Node, j *jsonNode) {
	t := b.types.parse(j.ArgType)
	if len(n.Children) > 0 {
		t = n.Children[0].Type
		n.End = max(n.End, n.Children[0].End)
	}
	n.Children = nil
	switch {
	case t.Bytes == 0:
	case n.Name == "sizeof":
		n.setValue(int64(t.Bytes))
	case n.Name == "vec_step":
		n.setValue(int64(t.Bytes / t.Scalar().Bytes))
	default:
		n.setValue(int64(t.Align))
	}
}

func (b *builder) completeEnum(n *Node) {
	next := int64(0)
	for _, member := range n.Children {
		if !member.Constant {
			member.setValue(next)
		}
		next = member.Value + 1
	}
}

func (b *builder) completeRecord(n *Node, j *jsonNode) {
	record := b.types.declareRecord(j.TagUsed, n)
	if !j.IsComplete {
		return
	}
	var members []fieldDecl
	for _, field := range j.Inner {
		if field.Kind == FieldDecl {
			packed := j.attribute("PackedAttr") != nil || field.attribute("PackedAttr") != nil
			members = append(members, fieldDecl{b.decls[field.ID], packed, b.alignment(field)})
		}
	}
	record.layOut(members, b.alignment(j))
	record.UncertainLayout = record.UncertainLayout || j.attribute("MaxFieldAlignmentAttr") != nil
	n.Type = record.asType()
}

// alignment returns the value of a declaration's aligned attribute, or zero.
func (b *builder) alignment(decl *jsonNode) int {
	attribute := decl.attribute("AlignedAttr")
	if attribute == nil || len(attribute.Inner) == 0 {
		return 0
	}
	return int(b.node(attribute.Inner[0]).Value)
}

// completeStatement wraps each expression that stands as a statement, and makes statements end with their semicolons.
func (b *builder) completeStatement(n *Node) {
	var statements []*Node
	switch n.Kind {
	case CompoundStmt:
		statements = n.Children
	case IfStmt:
		statements = n.Children[1:]
	case ForStmt, WhileStmt, SwitchStmt, CaseStmt, DefaultStmt, LabelStmt:
		statements = n.Children[max(len(n.Children)-1, 0):]
	case DoStmt:
		statements = n.Children[:1]
	}
	for i, child := range statements {
		if !strings.HasSuffix(string(child.Kind), "Stmt") && child.End > 0 {
			end := b.tree.After(child.End, ';')
			statements[i] = &Node{Kind: ExprStmt, Children: []*Node{child}, Begin: child.Begin, At: child.Begin, End: end, Type: voidType}
			child.Parent = statements[i]
		}
	}

	if n.Is(DoStmt, GotoStmt, BreakStmt, ContinueStmt, ReturnStmt, AsmStmt) && n.End > 0 {
		for _, child := range n.Children {
			n.End = max(n.End, child.End)
		}
		n.End = b.tree.After(n.End, ';')
	}
}
