package translate

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/spirv"
)

// matrixHelper calls a helper that takes one or two operands. body returns its result from its parameters, named a and b.
func (f *function) matrixHelper(name string, t *spirv.Type, operands []expression, body func(a, b expression) expression) expression {
	parameters := make([]expression, 2)
	var declared []string
	for i, operand := range operands {
		parameters[i] = expression{text: "ab"[i : i+1], precedence: postfix, t: operand.t, cheap: true}
		declared = append(declared, f.typeName(operand.t)+" "+parameters[i].text)
		name += "_" + f.typeName(operand.t)
	}
	f.translator.define(name, func() string {
		return fmt.Sprintf("static %s %s(%s) {\n    return %s;\n}", f.typeName(t), name, strings.Join(declared, ", "), body(parameters[0], parameters[1]).text)
	})
	return call(t, name, operands...)
}

// tabulate makes a vector or a matrix from a function of the index of each component or column.
func (f *function) tabulate(t *spirv.Type, part func(i int) expression) expression {
	f.require(t.Kind == spirv.Vector || t.Kind == spirv.Matrix)
	parts := make([]expression, t.Len)
	for i := range parts {
		parts[i] = part(i)
	}
	return f.compose(t, parts)
}

func (f *function) matrixOperation(in spirv.Instruction) expression {
	t := f.Type(in.Word(0))
	operands := f.operands(in)
	f.require(len(operands) == 2 || len(operands) == 1 && in.Op == spirv.OpTranspose)
	f.require(len(operands) == 1 || in.Op != spirv.OpTranspose)
	switch in.Op {
	case spirv.OpTranspose:
		return f.matrixHelper("glsl_transpose", t, operands, func(a, _ expression) expression {
			return f.tabulate(t, func(column int) expression {
				return f.tabulate(t.Elem, func(row int) expression { return f.part(f.part(a, row), column) })
			})
		})
	case spirv.OpOuterProduct:
		return f.matrixHelper("glsl_outerProduct", t, operands, func(a, b expression) expression {
			return f.tabulate(t, func(column int) expression { return infix(t.Elem, a, "*", f.part(b, column)) })
		})
	}
	return f.product(t, operands[0], operands[1])
}

// product multiplies a matrix with a scalar, a vector or a matrix, or a vector with a matrix.
func (f *function) product(t *spirv.Type, left, right expression) expression {
	return f.matrixHelper("glsl_multiply", t, []expression{left, right}, func(a, b expression) expression {
		switch {
		case a.t.Kind != spirv.Matrix:
			return f.tabulate(t, func(i int) expression { return call(t.Elem, "dot", a, f.part(b, i)) })
		case b.t.Kind == spirv.Matrix:
			return f.tabulate(t, func(i int) expression { return f.product(t.Elem, a, f.part(b, i)) })
		case b.t.Kind != spirv.Vector:
			return f.tabulate(t, func(i int) expression { return infix(t.Elem, f.part(a, i), "*", b) })
		}
		sum := infix(t, f.part(a, 0), "*", f.part(b, 0))
		for i := 1; i < a.t.Len; i++ {
			sum = infix(t, sum, "+", infix(t, f.part(a, i), "*", f.part(b, i)))
		}
		return sum
	})
}

// minor returns the determinant of some columns and as many rows of a matrix, by expansion along the first of the columns.
func (f *function) minor(m expression, columns, rows []int) expression {
	var sum expression
	for i, row := range rows {
		term := f.part(f.part(m, columns[0]), row)
		if len(rows) > 1 {
			term = infix(term.t, term, "*", f.minor(m, columns[1:], without(rows, row)))
		}
		if i == 0 {
			sum = term
		} else {
			sum = infix(term.t, sum, []string{"+", "-"}[i%2], term)
		}
	}
	return sum
}

func without(indexes []int, dropped int) []int {
	return slices.DeleteFunc(slices.Clone(indexes), func(i int) bool { return i == dropped })
}

// sides returns the indexes of the columns of a square matrix.
func (f *function) sides(m expression) []int {
	f.require(m.t.Kind == spirv.Matrix && m.t.Len == m.t.Elem.Len)
	return []int{0, 1, 2, 3}[:m.t.Len]
}

func (f *function) determinant(m expression) expression {
	all := f.sides(m)
	return f.matrixHelper("glsl_determinant", m.t.Scalar(), []expression{m}, func(a, _ expression) expression { return f.minor(a, all, all) })
}

// inverse divides the transposed cofactors by the determinant.
func (f *function) inverse(m expression) expression {
	all := f.sides(m)
	return f.matrixHelper("glsl_inverse", m.t, []expression{m}, func(a, _ expression) expression {
		adjugate := f.tabulate(m.t, func(column int) expression {
			return f.tabulate(m.t.Elem, func(row int) expression {
				cofactor := f.minor(a, without(all, row), without(all, column))
				if (row+column)%2 == 1 {
					return prefixed(cofactor.t, "-", cofactor)
				}
				return cofactor
			})
		})
		return f.product(m.t, adjugate, infix(m.t.Scalar(), code("1"), "/", f.determinant(a)))
	})
}
