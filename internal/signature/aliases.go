package signature

import "slices"

// aliases returns a pointer's name and those under which it goes on: in variables, and as a parameter of helpers and macros.
func (p *Parsed) aliases(code []token, pointer string) []string {
	names := []string{pointer}
	for i := 0; i < len(names); i++ {
		for at, t := range code {
			whole := textAt(code, at+1) != "[" || textAt(code, at-1) == "&"
			if t.text != names[i] || !whole {
				continue
			}
			if name := p.receiver(code, at); name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// receiver returns the variable or parameter that gets the expression which starts at that token, if one does.
func (p *Parsed) receiver(code []token, at int) string {
	if textAt(code, at-1) == "&" {
		at--
	}
	if textAt(code, at-1) == "=" && at >= 2 && code[at-2].identifier() {
		return code[at-2].text
	}
	if before := textAt(code, at-1); before != "(" && before != "," {
		return ""
	}
	for i, depth, place := at-1, 0, 0; i > 0 && code[i].text != ";"; i-- {
		switch code[i].text {
		case ")", "]":
			depth++
		case "(", "[":
			if depth--; depth < 0 {
				if formals := p.formals[code[i-1].text]; place < len(formals) {
					return formals[place]
				}
				return ""
			}
		case ",":
			if depth == 0 {
				place++
			}
		}
	}
	return ""
}

// scope notes a function with its parameters and variables renamed, so that its x is not taken for its caller's.
func (p *Parsed) scope(function string, formals []string, body []token) {
	body = slices.DeleteFunc(slices.Clone(body), func(t token) bool { return t.comment })
	variables := assignments(body)
	for i, t := range body {
		if variables[t.text] != nil || slices.Contains(formals, t.text) {
			body[i].text += "@" + function
		}
	}
	for i := range formals {
		formals[i] += "@" + function
	}
	p.scoped[function], p.formals[function] = append(p.scoped[function], body...), formals
}

// formalNames returns the last word of each parameter.
func formalNames(list []token) (names []string) {
	for _, group := range splitParameters(list) {
		declared := slices.DeleteFunc(words(group), func(word string) bool { return word == "[" })
		names = append(names, slices.Concat([]string{""}, declared)[len(declared)])
	}
	return names
}
