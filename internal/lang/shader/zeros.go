package shader

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// In WebGL every variable and every out parameter starts as zero, and many shaders rely on that. Desktop GL leaves them undefined.

var (
	plainType  = regexp.MustCompile(`^(float|u?int|bool|[iub]?vec[234]|mat[234](x[234])?)$`)
	precisions = []string{"lowp", "mediump", "highp"}
)

// withZeroedVariables sets each out parameter of a built-in type to zero, and each such variable that has no initialiser.
func withZeroedVariables(code string) string {
	z := zeroInitializer{code: code, tokens: codeTokens(code)}
	z.walk(z.zeroOutParameters, func(typeAt, _ int) {
		if glslType := z.text(typeAt); plainType.MatchString(glslType) {
			z.initialize(typeAt, glslType+"(0)")
		}
	})
	return source.Splice(code, 0, len(code), z.insertions)
}

// functionDepth is the number of braces around a statement that is in a function's outermost block.
const functionDepth = 1

// withZeroedInnerAggregates does the same for the structs and arrays of inner blocks, which a loop may declare again and again.
func withZeroedInnerAggregates(code string) string {
	return withZeroedAggregates(code, func(depth int) bool { return depth > functionDepth })
}

// withZeroedOuterAggregates does the same for the other structs and local arrays. Only GL needs it, since a translation sets each
// variable to zero once by itself.
func withZeroedOuterAggregates(code string) string {
	return withZeroedAggregates(code, func(depth int) bool { return depth <= functionDepth })
}

func withZeroedAggregates(code string, includes func(depth int) bool) string {
	z := zeroInitializer{code: code, tokens: codeTokens(code)}
	z.findStructs()
	z.walk(func(int) {}, func(typeAt, depth int) {
		if !includes(depth) {
			return
		}
		glslType := z.text(typeAt)
		if zeros := z.structs[glslType]; zeros != "" {
			z.initialize(typeAt, zeros)
		}
		if depth >= functionDepth && z.zerosOf(glslType) != "" && z.text(typeAt-1) != "(" {
			z.fillArrays(typeAt)
		}
	})
	return source.Splice(code, 0, len(code), z.insertions)
}

// zeroInitializer adds text to code, and adds no line.
type zeroInitializer struct {
	code       string
	tokens     []token
	structs    map[string]string // the initialiser of each struct, or "" if it is not known
	insertions []source.Edit
}

// text returns the token with an index, or "" beyond the ends.
func (z *zeroInitializer) text(i int) string {
	if i < 0 || i >= len(z.tokens) {
		return ""
	}
	return z.tokens[i].text
}

func (z *zeroInitializer) insertAfter(i int, text string) {
	z.insertions = append(z.insertions, source.Insertion(z.tokens[i].end, text))
}

// walk calls onBody with the index of each function's opening brace, and onStatement with the index of each statement's first
// token after any precision, and the number of braces around it. It passes over the members of structs and blocks.
func (z *zeroInitializer) walk(onBody func(brace int), onStatement func(first, depth int)) {
	depth := 0
	for i := 0; i < len(z.tokens); i++ {
		before := i - 1
		if slices.Contains(precisions, z.text(before)) {
			before--
		}
		switch mark := z.text(i); {
		case mark == "{" && (depth == 0 && z.text(i-1) != ")" || z.text(i-1) == "struct" || z.text(i-2) == "struct"):
			i = closing(z.tokens, i)
		case mark == "{":
			if depth == 0 {
				onBody(i)
			}
			depth++
		case mark == "}":
			depth--
		case before < 0 || isOneOf(z.text(before), "{};") || z.text(before) == "(" && z.text(before-1) == "for":
			onStatement(i, depth)
		}
	}
}

// declarator is the range of the tokens that declare one name. The token at end is a comma or a semicolon.
type declarator struct{ name, end int }

// declarators lists what a statement declares, given the index of its type.
func (z *zeroInitializer) declarators(typeAt int) (found []declarator) {
	for name := typeAt + 1; word.MatchString(z.text(name)) && z.text(name+1) != "("; {
		end := name + 1
		for end < len(z.tokens) && z.text(end) != "," && z.text(end) != ";" {
			end = closing(z.tokens, end) + 1
		}
		if end >= len(z.tokens) {
			break
		}
		found = append(found, declarator{name, end})
		if z.text(end) == ";" {
			break
		}
		name = end + 1
	}
	return found
}

// initialize gives an initialiser to each name of a statement that has nothing after it.
func (z *zeroInitializer) initialize(typeAt int, value string) {
	for _, d := range z.declarators(typeAt) {
		if d.end == d.name+1 {
			z.insertAfter(d.name, " = "+value)
		}
	}
}

