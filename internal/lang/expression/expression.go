// Package expression puts the debugger's expressions into a program: probes, the conditions of breakpoints, and watches.
//
// An expression is inserted into the preprocessed text as a marker, and clang parses the text again. So the expression gets the
// types, the macros and the error messages that it would get in the user's file. Package instrument finds the markers with
// [Marker], and replaces them by code that stores their values.
package expression

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
)

// Expression is an expression in OpenCL C, or in GLSL for the translation of a shader, with the line that gives it its scope and its macros.
type Expression struct {
	Text string
	Path string // as in source.File
	Line int
}

// maxLength limits the text of an expression.
const maxLength = 4096

func (e Expression) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", e.Path, e.Line, fmt.Errorf(format, args...))
}

// Probe returns a program in which a marker takes the expression's value just after its line, wherever the kernel runs that line.
func Probe(tree *clc.Tree, kernel string, e Expression) (*clc.Tree, error) {
	edited, err := insertOne(tree, kernel, e, placesAfter, markerText)
	if err != nil {
		return nil, err
	}
	if t := firstValue(edited, 0).Type; !t.IsNumber() {
		return nil, e.errorf("%s is %s, and only a number or a vector can be shown as a picture", e.Text, describeType(t))
	}
	return edited, nil
}

// Condition returns a program in which a marker is reached just before the expression's line, if the expression holds there.
func Condition(tree *clc.Tree, kernel string, e Expression) (*clc.Tree, error) {
	guarded := func(index int, text string) string {
		return fmt.Sprintf("__extension__ ({ if (%s) %s; (void)0; })", text, markerText(index, "1"))
	}
	// The condition is first tried as a watch, which tests it for side effects.
	watched, err := insertOne(tree, kernel, e, placesBefore, markerText)
	if err != nil {
		return nil, err
	}
	if t := firstValue(watched, 0).Type; t.Kind == clc.Vector {
		return nil, e.errorf("%s is a vector; write any(...) or all(...) around it", e.Text)
	}
	return insertOne(tree, kernel, e, placesBefore, guarded)
}

// Watches returns a program in which a marker takes each expression's value before every step that has its variables in scope.
// The markers have the expressions' indices. An expression that cannot be watched is left out, and has an error.
func Watches(tree *clc.Tree, kernel string, watches []Expression) (*clc.Tree, []error, error) {
	problems := make([]error, len(watches))
	var edits []source.Edit
	edited := tree
	for i, e := range watches {
		more, err := insertion(tree, kernel, e, placesInScope, func(text string) string { return markerText(i, text) })
		if err != nil {
			problems[i] = err
			continue
		}
		withWatch, err := reparse(tree, slices.Concat(edits, more))
		if err != nil {
			return nil, nil, err
		}
		problems[i] = validate(withWatch, i, e)
		if problems[i] == nil {
			edits = append(edits, more...)
			edited = withWatch
		}
	}
	return edited, problems, nil
}

func insertOne(tree *clc.Tree, kernel string, e Expression, find placeFinder, marker func(index int, text string) string) (*clc.Tree, error) {
	edits, err := insertion(tree, kernel, e, find, func(text string) string { return marker(0, text) })
	if err != nil {
		return nil, err
	}
	edited, err := reparse(tree, edits)
	if err != nil {
		return nil, err
	}
	return edited, validate(edited, 0, e)
}

// insertion returns the edits that put an expression's markers at the places that find chooses.
func insertion(tree *clc.Tree, kernel string, e Expression, find placeFinder, marker func(text string) string) (edits []source.Edit, err error) {
	text, err := oneExpression(e.Text)
	if err != nil {
		return nil, e.errorf("%w", err)
	}
	lines, err := findLine(tree, kernel, e)
	if err != nil {
		return nil, err
	}
	text, err = tree.Expand(text, lines[0].offset(), macrosFor(tree, lines[0].function))
	if err == nil {
		text, err = oneExpression(text)
	}
	if err != nil {
		return nil, e.errorf("%s: %w", e.Text, err)
	}
	if tree.IsTranslation() {
		text = fromGLSL(tree, lines[0].function, text)
	}

	for _, line := range lines {
		for _, p := range find(line, namesIn(text)) {
			edits = append(edits, p.edits(tree, marker(text))...)
		}
	}
	if edits == nil {
		return nil, e.errorf("no statement starts on this line")
	}
	return edits, nil
}

func reparse(tree *clc.Tree, edits []source.Edit) (*clc.Tree, error) {
	return tree.Reparse(clc.WithoutLoopHints(source.Splice(tree.Text, 0, len(tree.Text), edits)))
}

var character = regexp.MustCompile(`^'([^'\\\r\n]|\\[^\r\n])+'$`)

