package instrument

import (
	"fmt"

	"example.com/kernelscope/internal/lang/clc"
)

// adviceCheck reads the source for what is legal here, but may fail or be slow on another device.
var adviceCheck = check{prepare: func(w *rewriter) {
	for _, f := range w.Tree.Functions() {
		w.adviseOnLocalMemory(f)
		if !w.Tree.IsTranslation() { // In GLSL a literal such as 0.5 is a float.
			w.adviseOnDoubles(f)
		}
	}
}}

// promisedLocalBytes is the local memory that OpenCL 1.2 requires of every device.
const promisedLocalBytes = 32 << 10

func (w *rewriter) advise(n *clc.Node, format string, args ...any) {
	f := w.functions[n.Function()]
	f.advice = append(f.advice, Note{Position: w.Tree.Position(n.At), Text: fmt.Sprintf(format, args...)})
}

func (w *rewriter) adviseOnLocalMemory(f *clc.Node) {
	var largest *clc.Node
	total := 0
	for n := range f.Walk() {
		if n.Kind != clc.VarDecl || n.Type.Space != clc.Local {
			continue
		}
		total += n.Type.Bytes
		if largest == nil || n.Type.Bytes > largest.Type.Bytes {
			largest = n
		}
	}
	if total > promisedLocalBytes {
		w.advise(largest, "declares %d bytes of local memory, and OpenCL promises only %d; make %s smaller, or the kernel will not run on many GPUs",
			total, promisedLocalBytes, largest.Name)
	}
}

// adviseOnDoubles finds a literal without an f that turns arithmetic on floats into arithmetic on doubles.
func (w *rewriter) adviseOnDoubles(f *clc.Node) {
	var first *clc.Node
	count := 0
	for n := range f.Walk() {
		isArithmetic := n.Kind == clc.CompoundAssignOperator || n.Kind == clc.BinaryOperator && n.Type.Name == "double"
		if !isArithmetic {
			continue
		}
		for side, literal := range n.Children {
			other := n.Children[1-side]
			if literal.Type.Name == "double" && literal.Bare().Type.Name == "double" && isFloatLiteral(literal) && other.Bare().Type.Name == "float" {
				count++
				if first == nil {
					first = literal
				}
			}
		}
	}
	if first != nil {
		w.advise(first, "computes in double in %d place(s) of %s, because a literal such as %s has no f; that is slower on most GPUs, and some have no doubles",
			count, f.Name, w.excerpt(first))
	}
}
