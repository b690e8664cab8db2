// Package problem describes an error at two lengths: in full, and in one line for a place that has no room for more.
//
// An [Error] is plain data, so it keeps its summary when it is sent from a child process to the parent.
package problem

import (
	"errors"
	"strings"
)

// Error is an error with a summary.
type Error struct {
	Text    string // The whole message, which may have many lines.
	Summary string // The one line that says the most.
}

func (e Error) Error() string { return e.Text }

// WithLog returns an error whose text is a heading above a tool's log. The summary is the first line of the log.
func WithLog(heading, log string) Error {
	return Error{Text: heading + "\n" + log, Summary: firstLine(log)}
}

// Of describes any error that is not nil. If err is an Error or wraps one, the summary is kept. Otherwise the summary is
// the first line of the message.
func Of(err error) Error {
	text := err.Error()
	if wrapped, ok := errors.AsType[Error](err); ok {
		return Error{Text: text, Summary: wrapped.Summary}
	}
	return Error{Text: text, Summary: firstLine(text)}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
