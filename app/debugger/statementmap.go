package debugger

import (
	"strings"

	"example.com/kernelscope/internal/lang/replay"
	"example.com/kernelscope/internal/lang/source"
)

// StatementMap tells which lines of a file did not run, also among the lines at which no statement starts. A record knows nothing of
// those: they continue a statement, or the preprocessor has left them out.
type StatementMap struct {
	lines []statementLine // By the line's number, from 1.
}

type statementLine struct {
	start int // The line on which this line's statement starts, or zero if this line has no code.
	// branch holds the lines between the two nearest conditional directives. It is nil outside any #if.
	branch *lineRange
}

type lineRange struct{ first, last int }

// NewStatementMap reads the text of a file.
func NewStatementMap(text string) StatementMap {
	o := StatementMap{lines: make([]statementLine, 1)}
	var branches []*lineRange // The open branches, from the outermost on.
	start := 0                // The first line of the statement that has not ended, or zero.
	for i, line := range codeLines(text) {
		number := i + 1
		o.lines = append(o.lines, statementLine{})
		if directive, found := strings.CutPrefix(line, "#"); found {
			branches = followDirective(branches, strings.TrimSpace(directive), number)
			start = 0
			continue
		}
		if line == "" {
			continue
		}

		if start == 0 {
			start = number
		}
		o.lines[number].start = start
		if len(branches) > 0 {
			o.lines[number].branch = branches[len(branches)-1]
		}
		if strings.ContainsAny(line[len(line)-1:], ";{}:") {
			start = 0
		}
	}
	return o
}

// codeLines returns the lines of a text, without comments and without space at their ends.
func codeLines(text string) []string {
	var code strings.Builder
	for _, token := range source.Tokens(text) {
		if source.IsComment(token) {
			token = strings.Repeat("\n", strings.Count(token, "\n"))
		}
		code.WriteString(token)
	}

	lines := strings.Split(code.String(), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return lines
}

// followDirective returns the branches that are open after a directive.
func followDirective(branches []*lineRange, directive string, line int) []*lineRange {
	isElse := strings.HasPrefix(directive, "el")
	if len(branches) > 0 && (isElse || strings.HasPrefix(directive, "endif")) {
		branches[len(branches)-1].last = line - 1
		branches = branches[:len(branches)-1]
	}
	if isElse || strings.HasPrefix(directive, "if") {
		branches = append(branches, &lineRange{first: line + 1})
	}
	return branches
}

// Skipped reports whether a line has code that the work-item did not run. counts is the Lines of a record.
func (o StatementMap) Skipped(place replay.Place, counts map[replay.Place]int) bool {
	if count, hasStatement := counts[place]; hasStatement || place.Line >= len(o.lines) {
		return hasStatement && count == 0
	}
	line := o.lines[place.Line]
	if line.start == 0 {
		return false
	}
	for earlier := place.Line - 1; earlier >= line.start; earlier-- {
		if count, hasStatement := counts[replay.Place{Path: place.Path, Line: earlier}]; hasStatement {
			return count == 0
		}
	}

	if line.branch == nil {
		return false
	}
	for other := line.branch.first; other <= line.branch.last; other++ {
		if counts[replay.Place{Path: place.Path, Line: other}] > 0 {
			return false
		}
	}
	return true
}
