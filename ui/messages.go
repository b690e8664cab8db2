package ui

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/internal/lang/source"
)

// message is a problem, a finding of the check, or a warning.
type message struct {
	text  string
	color imgui.Vec4
}

// messagesOf returns all messages, with the most serious first.
func messagesOf(status *app.Status) (messages []message) {
	for _, problem := range status.Problems {
		messages = append(messages, message{problem.Text, errorColor})
	}
	for _, finding := range status.Findings {
		messages = append(messages, message{finding, errorColor})
	}
	for _, warning := range status.Warnings {
		messages = append(messages, message{warning, warningColor})
	}
	return messages
}

// mark is the part of a message that belongs to one line of a source.
type mark struct {
	source.Diagnostic
	color imgui.Vec4
}

// marksIn returns the marks that the messages put in a buffer.
func marksIn(status *app.Status, buffer *editor.Buffer) (marks []mark) {
	for _, m := range messagesOf(status) {
		for _, found := range source.Marks(m.text, buffer.Path) {
			marks = append(marks, mark{found, m.color})
		}
	}
	return marks
}

// linkToSource makes the last item, which must be under the mouse, a link to the source line that the text names. It
// reports whether the text names a line of an open buffer.
func linkToSource(ctx *drawContext, text string) bool {
	for _, buffer := range ctx.viewer.Editor.Buffers() {
		marks := source.Marks(text, buffer.Path)
		if len(marks) == 0 {
			continue
		}
		imgui.SetMouseCursor(imgui.MouseCursorHand)
		if imgui.IsItemClicked() {
			ctx.goToSource(buffer, marks[0].Line, marks[0].Column)
		}
		return true
	}
	return false
}
