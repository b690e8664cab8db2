package signature

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
)

// Parsed is what the source says before a driver has seen it. No macro is expanded and every branch of an #if is
// read, so Confirm has to check each kernel against the driver's report.
type Parsed struct {
	name     string
	tree     func() (*clc.Tree, error)
	kernels  []declaration
	bodies   map[string][]token  // the definitions of functions, macros and constants, by name
	scoped   map[string][]token  // like bodies, but with each function's local names made unique
	formals  map[string][]string // the parameters of the definitions in scoped
	typedefs map[string]Type

	functions     []declaration // the per-pixel functions, each described as the kernel that would call it
	hasKernel     bool          // the word "kernel" appears, even if only in a macro
	branches      []branch      // the main file's #if branches
	names, macros []string      // the top-level names, and the names of macros
}

type declaration struct {
	Kernel
	body []token
}

// Parse reads the files of a program. It never fails: judging the source is the compiler's job.
func Parse(src *source.Source) *Parsed {
	p := &Parsed{name: src.Name(), bodies: map[string][]token{}, scoped: map[string][]token{}, formals: map[string][]string{}, typedefs: map[string]Type{}}
	p.tree = sync.OnceValues(func() (*clc.Tree, error) { return clc.Parse(src, clc.Device{}) })
	// Headers first, so that their typedefs are known in the files that include them.
	for _, file := range slices.Backward(src.Files) {
		code, directives := lex(source.PlainSpaces(file.Text))
		p.hasKernel = p.hasKernel || slices.ContainsFunc(code, isKernelWord)
		for _, d := range directives {
			p.hasKernel = p.hasKernel || slices.ContainsFunc(d, isKernelWord)
			if len(d) > 1 && (d[0].text == "define" || d[0].text == "undef") {
				p.macros = append(p.macros, d[1].text)
			}
			if len(d) > 2 && d[0].text == "define" {
				p.bodies[d[1].text] = append(p.bodies[d[1].text], d[2:]...)
				if end := closing(d, 2); d[2].text == "(" && end+1 < len(d) {
					p.addScopedMacro(d[1].text, d[3:end], d[end+1:])
				}
			}
		}
		if file.Path == p.name {
			p.branches = branchesOf(directives)
		}
		p.topLevel(file.Path, code)
	}

	for name, body := range p.bodies {
		if p.scoped[name] == nil {
			p.scoped[name] = body
		}
	}
	if src.Unwrapped != "" {
		p.kernels = p.candidates(src.Function)
	}
	return p
}

func isKernelWord(t token) bool { return t.text == "kernel" || t.text == "__kernel" }

func (p *Parsed) topLevel(path string, code []token) {
	start := 0
	for i := 0; i < len(code); i++ {
		switch code[i].text {
		case ";":
			p.typedef(words(code[start:i]))
			p.names = append(p.names, declaredNames(code[start:i])...)
			maps.Copy(p.bodies, assignments(code[start:i+1]))
			start = i + 1
		case "{":
			end := closing(code, i)
			p.names = append(p.names, declaredNames(code[start:i])...)
			p.enum(words(code[start:i]), code[i+1:max(end, i+1)], textAt(code, end+1))
			p.function(path, code[start:i], code[i:min(end+1, len(code))])
			i = end
			start = end + 1
		}
	}
}

func (p *Parsed) typedef(words []string) {
	if len(words) < 3 || words[0] != "typedef" {
		return
	}
	name := words[len(words)-1]
	t := parseType(words[1:len(words)-1], p.typedefs)
	if old, ok := p.typedefs[name]; ok && old != t {
		t = Type{Base: name, Width: 1} // An #if chooses between them, and only the compiler knows which way.
	}
	p.typedefs[name] = t
}

// enum records an enumeration's tag, and a typedef name after its braces, as names for int.
func (p *Parsed) enum(head []string, members []token, after string) {
	at := slices.Index(head, "enum")
	if at < 0 || slices.Contains(head, "(") {
		return
	}
	p.names = append(p.names, declaredNames(members)...)
	for _, name := range head[at+1:] {
		p.typedefs[name] = Type{Base: "int", Width: 1}
	}
	if head[0] == "typedef" {
		p.typedefs[after] = Type{Base: "int", Width: 1}
	}
}

