package translate

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/lang/spirv"
)

// constant returns a constant as an expression. An array becomes a table in constant memory.
// The table gets the name of the variable that holds it, if there is one.
func (s *stage) constant(id spirv.ID, variableName string) expression {
	c, _ := s.Constant(id)
	if c.Type.Kind != spirv.Array {
		return s.literal(c)
	}
	if s.tables[id] == "" {
		name := s.topLevelName(cmp.Or(variableName, "table"))
		s.tables[id] = s.define(name, func() string {
			return fmt.Sprintf("constant %s = %s;", s.declaration(c.Type, name), s.constantInitializer(c))
		})
	}
	return expression{text: s.tables[id], precedence: postfix, t: c.Type, cheap: true}
}

func (s *stage) literal(c spirv.Constant) expression {
	t := c.Type
	switch {
	case t.IsScalar():
		s.scalarName(t)
		return scalarLiteral(c)
	case t.Kind == spirv.Vector:
		components := make([]expression, t.Len)
		for i := range components {
			components[i] = s.literal(s.Part(c, i))
		}
		vector := s.vectorOf(t, components)
		vector.cheap = true
		return vector
	}
	return expression{text: "(" + s.typeName(t) + ")" + s.constantInitializer(c), precedence: unary, t: t}
}

func (s *stage) constantInitializer(c spirv.Constant) string {
	switch {
	case c.Type.IsScalar() || c.Type.Kind == spirv.Vector:
		return s.literal(c).text
	case c.Parts == nil:
		return "{0}"
	}
	return s.braced(c.Type, func(i int) string { return s.constantInitializer(s.Part(c, i)) })
}

// braced returns the initialiser of a matrix, an array or a struct, from the initialisers of its parts.
func (s *stage) braced(t *spirv.Type, part func(i int) string) string {
	var parts []string
	for i := range t.Len {
		parts = append(parts, part(i))
		s.spend(len(parts[i]) + 1)
	}
	if t.Kind == spirv.Matrix {
		return "{{" + strings.Join(parts, ", ") + "}}"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func scalarLiteral(c spirv.Constant) expression {
	t := c.Type
	number := c.Number()
	var text string
	switch {
	case t.Kind == spirv.Bool:
		text = strconv.FormatBool(c.Bits != 0)
	case t.Kind == spirv.Float:
		text = floatLiteral(number, t.Bits)
	case t.Bits == 64 && t.Signed:
		text = fmt.Sprintf("(long)%#xul", c.Bits)
	case t.Bits == 64:
		text = fmt.Sprint(c.Bits, "ul")
	case !t.Signed:
		text = fmt.Sprint(uint32(c.Bits), "u")
	case number == math.MinInt32:
		text = "INT_MIN"
	default:
		text = fmt.Sprint(int32(c.Bits))
	}

	e := expression{text: text, precedence: postfix, t: t, cheap: true}
	if text[0] == '-' || text[0] == '(' {
		e.precedence = unary
	}
	return e
}

func floatLiteral(number float64, bits int) string {
	switch {
	case math.IsNaN(number):
		return "NAN"
	case math.IsInf(number, 1):
		return "INFINITY"
	case math.IsInf(number, -1):
		return "-INFINITY"
	}
	text := strconv.FormatFloat(number, 'g', -1, bits)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	if bits == 32 {
		text += "f"
	}
	return text
}

// zero returns a value of any type but an array whose numbers are all zero.
func (s *stage) zero(t *spirv.Type) expression { return s.literal(spirv.Constant{Type: t}) }
