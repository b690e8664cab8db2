package ui

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/playback"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/lang/instrument"
	"example.com/kernelscope/internal/lang/source"
)

// message is a problem, a finding or a warning.
type message struct {
	text    string
	color   imgui.Vec4
	marks   []mark            // The places that it names in open buffers, with its own place first.
	finding *playback.Finding // It is nil unless the message is a finding.
}

// mark is the part of a message that belongs to one line of a source.
type mark struct {
	source.Diagnostic
	buffer *editor.Buffer
	label  string // The place as the message writes it.
	color  imgui.Vec4
	isNote bool // The line only helps to explain a finding on another line.
}

// messagesOf returns all messages, with the most serious first.
func messagesOf(status *app.Status, sources *editor.Editor) (messages []message) {
	for _, problem := range status.Problems {
		messages = append(messages, textMessage(sources.Buffers(), problem.Text, errorColor))
	}
	for _, finding := range status.Findings {
		messages = append(messages, findingMessage(sources, finding))
	}
	for _, warning := range status.Warnings {
		messages = append(messages, textMessage(sources.Buffers(), warning, warningColor))
	}
	return messages
}

// textMessage makes a message of a text such as a compiler's log, in which it looks for places.
func textMessage(buffers []*editor.Buffer, text string, color imgui.Vec4) message {
	m := message{text: text, color: color}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if isQuote(lines, i) {
			continue
		}
		for _, buffer := range buffers {
			for _, found := range source.Marks(line, buffer.Path) {
				label := placeLabel(fmt.Sprint(buffer.Path, ":", found.Line), found.Column)
				m.marks = append(m.marks, mark{Diagnostic: found, buffer: buffer, label: label, color: color})
			}
		}
	}
	return m
}

var caretLine = regexp.MustCompile(`^[ \t|~]*\^[ ~]*$`)

// isQuote reports whether a line of a message is a quoted line of source, or the caret below such a line.
func isQuote(lines []string, i int) bool {
	return caretLine.MatchString(lines[i]) || i+1 < len(lines) && caretLine.MatchString(lines[i+1])
}

// placeLabel adds a column to a FILE:LINE, unless the column is zero.
func placeLabel(place string, column int) string {
	if column == 0 {
		return place
	}
	return fmt.Sprint(place, ":", column)
}

// findingMessage makes a message of a finding. The marks come from the finding's fields, and not from its text.
func findingMessage(sources *editor.Editor, f playback.Finding) message {
	m := message{text: f.String(), color: warningColor, finding: &f}
	text := strings.TrimPrefix(f.Summary(), placeLabel(f.Place, f.Column)+": ")
	switch f.Severity {
	case kernelcheck.Mistake:
		m.color = errorColor
		text = strings.TrimPrefix(text, "error: ")
	case kernelcheck.NotChecked:
		m.text = "not checked: " + m.text
		text = "not checked: " + text
	case kernelcheck.Warning:
	}
	m.addMark(sources, f.Place, f.Column, mark{Diagnostic: source.Diagnostic{Text: text}, color: m.color})

	addNote := func(place string, column int, text string) {
		m.addMark(sources, place, column, mark{Diagnostic: source.Diagnostic{Text: text}, color: accentColor, isNote: true})
	}
	if f.Kind == instrument.Barrier {
		addNote(f.OtherPlace, 0, "the branch that keeps some work-items from the barrier at "+f.Place)
	} else {
		addNote(f.OtherPlace, 0, "the other access of the race at "+f.Place)
	}
	for _, call := range f.Calls {
		addNote(call.Place, call.Column, "the call that leads to "+f.Place)
	}
	return m
}

// addMark completes a mark with a FILE:LINE and a column. It adds the mark if that file is open.
func (m *message) addMark(sources *editor.Editor, place string, column int, k mark) {
	path, line, ok := source.SplitPlace(place)
	if !ok {
		return
	}

	if i := slices.IndexFunc(sources.Buffers(), func(b *editor.Buffer) bool { return b.Path == path }); i >= 0 {
		k.buffer = sources.Buffers()[i]
	} else { // Two nodes may reach one file by different paths.
		k.buffer = sources.Find(workspace.SourceKey(path))
	}
	k.Line = line
	k.Column = column
	k.label = placeLabel(place, column)
	if k.buffer != nil {
		m.marks = append(m.marks, k)
	}
}

// canFollow reports whether follow has anywhere to go.
func (m message) canFollow() bool {
	return len(m.marks) > 0 || m.finding != nil && m.finding.Marks != nil
}

// follow goes to the message's line. For a mistake that the check has found, it also shows the pixel. While the
// debugger is on, it takes the debugger there.
func (m message) follow(ctx *drawContext) {
	if ctx.viewer.Debugger.On() && m.canDebug() {
		m.debug(ctx)
		return
	}
	if len(m.marks) > 0 {
		m.marks[0].follow(ctx)
	}
	if m.finding != nil && m.finding.Severity == kernelcheck.Mistake {
		ctx.showPixelOf(*m.finding)
	}
}

// canDebug reports whether the message is a finding that names a work-item or a pixel.
func (m message) canDebug() bool { return m.finding != nil && app.CanDebug(*m.finding) }

// debug opens the debugger at a finding.
func (m message) debug(ctx *drawContext) {
	ctx.showPixelOf(*m.finding)
	ctx.viewer.DebugFinding(*m.finding)
	ctx.showPanel(debuggerPanelName)
}

func (k mark) follow(ctx *drawContext) { ctx.goToSource(k.buffer, k.Line, k.Column) }

// marksIn returns the marks that the messages put in a buffer. The notes come last, so that they hide no other mark.
func marksIn(messages []message, buffer *editor.Buffer) []mark {
	var marks, notes []mark
	for _, m := range messages {
		for _, k := range m.marks {
			switch {
			case k.buffer != buffer:
			case k.isNote:
				notes = append(notes, k)
			default:
				marks = append(marks, k)
			}
		}
	}
	return append(marks, notes...)
}

// linkClicked makes the last item a link, and reports whether it was clicked.
func linkClicked() bool {
	if imgui.IsItemHovered() {
		imgui.SetMouseCursor(imgui.MouseCursorHand)
	}
	return imgui.IsItemClicked()
}
