package clc

import (
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// Position is a place in one of the files that the user wrote.
type Position struct {
	Path         string
	Line, Column int // from 1; the column counts bytes, and is zero in a translation
	// Text is the line as the user wrote it.
	Text string
}

// Place returns the position as FILE:LINE.
func (p Position) Place() string { return fmt.Sprintf("%s:%d", p.Path, p.Line) }

// preprocessedLine says where a line of the preprocessed text comes from.
type preprocessedLine struct {
	begin, end int
	path       string
	number     int
	written    string
}

var lineDirective = regexp.MustCompile(`^#line (\d+) "(.*)"`)

// indexText finds the origin of each line of the text, and makes the copy of the text that has only code.
func (t *Tree) indexText() {
	code := []byte(t.Text)
	files := map[string][]string{}
	for _, file := range t.Source.Files {
		files[file.Path] = strings.Split(source.PlainSpaces(file.Text), "\n")
	}

	next := preprocessedLine{path: t.Source.Name(), number: 1}
	for text := range strings.Lines(t.Text) {
		line := next
		line.end = line.begin + len(text)
		if written := files[line.path]; line.number >= 1 && line.number <= len(written) {
			line.written = written[line.number-1]
		}
		t.lines = append(t.lines, line)
		next.begin = line.end
		next.number++

		if match := lineDirective.FindStringSubmatch(text); match != nil {
			next.number, _ = strconv.Atoi(match[1])
			next.path = t.Source.RestoreNames(match[2])
		}
		blankLine(code[line.begin:line.end])
	}
	t.code = string(code)
	if t.IsTranslation() {
		t.indexShaderWords()
	}
}

// Paths returns the paths of the files that the text comes from, with any headers that clang has included.
func (t *Tree) Paths() (paths []string) {
	for _, line := range t.lines {
		if !slices.Contains(paths, line.path) {
			paths = append(paths, line.path)
		}
	}
	return paths
}

// blankLine overwrites a directive, or the contents of the literals in a line of code, with spaces.
func blankLine(line []byte) {
	text := strings.TrimSuffix(string(line), "\n")
	if strings.HasPrefix(strings.TrimSpace(text), "#") {
		copy(line, strings.Repeat(" ", len(text)))
	} else if strings.ContainsAny(text, `"'`) {
		for at, token := range source.Tokens(text) {
			if len(token) > 2 && (token[0] == '"' || token[0] == '\'') {
				copy(line[at+1:], strings.Repeat(" ", len(token)-2))
			}
		}
	}
}

// After returns the offset after the next token if that token is the given mark, and otherwise the offset as it is.
func (t *Tree) After(offset int, mark byte) int {
	rest := strings.TrimLeft(t.code[offset:], " \t\n")
	if rest != "" && rest[0] == mark {
		return len(t.code) - len(rest) + 1
	}
	return offset
}

// Parens returns the offsets just inside the first pair of parentheses that opens at or after an offset.
func (t *Tree) Parens(offset int) (begin, end int) {
	depth := 0
	for end = offset; end < len(t.code); end++ {
		switch t.code[end] {
		case '(':
			depth++
			if depth == 1 {
				begin = end + 1
			}
		case ')':
			depth = max(depth-1, 0)
			if depth == 0 && begin > 0 {
				return begin, end
			}
		}
	}
	return end, end
}

// NextSeparator returns the offset of the next comma, semicolon or closing parenthesis that is outside any brackets. From the end
// of a declaration, it skips the declaration's attributes.
func (t *Tree) NextSeparator(offset int) int {
	for depth := 0; offset < len(t.code); offset++ {
		mark := t.code[offset]
		switch {
		case depth == 0 && strings.IndexByte(",;)", mark) >= 0:
			return offset
		case mark == '(' || mark == '[':
			depth++
		case mark == ')' || mark == ']':
			depth--
		}
	}
	return offset
}

// Position returns the place in the user's files that an offset in Text comes from. For the text of a macro, that is the
// place where the macro is used.
func (t *Tree) Position(offset int) Position {
	if len(t.lines) == 0 {
		return Position{Path: t.Source.Name(), Line: 1, Column: 1}
	}
	line := t.lineAt(offset)
	if t.IsTranslation() {
		return Position{Path: line.path, Line: line.number, Text: line.written}
	}
	column := writtenColumn(t.Text[line.begin:line.end], offset-line.begin, line.written)
	return Position{Path: line.path, Line: line.number, Column: column + 1, Text: line.written}
}

// LineAt is like Position without the column, and is much quicker.
func (t *Tree) LineAt(offset int) (path string, number int) {
	line := t.lineAt(offset)
	return line.path, line.number
}

func (t *Tree) lineAt(offset int) preprocessedLine {
	return t.lines[sort.Search(len(t.lines)-1, func(i int) bool { return t.lines[i].end > offset })]
}

type lineToken struct {
	at   int
	text string
}

func lineTokens(line string) (tokens []lineToken) {
	for at, text := range source.Tokens(line) {
		if text[0] > ' ' && !strings.HasPrefix(text, "//") && !strings.HasPrefix(text, "/*") {
			tokens = append(tokens, lineToken{at, text})
		}
	}
	return tokens
}

// writtenColumn maps an offset in a preprocessed line to an offset in the line as it was written. The preprocessor keeps the
// column of the first token only, so the tokens of the two lines are matched up. A token that has no match comes from a macro.
func writtenColumn(expandedLine string, offset int, writtenLine string) int {
	const maxLength = 2000 // Matching takes time for each token, and a line of generated code may have thousands.
	if len(expandedLine) > maxLength || len(writtenLine) > maxLength {
		return len(writtenLine) - len(strings.TrimLeft(writtenLine, " \t"))
	}
	expanded := lineTokens(expandedLine)
	written := lineTokens(writtenLine)
	index := slices.IndexFunc(expanded, func(t lineToken) bool { return t.at+len(t.text) > offset })
	if index < 0 || written == nil {
		return 0
	}
	for i := range expanded {
		expanded[i].text = source.WithoutPrefixes(expanded[i].text)
	}

	// Match from both ends. What lies between is the text of macros.
	same := 0
	for same < min(len(expanded), len(written)) && expanded[same].text == written[same].text {
		same++
	}
	if index < same {
		return written[index].at
	}
	fromEnd := len(expanded) - index
	sameText := func(a, b lineToken) bool { return a.text == b.text }
	if start := len(written) - fromEnd; start >= same && slices.EqualFunc(expanded[index:], written[start:], sameText) {
		return written[start].at
	}

	// Between two macros, a name is found by counting its uses.
	isSought := func(t lineToken) bool { return t.text == expanded[index].text }
	uses := slices.DeleteFunc(slices.Clone(expanded), func(t lineToken) bool { return !isSought(t) })
	candidates := slices.DeleteFunc(slices.Clone(written), func(t lineToken) bool { return !isSought(t) })
	if len(uses) == len(candidates) {
		return candidates[slices.Index(uses, expanded[index])].at
	}
	return written[min(same, len(written)-1)].at
}
