package clc

// setValue makes the node a constant. The value is cut to the node's type, as C does.
func (n *Node) setValue(value int64) {
	n.Constant = true
	unused := 64 - 8*n.Type.Bytes
	switch {
	case n.Type.Name == "bool":
		n.Value = truth(value != 0)
	case !n.Type.IsInteger():
		n.Value = value
	case n.Type.IsUnsigned():
		n.Value = int64(uint64(value) << unused >> unused)
	default:
		n.Value = value << unused >> unused
	}
}

func truth(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}

// fold works out the value of an integer or a sampler from the values of its children.
func (n *Node) fold() {
	if !n.Type.IsSampler() && (!n.Type.IsInteger() || n.Type.Kind != Scalar) {
		return
	}
	if n.Kind == DeclRefExpr && n.Decl != nil && n.Decl.Constant {
		n.setValue(n.Decl.Value)
	}
	if len(n.Children) == 0 || !n.Children[0].Constant {
		return
	}

	first := n.Children[0].Value
	switch n.Kind {
	case ParenExpr, ImplicitCastExpr, CStyleCastExpr, EnumConstantDecl:
		n.setValue(first)
	case VarDecl:
		if n.Type.Const || n.Type.Space == Constant || n.Type.IsSampler() {
			n.setValue(first)
		}
	case UnaryOperator:
		n.foldUnary(first)
	case ConditionalOperator:
		if chosen := n.Children[2-truth(first != 0)]; chosen.Constant {
			n.setValue(chosen.Value)
		}
	case BinaryOperator:
		if second := n.Children[1]; second.Constant {
			n.foldBinary(first, second.Value)
		} else if n.Op == "&&" && first == 0 || n.Op == "||" && first != 0 {
			n.setValue(truth(first != 0))
		}
	}
}

func (n *Node) foldUnary(a int64) {
	switch n.Op {
	case "+":
		n.setValue(a)
	case "-":
		n.setValue(-a)
	case "~":
		n.setValue(^a)
	case "!":
		n.setValue(truth(a == 0))
	}
}

func (n *Node) foldBinary(a, b int64) {
	operand := n.Children[0].Type
	pastInt64 := operand.IsUnsigned() && (a < 0 || b < 0)
	operation := binaryOperations[n.Op]
	if n.Op == "<<" || n.Op == ">>" {
		b &= int64(8*operand.Bytes - 1) // OpenCL C uses only the low bits of a shift's count.
	}
	dividesByZero := b == 0 && (n.Op == "/" || n.Op == "%")
	if operation != nil && !pastInt64 && !dividesByZero {
		n.setValue(operation(a, b))
	}
}

var binaryOperations = map[string]func(a, b int64) int64{
	"+":  func(a, b int64) int64 { return a + b },
	"-":  func(a, b int64) int64 { return a - b },
	"*":  func(a, b int64) int64 { return a * b },
	"/":  func(a, b int64) int64 { return a / b },
	"%":  func(a, b int64) int64 { return a % b },
	"&":  func(a, b int64) int64 { return a & b },
	"|":  func(a, b int64) int64 { return a | b },
	"^":  func(a, b int64) int64 { return a ^ b },
	"<<": func(a, b int64) int64 { return a << uint64(b) },
	">>": func(a, b int64) int64 { return a >> uint64(b) },
	"<":  func(a, b int64) int64 { return truth(a < b) },
	">":  func(a, b int64) int64 { return truth(a > b) },
	"<=": func(a, b int64) int64 { return truth(a <= b) },
	">=": func(a, b int64) int64 { return truth(a >= b) },
	"==": func(a, b int64) int64 { return truth(a == b) },
	"!=": func(a, b int64) int64 { return truth(a != b) },
	"&&": func(a, b int64) int64 { return truth(a != 0 && b != 0) },
	"||": func(a, b int64) int64 { return truth(a != 0 || b != 0) },
}
