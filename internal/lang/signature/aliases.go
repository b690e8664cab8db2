package signature

import "slices"

// pointerUse is a kernel's code with its helpers', and a pointer's names in it.
type pointerUse struct {
	code   []token
	values map[string][]token
	placed nameSet // what depends on the work-item's place
	names  []string
}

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
	if callee, place := enclosingCall(code, at); place < len(p.formals[callee]) {
		return p.formals[callee][place]
	}
	return ""
}

// enclosingCall names the function that has an argument which starts at that token, and the argument's place.
func enclosingCall(code []token, at int) (callee string, place int) {
	if textAt(code, at-1) == "&" {
		at--
	}
	if before := textAt(code, at-1); before != "(" && before != "," {
		return "", 0
	}
	for i, depth := at-1, 0; i > 0 && code[i].text != ";"; i-- {
		switch code[i].text {
		case ")", "]":
			depth++
		case "(", "[":
			depth--
			if depth < 0 {
				return code[i-1].text, place
			}
		case ",":
			if depth == 0 {
				place++
			}
		}
	}
	return "", 0
}

// values is the code's assignments. What a helper is given counts as assigned to its parameter.
func (p *Parsed) values(code []token) map[string][]token {
	values := assignments(code)
	for i, t := range code {
		formals := p.formals[t.text]
		if textAt(code, i+1) == "(" {
			for n, at := 0, i+2; n < len(formals); n++ {
				given := expression(code, at)
				values[formals[n]] = append(append(values[formals[n]], given...), token{text: ";"})
				at = at + len(given) + 1
			}
		}
	}
	return values
}

// scope notes a function with its parameters and variables renamed, so that its x is not taken for its caller's.
func (p *Parsed) scope(function string, formals []string, body []token) {
	body = slices.DeleteFunc(slices.Clone(body), func(t token) bool { return t.comment })
	p.rename(function, "@", formals, body, assignments(body))
}

// rename notes a body, which it changes, with the mark and the owner's name after each of the formals and variables.
func (p *Parsed) rename(owner, mark string, formals []string, body []token, variables map[string][]token) {
	for i, t := range body {
		if variables[t.text] != nil || slices.Contains(formals, t.text) {
			body[i].text += mark + owner
		}
	}
	for i := range formals {
		formals[i] += mark + owner
	}
	p.scoped[owner] = append(p.scoped[owner], body...)
	p.formals[owner] = formals
}

// macroMark joins a macro's name to those of its parameters, as @ does a function's.
const macroMark = "@_macro_"

// scopeMacro renames only the parameters, since a macro's other names are its caller's.
func (p *Parsed) scopeMacro(macro string, list, body []token) {
	if slices.ContainsFunc(list, func(t token) bool { return !t.identifier() && t.text != "," }) {
		return // the brackets are part of its value
	}
	p.rename(macro, macroMark, formalNames(list), slices.Clone(body), nil)
}

// formalNames returns the last word of each parameter.
func formalNames(list []token) (names []string) {
	for _, group := range splitParameters(list) {
		declared := slices.DeleteFunc(words(group), func(word string) bool { return word == "[" })
		names = append(names, slices.Concat([]string{""}, declared)[len(declared)])
	}
	return names
}