// oneExpression returns the text on one line and without comments. It refuses text that would not stay inside its parentheses.
func oneExpression(text string) (string, error) {
	if len(text) > maxLength {
		return "", fmt.Errorf("the expression is past the limit of %d bytes", maxLength)
	}
	var kept strings.Builder
	var open []byte
	for _, token := range source.Tokens(text) {
		opening := strings.Index("([{", token)
		switch {
		case token[0] <= ' ' || source.IsComment(token):
			token = " "
		case token == ";" || token == "#" || token == `\` || token == "_Pragma" || token[0] == '"':
			return "", fmt.Errorf("%s is not one expression, because it holds %s", text, token)
		case token[0] == '\'' && !character.MatchString(token):
			return "", fmt.Errorf("%s has a quote that is not closed", text)
		case opening >= 0:
			open = append(open, ")]}"[opening])
		case len(open) > 0 && token[0] == open[len(open)-1]:
			open = open[:len(open)-1]
		case token == ")" || token == "]" || token == "}":
			return "", fmt.Errorf("the brackets of %s do not match", text)
		}
		kept.WriteString(token)
	}
	if len(open) > 0 {
		return "", fmt.Errorf("the brackets of %s do not match", text)
	}
	if strings.TrimSpace(kept.String()) == "" {
		return "", errors.New("the expression is empty")
	}
	return strings.TrimSpace(kept.String()), nil
}

// name matches a name with what comes before it, if that makes it a member.
var name = regexp.MustCompile(`(\.|->)?\s*\b([A-Za-z_]\w*)`)

// namesIn returns the words of an expression that may be variables.
func namesIn(text string) (names []string) {
	for _, match := range name.FindAllStringSubmatch(text, -1) {
		if match[1] == "" {
			names = append(names, match[2])
		}
	}
	return names
}

const markerPrefix = `"kernelscope marker `

// markerText returns an expression of type void that holds a string with the index, and then the user's expression.
func markerText(index int, text string) string {
	return fmt.Sprintf(`(void)(%s%d", (%s))`, markerPrefix, index, text)
}

// Marker reports whether a node is a marker, and returns its index and the user's expression.
func Marker(tree *clc.Tree, n *clc.Node) (index int, value *clc.Node, ok bool) {
	if n.Kind != clc.CStyleCastExpr || n.Op != "ToVoid" {
		return 0, nil, false
	}
	pair := n.Children[0].Bare()
	if pair.Op != "," || pair.Children[0].Bare().Kind != clc.StringLiteral {
		return 0, nil, false
	}
	number, ok := strings.CutPrefix(tree.TextOf(pair.Children[0]), markerPrefix)
	index, _ = strconv.Atoi(strings.TrimSuffix(number, `"`))
	return index, pair.Children[1], ok
}

// valuesOf returns the user's expression in each marker with the given index.
func valuesOf(tree *clc.Tree, index int) (values []*clc.Node) {
	for _, f := range tree.Functions() {
		for n := range f.Walk() {
			if i, value, ok := Marker(tree, n); ok && i == index {
				values = append(values, value)
			}
		}
	}
	return values
}

func firstValue(tree *clc.Tree, index int) *clc.Node { return valuesOf(tree, index)[0] }

var firstError = regexp.MustCompile(`error: (.*)`)

// refusedByMarker starts clang's error about a value that cannot follow the marker's string and comma.
const refusedByMarker = "invalid operands to binary expression ('__constant char"

// validate refuses an expression that has not compiled, that has no value, or that changes something.
func validate(edited *clc.Tree, index int, e Expression) error {
	values := valuesOf(edited, index)
	if edited.Failed || len(values) == 0 {
		cause := "it is not an expression"
		if match := firstError.FindStringSubmatch(edited.Log); match != nil {
			cause = edited.Source.RestoreNames(match[1])
		}
		if strings.HasPrefix(cause, refusedByMarker) {
			return e.errorf("%s is an image or a sampler, and has no value to show", e.Text)
		}
		return e.errorf("%s does not compile here: %s", e.Text, cause)
	}

	for _, value := range values {
		if value.Type.Kind == clc.Opaque {
			return e.errorf("%s is %s, and has no value to show", e.Text, describeType(value.Type))
		}
		if value.Type.String() != values[0].Type.String() {
			return e.errorf("%s has several types, because the line is included more than once", e.Text)
		}
		if effect := sideEffect(value); effect != "" {
			return e.errorf("%s has side effects, because it %s", e.Text, effect)
		}
		if slices.Contains(clc.Reachable(calledBy(value)...), value.Function()) {
			return e.errorf("%s calls the function that the line is in, and OpenCL C has no recursion", e.Text)
		}
	}
	return nil
}

func describeType(t *clc.Type) string {
	switch t.Kind {
	case clc.Pointer:
		return "a pointer or an array"
	case clc.Struct:
		return "a struct"
	}
	return "of type " + t.Name
}
