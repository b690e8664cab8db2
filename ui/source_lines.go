package ui

import (
	"iter"

	"example.com/kernelscope/app/debugger"
	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/internal/lang/replay"
	"example.com/kernelscope/internal/lang/source"
)

// builtLineMap converts between the lines of a buffer and the debugger's places, which are lines of the text that was last
// built. The two differ while the user is typing, and for as long as the text does not compile.
type builtLineMap struct {
	file       source.File
	text       string // The buffer's text.
	toBuilt    debugger.LineMap
	statements debugger.StatementMap // It describes the built text.
	isBuilt    bool                  // A kernel of the graph is built from the file.
}

func (b *builtLineMap) update(session *debugger.Session, buffer *editor.Buffer) {
	file, isBuilt := session.FileWithKey(buffer.Key())
	if file == b.file && buffer.Text == b.text {
		return
	}
	if file != b.file {
		b.statements = debugger.NewStatementMap(file.Text)
	}
	b.file = file
	b.isBuilt = isBuilt
	b.text = buffer.Text
	b.toBuilt = debugger.NewLineMap(buffer.Text, file.Text)
}

// place returns the place of a line of the buffer, or the nearest place if the line has been edited since the build.
func (b *builtLineMap) place(line int) replay.Place {
	built, _ := b.toBuilt.Line(line)
	return replay.Place{Path: b.file.Path, Line: built}
}

// line returns the buffer's line for a place in the file.
func (b *builtLineMap) line(place replay.Place) int {
	line, _ := b.toBuilt.Reversed().Line(place.Line)
	return line
}

// visiblePlaces yields each line in sight that has not been edited since the build, with its place.
func (v *textView) visiblePlaces() iter.Seq2[int, replay.Place] {
	return func(yield func(int, replay.Place) bool) {
		last := min(int(v.LastVisibleLine())+1, len(v.syntax))
		for line := int(v.FirstVisibleLine()) + 1; line <= last && v.built.isBuilt; line++ {
			built, unchanged := v.built.toBuilt.Line(line)
			if unchanged && !yield(line, replay.Place{Path: v.built.file.Path, Line: built}) {
				return
			}
		}
	}
}
