// Package editor holds the source text that the user is editing, and keeps that text in step with the files on disk.
//
// A [Buffer] is the text of one file. The [Editor] holds the open buffers, and saves, reverts and merges them without
// losing either the window's version or the disk's. The text widget itself is in package ui.
package editor

import (
	"errors"
	"io/fs"
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// Buffer is a source file in the editor. Kernels are built from its Text, whether or not the text has been saved.
type Buffer struct {
	Path     string // The path as it appears in messages.
	Text     string
	Revision int  // Counts the changes to Text that did not come from typing, so that the widget knows to reload.
	ReadOnly bool // The buffer shows a built-in kernel.
	Untitled bool // The buffer has never been saved.
	Conflict bool // Both the buffer and the file have changed.
	Deleted  bool // The file has been deleted.

	key  string // The canonical path, which identifies the file.
	base string // The text when the buffer and the file last agreed.
}

// Key returns the canonical path of the buffer's file.
func (b *Buffer) Key() string { return b.key }

// BuiltInName returns the name of the built-in kernel or header that a read-only buffer shows.
func (b *Buffer) BuiltInName() string { return strings.TrimPrefix(b.Path, source.BuiltInPrefix) }

// Base returns the text that the file had when it was last read or written.
func (b *Buffer) Base() string { return b.base }

// InExport reports whether the buffer shows a pass in an export of Shadertoy's. Its text can be saved only to another file.
func (b *Buffer) InExport() bool { return source.DiskFile(b.key) != b.key }

// Dirty reports whether the buffer has been edited since it was last read or saved.
func (b *Buffer) Dirty() bool { return b.Untitled || b.Text != b.base }

// Unsaved reports whether closing the buffer would lose its text.
func (b *Buffer) Unsaved() bool { return b.Dirty() || b.Deleted }

// DiscardEdits puts back the text that was last read or saved.
func (b *Buffer) DiscardEdits() { b.replaceText(b.base) }

// reread loads the file's text. If that would lose an edit, it sets Conflict instead. It returns the file's bytes, or nil
// if the file cannot be read.
func (b *Buffer) reread() []byte {
	if b.ReadOnly {
		return nil
	}
	data, text, err := source.Read(b.key)
	b.Deleted = errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil:
		b.Conflict = data != nil && b.Dirty()
	case text == b.Text:
		b.markInStep()
	case !b.Dirty():
		b.replaceText(text)
	default:
		b.Conflict = b.Untitled || text != b.base
	}
	return data
}

// markInStep records that the file holds the buffer's text.
func (b *Buffer) markInStep() {
	b.base = b.Text
	b.Untitled = false
	b.Conflict = false
}

func (b *Buffer) replaceText(text string) {
	b.Text = text
	b.markInStep()
	b.Revision++
}
