package binding

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/graph/arithmetic"
	"example.com/kernelscope/internal/image/pixel"
)

// The variables of a size expression that are not controls.
const (
	widthVariable  = "WIDTH"
	heightVariable = "HEIGHT"
)

// maxSpan caps the value of a size expression. It is past every device's limit, and keeps the bytes of a picture within an int.
const maxSpan = 1 << 24

// PassDimension is the width or the height of a pass. At most one field is set, and the zero value is the output's size.
type PassDimension struct {
	Input      bool // the size of the first input
	Pixels     int
	Fraction   [2]int // numerator and denominator of a fraction of the output's size
	Expression *arithmetic.Expr
}

// PassSize returns the size of one of the node's passes, given the sizes of the node's first input and of its output,
// and the values of its controls.
func (n *Node) PassSize(p Pass, input, output pixel.Size, values [][]float64) pixel.Size {
	variable := func(name string) float64 {
		switch name {
		case widthVariable:
			return float64(output.W)
		case heightVariable:
			return float64(output.H)
		}
		control := n.controlIndex(name)
		return n.Controls[control].rounded(values[control][0])
	}
	return pixel.Size{W: p.Sides[0].length(input.W, output.W, variable), H: p.Sides[1].length(input.H, output.H, variable)}
}

// length returns the span in pixels. A fraction is rounded up, and an expression is truncated.
func (s PassDimension) length(input, output int, variable func(string) float64) int {
	switch {
	case s.Input:
		return input
	case s.Pixels > 0:
		return s.Pixels
	case s.Fraction[1] > 0:
		return (output*s.Fraction[0] + s.Fraction[1] - 1) / s.Fraction[1]
	case s.Expression != nil:
		value := s.Expression.Value(variable)
		if math.IsNaN(value) {
			return 1
		}
		return int(min(max(value, 1), maxSpan))
	}
	return output
}

func parseSpan(text string) (PassDimension, bool) {
	if text == "input" || text == "output" {
		return PassDimension{Input: text == "input"}, true
	}
	numerator, denominator, fraction := strings.Cut(text, "/")
	a, errA := strconv.ParseUint(numerator, 10, 16)
	b, errB := strconv.ParseUint(denominator, 10, 16)
	if fraction {
		return PassDimension{Fraction: [2]int{int(a), int(b)}}, errA == nil && errB == nil && min(a, b) > 0
	}
	return PassDimension{Pixels: int(a)}, errA == nil && a > 0
}

// readSize reads a @size that has no expressions.
func (p *Pass) readSize(text string) error {
	if isSizeExpression(text) {
		return nil // readSizeExpressions reads it, because its mistakes are errors.
	}
	words := strings.Fields(strings.NewReplacer("x", " ", ",", " ").Replace(strings.ToLower(text)))
	if len(words) == 1 || len(words) == 2 {
		across, okW := parseSpan(words[0])
		down, okH := parseSpan(words[len(words)-1])
		if okW && okH {
			p.Sides = [2]PassDimension{across, down}
			return nil
		}
	}
	return fmt.Errorf("%q is not one or two of input, output, a fraction such as 1/4, or a number", text)
}

func isSizeExpression(text string) bool { return strings.HasPrefix(text, "(") }

// readSizeExpressions reads a @size of the form (WIDTH) (HEIGHT). A single expression sets both sides.
func (p *Pass) readSizeExpressions() error {
	tag, _ := p.Kernel.Notes.Tag("size")
	if !isSizeExpression(tag.Text) || !p.Kernel.Notes.Has("then") {
		return nil
	}
	texts, ok := splitParenthesized(tag.Text)
	if !ok || len(texts) > 2 {
		return tag.Wrap(errors.New("write the width and then the height, each in its own parentheses, as in @size ($WIDTH / 2) ($HEIGHT / 2)"))
	}

	for side, text := range []string{texts[0], texts[len(texts)-1]} {
		expression, err := arithmetic.Parse(text)
		if err != nil {
			return tag.Wrap(err)
		}
		p.Sides[side] = PassDimension{Expression: expression}
	}
	return nil
}

// splitParenthesized returns the contents of each outermost pair of parentheses. It reports false if the pairs do not
// match, or if there is more than white space around them.
func splitParenthesized(text string) (groups []string, ok bool) {
	depth := 0
	start := 0
	for i, r := range text {
		switch {
		case r == '(':
			if depth == 0 {
				start = i + 1
			}
			depth++
		case depth == 0 && r != ' ' && r != '\t':
			return nil, false
		case r == ')':
			depth--
			if depth == 0 {
				groups = append(groups, text[start:i])
			}
		}
	}
	return groups, depth == 0
}

// sizeControls returns the names of the controls on which the pass's size depends.
func (p Pass) sizeControls() (names []string) {
	for _, side := range p.Sides {
		if side.Expression != nil {
			names = append(names, side.Expression.Variables()...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == widthVariable || name == heightVariable })
}

// checkSizeControls refuses a size expression with a variable that is not a scalar control of the node.
func (n *Node) checkSizeControls(p Pass) error {
	for _, name := range p.sizeControls() {
		if control := n.controlIndex(name); control < 0 || n.Controls[control].Type.Width != 1 {
			tag, _ := p.Kernel.Notes.Tag("size")
			return tag.Wrap(fmt.Errorf("$%s is neither $WIDTH, $HEIGHT nor a control of %s that has one number", name, n.Name))
		}
	}
	return nil
}
