package debugger

import "strings"

// LineMap finds where the lines of a text are in an edited version of that text.
type LineMap struct {
	before, after []string
	// head and tail count the lines at the start and at the end that the edit has left alone.
	head, tail int
}

// NewLineMap compares two versions of a text.
func NewLineMap(before, after string) LineMap {
	m := LineMap{before: strings.Split(before, "\n"), after: strings.Split(after, "\n")}
	shorter := min(len(m.before), len(m.after))
	for m.head < shorter && m.before[m.head] == m.after[m.head] {
		m.head++
	}
	for m.head+m.tail < shorter && m.before[len(m.before)-1-m.tail] == m.after[len(m.after)-1-m.tail] {
		m.tail++
	}
	return m
}

// Reversed returns the map from the edited text to the first text.
func (m LineMap) Reversed() LineMap {
	m.before, m.after = m.after, m.before
	return m
}

// Line returns the new number of a line. Lines count from 1. If the line itself has been changed or removed, unchanged is
// false, and the result is the nearest line of the edited part.
func (m LineMap) Line(line int) (moved int, unchanged bool) {
	switch {
	case line <= m.head:
		return line, true
	case line > len(m.before)-m.tail:
		return line + len(m.after) - len(m.before), true
	}

	text := strings.TrimSpace(m.before[line-1])
	lastEdited := len(m.after) - m.tail
	distance := func(other int) int { return max(other-line, line-other) }
	for other := m.head + 1; other <= lastEdited; other++ {
		if strings.TrimSpace(m.after[other-1]) == text && (moved == 0 || distance(other) < distance(moved)) {
			moved = other
		}
	}
	if moved > 0 {
		return moved, true
	}
	return min(max(min(line, lastEdited), m.head+1), len(m.after)), false
}
