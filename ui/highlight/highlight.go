// Package highlight classifies OpenCL C and GLSL for syntax colouring.
//
// [Classify] gives a [Kind] to each column of each line, as a text with a monospaced font lies on the screen.
package highlight

import (
	"regexp"
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// TabSize is the number of columns between tab stops.
const TabSize = 4

// Kind is the kind of a token.
type Kind uint8

// The kinds of text that have a colour of their own.
const (
	Plain Kind = iota
	Keyword
	Type
	BuiltIn // The name of a built-in function, where it is called.
	Number  // A number or a built-in constant.
	String
	Comment
	Annotation // A tag such as @range in a comment.
	Directive
	Punctuation
)

var annotationPattern = regexp.MustCompile(`@\w+`)

// ColumnAfter returns the column at which a text ends if it starts at that column. The text must be a single line.
func ColumnAfter(text string, column int) int {
	for _, r := range text {
		column++
		if r == '\t' {
			column = (column + TabSize - 1) / TabSize * TabSize
		}
	}
	return column
}

// OffsetOfColumn returns the offset of the character in a column of a line, or the line's length if the line ends before that.
func OffsetOfColumn(line string, column int) int {
	end := 0
	for offset, r := range line {
		end = ColumnAfter(string(r), end)
		if end > column {
			return offset
		}
	}
	return len(line)
}

// Classify returns the kind of each column of each line. The path chooses the language, or else the text does.
func Classify(path, text string) [][]Kind {
	words := openCLWords
	if source.LanguageOf(path, text) == source.GLSL {
		words = glslWords
	}

	lines := grid{nil}
	cache := map[string]Kind{}
	previous := ""
	previousKind := Plain
	for offset, token := range source.Tokens(text) {
		kind, cached := cache[token]
		if !cached {
			kind = kindOf(token, words())
			cache[token] = kind
		}

		// Some tokens take their kind from their neighbours. A number with a decimal point comes as several tokens.
		rest := text[offset+len(token):]
		isDecimalPoint := token == "." && (previousKind == Number || startsWithDigit(rest))
		isFraction := previous == "." && previousKind == Number
		switch {
		case previous == "#":
			kind = Directive
		case isDecimalPoint || isFraction:
			kind = Number
		case kind == BuiltIn && !strings.HasPrefix(strings.TrimLeft(rest, " "), "("):
			kind = Plain
		}

		if kind == Comment {
			lines.addComment(token)
		} else {
			lines.add(token, kind)
		}
		previous = token
		previousKind = kind
	}
	return lines
}

// kindOf returns the kind that a token has by itself.
func kindOf(token string, words []wordClass) Kind {
	first := token[0]
	switch {
	case strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*"):
		return Comment
	case first == '"' || first == '\'':
		return String
	case startsWithDigit(token):
		return Number
	case first == '#':
		return Directive
	case !source.InWord(rune(first)):
		return Punctuation
	}

	for _, class := range words {
		if class.pattern.MatchString(token) {
			return class.kind
		}
	}
	return Plain
}

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

// grid holds the kinds by line and column. It always has at least one line.
type grid [][]Kind

// add appends the columns of a text, which may have several lines.
func (g *grid) add(text string, kind Kind) {
	for _, r := range text {
		if r == '\n' {
			*g = append(*g, nil)
			continue
		}
		line := &(*g)[len(*g)-1]
		end := ColumnAfter(string(r), len(*line))
		for len(*line) < end {
			*line = append(*line, kind)
		}
	}
}

// addComment appends a comment, in which the annotations get a kind of their own.
func (g *grid) addComment(comment string) {
	done := 0
	for _, match := range annotationPattern.FindAllStringIndex(comment, -1) {
		g.add(comment[done:match[0]], Comment)
		g.add(comment[match[0]:match[1]], Annotation)
		done = match[1]
	}
	g.add(comment[done:], Comment)
}
