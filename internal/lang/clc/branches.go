package clc

import (
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// The preprocessor drops comments, so a branch of an #if that holds only comments leaves no trace of having been taken.
// Such a branch gets a mark before its first comment, and the mark is blanked out of the preprocessor's output.
const branchMark = "kernelscope_branch_taken "

var conditional = regexp.MustCompile(`^\s*#\s*(if|ifdef|ifndef|elif|elifdef|elifndef|else|endif)\b`)

// IsConditional reports whether a line is a directive that starts or ends a branch, such as #if, #else or #endif.
func IsConditional(line string) bool { return conditional.MatchString(line) }

// markBranches puts a branchMark before each comment that is the first thing after a conditional directive.
func markBranches(text string) string {
	var out strings.Builder
	inDirective := false
	wanted := false
	for at, token := range source.Tokens(text) {
		switch {
		case token == "\n":
			inDirective = inDirective && text[at-1] == '\\'
		case inDirective || token[0] <= ' ':
		case token == "#":
			inDirective = true
			wanted = wanted || IsConditional(text[at:min(at+80, len(text))])
		case wanted && source.IsComment(token):
			rest, _, _ := strings.Cut(text[at+len(token):], "\n")
			if !strings.Contains(rest, "#") {
				out.WriteString(branchMark)
				wanted = false
			}
		default:
			wanted = false
		}
		out.WriteString(token)
	}
	return out.String()
}

// noteReachedLines records the lines that hold code or a branchMark, and then blanks the marks.
func (t *Tree) noteReachedLines() {
	t.reached = map[string][]int{}
	for _, line := range t.lines {
		if strings.TrimSpace(t.code[line.begin:line.end]) != "" {
			t.reached[line.path] = append(t.reached[line.path], line.number)
		}
	}
	for _, numbers := range t.reached {
		slices.Sort(numbers)
	}

	mark := strings.TrimSpace(branchMark)
	blank := strings.Repeat(" ", len(mark))
	t.Text = strings.ReplaceAll(t.Text, mark, blank)
	t.code = strings.ReplaceAll(t.code, mark, blank)
}

// Reached reports whether the preprocessor has kept any of a file's lines from first to last. For the lines between two
// conditional directives, that tells whether their branch was taken.
func (t *Tree) Reached(path string, first, last int) bool {
	numbers := t.reached[path]
	i, _ := slices.BinarySearch(numbers, first)
	return i < len(numbers) && numbers[i] <= last
}
