package app

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/kernels"
)

// Save writes a sheet with the file's own line ends and byte-order mark, and reports whether it has.
func (v *Viewer) Save(s *Sheet) bool {
	old := s.reread()
	if s.Conflict {
		v.warn(fmt.Errorf("%s has changed on disk; choose which version to keep", s.Path))
	} else if !s.Dirty() && (old != nil || s.ReadOnly) {
		return true
	} else if note, err := keepForeign(s.key, old); err != nil {
		v.warn(err)
	} else if v.write(s, s.key, old) {
		v.tell("Saved " + s.Path + note)
		return true
	}
	return false
}

// keepForeign copies a file whose bytes would not all come back from the editor.
func keepForeign(path string, data []byte) (note string, err error) {
	if utf8.Valid(data) {
		return "", nil
	}
	kept, err := files.KeepBeside(path, "before", data)
	return " as UTF-8; the file as it was is in " + kept, err
}

func (v *Viewer) write(s *Sheet, path string, like []byte) bool {
	if err := files.WriteBytes(path, styled(s.Text, like)); err != nil {
		v.warn(err)
		return false
	}
	if path == s.key {
		s.base = s.Text
		s.Untitled = false
		s.Conflict = false
		s.Gone = false
	}
	v.changed()
	return true
}

func styled(text string, like []byte) []byte {
	const mark = "\ufeff"
	if 2*bytes.Count(like, []byte("\r\n")) > bytes.Count(like, []byte("\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if bytes.HasPrefix(like, []byte(mark)) {
		text = mark + text
	}
	return []byte(text)
}

// SaveAs writes a sheet to another file, which the nodes that ran it then run.
func (v *Viewer) SaveAs(s *Sheet, path string) bool {
	key := files.Canonical(path)
	if other := v.sheet(key); other != nil && other != s && other.Dirty() {
		v.warn(fmt.Errorf("%s has unsaved changes in another tab", path))
		return false
	}
	if !v.write(s, key, nil) {
		return false
	}
	if key != s.key && v.workspace.explicit && v.moveNodes(s, path) {
		v.history.move(s.key, path)
		s.replace(s.base)
		v.filesChanged([]string{s.key})
	}
	if key != s.key && !v.workspace.explicit && v.opening.origins.move(s.key, path) {
		s.replace(s.base)
		v.tryOpeningAgain()
	}
	v.remember(path)
	v.tell("Saved " + path)
	return true
}

// moveNodes has the nodes whose main file a sheet is run another file, with all their settings.
func (v *Viewer) moveNodes(s *Sheet, path string) (moved bool) {
	for _, n := range v.workspace.Nodes {
		if v.SheetOf(n) != s {
			continue
		}
		n.Ref = inFile(n.Ref, path)
		if source.IsGLSL(path) {
			// a shader takes its file's name, and is still the same
			n.Ref = path
			n.shelf.ref = path
		}
		v.rebuild(n)
		moved = true
	}
	return moved
}

// move does the same for a workspace that has not bound. The user's own pipeline file is left as it is.
func (o *origins) move(key, path string) (moved bool) {
	follow := func(ref *string) {
		if runsFile(*ref, key) {
			*ref = inFile(*ref, files.Absolute(path))
			moved = true
		}
	}
	o.Kernels = slices.Clone(o.Kernels)
	for i := range o.Kernels {
		follow(&o.Kernels[i])
	}
	if d, err := o.document(); o.Text != "" && err == nil {
		for i := range d.Nodes {
			follow(&d.Nodes[i].Kernel.Text)
		}
		o.Text = d.Text("")
	}
	return moved
}

func runsFile(ref, key string) bool {
	file, _ := splitRef(ref)
	return file != "" && sheetKey(file) == key
}

// inFile names the same kernel in another file.
func inFile(ref, path string) string {
	if file, kernel := splitRef(ref); file != "" && kernel != "" {
		return path + ":" + kernel
	}
	return path
}

// Resolve ends a conflict. The version that loses is saved beside the file.
func (v *Viewer) Resolve(s *Sheet, keepEditors bool) {
	data, text, unread := source.Read(s.key)
	label := "editor"
	loser := styled(s.Text, data)
	if keepEditors {
		label = "disk"
		loser = data
	}
	if errors.Is(unread, fs.ErrNotExist) {
		s.Conflict = false
		return
	}
	if unread != nil && (data == nil || !keepEditors) {
		v.warn(unread)
		return
	}
	kept, err := files.KeepBeside(s.key, label, loser)
	switch {
	case err != nil:
		v.warn(err)
		return
	case !keepEditors:
		s.replace(text)
		v.filesChanged([]string{s.key})
		v.changed()
	case !v.write(s, s.key, data):
		return
	}
	v.tell("The other version is in " + kept)
}

// Revert gives up a sheet's unsaved text for a snapshot of it. An untitled one that a node runs stays.
func (v *Viewer) Revert(s *Sheet) {
	if s.Untitled && slices.ContainsFunc(v.workspace.Nodes, func(n *Node) bool { return v.SheetOf(n) == s }) {
		v.warn(fmt.Errorf("%s has no saved version; remove its node first", s.Path))
		return
	}
	kept, err := keepSnapshot(filepath.Base(s.Path), s.Text)
	if err != nil {
		v.warn(err)
		return
	}
	v.remember(kept)
	v.tell("The text that you gave up is under Open recent.")
	s.replace(s.base)
	s.reread()
	v.filesChanged([]string{s.key})
	v.tidySheets()
	v.changed()
}

// draft makes an untitled sheet in the current folder, and returns its path.
func (v *Viewer) draft(name, text string) string {
	path := files.Unused(name+".cl", func(path string) bool { return v.sheet(files.Canonical(path)) != nil })
	v.sheets = append(slices.Clip(v.sheets), &Sheet{Path: path, Text: text, Untitled: true, key: files.Canonical(path)})
	return path
}

// EditCopy has a node run a copy of its built-in, which can be changed.
func (v *Viewer) EditCopy(n *Node) {
	if s := v.SheetOf(n); s != nil && s.ReadOnly && v.workspace.explicit {
		v.edit(func(*Workspace) {
			v.moveNodes(s, v.draft("my_"+strings.TrimPrefix(s.Path, source.BuiltInPrefix), s.Text))
		})
	}
}

// NewKernel starts from a built-in, or with no name from a small kernel that works.
func (v *Viewer) NewKernel(from string) {
	text, _ := kernels.Source(from)
	v.Use(v.draft("my_"+cmp.Or(from, "kernel"), cmp.Or(text, kernels.Starter)))
}

// saveSheets saves all that is unsaved, and the untitled into a folder.
func (v *Viewer) saveSheets(folder string) bool {
	for _, s := range slices.Clone(v.sheets) {
		if s.Untitled && !v.SaveAs(s, files.Unused(filepath.Join(folder, filepath.Base(s.Path)), nil)) || s.Unsaved() && !v.Save(s) {
			return false
		}
	}
	return true
}

// SaveAll saves the sheets, and the pipeline if it has a file, and reports whether it has.
func (v *Viewer) SaveAll() bool {
	if file := v.workspace.file; file != "" && v.workspace.explicit && v.journal.modified {
		return v.SavePipeline(file)
	}
	return v.saveSheets(filepath.Dir(v.workspace.file))
}
