package signature

import (
	"regexp"
	"slices"
	"strings"
)

// Row is a part of a pointer's index that could be a row number times a row length.
type Row struct {
	Along   BoundAxis // BoundsX or BoundsY if the row number comes from that dimension of the global ID
	Shifted bool      // something is added to the row number, so the kernel reaches other rows than its own
	Length  string    // the row length as it is written
	Terms   []string  // the terms whose sum is the length: names, LaunchWidth, or "" for anything else
}

// LaunchWidth is the term for the launch's size in dimension 0.
const LaunchWidth = "get_global_size(0)"

// indexWalk descends into an index through sums, products and variables. It does not enter calls, which might clamp.
type indexWalk struct {
	values      map[string][]token
	dependsOnID nameSet
	sole        map[string][]token // see soleValue
	seen        map[string]bool
	rows        []Row
}

// rows returns the row terms in the pointer's indices. It also reports whether a loop reads the pointer with no test
// or clamp that could keep it inside the picture.
func (use pointerUse) rows() (rows []Row, unguarded bool) {
	w := indexWalk{values: use.values, dependsOnID: use.dependsOnID, sole: map[string][]token{}, seen: map[string]bool{}}
	index := subscripts(use.code, use.names...)
	for _, sum := range split(index, ";") {
		w.sum(sum)
	}
	clamps := containsAny(withDefinitions(index, w.values), "?", "%", "&", "clamp", "min", "max", "select")
	return w.rows, containsAny(use.code, "for") && !clamps && !use.guarded()
}

func (w *indexWalk) sum(sum []token) {
	for _, term := range split(sum, "+", "-") {
		factors := split(term, "*")
		w.product(factors)
		for _, factor := range factors {
			w.factor(factor)
		}
	}
}

func (w *indexWalk) factor(factor []token) {
	name := textAt(factor, 0)
	switch {
	case len(factor) == 1 && !w.seen[name]:
		w.seen[name] = true
		for _, value := range split(w.values[name], ";") {
			if len(value) > 2 && value[0].text == name && value[1].text == "+" { // The variable steps from row to row.
				w.addRow(Row{Shifted: true}, value[2:])
			}
			w.sum(value)
		}
	case name == "(" && closing(factor, 0) == len(factor)-1:
		w.sum(unwrap(factor))
	case (name == "mad24" || name == "mul24") && textAt(factor, 1) == "(" && closing(factor, 1) == len(factor)-1:
		arguments := split(unwrap(factor[1:]), ",")
		w.product(arguments[:min(2, len(arguments))])
		for _, argument := range arguments {
			w.sum(argument)
		}
	}
}

func (w *indexWalk) product(factors [][]token) {
	for _, number := range factors {
		if !w.dependsOnID.anyIn(number) {
			continue
		}
		var row Row
		terms := split(unwrap(number), "+")
		for _, term := range terms {
			if along := slices.Index([]string{"get_global_id(0)", "get_global_id(1)"}, formatExpression(w.valueOf(term))); along >= 0 {
				row = Row{Along: BoundsX + BoundAxis(along), Shifted: len(terms) > 1}
			}
		}
		for _, length := range factors {
			w.addRow(row, length)
		}
	}
}

func (w *indexWalk) addRow(row Row, length []token) {
	length = w.valueOf(length)
	if w.dependsOnID.anyIn(length) {
		return
	}
	row.Length = formatExpression(length)
	for _, term := range split(length, "+") {
		text := formatExpression(w.valueOf(term))
		if text != LaunchWidth && len(w.valueOf(term)) != 1 {
			text = ""
		}
		row.Terms = append(row.Terms, text)
	}
	w.rows = append(w.rows, row)
}

// valueOf replaces a variable that only ever gets one expression with that expression.
func (w *indexWalk) valueOf(operand []token) []token {
	for range 4 { // The loop is bounded because assignments may form a cycle.
		operand = unwrap(operand)
		if len(operand) != 1 {
			break
		}
		value := w.soleValue(operand[0].text)
		if value == nil {
			break
		}
		operand = value
	}
	return operand
}

// soleValue returns the expression that is assigned to a variable, or nil if there are several different ones.
func (w *indexWalk) soleValue(name string) []token {
	if _, known := w.sole[name]; !known {
		values := split(w.values[name], ";")
		w.sole[name] = nil
		if len(values) > 0 && !slices.ContainsFunc(values, func(v []token) bool { return !slices.Equal(words(v), words(values[0])) }) {
			w.sole[name] = values[0]
		}
	}
	return w.sole[name]
}

// guarded reports whether the code could keep a row inside the picture. A plain test against the width cannot.
func (use pointerUse) guarded() bool {
	code := use.code
	for i, t := range code {
		switch {
		case t.text == "get_global_size" && !isNumber(textAt(code, i+2), "0"), t.text == "?" && containsAny(expression(code, i+1), use.names...):
			return true
		case (t.text == "if" || t.text == "while" || t.text == "for") && textAt(code, i+1) == "(":
			test := code[i+2 : closing(code, i+1)]
			plain := strings.HasSuffix(strings.ToLower(formatExpression(test)), "width") && !containsAny(test, "&", "|")
			if !plain && use.dependsOnID.anyIn(test) {
				return true
			}
		}
	}
	return false
}

// split splits code at the marks that stand outside brackets, and leaves out empty parts.
func split(code []token, marks ...string) (parts [][]token) {
	start := 0
	for i := 0; i < len(code); i++ {
		text := code[i].text
		switch {
		case text == "(" || text == "[":
			i = closing(code, i)
		case slices.Contains(marks, text):
			parts = append(parts, code[start:i])
			start = i + 1
		}
	}
	return slices.DeleteFunc(append(parts, code[start:]), func(part []token) bool { return len(part) == 0 })
}

func unwrap(code []token) []token {
	if textAt(code, 0) == "(" && closing(code, 0) == len(code)-1 {
		return code[1 : len(code)-1]
	}
	return code
}

func containsAny(code []token, texts ...string) bool {
	return slices.ContainsFunc(code, func(t token) bool { return slices.Contains(texts, t.text) })
}

var (
	scopeMark = regexp.MustCompile(`@\w+`)
	tightener = strings.NewReplacer("size ( ", "size(", "id ( ", "id(", "( ", "(", " )", ")")
)

// formatExpression returns an expression as a person would write it.
func formatExpression(code []token) string {
	return tightener.Replace(scopeMark.ReplaceAllString(strings.Join(words(code), " "), ""))
}
