package clc

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// loopHint matches a request to the compiler about the loop that follows it.
var loopHint = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*pragma[ \t]+(unroll|nounroll|clang[ \t]+loop)\b.*$|` +
	`__attribute__\s*\(\(\s*opencl_unroll_hint\s*(\([^;{]*?\))?\s*\)\)`)

// WithoutLoopHints removes the hints to unroll from preprocessed text, so that statements can be put before its loops.
func WithoutLoopHints(text string) string {
	return loopHint.ReplaceAllStringFunc(text, func(hint string) string { return strings.Repeat("\n", strings.Count(hint, "\n")) })
}

// Reparse returns the tree of other preprocessed text, which must keep the #line directives and the lines of this tree's text.
func (t *Tree) Reparse(text string) (*Tree, error) {
	parser, err := takeClang(t.device.parseArgs())
	if err != nil {
		return nil, err
	}
	defer startSparesSoon(t.device)

	edited := Tree{Source: t.Source, Text: text, Unknown: t.Unknown, device: t.device, reached: t.reached}
	edited.indexText()
	return edited.parsedBy(parser, t.device)
}

// expansionMark comes before and after the text that Expand has the preprocessor work on.
const expansionMark = "kernelscope_expansion"

// Expand replaces the macros in one line of text, as they are defined at an offset in the tree. For a translation those are
// the shader's macros. moreMacros holds further #define lines, which the program's own override.
func (t *Tree) Expand(text string, offset int, moreMacros string) (string, error) {
	at := t.Position(offset)
	before, found := t.Source.Original().TextBefore(at.Path, at.Line)
	if !found {
		return text, nil
	}
	defer startSparesSoon(t.device)

	// The rest of the program is cut off, so clang complains of any #if that is still open. That does no harm.
	marked := t.Source.Edited(fmt.Sprintf("%s%s\n%s %s %[3]s\n", moreMacros, before, expansionMark, text))
	preprocessed, err := preprocess(marked, t.device)
	if err != nil {
		return "", err
	}
	parts := strings.Split(preprocessed.Text, expansionMark)
	if len(parts) != 3 || strings.Contains(parts[1], "\n") {
		return "", errors.New("its macros cannot be expanded here")
	}
	return strings.TrimSpace(parts[1]), nil
}
