package signature

import "slices"

// pointerUse is what is needed to study how a kernel uses one pointer.
type pointerUse struct {
	code        []token            // the kernel's body, followed by those of the functions and macros that it uses
	values      map[string][]token // what is assigned to each variable
	dependsOnID nameSet            // the names that depend on the global ID
	names       []string           // the pointer's name and its aliases
}

// aliases returns a pointer's name, and the names of the variables and of the parameters of functions and macros that
// it is passed to.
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

// receiver returns the variable or parameter that gets the expression which starts at the given token, or "".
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

// enclosingCall returns the function that has an argument starting at the given token, and the argument's index.
func enclosingCall(code []token, at int) (callee string, place int) {
	if textAt(code, at-1) == "&" {
		at--
	}
	if before := textAt(code, at-1); before != "(" && before != "," {
		return "", 0
	}
	depth := 0
	for i := at - 1; i > 0 && code[i].text != ";"; i-- {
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

// values returns the code's assignments. An argument of a call counts as assigned to the function's parameter.
func (p *Parsed) values(code []token) map[string][]token {
	values := assignments(code)
	for i, t := range code {
		formals := p.formals[t.text]
		if textAt(code, i+1) == "(" {
			at := i + 2
			for n := range formals {
				given := expression(code, at)
				values[formals[n]] = append(append(values[formals[n]], given...), token{text: ";"})
				at += len(given) + 1
			}
		}
	}
	return values
}

// addScopedFunction records a function with its parameters and variables renamed, so that its x is not taken for its
// caller's x.
func (p *Parsed) addScopedFunction(function string, formals []string, body []token) {
	body = slices.DeleteFunc(slices.Clone(body), func(t token) bool { return t.comment })
	p.addScoped(function, "@", formals, body, assignments(body))
}

// addScoped records a body after appending the mark and the owner's name to each parameter and variable in it.
// It changes body and formals in place.
func (p *Parsed) addScoped(owner, mark string, formals []string, body []token, variables map[string][]token) {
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

// addScopedMacro renames only a macro's parameters, because its other names belong to its caller.
func (p *Parsed) addScopedMacro(macro string, list, body []token) {
	if slices.ContainsFunc(list, func(t token) bool { return !t.identifier() && t.text != "," }) {
		return // The brackets are part of the macro's value, and not a parameter list.
	}
	p.addScoped(macro, macroMark, formalNames(list), slices.Clone(body), nil)
}

// formalNames returns the last word of each parameter.
func formalNames(list []token) (names []string) {
	for _, group := range splitParameters(list) {
		declared := slices.DeleteFunc(words(group), func(word string) bool { return word == "[" })
		names = append(names, slices.Concat([]string{""}, declared)[len(declared)])
	}
	return names
}
