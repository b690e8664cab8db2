package watch

import (
	"slices"
	"strings"
	"unicode"
)

// imageAccess is a call of read_image or write_image on a kernel's parameter.
type imageAccess struct {
	function, verb, suffix string // such as "read_imagef", "read" and "f"
	certain                bool   // no #if can remove the call, and no argument can switch it off
	integerCoords          bool   // the coordinates are integers
	sampler                int    // the index of the kernel's sampler parameter, or one of the constants below
}

const (
	otherSampler      = -1 // there is no sampler, or nothing is known about it
	normalisedSampler = -2 // the source declares the sampler with normalised coordinates
)

// scope is the body of a function or macro, in which the image has a certain name.
type scope struct {
	definition
	image   string // the image's name in this body
	certain bool   // the body is certain to run
	depth   int    // the number of calls between the kernel and this body
}

// collectAccesses adds the accesses to an image within a scope to param. It follows the image into the functions and
// macros that receive it.
func (p *program) collectAccesses(param *parameter, s scope) {
	const maxDepth, maxAccesses = 6, 200
	if s.depth > maxDepth || len(param.accesses) > maxAccesses {
		param.incomplete = true
		return
	}

	explained := 0 // uses of the image that are understood, minus all mentions of it
	switched := false
	for i, t := range s.body {
		var arguments [][]token
		if nth(s.body, i+1).text == "(" {
			arguments, _ = splitBracket(s.body, i+1)
		}
		switched = switched || s.branchesOnParameters(i, arguments)
		certain := s.certain && t.region == s.region && !switched
		for n, argument := range arguments {
			isImage := len(argument) == 1 && argument[0].text == s.image
			if isImage && p.followCall(param, s, t.text, arguments, n, certain) {
				explained++
			}
		}
		if t.text == s.image {
			explained--
		}

		// A macro may name the image without receiving it as an argument.
		for _, d := range p.definitions[t.text] {
			if d.macro && p.mentions(d, s.image, 2) && !containsToken(slices.Concat(d.params...), s.image) {
				p.collectAccesses(param, scope{d, s.image, certain && p.hasOneDefinition(t.text, s), s.depth + 1})
			}
		}
	}
	param.incomplete = param.incomplete || explained != 0
}

// branchesOnParameters reports whether token i starts a branch whose condition depends only on parameters, as is usual
// for an optional image.
func (s scope) branchesOnParameters(i int, arguments [][]token) bool {
	condition := slices.Concat(arguments...)
	switch s.body[i].text {
	case "if", "switch":
	case "?":
		condition = s.body[max(i-1, 0):i]
	default:
		return false
	}
	parameter := func(t token) bool {
		return slices.ContainsFunc(s.params, func(f []token) bool { return lastWord(f) == t.text })
	}
	otherVariable := func(t token) bool {
		return !parameter(t) && (t.text[0] == '_' || unicode.IsLower(rune(t.text[0])))
	}
	return slices.ContainsFunc(condition, parameter) && !slices.ContainsFunc(condition, otherVariable)
}

// mentions reports whether a macro contains the word, directly or through up to depth levels of other macros.
func (p *program) mentions(d definition, word string, depth int) bool {
	if containsToken(d.body, word) {
		return true
	}
	if depth <= 0 {
		return false
	}
	for _, t := range d.body {
		for _, inner := range p.definitions[t.text] {
			if inner.macro && p.mentions(inner, word, depth-1) {
				return true
			}
		}
	}
	return false
}

// hasOneDefinition reports whether a name has the same single definition whenever the scope is compiled.
func (p *program) hasOneDefinition(name string, s scope) bool {
	all := p.definitions[name]
	return len(all) == 1 && (all[0].region == 0 || all[0].region == s.region)
}

// followCall handles a call whose nth argument is the image. It reports whether the callee is known.
func (p *program) followCall(param *parameter, s scope, callee string, arguments [][]token, n int, certain bool) bool {
	if parts := imageFunction.FindStringSubmatch(callee); parts != nil {
		suffix := strings.Replace(parts[2], "h", "f", 1) // halves fit the same images as floats
		a := imageAccess{function: callee, verb: parts[1], suffix: suffix, certain: certain, sampler: otherSampler}
		if a.verb == "read" && len(arguments) == 3 && !s.macro {
			a.integerCoords = areIntegers(arguments[2], s)
			a.sampler = p.classifySampler(arguments[1], s)
		}
		param.accesses = append(param.accesses, a)
		return true
	}

	for _, d := range p.definitions[callee] {
		inner := scope{d, lastWord(nth(d.params, n)), certain && p.hasOneDefinition(callee, s), s.depth + 1}
		if inner.image == "" {
			return false
		}
		p.collectAccesses(param, inner)
	}
	return len(p.definitions[callee]) > 0 || strings.HasPrefix(callee, "get_image_")
}

// declarations finds each place where the name follows a type that isType accepts. It returns the tokens of each such
// declaration, from the type up to the next comma or semicolon.
func declarations(code []token, name string, isType func(string) bool) (found [][]token) {
	for i := 1; i < len(code); i++ {
		if code[i].text == name && isType(code[i-1].text) {
			rest := code[i-1:]
			if end := slices.IndexFunc(rest, func(t token) bool { return t.text == ";" || t.text == "," }); end >= 0 {
				rest = rest[:end]
			}
			found = append(found, rest)
		}
	}
	return found
}

func isInteger(kind string) bool { return kind == "int" || kind == "int2" || kind == "int4" }

// areIntegers reports whether coordinates are an integer literal such as (int2)(x, y), or a variable that is declared
// as an integer and never as a float.
func areIntegers(coordinates []token, s scope) bool {
	if len(coordinates) != 1 {
		_, end := splitBracket(coordinates, 3)
		cast := nth(coordinates, 0).text == "(" && isInteger(nth(coordinates, 1).text)
		return cast && nth(coordinates, 3).text == "(" && end == len(coordinates)-1
	}
	code := slices.Concat(slices.Concat(s.params...), s.body)
	floats := declarations(code, coordinates[0].text, func(kind string) bool { return strings.HasPrefix(kind, "float") })
	return len(floats) == 0 && len(declarations(code, coordinates[0].text, isInteger)) > 0
}

// classifySampler returns the value for imageAccess.sampler, given the sampler argument of a call.
func (p *program) classifySampler(argument []token, s scope) int {
	if len(argument) != 1 {
		return otherSampler
	}
	name := argument[0].text
	if at := slices.IndexFunc(s.params, func(f []token) bool { return lastWord(f) == name }); at >= 0 {
		if s.depth > 0 { // it is a parameter of a helper, and not of the kernel
			return otherSampler
		}
		return at
	}

	isSampler := func(kind string) bool { return kind == "sampler_t" }
	found := declarations(s.body, name, isSampler)
	if len(found) == 0 {
		found = declarations(p.globals, name, isSampler)
	}
	normalised := func(t token) bool {
		return t.text == "CLK_NORMALIZED_COORDS_TRUE" && (t.region == 0 || t.region == s.region)
	}
	if len(found) == 1 && !containsToken(found[0], "?") && slices.ContainsFunc(found[0], normalised) {
		return normalisedSampler
	}
	return otherSampler
}
