package app

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/kernels"
)

// typingPause is how long the keys must rest before a build.
const typingPause = 250 * time.Millisecond

// Sheet is a source file in the editor. Its Text is what builds, saved or not.
type Sheet struct {
	Path     string // as messages spell it
	Text     string
	Revision int  // counts the changes to Text that were not an Edit
	ReadOnly bool // a built-in
	Untitled bool // it has never been on disk
	Conflict bool // the file has changed too
	Gone     bool // the file has been deleted

	key  string // the canonical path
	base string // the file's text when the two were last in step
}

// Dirty reports whether the file lacks something of the sheet's.
func (s *Sheet) Dirty() bool { return s.Untitled || s.Text != s.base }

// Unsaved reports whether the text is nowhere but here.
func (s *Sheet) Unsaved() bool { return s.Dirty() || s.Gone }

// Sheets lists the files of the graph's kernels, and any other with unsaved text.
func (v *Viewer) Sheets() []*Sheet { return v.sheets }

// SheetOf returns a node's main file, or nil.
func (v *Viewer) SheetOf(n *Node) *Sheet { return v.reloadOf(n).sheet }

func (v *Viewer) sheet(key string) *Sheet {
	if i := slices.IndexFunc(v.sheets, func(s *Sheet) bool { return s.key == key }); i >= 0 {
		return v.sheets[i]
	}
	return nil
}

func isBuiltInFile(path string) bool {
	name, marked := strings.CutPrefix(path, source.BuiltInPrefix)
	if !marked {
		return false
	}
	_, err := fs.Stat(kernels.Headers, name)
	return err == nil || slices.Contains(kernels.Names(), name)
}

func sheetKey(path string) string {
	if isBuiltInFile(path) {
		return path
	}
	return files.Canonical(path)
}

func (v *Viewer) unsaved() map[string]string {
	texts := map[string]string{}
	for _, s := range v.sheets {
		if s.Dirty() {
			texts[s.key] = s.Text
		}
	}
	return texts
}

func (v *Viewer) tidySheets() {
	var used []*Sheet
	for _, n := range v.workspace.Nodes {
		r := v.reloadOf(n)
		for i, file := range r.files {
			if file.Path == source.DefinesFile || source.IsModule(file.Path) || i > 0 && n.builtIn() { // a built-in's headers would crowd the tabs
				continue
			}
			s := v.sheet(sheetKey(file.Path))
			if s == nil {
				s = &Sheet{Text: file.Text, ReadOnly: isBuiltInFile(file.Path), key: sheetKey(file.Path), base: file.Text}
				v.sheets = append(v.sheets, s)
				s.reread()
			}
			s.Path, used = file.Path, append(used, s)
			if i == 0 {
				r.sheet = s
			}
		}
	}
	v.sheets = slices.DeleteFunc(slices.Clone(v.sheets), func(s *Sheet) bool { return !s.Dirty() && !slices.Contains(used, s) })
}

// reread follows the file, unless that would lose an edit. It returns the file's bytes, if it has any.
func (s *Sheet) reread() []byte {
	if s.ReadOnly {
		return nil
	}
	data, text, err := source.Read(s.key)
	s.Gone = errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil:
		s.Conflict = data != nil && s.Dirty()
	case text == s.Text:
		s.base = text
		s.Untitled = false
		s.Conflict = false
	case !s.Dirty():
		s.replace(text)
	default:
		s.Conflict = s.Untitled || text != s.base
	}
	return data
}

func (s *Sheet) replace(text string) {
	s.Text = text
	s.base = text
	s.Untitled = false
	s.Conflict = false
	s.Revision++
}

func (v *Viewer) rereadSheets(paths []string) {
	for _, s := range v.sheets {
		if slices.Contains(paths, s.key) {
			s.reread()
			v.changed()
			v.redraw()
		}
	}
}

// Edit takes what the user has typed, and builds it once they pause.
func (v *Viewer) Edit(s *Sheet, text string) {
	if s.ReadOnly || text == s.Text {
		return
	}
	s.Text = text
	v.opening.demo = false
	if s.Conflict {
		s.reread()
	}
	v.changed()
	v.after("typing "+s.key, typingPause, func() { v.filesChanged([]string{s.key}) })
}
