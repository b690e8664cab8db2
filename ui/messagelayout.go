package ui

import (
	"strings"
	"unicode/utf8"
)

// This file breaks a message into rows of a monospaced font. ImGui cannot wrap a text that has links in it.

// hangingIndent starts each further row of a line that is wrapped.
const hangingIndent = "    "

// textRun is a part of a row that is drawn in one way.
type textRun struct {
	text    string
	link    *mark // The place that the text names, or nil.
	isQuote bool
}

// rows returns the message in rows of at most so many characters. A quoted line and its caret are never wrapped, which keeps
// the caret under its column.
func (m message) rows(columns int) (rows [][]textRun) {
	lines := strings.Split(m.text, "\n")
	for i, line := range lines {
		if isQuote(lines, i) {
			rows = append(rows, []textRun{{text: line, isQuote: true}})
		} else {
			rows = append(rows, wrapRuns(splitAtLinks(line, m.marks), columns)...)
		}
	}
	return rows
}

// splitAtLinks splits a line into the labels of marks and the text between them.
func splitAtLinks(line string, marks []mark) (runs []textRun) {
	start := 0
	for at := 0; at < len(line); at++ {
		if at > 0 && line[at-1] != ' ' && line[at-1] != '(' {
			continue
		}
		if link := markAtStart(line[at:], marks); link != nil {
			runs = append(runs, textRun{text: line[start:at]}, textRun{text: link.label, link: link})
			start = at + len(link.label)
			at = start
		}
	}
	return append(runs, textRun{text: line[start:]})
}

// markAtStart returns the mark with the longest label that starts the text, or nil.
func markAtStart(text string, marks []mark) (longest *mark) {
	for i, k := range marks {
		rest, found := strings.CutPrefix(text, k.label)
		numberGoesOn := rest != "" && rest[0] >= '0' && rest[0] <= '9'
		if found && !numberGoesOn && (longest == nil || len(k.label) > len(longest.label)) {
			longest = &marks[i]
		}
	}
	return longest
}

// wrapRuns breaks a line after spaces. It breaks within a word only if that word is longer than a row.
func wrapRuns(runs []textRun, columns int) [][]textRun {
	columns = max(columns, 2*len(hangingIndent))
	rows := [][]textRun{{{}}}
	used := 0
	add := func(text string, link *mark) {
		row := &rows[len(rows)-1]
		if last := &(*row)[len(*row)-1]; last.link == link {
			last.text += text
		} else {
			*row = append(*row, textRun{text: text, link: link})
		}
		used += utf8.RuneCountInString(text)
	}
	startRow := func() {
		rows = append(rows, []textRun{{text: hangingIndent}})
		used = len(hangingIndent)
	}

	for _, run := range runs {
		for word := range strings.SplitAfterSeq(run.text, " ") {
			letters := []rune(word)
			if used+len(letters) > columns && used > len(hangingIndent) {
				startRow()
			}
			for used+len(letters) > columns {
				room := columns - used
				add(string(letters[:room]), run.link)
				letters = letters[room:]
				startRow()
			}
			add(string(letters), run.link)
		}
	}
	return rows
}
