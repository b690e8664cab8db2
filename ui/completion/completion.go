// Package completion knows the names in OpenCL C and GLSL, for the source editor. It completes them, finds the signature of a
// call, and finds where a name is declared.
//
// A [Program] is the edited file with the files that it is built with. Their declarations are found from the tokens alone, since
// text that is being typed seldom compiles. The built-in names are in a [Library], which comes from the compilers.
// All positions are offsets in bytes.
package completion

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/shader"
	"example.com/kernelscope/internal/lang/source"
)

// Program is a snapshot of the files around the cursor.
type Program struct {
	files    []source.File // The edited file is the first.
	declared [][]Symbol    // By file.
	builtIn  []Symbol
}

// LanguageOf returns the language of files that are built together.
func LanguageOf(files []source.File) source.Language {
	if slices.ContainsFunc(files, func(f source.File) bool { return source.LanguageOf(f.Path, f.Text) == source.GLSL }) {
		return source.GLSL
	}
	return source.OpenCL
}

// NewProgram scans the files, of which the first is being edited. The library may be nil.
func NewProgram(files []source.File, library BuiltInSymbols) *Program {
	p := &Program{files: files, builtIn: library}
	var all strings.Builder
	for _, file := range files {
		p.declared = append(p.declared, scanDeclarations(file.Text))
		all.WriteString(file.Text + "\n")
	}
	if LanguageOf(files) == source.GLSL {
		p.builtIn = slices.Concat(scanDeclarations(shader.PreludeFor(all.String())), library)
	}
	return p
}

// Declaration returns the symbol as it is declared.
func (s Symbol) Declaration() string {
	switch {
	case s.Kind == Annotation:
		return strings.TrimSpace(s.Name + " " + s.Type)
	case s.Params == nil:
		return s.Head()
	}
	return s.Head() + "(" + strings.Join(s.Params, ", ") + ")"
}

// Head returns the declaration without its parameters.
func (s Symbol) Head() string {
	if s.Type == "" || strings.HasSuffix(s.Type, "*") {
		return s.Type + s.Name
	}
	return s.Type + " " + s.Name
}

// localsAt returns the edited file's local names that are in scope at an offset, with the nearest first.
func (p *Program) localsAt(offset int) (locals []Symbol) {
	for _, s := range slices.Backward(p.declared[0]) {
		if s.offset <= offset && offset <= s.scopeEnd && s.isLocal() {
			locals = append(locals, s)
		}
	}
	return locals
}

// symbolsAt returns the user's own names that are in scope at an offset. A name comes before any that it hides.
func (p *Program) symbolsAt(offset int) []Symbol {
	return append(p.localsAt(offset), slices.DeleteFunc(slices.Concat(p.declared...), Symbol.isLocal)...)
}

// Completions are the ways to complete the word from Start to End.
type Completions struct {
	Start, End int
	Symbols    []Symbol // The best is the first.
	// Expected means that the choices are worth showing unasked: enough has been typed, and it is not yet a whole name.
	Expected bool
}

// minTyped is how many characters of a name call for its choices.
const minTyped = 2

// Complete returns the choices for the word at the cursor. A choice starts with what has been typed, or else holds it.
func (p *Program) Complete(cursor int) Completions {
	text := p.files[0].Text
	start, end := wordAround(text, cursor)
	typed := text[start:cursor]
	around := tokenBefore(text, cursor)
	inComment := source.IsComment(around.text)

	var candidates []Symbol
	switch {
	case inComment:
		candidates = p.wordsInComment(text[around.offset:start])
	case strings.HasPrefix(around.text, `"`) || typed != "" && !(token{text: typed}).isName():
	default:
		isMember := followsDot(text, start)
		isBeingDeclared := func(s Symbol) bool { return s.offset == start && s.Name == text[start:end] }
		candidates = slices.DeleteFunc(append(p.symbolsAt(start), p.builtIn...), func(s Symbol) bool {
			return (s.Kind == Field) != isMember || isBeingDeclared(s)
		})
	}

	choices := Completions{Start: start, End: end, Symbols: bestMatches(candidates, typed)}
	isUnfinished := len(choices.Symbols) > 0 && choices.Symbols[0].Name != typed
	choices.Expected = isUnfinished && cursor == end && (inComment || len(typed) >= minTyped && !p.declares(start))
	return choices
}

// declares reports whether the name at an offset of the edited file is being declared there.
func (p *Program) declares(offset int) bool {
	return slices.ContainsFunc(p.declared[0], func(s Symbol) bool { return s.offset == offset && s.Type != "" && !isQualifiersAlone(s.Type) })
}

var qualifiers = regexp.MustCompile(`^((__)?(const|constant|global|local|kernel|static|inline|uniform|in|out|\w+_only|read_write|typedef)\b ?)+$`)

// isQualifiersAlone recognises the start of a declaration such as "const flo", in which a type is still to come.
func isQualifiersAlone(typeName string) bool { return qualifiers.MatchString(typeName) }

func followsDot(text string, offset int) bool {
	return strings.HasSuffix(text[:offset], ".") || strings.HasSuffix(text[:offset], "->")
}

// bestMatches keeps the first candidate of each name that fits. Among those that fit equally well, it keeps their order.
func bestMatches(candidates []Symbol, typed string) (matches []Symbol) {
	rank := map[string]int{}
	lowered := strings.ToLower(typed)
	for _, s := range candidates {
		if _, seen := rank[s.Name]; seen {
			continue
		}
		name := strings.ToLower(s.Name)
		fits := []bool{s.Name == typed, strings.HasPrefix(s.Name, typed), strings.HasPrefix(name, lowered), len(typed) > minTyped && strings.Contains(name, lowered)}
		rank[s.Name] = slices.Index(fits, true)
		if rank[s.Name] >= 0 {
			matches = append(matches, s)
		}
	}
	slices.SortStableFunc(matches, func(a, b Symbol) int { return cmp.Compare(rank[a.Name], rank[b.Name]) })
	return matches
}

// Call is the innermost call around the cursor.
type Call struct {
	Start     int      // The offset of the function's name.
	Argument  int      // The argument that the cursor is in, from 0.
	Overloads []Symbol // Those that have such an argument, or all if none has. It is empty if the cursor is in no call.
}

// CallAt returns the innermost call of a known function or macro whose parentheses hold the cursor.
func (p *Program) CallAt(cursor int) Call {
	tokens, _ := splitTokens(p.files[0].Text[:cursor])
	depth := 0
	commas := 0
	for i, t := range slices.Backward(tokens) {
		depth -= t.nesting()
		switch {
		case i == 0 || t.text == ";" || t.text == "{" || t.text == "}":
			return Call{}
		case depth == 0 && t.text == ",":
			commas++
		case depth < 0:
			name := tokens[i-1]
			if overloads := p.overloads(name, commas); overloads != nil && t.text == "(" {
				return Call{Start: name.offset, Argument: commas, Overloads: overloads}
			}
			depth = 0
			commas = 0
		}
	}
	return Call{}
}

func (p *Program) overloads(name token, argument int) (found []Symbol) {
	if p.declares(name.offset) {
		return nil
	}
	for _, s := range append(p.symbolsAt(name.offset), p.builtIn...) {
		isSame := func(other Symbol) bool { return other.Declaration() == s.Declaration() }
		if s.Name == name.text && s.Params != nil && !slices.ContainsFunc(found, isSame) {
			found = append(found, s)
		}
	}
	fitting := slices.DeleteFunc(slices.Clone(found), func(s Symbol) bool { return len(s.Params) <= argument })
	if len(fitting) > 0 {
		return fitting
	}
	return found
}
