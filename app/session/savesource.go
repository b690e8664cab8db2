package session

import (
	"fmt"
	"path/filepath"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/internal/sys/files"
)

// SaveSourceAs writes a buffer to another file. The nodes that ran the buffer then run that file.
func (s *Saver) SaveSourceAs(b *editor.Buffer, path string) bool {
	if err := s.deps.Editor.WriteTo(b, path); err != nil {
		s.deps.Messages.Warn(err)
		return false
	}
	if files.Canonical(path) != b.Key() {
		s.followSource(b, path)
	}
	s.deps.addRecent(path)
	s.deps.Messages.Inform("Saved " + path)
	return true
}

// followSource points the workspace at a buffer's new file. The buffer goes back to the text of its old file.
func (s *Saver) followSource(b *editor.Buffer, path string) {
	doc := s.deps.Document
	switch {
	case doc.Bound() && s.graph.moveNodes(b, path):
		doc.History.MoveSource(b.Key(), path)
		b.DiscardEdits()
		s.opener.SourcesChanged(b.Key())
	case !doc.Bound() && s.opener.origin.MoveSource(b.Key(), path):
		b.DiscardEdits()
		s.opener.openAgain()
	}
}

// saveSources saves every unsaved buffer. Untitled buffers, and edited passes of an export, go into the folder.
func (s *Saver) saveSources(folder string) bool {
	for _, b := range s.deps.Editor.Buffers() {
		if b.Untitled || b.InExport() && b.Dirty() {
			path := files.UnusedName(filepath.Join(folder, filepath.Base(b.Path)), nil)
			if !s.SaveSourceAs(b, path) {
				return false
			}
		}
		if b.Unsaved() && !s.deps.Editor.Save(b) {
			return false
		}
	}
	return true
}

// RevertSource discards a buffer's edits, and lists a snapshot of them under Open recent. It refuses an untitled buffer that
// a node runs.
func (s *Saver) RevertSource(b *editor.Buffer) {
	if b.Untitled && len(s.graph.NodesRunning(b)) > 0 {
		s.deps.Messages.Warn(fmt.Errorf("%s has no saved version; remove its node first", b.Path))
		return
	}
	snapshot, err := s.deps.Editor.Revert(b)
	s.deps.Messages.ShowOutcome(err, "The text that you gave up is under Open recent.")
	if err == nil {
		s.deps.addRecent(snapshot)
		s.deps.Reloader.SyncEditor()
	}
}
