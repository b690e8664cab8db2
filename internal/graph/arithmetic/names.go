package arithmetic

import (
	"errors"
	"fmt"
	"go/token"
	"regexp"
	"strconv"
	"strings"
)

// numberOrName matches a number, the name of a function with its parenthesis, or a variable. A variable is words that are
// joined by points. Its first word may be in quotes, so that it can be any name of a node.
var numberOrName = regexp.MustCompile(`[\d.]+(?:[eE][+-]?\d+)?|\w+\s*\(|("[^"]+"|[\pL_][\pL\pN_]*)((?:\.[\pL_][\pL\pN_]*(?:\[\d+\])?)*)`)

// replaceVariables passes each variable of a text through a function. The function gets the variable's first word without
// quotes, and the rest with its leading point.
func replaceVariables(text string, replace func(first, rest string) string) string {
	return numberOrName.ReplaceAllStringFunc(text, func(match string) string {
		groups := numberOrName.FindStringSubmatch(match)
		if groups[1] == "" || strings.EqualFold(match, "pi") {
			return match
		}
		return replace(strings.Trim(groups[1], `"`), groups[2])
	})
}

// ParseList reads expressions that are separated by commas, and whose variables are plain names such as blur.sigma.
func ParseList(text string) ([]*Expr, error) {
	if len(text) > maxLength {
		return nil, errTooLong
	}
	if strings.Contains(text, "$") {
		return nil, fmt.Errorf("%q: write a name without a $", text)
	}
	var names []string
	numbered := replaceVariables(text, func(first, rest string) string {
		names = append(names, first+rest)
		return "$" + strconv.Itoa(len(names)-1) + " "
	})

	var list []*Expr
	for _, item := range splitAtCommas(numbered) {
		e, err := parse(item)
		if errors.Is(err, errSyntax) {
			err = errors.New("it is not arithmetic such as 2 * blur.sigma")
		}
		if err != nil {
			return nil, fmt.Errorf("%q: %w", text, err)
		}
		e.restoreNames(names)
		list = append(list, e)
	}
	return list, nil
}

// splitAtCommas leaves the commas between a function's operands alone.
func splitAtCommas(text string) (items []string) {
	depth := 0
	start := 0
	for i, c := range text {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && depth == 0:
			items = append(items, text[start:i])
			start = i + 1
		}
	}
	return append(items, text[start:])
}

// restoreNames replaces each variable, which is an index, by the name at that index.
func (e *Expr) restoreNames(names []string) {
	if index, err := strconv.Atoi(e.variable); err == nil {
		e.variable = names[index]
	}
	for _, operand := range e.operands {
		operand.restoreNames(names)
	}
}

// Rename returns a text for ParseList with other variables. The function gets a variable's first word and the rest with its
// leading point, and returns the new first word.
func Rename(text string, rename func(first, rest string) string) string {
	return replaceVariables(text, func(first, rest string) string { return QuoteWord(rename(first, rest)) + rest })
}

// QuoteWord returns a name in the form that the first word of a variable must have.
func QuoteWord(name string) string {
	if token.IsIdentifier(name) || token.IsKeyword(name) {
		return name
	}
	return `"` + name + `"`
}

// HasVariable reports whether any variable of a text for ParseList passes a test, which gets the same words as in Rename.
func HasVariable(text string, test func(first, rest string) bool) (found bool) {
	replaceVariables(text, func(first, rest string) string {
		found = found || test(first, rest)
		return ""
	})
	return found
}
