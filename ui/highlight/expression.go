package highlight

import (
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// variablePattern matches a name with its members and subscripts, such as rays[i].dir.x.
var variablePattern = regexp.MustCompile(`^[A-Za-z_]\w*(?:(?:\.|->)[A-Za-z_]\w*|\[(?:[^][]|\[[^][]*\])*\])*`)

// VariableAt returns the variable at a column of a line, or an empty string. kinds holds the line's kinds from Classify. A
// member comes with all that leads to it, and an array with its subscripts: in rays[i].dir.x, the column of dir gives
// rays[i].dir, and that of rays gives rays[i].
func VariableAt(line string, kinds []Kind, column int) string {
	if column < 0 || column >= len(kinds) || kinds[column] != Plain {
		return ""
	}
	at := OffsetOfColumn(line, column)
	if at == len(line) || !source.InWord(rune(line[at])) {
		return ""
	}

	wordStart := len(strings.TrimRightFunc(line[:at], source.InWord))
	wordEnd := len(line) - len(strings.TrimLeftFunc(line[at:], source.InWord))
	rest := strings.TrimSpace(line[wordEnd:])
	isCallOrType := rest != "" && (rest[0] == '(' || source.InWord(rune(rest[0])))
	if isCallOrType {
		return ""
	}
	end := wordEnd
	for strings.HasPrefix(line[end:], "[") {
		end = closingBracket(line, end)
	}

	for start := wordStart; start >= 0; start-- {
		before := line[:start]
		isMember := strings.HasSuffix(before, ".") || strings.HasSuffix(before, "->")
		startsWord := start == 0 || !source.InWord(rune(line[start-1]))
		if text := line[start:end]; startsWord && !isMember && variablePattern.FindString(text) == text {
			return text
		}
	}
	return ""
}

// closingBracket returns the offset after the bracket that closes the one at open, or the line's length.
func closingBracket(line string, open int) int {
	depth := 0
	for i := open; i < len(line); i++ {
		switch line[i] {
		case '[':
			depth++
		case ']':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return len(line)
}

var (
	// notExpression matches what only a statement, a declaration or a comment has, and an operator that lacks an operand.
	notExpression = regexp.MustCompile(`[;{}#]|//|/\*|(^|[^=!<>])=($|[^=])|\w\s+\w|^[/%,.?:=<>|^)\]]|[-+*/%,?:=<>&|^!~(\[]$`)
	hasName       = regexp.MustCompile(`\b[A-Za-z_]`)
)

// IsExpression reports whether a selected text looks like an expression, and not like something that the user has selected
// in order to edit it. The path chooses the language.
func IsExpression(path, text string) bool {
	balanced := strings.Count(text, "(") == strings.Count(text, ")") && strings.Count(text, "[") == strings.Count(text, "]")
	if !balanced || notExpression.MatchString(text) || !hasName.MatchString(text) {
		return false
	}
	kinds := Classify(path, text)[0]
	return slices.Contains(kinds, Plain) || slices.Contains(kinds, BuiltIn)
}
