package signature

import (
	"regexp"
	"slices"
	"strings"
)

// Margin is how a kernel shows that it expects a buffer to be larger than its launch.
type Margin struct {
	Row   string // its length, as written, if that is the width and more
	Below bool   // a loop reads other rows than the work-item's own, and nothing keeps it inside
}

// margin looks at the products in a pointer's index, one of which is a row times the length of a row.
func (p *Parsed) margin(body []token, pointer string) (m Margin) {
	code := follow(body, p.scoped)
	values, names := p.values(code), p.aliases(code, pointer)
	placed := func(operand []token) Bound { return placeIn(follow(operand, values), nil) }
	index := follow(subscripts(code, names...), values)
	for i, t := range index {
		m.Below = m.Below || stepsByRows(t, values)
		if t.text != "*" {
			continue
		}
		left, right := operands(index, i)
		for _, pair := range [][2][]token{{left, right}, {right, left}} {
			row, length := pair[0], valueOf(pair[1], values)
			if placed(row) == BoundsNothing || placed(length) != BoundsNothing {
				continue
			}
			terms := addends(length)
			switch {
			case !slices.ContainsFunc(terms, func(term []token) bool { return isWidth(valueOf(term, values)) }):
			case len(terms) > 1:
				m.Row = written(length)
			case placed(row) == BoundsY && len(addends(row)) > 1:
				m.Below = true
			}
		}
	}
	m.Below = m.Below && holds(code, "for") && !holds(index, "?", "%", "&", "clamp", "min", "max", "select") && !guarded(code, names, values)
	return m
}

var scopeMark = regexp.MustCompile(`@\w+`)

// written spells an expression for a message.
func written(code []token) string {
	text := scopeMark.ReplaceAllString(strings.Join(words(code), " "), "")
	return strings.NewReplacer("size ( ", "size(", "( ", "(", " )", ")").Replace(text)
}

func holds(code []token, texts ...string) bool {
	return slices.ContainsFunc(code, func(t token) bool { return slices.Contains(texts, t.text) })
}

// stepsByRows reports whether the width is added to a variable.
func stepsByRows(variable token, values map[string][]token) bool {
	steps := values[variable.text]
	for i := range steps {
		if steps[i].text == variable.text && textAt(steps, i+1) == "+" && isWidth(valueOf(expression(steps, i+2), values)) {
			return true
		}
	}
	return false
}

// guarded reports whether the code could keep a row inside the picture. A plain test against the width cannot.
func guarded(code []token, pointers []string, values map[string][]token) bool {
	for i, t := range code {
		switch t.text {
		case "get_global_size":
			if !isNumber(textAt(code, i+2), "0") {
				return true
			}
		case "?":
			if holds(expression(code, i+1), pointers...) {
				return true
			}
		case "if", "while", "for":
			if textAt(code, i+1) != "(" {
				continue
			}
			test := code[i+2 : closing(code, i+1)]
			plain := len(test) > 0 && isWidth(test[len(test)-1:]) && !holds(test, "&", "|")
			if !plain && placeIn(follow(test, values), nil) != BoundsNothing {
				return true
			}
		}
	}
	return false
}

func isWidth(term []token) bool {
	return len(term) == 4 && term[0].text == "get_global_size" && isNumber(term[2].text, "0") ||
		len(term) == 1 && strings.HasSuffix(strings.ToLower(term[0].text), "width")
}

// operands returns the name, call or bracketed expression on each side of an operator.
func operands(code []token, at int) (left, right []token) {
	start := at - 1
	for depth := 0; start > 0; start-- {
		if depth += strings.Count(code[start].text, ")") - strings.Count(code[start].text, "("); depth <= 0 {
			break
		}
	}
	switch {
	case textAt(code, start) != "(":
		left = code[max(start, 0):at]
	case start > 0 && code[start-1].identifier():
		left = code[start-1 : at]
	default:
		left = code[start+1 : max(at-1, start+1)]
	}
	switch {
	case textAt(code, at+1) == "(":
		return left, expression(code, at+2)
	case textAt(code, at+2) == "(":
		return left, code[at+1 : min(closing(code, at+2)+1, len(code))]
	}
	return left, code[at+1 : min(at+2, len(code))]
}

// valueOf replaces a variable that only ever gets one expression with that expression.
func valueOf(operand []token, values map[string][]token) []token {
	for range 4 { // assignments may run in a circle
		if len(operand) != 1 {
			break
		}
		all := values[operand[0].text]
		value := expression(all, 0)
		for i := range all {
			if all[i].text != all[i%(len(value)+1)].text {
				return operand
			}
		}
		if len(value) > 0 {
			operand = value
		}
	}
	return operand
}

// addends cuts an expression at each plus outside brackets.
func addends(sum []token) (terms [][]token) {
	start := 0
	for i := 0; i < len(sum); i++ {
		switch sum[i].text {
		case "(":
			i = closing(sum, i)
		case "+":
			terms, start = append(terms, sum[start:i]), i+1
		}
	}
	return append(terms, sum[start:])
}
