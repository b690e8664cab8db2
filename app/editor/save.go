package editor

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"example.com/kernelscope/app/userfiles"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/files"
)

// Version is the user's choice when a file has changed both in the window and on disk.
type Version int

// The choices. Whichever version is not kept is saved beside the file.
const (
	DecideLater Version = iota // Both versions stay as they are, and the next save asks again.
	WindowVersion
	DiskVersion
)

// Save writes a buffer with the line endings and byte-order mark that its file has. It reports whether the file now holds
// the buffer's text. The user is told of any failure.
func (e *Editor) Save(b *Buffer) (saved bool) {
	old := b.reread()
	if b.Conflict {
		e.messages.Warn(fmt.Errorf("%s has changed on disk; choose which version to keep", b.Path))
		return false
	}
	if !b.Dirty() && (old != nil || b.ReadOnly) {
		return true
	}
	if b.InExport() {
		e.messages.Warn(fmt.Errorf("%s is part of an export, which is never changed; save it under another name", b.Path))
		return false
	}

	note, err := backUpIfNotUTF8(b.key, old)
	if err == nil {
		err = e.write(b, b.key, old)
	}
	e.messages.ShowOutcome(err, "Saved "+b.Path+note)
	return err == nil
}

// backUpIfNotUTF8 copies a file in another encoding, since saving from the editor would not restore all of its bytes.
func backUpIfNotUTF8(path string, data []byte) (note string, err error) {
	if utf8.Valid(data) {
		return "", nil
	}
	backup, err := files.WriteBackup(path, "before", data)
	return " as UTF-8; the file as it was is in " + backup, err
}

// WriteTo writes a buffer's text to any file. The buffer stays tied to the file that it had.
func (e *Editor) WriteTo(b *Buffer, path string) error {
	key := files.Canonical(path)
	if other := e.Find(key); other != nil && other != b && other.Dirty() {
		return fmt.Errorf("%s has unsaved changes in another tab", path)
	}
	return e.write(b, key, nil)
}

// write saves the buffer's text in the style of the old bytes, which may be nil.
func (e *Editor) write(b *Buffer, key string, old []byte) error {
	if err := files.WriteBytes(key, encodeLike(b.Text, old)); err != nil {
		return err
	}
	if key == b.key {
		b.markInStep()
		b.Deleted = false
	}
	e.doc.NoteChange()
	return nil
}

// encodeLike gives a text the byte-order mark of the old bytes, and CRLF if most of the old lines end that way.
func encodeLike(text string, old []byte) []byte {
	const byteOrderMark = "\ufeff"
	if 2*bytes.Count(old, []byte("\r\n")) > bytes.Count(old, []byte("\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if bytes.HasPrefix(old, []byte(byteOrderMark)) {
		text = byteOrderMark + text
	}
	return []byte(text)
}

// ResolveConflict keeps one version of a buffer that is in conflict, and saves the other beside the file.
func (e *Editor) ResolveConflict(b *Buffer, keep Version) {
	diskData, diskText, err := source.Read(b.key)
	if errors.Is(err, fs.ErrNotExist) {
		b.Conflict = false
		return
	}

	var backup string
	switch {
	case keep == DecideLater:
		return
	case keep == WindowVersion && (err == nil || diskData != nil):
		// Bytes that are not text can still be set aside.
		backup, err = files.WriteBackup(b.key, "disk", diskData)
		if err == nil {
			err = e.write(b, b.key, diskData)
		}
	case keep == DiskVersion && err == nil:
		backup, err = files.WriteBackup(b.key, "editor", encodeLike(b.Text, diskData))
		if err == nil {
			b.replaceText(diskText)
			e.OnRebuild(b.key)
			e.doc.NoteChange()
		}
	}
	e.messages.ShowOutcome(err, "The other version is in "+backup)
}

// Revert discards a buffer's edits, after saving them as a snapshot. It returns the snapshot's path.
func (e *Editor) Revert(b *Buffer) (snapshot string, err error) {
	snapshot, err = userfiles.SaveSnapshot(filepath.Base(b.Path), b.Text)
	if err != nil {
		return "", err
	}
	b.DiscardEdits()
	b.reread()
	e.OnRebuild(b.key)
	e.doc.NoteChange()
	return snapshot, nil
}
