package source

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A compiler expands macros until memory runs out, so a program is measured before it gets there.
const (
	maxTokens   = 1 << 26
	maxBrackets = 1024 // within each other; clang stops at 256
)

type word struct {
	text string
	at   int // in the Text
}

type macro struct {
	formals []string // nil unless it is called like a function
	body    []word
}

// growth is how many tokens something gives: so many of its own, and so many copies of each argument.
type growth struct {
	own    float64
	copies []float64
}

// meter counts what macros give without expanding them. It reads every branch of an #if, and a macro's shortest definition.
type meter struct {
	macros map[string]macro
	known  map[string]growth
	worst  word // the use that has passed the limit
}

func (s *Source) checkGrowth() error {
	m := meter{macros: map[string]macro{}, known: map[string]growth{}}
	var code, line []word
	depth := 0
	for at, piece := range Pieces(s.Text + "\n") {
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
			line = append(line, word{piece, at})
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
		return fmt.Errorf("%s: macros make the program longer than the limit of %d tokens", s.placeOf(m.worst.at), maxTokens)
	}
	return nil
}

func (m *meter) define(name word, rest []word) {
	d := macro{body: rest}
	if len(rest) > 0 && rest[0].text == "(" && rest[0].at == name.at+len(name.text) {
		end := slices.IndexFunc(rest, func(w word) bool { return w.text == ")" })
		d = macro{formals: []string{}, body: rest[end+1:]}
		for i := 1; i < min(end, maxBrackets); i += 2 {
			d.formals = append(d.formals, rest[i].text)
		}
	}
	if old, defined := m.macros[name.text]; !defined || len(d.body) < len(old.body) {
		m.macros[name.text] = macro{d.formals, slices.Clone(d.body)}
	}
}

func (m *meter) of(name string) growth {
	if _, done := m.known[name]; !done {
		m.known[name] = growth{own: 1} // within itself a macro is a word
		m.known[name] = m.measure(m.macros[name])
	}
	return m.known[name]
}

func (m *meter) measure(d macro) growth {
	type bracket struct {
		outer  float64   // the copies of what stands around it
		copies []float64 // of the arguments that are still to come, if it is a macro's
	}
	g := growth{copies: make([]float64, len(d.formals))}
	times := 1.0
	var open []bracket
	var called []float64
	for i, w := range d.body {
		before := g.own
		arguments := called
		called = nil
		inner, defined := m.macros[w.text]
		formal := slices.Index(d.formals, w.text)
		last := len(open) - 1
		switch {
		case formal >= 0:
			g.copies[formal] = math.Min(g.copies[formal]+times, 2*maxTokens)
		case defined && (inner.formals == nil || i+1 < len(d.body) && d.body[i+1].text == "("):
			g.own, called = g.own+times*m.of(w.text).own, m.of(w.text).copies
		case w.text == "(":
			open = append(open, bracket{times, arguments})
			g.own = g.own + times
			fallthrough
		case w.text == "," && last >= 0:
			if b := &open[len(open)-1]; len(b.copies) > 0 {
				times = math.Min(b.outer*b.copies[0], 2*maxTokens)
				b.copies = b.copies[1:]
			}
		case w.text == ")" && last >= 0:
			times = open[last].outer
			open = open[:last]
		default:
			g.own += times
		}
		g.own = math.Min(g.own, 2*maxTokens)
		if before <= maxTokens && g.own > maxTokens {
			m.worst = w
		}
	}
	return g
}

// placeOf is the file and line of an offset in the Text.
func (s *Source) placeOf(at int) string {
	var last Line
	for last = range s.Edited(s.Text[:at+1]).Lines() {
		continue
	}
	return fmt.Sprintf("%s:%d", s.Files[last.File].Path, last.Row)
}
