package loopguard

import (
	"fmt"
	"regexp"

	"example.com/kernelscope/internal/lang/source"
)

// Extensions holds the directives that Declarations needs.
const Extensions = "#extension GL_ARB_shader_clock : require\n" + BufferExtension

const (
	// checkInterval is the number of iterations from one reading of the clock to the next.
	checkInterval = 16
	// maxStep is the longest time that is counted between two readings. The clock jumps when a GPU suspends an invocation.
	maxStep ClockCycles = 1 << 26
)

// In these declarations, a reading's lowest bit is set so that zero can stand for no reading. A step backwards counts as no
// time, since a clock may have fewer than 32 bits and wrap early. Once the time is up, ks_iterations is no longer reset, so
// every while loop ends at its next test.
const declarations = `uint ks_lastClock = 0u, ks_spent = 0u, ks_iterations = 0u;
bool ks_hasTime() {
	uint ks_now = clock2x32ARB()[0] | 1u;
	if (ks_lastClock != 0u) ks_spent += uint(clamp(int(ks_now - ks_lastClock), 0, %d));
	ks_lastClock = ks_now;
	if (ks_spent > %du) { ks_expired = 1u; return false; }
	if (ks_spent > %du && ks_expired != 0u) return false;
	ks_iterations = 0u;
	return true;
}
`

// Declarations returns the GLSL that must come before guarded code.
func Declarations(limit ClockCycles) string {
	return flagDeclaration + fmt.Sprintf(declarations, maxStep, limit, flagDelay)
}

// Each for loop has a counter of its own, so that the compiler can drop the guard from a short loop. A loop that runs once
// declares the counter, because that needs no closing brace after the user's statement. The while loops share one counter,
// since the while of a do loop has no place for a declaration.
var (
	beforeFor      = "for (int ks_count = 0; ks_count >= 0; ks_count = -1) "
	afterForHeader = fmt.Sprintf(" if ((++ks_count & %d) == 0 && !ks_hasTime()) break; else ", checkInterval-1)
	afterCondition = fmt.Sprintf(") && (++ks_iterations < %du || ks_hasTime())", checkInterval)
)

// conditionVariable matches the start of a condition that declares a variable.
var conditionVariable = regexp.MustCompile(`^\s*bool\s+\w+\s*=`)

// loopHeader is a loop's keyword and what stands in the parentheses after it.
type loopHeader struct {
	keyword       string
	keywordOffset int
	start         int // the offset after the opening parenthesis
	depth         int // how many parentheses are open
}

// GLSL returns code in which each loop is guarded. The code must have no comments. No line is added. It reports false if a
// macro or a directive makes up part of a loop's header, since such code must be preprocessed first.
func GLSL(code string) (guarded string, ok bool) {
	var edits []source.Edit
	var header loopHeader // zero outside a header
	inDirective := false
	for offset, token := range source.Tokens(code) {
		isKeyword := token == "for" || token == "while"
		switch {
		case token == "\n":
			inDirective = inDirective && code[offset-1] == '\\'
		case token[0] <= ' ':
		case header.keyword == "":
			if isKeyword && inDirective {
				return "", false
			}
			if isKeyword {
				header = loopHeader{keyword: token, keywordOffset: offset}
			}
			inDirective = inDirective || token == "#"
		case token == "(":
			if header.depth == 0 {
				header.start = offset + 1
			}
			header.depth++
		case isKeyword, token == "#", header.depth == 0:
			return "", false
		case token == ")" && header.depth > 1:
			header.depth--
		case token == ")":
			edits = append(edits, header.guardEdits(code, offset)...)
			header = loopHeader{}
		}
	}
	return source.Splice(code, 0, len(code), edits), header.keyword == ""
}

// guardEdits returns the edits that guard a loop whose header has its closing parenthesis at the offset end.
func (h loopHeader) guardEdits(code string, end int) []source.Edit {
	if h.keyword == "for" {
		return []source.Edit{source.Insertion(h.keywordOffset, beforeFor), source.Insertion(end+1, afterForHeader)}
	}
	condition := h.start + len(conditionVariable.FindString(code[h.start:end]))
	return []source.Edit{source.Insertion(condition, "("), source.Insertion(end, afterCondition)}
}
