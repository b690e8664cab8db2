package source

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A compiler expands macros until memory runs out, so a program's expanded size is estimated before a compiler sees it.
const (
	maxTokens   = 1 << 26
	maxBrackets = 1024 // the nesting depth of brackets; clang stops at 256
)

type token struct {
	text string
	at   int // the offset in Source.Text
}

type macro struct {
	formals []string // the parameters; nil unless the macro is function-like
	body    []token
}

// expansion is the size of a macro's expansion: a number of tokens of its own, and a number of copies of each argument.
type expansion struct {
	own    float64
	copies []float64
}

// expansionCounter counts the tokens that macros expand to, without expanding them. It reads every branch of an #if,
// and uses the shortest definition of each macro.
type expansionCounter struct {
	macros     map[string]macro
	known      map[string]expansion
	overflowAt token // the token at which the count passed the limit
}

// checkExpansion refuses a program whose macros expand to too many tokens, or whose brackets nest too deeply.
func (s *Source) checkExpansion() error {
	m := expansionCounter{macros: map[string]macro{}, known: map[string]expansion{}}
	var code, line []token
	depth := 0
	for at, piece := range Tokens(s.Text + "\n") {
		switch {
		case piece == "\n" && !strings.HasSuffix(s.Text[:at], `\`):
			if len(line) > 2 && line[0].text == "#" && line[1].text == "define" {
				m.define(line[2], line[3:])
			} else if len(line) > 0 && (line[0].text != "#" || len(line) > 1 && strings.HasSuffix(line[1].text, "if")) {
				code = append(code, line...)
			}
			line = line[:0]
		case piece[0] <= ' ' || piece == `\` || strings.HasPrefix(piece, "//") || strings.HasPrefix(piece, "/*"):
		default:
			line = append(line, token{piece, at})
			switch piece {
			case ")", "]":
				depth = max(depth-1, 0)
			case "(", "[":
				depth++
				if depth > maxBrackets {
					return fmt.Errorf("%s: brackets nest deeper than the limit of %d", s.placeOf(at), maxBrackets)
				}
			}
		}
	}

	if m.measure(macro{body: code}).own > maxTokens {
		return fmt.Errorf("%s: macros make the program longer than the limit of %d tokens", s.placeOf(m.overflowAt.at), maxTokens)
	}
	return nil
}

func (m *expansionCounter) define(name token, rest []token) {
	d := macro{body: rest}
	if len(rest) > 0 && rest[0].text == "(" && rest[0].at == name.at+len(name.text) {
		end := slices.IndexFunc(rest, func(w token) bool { return w.text == ")" })
		d = macro{formals: []string{}, body: rest[end+1:]}
		for i := 1; i < min(end, maxBrackets); i += 2 {
			d.formals = append(d.formals, rest[i].text)
		}
	}
	if old, defined := m.macros[name.text]; !defined || len(d.body) < len(old.body) {
		m.macros[name.text] = macro{d.formals, slices.Clone(d.body)}
	}
}

// of returns the expansion of a macro, and remembers it.
func (m *expansionCounter) of(name string) expansion {
	if _, done := m.known[name]; !done {
		m.known[name] = expansion{own: 1} // A macro is not expanded within itself.
		m.known[name] = m.measure(m.macros[name])
	}
	return m.known[name]
}

// measure counts the tokens of a macro's body, or of the whole program. Counts saturate at twice the limit.
func (m *expansionCounter) measure(d macro) expansion {
	type bracket struct {
		outer  float64   // how many copies there are of the text around the bracket
		copies []float64 // for the call of a macro, the copies of each argument that is still to come
	}
	g := expansion{copies: make([]float64, len(d.formals))}
	multiplier := 1.0 // how many copies there are of the current token
	var open []bracket
	var called []float64 // the argument copies of the macro that the previous token named
	for i, w := range d.body {
		before := g.own
		arguments := called
		called = nil
		inner, defined := m.macros[w.text]
		formal := slices.Index(d.formals, w.text)
		last := len(open) - 1
		switch {
		case formal >= 0:
			g.copies[formal] = math.Min(g.copies[formal]+multiplier, 2*maxTokens)
		case defined && (inner.formals == nil || i+1 < len(d.body) && d.body[i+1].text == "("):
			g.own += multiplier * m.of(w.text).own
			called = m.of(w.text).copies
		case w.text == "(":
			open = append(open, bracket{multiplier, arguments})
			g.own += multiplier
			fallthrough
		case w.text == "," && last >= 0:
			if b := &open[len(open)-1]; len(b.copies) > 0 {
				multiplier = math.Min(b.outer*b.copies[0], 2*maxTokens)
				b.copies = b.copies[1:]
			}
		case w.text == ")" && last >= 0:
			multiplier = open[last].outer
			open = open[:last]
		default:
			g.own += multiplier
		}
		g.own = math.Min(g.own, 2*maxTokens)
		if before <= maxTokens && g.own > maxTokens {
			m.overflowAt = w
		}
	}
	return g
}

// placeOf returns the file and line of an offset in Text.
func (s *Source) placeOf(at int) string {
	var last Line
	for last = range s.Edited(s.Text[:at+1]).Lines() {
		continue
	}
	return fmt.Sprintf("%s:%d", s.Files[last.File].Path, last.Row)
}