// hasDirective reports whether a directive lies between two tokens, so that the compiler may not read all that is between them.
func (z *zeroInitializer) hasDirective(first, last int) bool {
	return strings.Contains(z.code[z.tokens[first].end:z.tokens[last].end], "#")
}

// zeroOutParameters adds assignments after a function's opening brace.
func (z *zeroInitializer) zeroOutParameters(brace int) {
	start := brace - 1
	for start > 0 && !isOneOf(z.text(start-1), "{};") {
		start--
	}
	open := slices.IndexFunc(z.tokens[start:brace], func(t token) bool { return t.text == "(" })
	if open < 0 || z.hasDirective(start+open, brace) {
		return
	}
	for i := start + open; i < brace; i++ {
		typeAt := i + 1
		if slices.Contains(precisions, z.text(typeAt)) {
			typeAt++
		}
		isSingle := word.MatchString(z.text(typeAt+1)) && z.text(typeAt+2) != "["
		if z.text(i) == "out" && plainType.MatchString(z.text(typeAt)) && isSingle && !z.isSetFirst(z.text(typeAt+1), brace) {
			z.insertAfter(brace, fmt.Sprintf(" %s = %s(0);", z.text(typeAt+1), z.text(typeAt)))
		}
	}
}

// isSetFirst reports whether the body that a brace opens is sure to assign a whole parameter before it reads it or returns.
// A zero for such a parameter would only be one more step in the debugger.
func (z *zeroInitializer) isSetFirst(name string, brace int) bool {
	end := closing(z.tokens, brace)
	isUse := func(t token) bool { return t.text == name || t.text == "return" }
	first := brace + slices.IndexFunc(z.tokens[brace:end], isUse)
	if first < brace || z.text(first+1) != "=" || !isOneOf(z.text(first-1), "{};") || z.hasDirective(brace, first) {
		return false
	}

	outer := brace + 1
	for outer < first {
		outer = closing(z.tokens, outer) + 1
	}
	value := z.tokens[first+1 : end]
	length := slices.IndexFunc(value, func(t token) bool { return t.text == ";" })
	return outer == first && length >= 0 && !slices.ContainsFunc(value[:length], isUse)
}

// zerosOf returns the initialiser of a type, or "" if it is not known.
func (z *zeroInitializer) zerosOf(glslType string) string {
	if plainType.MatchString(glslType) {
		return glslType + "(0)"
	}
	return z.structs[glslType]
}

// findStructs works out the initialiser of each struct. It gives none to a struct that is defined twice.
func (z *zeroInitializer) findStructs() {
	z.structs = map[string]string{}
	for i := range z.tokens {
		if z.text(i) != "struct" || z.text(i+2) != "{" {
			continue
		}
		name := z.text(i + 1)
		if _, isDefined := z.structs[name]; isDefined {
			z.structs[name] = ""
		} else {
			z.structs[name] = z.zerosOfMembers(i + 2)
		}
	}
}

// zerosOfMembers returns the initialiser of the struct that a brace opens, or "" if it has an array or a member that is not known.
func (z *zeroInitializer) zerosOfMembers(brace int) string {
	end := closing(z.tokens, brace)
	if end == len(z.tokens) || z.hasDirective(brace, end) {
		return ""
	}
	var members []string
	for typeAt := brace + 1; typeAt < end; {
		if slices.Contains(precisions, z.text(typeAt)) {
			typeAt++
		}
		zeros := z.zerosOf(z.text(typeAt))
		names := z.declarators(typeAt)
		if zeros == "" || names == nil || slices.ContainsFunc(names, func(d declarator) bool { return d.end != d.name+1 }) {
			return ""
		}
		members = append(members, slices.Repeat([]string{zeros}, len(names))...)
		typeAt = names[len(names)-1].end + 1
	}
	return "{" + strings.Join(members, ", ") + "}"
}

// fillArrays adds a loop after a statement for each array that it declares with one dimension and no initialiser.
func (z *zeroInitializer) fillArrays(typeAt int) {
	names := z.declarators(typeAt)
	if names == nil || z.text(names[len(names)-1].end) != ";" || z.hasDirective(typeAt, names[len(names)-1].end) {
		return
	}
	glslType := z.text(typeAt)
	for _, d := range names {
		if z.text(d.name+1) == "[" && closing(z.tokens, d.name+1) == d.end-1 && z.text(d.name) != glslType {
			const loop = " for (int ks_i = 0; ks_i < %[1]s.length(); ks_i++) { %[2]s ks_zero = %[3]s; %[1]s[ks_i] = ks_zero; }"
			z.insertAfter(names[len(names)-1].end, fmt.Sprintf(loop, z.text(d.name), glslType, z.zerosOf(glslType)))
		}
	}
}
