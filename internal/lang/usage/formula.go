package usage

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// LaunchWidth is the name that stands in a Formula for the launch's size in dimension 0.
const LaunchWidth = "get_global_size(0)"

// Formula is a sum of terms that depends only on arguments and on the launch's size. The empty Formula is zero.
type Formula []Term

// Term is a constant times some operands.
type Term struct {
	Factor   float64
	Operands []Operand
}

// Operand is a named number, or a quotient that is rounded towards zero.
type Operand struct {
	Name     string // an argument such as "width" or "shape.across", or a call such as LaunchWidth
	Part     int    // which component, if the argument is a vector
	Dividend Formula
	Divisor  float64 // zero for a named number
}

// Value evaluates the formula. valueOf gives a component of a named number.
func (f Formula) Value(valueOf func(name string, part int) float64) (sum float64) {
	for _, t := range f {
		product := t.Factor
		for _, o := range t.Operands {
			if o.Divisor == 0 {
				product *= valueOf(o.Name, o.Part)
			} else {
				product *= math.Trunc(o.Dividend.Value(valueOf) / o.Divisor)
			}
		}
		sum += product
	}
	return sum
}

// Names returns the names in the formula, sorted, and each once.
func (f Formula) Names() (names []string) {
	f.Value(func(name string, _ int) float64 {
		names = append(names, name)
		return 1
	})
	slices.Sort(names)
	return slices.Compact(names)
}

// Over returns the formula divided by a constant, without rounding.
func (f Formula) Over(divisor float64) Formula {
	f = slices.Clone(f)
	for i := range f {
		f[i].Factor /= divisor
	}
	return f
}

// String writes the formula as C, with its constant last.
func (f Formula) String() string {
	var terms, constants []string
	for _, t := range f {
		if t.Operands == nil {
			constants = append(constants, fmt.Sprint(t.Factor))
		} else {
			terms = append(terms, t.String())
		}
	}
	if len(f) == 0 {
		return "0"
	}
	return strings.ReplaceAll(strings.Join(append(terms, constants...), " + "), "+ -", "- ")
}

func (t Term) String() string {
	var factors []string
	if t.Factor != 1 {
		factors = append(factors, fmt.Sprint(t.Factor))
	}
	for _, o := range t.Operands {
		switch {
		case o.Divisor != 0:
			factors = append(factors, fmt.Sprintf("((%v) / %g)", o.Dividend, o.Divisor))
		case o.Part > 0:
			factors = append(factors, fmt.Sprintf("%s.s%x", o.Name, o.Part))
		default:
			factors = append(factors, o.Name)
		}
	}
	return strings.Join(factors, " * ")
}

// formula converts a polynomial. It fails if the polynomial has a symbol that the host cannot know.
func (p polynomial) formula() (f Formula, ok bool) {
	for _, t := range p {
		converted := Term{Factor: t.factor}
		for _, s := range t.symbols() {
			switch s.kind {
			case argument, size:
				converted.Operands = append(converted.Operands, Operand{Name: s.name, Part: s.part})
			case quotient:
				dividend, known := s.of.formula()
				if !known {
					return nil, false
				}
				converted.Operands = append(converted.Operands, Operand{Dividend: dividend, Divisor: s.divisor})
			default:
				return nil, false
			}
		}
		f = append(f, converted)
	}
	return f, true
}