// function records a function's definition, and if it is a kernel or a per-pixel function its parameters too.
func (p *Parsed) function(path string, head, body []token) {
	named, open, end := parameterList(head)
	if open < 0 {
		return
	}
	name := head[named]
	p.bodies[name.text] = append(p.bodies[name.text], body...)
	p.addScopedFunction(name.text, formalNames(head[open+1:end]), body)
	kernel := slices.ContainsFunc(head[:open], isKernelWord)
	result := parseType(words(head[:named]), p.typedefs)
	if !kernel && (path != p.name || !isColour(result)) {
		return
	}

	k := Kernel{Name: name.text, Place: fmt.Sprintf("%s:%d", path, name.line), Notes: parseNotes(path, leadingComments(head[:named]))}
	list := slices.Clone(head[open+1 : end])
	for _, t := range slices.Concat(head[end+1:], body[:min(2, len(body))]) {
		if t.comment && t.line == head[end].line {
			list = append(list, t)
		}
	}
	var groups [][]token
	k.Params, groups = p.parameters(path, list)
	if kernel {
		p.kernels = append(p.kernels, declaration{k, body})
	} else {
		p.functions = append(p.functions, p.asKernel(declaration{k, body}, name.line, result, groups))
	}
}

// parameterList finds the last "name(...)" of a function's head that is not an attribute.
func parameterList(head []token) (name, open, end int) {
	open = -1
	before := -1 // the last token that was not a comment
	for i := 0; i < len(head); i++ {
		if head[i].text == "(" {
			last := closing(head, i)
			if last < len(head) && before >= 0 && head[before].identifier() && head[before].text != "__attribute__" {
				name = before
				open = i
				end = last
			}
			i = last
		}
		if i < len(head) && !head[i].comment {
			before = i
		}
	}
	return name, open, end
}

// leadingComments returns the last unbroken run of comments before a function's name.
func leadingComments(head []token) (run []token) {
	for _, t := range head {
		if !t.comment {
			continue
		}
		if n := len(run); n > 0 && t.line > run[n-1].line+strings.Count(run[n-1].text, "\n")+1 {
			run = nil
		}
		run = append(run, t)
	}
	return run
}

func (p *Parsed) parameters(path string, list []token) (params []Param, groups [][]token) {
	for _, group := range splitParameters(list) {
		declared := words(group)
		at := len(declared) - 1
		if at >= 0 && declared[at] == "[" {
			at--
		}
		if at < 1 {
			continue // "void", or a macro that stands for parameters
		}
		name := declared[at]
		line := group[slices.IndexFunc(group, func(t token) bool { return t.text == name })].line
		groups = append(groups, slices.Clone(group))
		params = append(params, Param{
			Name:  name,
			Place: fmt.Sprintf("%s:%d", path, line),
			Type:  parseType(slices.Delete(declared, at, at+1), p.typedefs),
			Notes: parseNotes(path, slices.DeleteFunc(group, func(t token) bool { return !t.comment })),
		})
	}
	return params, groups
}

// splitParameters splits a parameter list at its commas. A comment after a comma at the end of a line goes with the
// parameter before the comma.
func splitParameters(list []token) (groups [][]token) {
	var group []token
	for i := 0; i < len(list); i++ {
		switch t := list[i]; t.text {
		case "(":
			end := min(closing(list, i), len(list)-1)
			group = append(group, list[i:end+1]...)
			i = end
		case ",":
			next := i + 1
			for next < len(list) && list[next].comment && list[next].line == t.line {
				next++
			}
			if next == len(list) || list[next].line > t.line {
				group = append(group, list[i+1:next]...)
				i = next - 1
			}
			groups = append(groups, group)
			group = nil
		default:
			group = append(group, t)
		}
	}
	return append(groups, group)
}
