package signature

import "slices"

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
