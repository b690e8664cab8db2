package signature

import (
	"slices"
)

// assignments returns the expressions that are assigned to each variable, each followed by a semicolon.
func assignments(code []token) map[string][]token {
	values := map[string][]token{}
	for i, t := range code {
		if t.identifier() && textAt(code, i+1) == "=" && textAt(code, i+2) != "=" {
			values[t.text] = append(append(values[t.text], expression(code, i+2)...), token{text: ";"})
		}
		if op := textAt(code, i+1); t.identifier() && (op == "*" || op == "<<" || op == "+") && textAt(code, i+2) == "=" {
			values[t.text] = append(values[t.text], slices.Concat(code[i:i+2], expression(code, i+3), []token{{text: ";"}})...)
		}
	}
	return values
}

// expression returns the tokens from start to the comma, semicolon or bracket that ends them.
func expression(code []token, start int) []token {
	for i := start; i < len(code); i++ {
		switch code[i].text {
		case "(", "[":
			i = closing(code, i)
		case ",", ";", ")", "]":
			return code[start:i]
		}
	}
	return nil
}
