package loopguard

import (
	"fmt"
	"regexp"

	"example.com/kernelscope/internal/lang/source"
)

// BlockName is the name of the storage block that holds the flag in GLSL.
const BlockName = "ks_LoopGuard"

// Extensions holds the directives that Declarations needs.
const Extensions = "#extension GL_ARB_shader_clock : require\n#extension GL_ARB_shader_storage_buffer_object : enable\n"

const (
	// checkInterval is the number of iterations from one reading of the clock to the next.
	checkInterval = 16
	// maxStep is the most that counts between two readings. The clock jumps when a GPU suspends an invocation or moves it.
	maxStep Cycles = 1 << 26
)

const declarations = `layout(std430) coherent buffer %s { uint ks_expired; };
uint ks_lastClock = 0u, ks_spent = 0u, ks_iterations = 0u;
bool ks_hasTime() {
	uint ks_now = clock2x32ARB()[0] | 1u;
	if (ks_lastClock != 0u) ks_spent += min(ks_now - ks_lastClock, %du);
	ks_lastClock = ks_now;
	if (ks_spent > %du) { ks_expired = 1u; return false; }
	if (ks_spent > %du && ks_expired != 0u) return false;
	ks_iterations = 0u;
	return true;
}
`

// Declarations returns the GLSL that must come before guarded code.
func Declarations(limit Cycles) string {
	return fmt.Sprintf(declarations, BlockName, maxStep, limit, flagDelay)
}

// Each for loop has a counter of its own, so that the compiler drops the guard when it unrolls a short loop. A loop that
// runs once declares the counter, because that needs no closing brace after the user's statement. The while loops share
// one counter, since the while of a do loop has no place for a declaration.
var (
	beforeFor      = "for (int ks_count = 0; ks_count >= 0; ks_count = -1) "
	afterForHeader = fmt.Sprintf(" if ((++ks_count & %d) == 0 && !ks_hasTime()) break; else ", checkInterval-1)
	afterCondition = fmt.Sprintf(") && (++ks_iterations < %du || ks_hasTime())", checkInterval)
)

var (
	// keywordMacro matches a macro that is another name for a loop's keyword, as in shaders that are written to be short.
	keywordMacro = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+(for|while)[ \t]*$`)
	// conditionVariable matches the start of a condition that declares a variable.
	conditionVariable = regexp.MustCompile(`^\s*bool\s+\w+\s*=`)
)

// parenthesis is an opening parenthesis, with the word that comes before it.
type parenthesis struct {
	word       string
	wordOffset int
	end        int // the offset after the parenthesis
}

// GLSL returns code in which each loop is guarded, including the loops in macros. The code must have no comments. No line is added.
func GLSL(code string) string {
	keywords := map[string]string{"for": "for", "while": "while"}
	for _, macro := range keywordMacro.FindAllStringSubmatch(code, -1) {
		keywords[macro[1]] = macro[2]
	}

	var edits source.Insertions
	var open []parenthesis
	var previous parenthesis
	for offset, token := range source.Tokens(code) {
		switch {
		case token[0] <= ' ' || token == `\`:
			continue
		case token == "(":
			previous.end = offset + 1
			open = append(open, previous)
		case token == ")" && len(open) > 0:
			header := open[len(open)-1]
			open = open[:len(open)-1]
			switch keywords[header.word] {
			case "for":
				edits.Add(header.wordOffset, beforeFor)
				edits.Add(offset+1, afterForHeader)
			case "while":
				edits.Add(header.end+len(conditionVariable.FindString(code[header.end:offset])), "(")
				edits.Add(offset, afterCondition)
			}
		}
		previous = parenthesis{word: token, wordOffset: offset}
	}
	return edits.Apply(code)
}
