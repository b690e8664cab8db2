package shader

import (
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/signature"
)

// declarations knows where in a text the uniforms and functions are declared. SPIR-V has neither the order of the uniforms nor
// their comments.
type declarations struct {
	text *Text
	// named is keyed by a name, which for a member comes after its struct's or block's name and a dot.
	named     map[string]declaration
	functions map[string]int // the line of each function's definition
	firstCode int            // the first line that has code
}

// declaration is the lines of one declared name. If a statement declares several, only the first name has the statement's start.
type declaration struct {
	first, line, last int
	order             int
	isBool            bool
}

// findDeclarations reads code that has the same lines as the text. Code that has been preprocessed gives the best result.
func findDeclarations(text *Text, code string) *declarations {
	d := &declarations{text: text, named: map[string]declaration{}, functions: map[string]int{}}
	tokens := codeTokens(code)
	if at := slices.IndexFunc(tokens, func(t token) bool { return !text.isGenerated(t.line) }); at >= 0 {
		d.firstCode = tokens[at].line
	}
	d.readStatements(tokens, "")
	return d
}

// readStatements records the names that tokens declare: the members of an owner, or without an owner the global names.
func (d *declarations) readStatements(tokens []token, owner string) {
	start := 0      // of the statement
	declarator := 0 // the start of the present declarator
	name := -1
	for i := 0; i < len(tokens); i++ {
		mark := tokens[i].text
		if name < 0 && i > declarator && isOneOf(mark, "[=,;") && !isTypeOf(tokens, i) {
			name = i - 1
		}
		switch mark {
		case "(", "[":
			i = closing(tokens, i)
		case "{":
			end := closing(tokens, i)
			isFunction := d.readBraces(tokens[start:i], tokens[i+1:end], name >= 0)
			i = end
			if isFunction {
				start = end + 1
				declarator = start
			}
		case ",", ";":
			if name >= declarator {
				isBool := slices.ContainsFunc(tokens[start:name], func(t token) bool { return t.text == "bool" || strings.HasPrefix(t.text, "bvec") })
				d.add(owner, tokens[name].text, declaration{first: tokens[declarator].line, line: tokens[name].line, last: tokens[i].line, isBool: isBool})
			}
			name = -1
			declarator = i + 1
			if mark == ";" {
				start = declarator
			}
		}
	}
}

// isTypeOf reports whether the token with an index opens the length in a type, as in "float[3] taps".
func isTypeOf(tokens []token, bracket int) bool {
	after := closing(tokens, bracket) + 1
	return tokens[bracket].text == "[" && after < len(tokens) && word.MatchString(tokens[after].text)
}

// readBraces records a function, a struct or a block, given the tokens before its braces and those between them.
func (d *declarations) readBraces(head, body []token, isInitializer bool) (isFunction bool) {
	if len(head) == 0 || isInitializer {
		return false
	}
	last := head[len(head)-1]
	if last.text == ")" {
		open := slices.IndexFunc(head, func(t token) bool { return t.text == "(" })
		if open > 0 {
			d.functions[head[open-1].text] = head[0].line
		}
		return true
	}
	d.add("", last.text, declaration{first: head[0].line, line: last.line, last: last.line})
	if !slices.ContainsFunc(body, func(t token) bool { return t.text == "{" }) { // GLSL has no nested definitions.
		d.readStatements(body, last.text)
	}
	return false
}

func (d *declarations) add(owner, name string, found declaration) {
	key := owner + "." + name
	if _, known := d.named[key]; !known {
		found.order = len(d.named)
		d.named[key] = found
	}
}

// describe gives a uniform the place and the comments of a declaration: that of a block if one is named, and otherwise that
// of a name within its owner. It returns the declaration's position among all of them. The declarations may be nil.
func (d *declarations) describe(u *Uniform, block, owner, name string) (order int) {
	if d == nil {
		return 0
	}
	found, known := d.named[owner+"."+name]
	if blockFound, isBlock := d.named["."+block]; isBlock {
		found = blockFound
		known = true
	}
	if !known {
		return len(d.named)
	}
	u.Place = d.text.place(found.line)
	u.Notes = d.notes(found.first, found.last)
	u.declaredBool = found.isBool
	return found.order
}

// notes reads the comments on some lines, and the run of comments just above them.
func (d *declarations) notes(first, last int) (notes signature.Notes) {
	for above := first - 1; above > 1; above-- {
		line := d.text.line(above)
		if strings.TrimSpace(line.code) != "" || line.file != d.text.line(first).file {
			break
		}
		if line.comments != nil {
			if above+strings.Count(line.comments[len(line.comments)-1], "\n") < first-1 {
				break
			}
			first = above
		}
	}

	for number := first; number <= last; number++ {
		notes = d.withComments(notes, number)
	}
	return notes
}

func (d *declarations) withComments(notes signature.Notes, number int) signature.Notes {
	line := d.text.line(number)
	for _, comment := range line.comments {
		if d.text.isGenerated(number) {
			notes = notes.With(d.text.files[0].Path, 1, comment)
		} else {
			notes = notes.With(d.text.files[line.file].Path, line.row, comment)
		}
	}
	return notes
}

// entryNotes reads the comments above the shader's entry, or else those at the top of the file.
func (d *declarations) entryNotes(entry string) signature.Notes {
	line := d.functions[entry]
	notes := d.notes(line, line)
	if notes.Help != "" || notes.Tags != nil {
		return notes
	}

	next := 0 // the line after the comments so far
	for number := 2; number < d.firstCode && (next == 0 || number <= next); number++ {
		if comments := d.text.line(number).comments; comments != nil && !d.text.isGenerated(number) {
			notes = d.withComments(notes, number)
			next = number + strings.Count(comments[len(comments)-1], "\n") + 1
		}
	}
	for _, found := range d.named {
		if found.first == next { // The comments belong to the first uniform.
			return signature.Notes{}
		}
	}
	return notes
}
