package signature

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
)

// The tree has no comments. This file finds a function of the tree in the file that the user wrote, and reads the
// comments beside it.

// token is a comment, a word or a punctuation mark.
type token struct {
	text         string
	line, column int
}

func (t token) isComment() bool { return source.IsComment(t.text) }

func (t token) lastLine() int { return t.line + strings.Count(t.text, "\n") }

// tokenizedFile holds a file's tokens, without its directives and without the branches that the preprocessor has skipped.
type tokenizedFile struct {
	path   string
	tokens []token
}

// readFile splits a file into tokens. taken reports whether the lines of a branch are part of the program.
func readFile(file source.File, taken func(first, last int) bool) tokenizedFile {
	text := source.PlainSpaces(file.Text)
	var kept, pending []token // pending holds the tokens since the last conditional directive
	line := 1
	lineStart := 0
	depth := 0
	inDirective := false
	for at, piece := range source.Tokens(text) {
		switch {
		case piece == "\n":
			inDirective = inDirective && text[at-1] == '\\'
		case inDirective || piece[0] <= ' ' || piece == `\`:
		case piece == "#":
			inDirective = true
			directive, _, _ := strings.Cut(text[at:], "\n")
			if !clc.IsConditional(directive) {
				break
			}
			if len(pending) > 0 && (depth == 0 || taken(pending[0].line, line)) {
				kept = append(kept, pending...)
			}
			pending = pending[:0]
			depth += depthChange(directive)
		default:
			pending = append(pending, token{piece, line, at - lineStart + 1})
		}
		if last := strings.LastIndexByte(piece, '\n'); last >= 0 {
			line += strings.Count(piece, "\n")
			lineStart = at + last + 1
		}
	}
	return tokenizedFile{file.Path, append(kept, pending...)}
}

// depthChange returns 1 for a directive that opens a conditional, and -1 for one that closes it.
func depthChange(directive string) int {
	word := strings.TrimLeft(directive, "# \t")
	switch {
	case strings.HasPrefix(word, "if"):
		return 1
	case strings.HasPrefix(word, "endif"):
		return -1
	}
	return 0
}

// annotatedName is where something is declared, and what the comments beside it say.
type annotatedName struct {
	place string
	notes Notes
}

// declaration is a function's head as the user wrote it.
type declaration struct {
	annotatedName
	params []annotatedName
}

// declarationOf reads the comments beside a function and its parameters. Whatever a macro declares has the place of the
// macro's use.
func (r *treeReader) declarationOf(function *clc.Node) declaration {
	d := declaration{annotatedName: annotatedName{place: r.tree.Position(function.At).Place()}}
	for _, param := range function.Params() {
		d.params = append(d.params, annotatedName{place: r.tree.Position(param.At).Place()})
	}
	file, name := r.locate(function)
	if name < 0 {
		return d
	}

	before := file.tokens[:name]
	d.annotatedName = file.annotate(file.tokens[name], leadingComments(before, r.lineAfterPrevious(function, file.path)))
	groups := splitParameters(parameterList(file.tokens[name+1:], function))
	for i, param := range function.Params() {
		isName := func(t token) bool { return t.text == param.Name }
		at := slices.IndexFunc(groups, func(group []token) bool { return slices.ContainsFunc(group, isName) })
		if at >= 0 {
			d.params[i] = file.annotate(groups[at][slices.IndexFunc(groups[at], isName)], groups[at])
			groups = groups[at+1:]
		}
	}
	return d
}

// annotate describes a name by the comments among some tokens.
func (f tokenizedFile) annotate(name token, tokens []token) annotatedName {
	a := annotatedName{place: fmt.Sprintf("%s:%d", f.path, name.line)}
	for _, t := range tokens {
		if t.isComment() {
			a.notes = a.notes.With(f.path, t.line, t.text)
		}
	}
	return a
}

// locate returns the file that defines a function, and the index of the function's name in it or else of the macro that
// makes the name. The index is -1 if there is neither.
func (r *treeReader) locate(function *clc.Node) (file tokenizedFile, name int) {
	position := r.tree.Position(function.At)
	files := r.tree.Source.Files
	index := slices.IndexFunc(files, func(f source.File) bool { return f.Path == position.Path })
	if index < 0 || strings.Contains(files[index].Text, "#line") {
		return locateByName(files, function.Name)
	}

	file, known := r.files[position.Path]
	if !known {
		file = readFile(files[index], func(first, last int) bool { return r.tree.Reached(position.Path, first, last) })
		r.files[position.Path] = file
	}
	start, _ := slices.BinarySearchFunc(file.tokens, position, func(t token, p clc.Position) int {
		if t.line == p.Line {
			return t.column - p.Column
		}
		return t.line - p.Line
	})

	// The preprocessor moves a name to an earlier line if a comment or a backslash joins the two lines.
	for name = start; name < len(file.tokens) && !slices.Contains([]string{"{", ";"}, file.tokens[name].text); name++ {
		if file.tokens[name].text == function.Name {
			return file, name
		}
	}
	if start < len(file.tokens) && file.tokens[start].line == position.Line {
		return file, start
	}
	return file, -1
}

// locateByName finds the first definition of a function in a program whose own #line directives hide its position.
func locateByName(files []source.File, function string) (file tokenizedFile, name int) {
	for _, candidate := range files {
		file = readFile(candidate, func(int, int) bool { return true })
		for name, t := range file.tokens {
			if t.text == function && textAt(file.tokens, name+1) == "(" && opensBody(file.tokens[name:]) {
				return file, name
			}
		}
	}
	return file, -1
}

func opensBody(tokens []token) bool {
	return textAt(tokens, slices.IndexFunc(tokens, func(t token) bool { return t.text == "{" || t.text == ";" })) == "{"
}

// lineAfterPrevious returns the line after the declaration that comes before a function, or 0 if that is in another file.
func (r *treeReader) lineAfterPrevious(function *clc.Node, path string) int {
	i := slices.Index(r.tree.Decls, function)
	if i < 1 {
		return 0
	}
	if end := r.tree.Position(r.tree.Decls[i-1].End - 1); end.Path == path {
		return min(end.Line+1, r.tree.Position(function.Begin).Line)
	}
	return 0
}

// leadingComments returns the last unbroken run of comments before a function's name. Code above firstLine belongs to an
// earlier declaration, even if it is a macro that hides the declaration's end.
func leadingComments(before []token, firstLine int) (run []token) {
	for _, t := range slices.Backward(before) {
		if t.isComment() {
			if len(run) > 0 && t.lastLine()+1 < run[len(run)-1].line {
				break
			}
			run = append(run, t)
		} else if t.text == ";" || t.text == "}" || t.line < firstLine {
			break
		}
	}
	slices.Reverse(run)
	return run
}

// parameterList returns the tokens in the first parentheses that name one of a function's parameters, followed by the
// comments on the line where those parentheses close.
func parameterList(tokens []token, function *clc.Node) []token {
	namesParam := func(t token) bool {
		return slices.ContainsFunc(function.Params(), func(param *clc.Node) bool { return param.Name == t.text })
	}
	for open := 0; open < len(tokens) && tokens[open].text != "{" && tokens[open].text != ";"; open++ {
		if tokens[open].text != "(" {
			continue
		}
		end := closing(tokens, open)
		if list := tokens[open+1 : end]; end < len(tokens) && slices.ContainsFunc(list, namesParam) {
			return slices.Concat(list, trailingComments(tokens[end:]))
		}
		open = end
	}
	return nil
}

// trailingComments returns the comments on the line of the first token, up to the first token in the function's body.
func trailingComments(tokens []token) (comments []token) {
	for i, t := range tokens {
		if t.line > tokens[0].line || textAt(tokens, i-2) == "{" {
			break
		}
		if t.isComment() {
			comments = append(comments, t)
		}
	}
	return comments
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
			for next < len(list) && list[next].isComment() && list[next].line == t.line {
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

// closing returns the index of the parenthesis that closes tokens[open], or len(tokens).
func closing(tokens []token, open int) int {
	depth := 0
	for i := open; i < len(tokens); i++ {
		switch tokens[i].text {
		case "(":
			depth++
		case ")":
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return len(tokens)
}

// textAt returns the text of tokens[i], or "" outside the slice.
func textAt(tokens []token, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i].text
}
