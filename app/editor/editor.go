package editor

import (
	"slices"
	"time"

	"example.com/kernelscope/app/mainloop"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/files"
)

// typingPause is how long the user must stop typing before the text is built.
const typingPause = 250 * time.Millisecond

// Editor holds the buffers of the graph's kernels, and any other buffer that has unsaved text.
// It never changes its list of buffers in place, so callers may keep what Buffers returns.
type Editor struct {
	// OnRebuild is called with a buffer's key when the kernels that use the buffer should be built again.
	OnRebuild func(keys ...string)

	loop     *mainloop.Loop
	messages *mainloop.Messages
	doc      *workspace.Document
	buffers  []*Buffer
}

// New returns an editor with no buffers. It reports its changes to the document.
func New(loop *mainloop.Loop, messages *mainloop.Messages, doc *workspace.Document) *Editor {
	return &Editor{loop: loop, messages: messages, doc: doc}
}

// Buffers lists the open buffers, in the order of their tabs.
func (e *Editor) Buffers() []*Buffer { return e.buffers }

// Find returns the buffer with that key, or nil.
func (e *Editor) Find(key string) *Buffer {
	i := slices.IndexFunc(e.buffers, func(b *Buffer) bool { return b.key == key })
	if i < 0 {
		return nil
	}
	return e.buffers[i]
}

// HasUnsaved reports whether closing the window would lose any text.
func (e *Editor) HasUnsaved() bool { return slices.ContainsFunc(e.buffers, (*Buffer).Unsaved) }

// UnsavedTexts returns the text of each edited buffer by its key. Builds read these texts in place of the files.
func (e *Editor) UnsavedTexts() map[string]string {
	texts := map[string]string{}
	for _, b := range e.buffers {
		if b.Dirty() {
			texts[b.key] = b.Text
		}
	}
	return texts
}

// Open returns the buffer of a file that a build has read, and adds the buffer if it is not open yet.
func (e *Editor) Open(file source.File) *Buffer {
	key := workspace.SourceKey(file.Path)
	b := e.Find(key)
	if b == nil {
		b = &Buffer{Text: file.Text, ReadOnly: workspace.IsBuiltInFile(file.Path), key: key, base: file.Text}
		b.reread()
		e.add(b)
	}
	b.Path = file.Path
	return b
}

// NewUntitled adds a buffer for a new file in the current folder, under a name that is not taken. It returns the path.
func (e *Editor) NewUntitled(name, text string) string {
	isOpen := func(path string) bool { return e.Find(files.Canonical(path)) != nil }
	path := files.UnusedName(name+".cl", isOpen)
	e.add(&Buffer{Path: path, Text: text, Untitled: true, key: files.Canonical(path)})
	return path
}

// Restore adds a buffer that was recovered after a crash, in place of any buffer of the same file. The path is canonical.
func (e *Editor) Restore(path, text, base string, untitled bool) {
	b := &Buffer{Path: path, Text: text, Untitled: untitled, key: path, base: base}
	b.reread()
	e.closeIf(func(old *Buffer) bool { return old.key == b.key })
	e.add(b)
}

// CloseAllBut closes every buffer that is not listed, unless the buffer has edits.
func (e *Editor) CloseAllBut(used []*Buffer) {
	e.closeIf(func(b *Buffer) bool { return !b.Dirty() && !slices.Contains(used, b) })
}

func (e *Editor) add(b *Buffer) { e.buffers = append(slices.Clip(e.buffers), b) }

func (e *Editor) closeIf(unwanted func(*Buffer) bool) {
	e.buffers = slices.DeleteFunc(slices.Clone(e.buffers), unwanted)
}

// Reread updates the buffers whose files have changed on disk.
func (e *Editor) Reread(changedPaths []string) {
	for _, b := range e.buffers {
		if slices.Contains(changedPaths, source.DiskFile(b.key)) {
			b.reread()
			e.doc.NoteChange()
			e.loop.Redraw()
		}
	}
}

// Edit takes the text that the user has typed, and has it built once the user pauses.
func (e *Editor) Edit(b *Buffer, text string) {
	if b.ReadOnly || text == b.Text {
		return
	}
	b.Text = text
	if b.Conflict {
		b.reread()
	}
	e.doc.NoteEdit()
	e.loop.After("typing "+b.key, typingPause, func() { e.OnRebuild(b.key) })
}
