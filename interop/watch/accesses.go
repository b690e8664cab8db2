package watch

import (
	"slices"
	"strings"
	"unicode"
)

// access is a call of read_image or write_image on a parameter.
type access struct {
	function, verb, suffix string
	certain                bool // no #if can take it out, and no argument switch it off
	integers               bool // its coordinates are
	sampler                int  // the kernel's parameter, or one of the two below
}

const (
	otherSampler      = -1
	normalisedSampler = -2
)

// scope is a body in which an image goes by some name.
type scope struct {
	definition
	image   string
	certain bool
	depth   int
}

// follow collects what is done with an image, through the functions and macros that get it.
func (p *program) follow(param *parameter, s scope) {
	const deepest, most = 6, 200
	if s.depth > deepest || len(param.accesses) > most {
		param.unread = true
		return
	}
	met := 0
	switched := false
	for i, t := range s.body {
		var arguments [][]token
		if nth(s.body, i+1).text == "(" {
			arguments, _ = split(s.body, i+1)
		}
		switched = switched || s.switches(i, arguments)
		certain := s.certain && t.region == s.region && !switched
		for n, argument := range arguments {
			if len(argument) == 1 && argument[0].text == s.image && p.passed(param, s, t.text, arguments, n, certain) {
				met++
			}
		}
		if t.text == s.image {
			met--
		}
		for _, d := range p.definitions[t.text] { // a macro may name the image without being given it
			if d.macro && p.names(d, s.image, 2) && !has(slices.Concat(d.formals...), s.image) {
				p.follow(param, scope{d, s.image, certain && p.settled(t.text, s), s.depth + 1})
			}
		}
	}
	param.unread = param.unread || met != 0
}

// switches reports whether token i makes a choice by parameters alone, as for an image that is optional.
func (s scope) switches(i int, arguments [][]token) bool {
	condition := slices.Concat(arguments...)
	switch s.body[i].text {
	case "if", "switch":
	case "?":
		condition = s.body[max(i-1, 0):i]
	default:
		return false
	}
	parameter := func(t token) bool {
		return slices.ContainsFunc(s.formals, func(f []token) bool { return lastWord(f) == t.text })
	}
	return slices.ContainsFunc(condition, parameter) &&
		!slices.ContainsFunc(condition, func(t token) bool { return !parameter(t) && (t.text[0] == '_' || unicode.IsLower(rune(t.text[0]))) })
}

// names reports whether a macro, or one that it uses, has the word in it.
func (p *program) names(d definition, word string, depth int) bool {
	return has(d.body, word) || depth > 0 && slices.ContainsFunc(d.body, func(t token) bool {
		return slices.ContainsFunc(p.definitions[t.text], func(inner definition) bool { return inner.macro && p.names(inner, word, depth-1) })
	})
}

// settled reports whether a name has one meaning wherever the scope is compiled.
func (p *program) settled(name string, s scope) bool {
	all := p.definitions[name]
	return len(all) == 1 && (all[0].region == 0 || all[0].region == s.region)
}

// passed notes that the image is the nth argument of a call, and reports whether the callee is known.
func (p *program) passed(param *parameter, s scope, callee string, arguments [][]token, n int, certain bool) bool {
	if parts := imageFunction.FindStringSubmatch(callee); parts != nil {
		a := access{function: callee, verb: parts[1], suffix: strings.Replace(parts[2], "h", "f", 1), certain: certain, sampler: otherSampler}
		if a.verb == "read" && len(arguments) == 3 && !s.macro {
			a.integers, a.sampler = integers(arguments[2], s), p.sampler(arguments[1], s)
		}
		param.accesses = append(param.accesses, a)
		return true
	}
	for _, d := range p.definitions[callee] {
		inner := scope{d, lastWord(nth(d.formals, n)), certain && p.settled(callee, s), s.depth + 1}
		if inner.image == "" {
			return false
		}
		p.follow(param, inner)
	}
	return len(p.definitions[callee]) > 0 || strings.HasPrefix(callee, "get_image_")
}

// declarations returns, for each place where a name follows a type that passes the test, the rest of that statement.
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

// integers reports whether coordinates are a literal such as (int2)(x, y), or a variable that is only declared so.
func integers(coordinates []token, s scope) bool {
	if len(coordinates) != 1 {
		_, end := split(coordinates, 3)
		return nth(coordinates, 0).text == "(" && isInteger(nth(coordinates, 1).text) && nth(coordinates, 3).text == "(" && end == len(coordinates)-1
	}
	code := slices.Concat(slices.Concat(s.formals...), s.body)
	floats := declarations(code, coordinates[0].text, func(kind string) bool { return strings.HasPrefix(kind, "float") })
	return len(floats) == 0 && len(declarations(code, coordinates[0].text, isInteger)) > 0
}

func (p *program) sampler(argument []token, s scope) int {
	name := lastWord(argument)
	if at := slices.IndexFunc(s.formals, func(f []token) bool { return lastWord(f) == name }); at >= 0 || len(argument) != 1 {
		if s.depth > 0 || len(argument) != 1 {
			return otherSampler
		}
		return at
	}
	isSampler := func(kind string) bool { return kind == "sampler_t" }
	found := declarations(s.body, name, isSampler)
	if len(found) == 0 {
		found = declarations(p.globals, name, isSampler)
	}
	if len(found) == 1 && !has(found[0], "?") &&
		slices.ContainsFunc(found[0], func(t token) bool {
			return t.text == "CLK_NORMALIZED_COORDS_TRUE" && (t.region == 0 || t.region == s.region)
		}) {
		return normalisedSampler
	}
	return otherSampler
}
