package shader

import (
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// maxExpansion is how many tokens macros may expand to in all. After that, macros are left unexpanded, and the
// driver's report still gives the uniforms.
const maxExpansion = 1 << 20

type token struct {
	text string
	line int // in the Text, from 1
}

func (t token) isName() bool { return source.InWord(rune(t.text[0])) && t.text[0] > '9' }

type tokens []token

// at returns a token's text, or "" outside the list.
func (ts tokens) at(i int) string {
	if i < 0 || i >= len(ts) {
		return ""
	}
	return ts[i].text
}

// closing returns the index of the bracket that closes the one at open, or the length.
func (ts tokens) closing(open int) int {
	depth := 0
	for i := open; i < len(ts); i++ {
		switch ts[i].text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return len(ts)
}

// split splits the tokens at each mark that is outside all brackets.
func (ts tokens) split(mark string) (parts []tokens) {
	start := 0
	for i := 0; i < len(ts); i++ {
		switch ts[i].text {
		case "(", "[", "{":
			i = ts.closing(i)
		case mark:
			parts = append(parts, ts[start:i])
			start = i + 1
		}
	}
	return append(parts, ts[start:])
}

type macro struct {
	formals []tokens // the parameters; nil unless the macro is function-like
	body    tokens
}

// preprocessor produces the code that a compiler would parse. It is needed because GL has no query for an image's
// qualifiers, and an #if often chooses them.
type preprocessor struct {
	code     tokens
	comments []token

	macros   map[string]macro
	has      func(extension string) bool
	branches []branch
	budget   int
}

// branch is the state of one open #if.
type branch struct {
	live  bool // the current branch is compiled
	taken bool // no later branch of this #if can be
}

func preprocess(t *Text, has func(extension string) bool) *preprocessor {
	p := &preprocessor{has: has, budget: maxExpansion, macros: map[string]macro{"__VERSION__": {body: tokens{{text: strconv.Itoa(t.Version())}}}}}
	p.macros["GL_core_profile"] = macro{body: tokens{{text: "1"}}}
	if strings.HasSuffix(t.lines[0].Text, " es") {
		p.macros["GL_ES"] = p.macros["GL_core_profile"]
	}

	var code, current tokens // the tokens since the last directive, and those of this line
	text := t.String()
	line := 1
	called := false
	for at, piece := range source.Tokens(text) {
		switch {
		case strings.HasPrefix(piece, "//") || strings.HasPrefix(piece, "/*"):
			if p.live() {
				p.comments = append(p.comments, token{piece, line})
			}
		case piece == "\n" && strings.HasSuffix(text[:at], `\`):
		case piece == "\n" && current.at(0) == "#":
			p.code = append(p.code, p.expand(code, nil)...)
			code = nil
			p.directive(current.at(1), current[min(2, len(current)):], called)
			current = nil
		case piece == "\n":
			if p.live() {
				code = append(code, current...)
			}
			current = nil
		case piece[0] > ' ' && piece != `\`:
			current = append(current, token{piece, line})
			if len(current) == 3 {
				called = strings.HasPrefix(text[at+len(piece):], "(")
			}
		}
		line += strings.Count(piece, "\n")
	}
	p.code = append(p.code, p.expand(code, nil)...)
	return p
}

func (p *preprocessor) live() bool { return len(p.branches) == 0 || p.branches[len(p.branches)-1].live }

func (p *preprocessor) defined(name string) bool {
	_, ok := p.macros[name]
	return ok || p.has(name)
}

// directive carries out a preprocessor directive. called is true if a bracket follows its first word with no space, as
// in the definition of a function-like macro.
func (p *preprocessor) directive(name string, rest tokens, called bool) {
	last := len(p.branches) - 1
	switch {
	case name == "if" || name == "ifdef" || name == "ifndef":
		live := p.live() && (name == "if" && p.isTrue(rest) || name != "if" && p.defined(rest.at(0)) == (name == "ifdef"))
		p.branches = append(p.branches, branch{live, live || !p.live()})
	case (name == "elif" || name == "else") && last >= 0:
		b := &p.branches[last]
		b.live = !b.taken && (name == "else" || p.isTrue(rest))
		b.taken = b.taken || b.live
	case name == "endif" && last >= 0:
		p.branches = p.branches[:last]
	case !p.live() || len(rest) == 0:
	case name == "undef":
		delete(p.macros, rest.at(0))
	case name == "define" && called:
		end := rest.closing(1)
		p.macros[rest.at(0)] = macro{rest[2:end].split(","), rest[min(end+1, len(rest)):]}
	case name == "define":
		p.macros[rest.at(0)] = macro{body: rest[1:]}
	}
}

// isTrue evaluates the condition of an #if.
func (p *preprocessor) isTrue(condition tokens) bool {
	var resolved tokens
	for i := 0; i < len(condition); i++ {
		t := condition[i]
		if t.text == "defined" {
			name := condition.at(i + 1)
			i++
			if name == "(" {
				name = condition.at(i + 1)
				i += 2
			}
			t.text = strconv.Itoa(boolToInt(p.defined(name)))
		}
		resolved = append(resolved, t)
	}
	return evaluate(p.expand(resolved, nil), func(name string) int { return boolToInt(p.has(name)) }) != 0
}

// expand expands macros, except those in open, which are already being expanded. The resulting tokens get the line on
// which the macro is used.
func (p *preprocessor) expand(code tokens, open []string) (out tokens) {
	for i := 0; i < len(code); i++ {
		t := code[i]
		m, known := p.macros[t.text]
		if !known || p.budget <= 0 || len(open) > maxNesting || slices.Contains(open, t.text) || m.formals != nil && code.at(i+1) != "(" {
			out = append(out, t)
			continue
		}
		var actuals []tokens
		if m.formals != nil {
			end := code.closing(i + 1)
			actuals = code[i+2 : end].split(",")
			i = end
		}
		out = append(out, p.expand(p.substitute(m, actuals, t.line, open), append(slices.Clip(open), t.text))...)
	}
	return out
}

func (p *preprocessor) substitute(m macro, actuals []tokens, line int, open []string) (out tokens) {
	for i, t := range m.body {
		with := tokens{t}
		joined := m.body.at(i-1) == "#" && len(out) > 0
		if n := slices.IndexFunc(m.formals, func(f tokens) bool { return f.at(0) == t.text }); n >= 0 && n < len(actuals) {
			with = actuals[n]
			if !joined && m.body.at(i+1) != "#" {
				with = p.expand(with, append(slices.Clip(open), ""))
			}
		}
		p.budget -= 1 + len(with)
		if t.text == "#" || p.budget <= 0 {
			continue
		}
		if joined && len(with) > 0 { // ## pastes the two tokens together.
			p.budget -= len(with[0].text) + len(out[len(out)-1].text)
			out[len(out)-1].text += with[0].text
			with = with[1:]
		}
		for _, w := range with {
			out = append(out, token{w.text, line})
		}
	}
	return out
}
