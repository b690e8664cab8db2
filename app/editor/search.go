package editor

import (
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// Search is what the user is looking for.
type Search struct {
	Text      string
	MatchCase bool
	WholeWord bool
}

// Span is a range of bytes in a text, without End.
type Span struct{ Start, End int }

// Matches returns the places of the search's text, in order. They do not overlap.
func (s Search) Matches(text string) (matches []Span) {
	pattern := regexp.QuoteMeta(s.Text)
	if !s.MatchCase {
		pattern = "(?i)" + pattern
	}
	compiled, err := regexp.Compile(pattern)
	if s.Text == "" || err != nil {
		return nil
	}

	splitsWord := func(offset int) bool {
		return offset > 0 && offset < len(text) && source.InWord(rune(text[offset-1])) && source.InWord(rune(text[offset]))
	}
	for _, match := range compiled.FindAllStringIndex(text, -1) {
		if !s.WholeWord || !splitsWord(match[0]) && !splitsWord(match[1]) {
			matches = append(matches, Span{match[0], match[1]})
		}
	}
	return matches
}

// FirstFrom returns the index of the first match that starts at an offset or later. It wraps around to the first of all.
func FirstFrom(matches []Span, offset int) int {
	return max(slices.IndexFunc(matches, func(match Span) bool { return match.Start >= offset }), 0)
}

// ReplaceAll returns the single edit that replaces all the matches, of which there must be at least one.
func ReplaceAll(text string, matches []Span, replacement string) (replaced Span, with string) {
	replaced = Span{matches[0].Start, matches[0].Start}
	var edited strings.Builder
	for _, match := range matches {
		edited.WriteString(text[replaced.End:match.Start])
		edited.WriteString(replacement)
		replaced.End = match.End
	}
	return replaced, edited.String()
}
