package session

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/sys/files"
)

// Saver writes the pipeline and its sources. Its methods report whether they have saved, and tell the user if not.
type Saver struct {
	deps   Dependencies
	opener *Opener
	graph  *GraphEditor
}

// NewSaver returns a saver for the workspaces that the opener opens.
func NewSaver(opener *Opener, graph *GraphEditor) *Saver {
	return &Saver{deps: opener.deps, opener: opener, graph: graph}
}

// backUpFunc may copy what a file holds before the file is overwritten. The note ends the message that the user sees.
type backUpFunc func(old []byte) (note string, err error)

// SaveAll saves the sources, and the pipeline too if it has a file.
func (s *Saver) SaveAll() bool {
	doc := s.deps.Document
	if doc.File != "" && doc.Bound() && doc.Modified {
		return s.SavePipeline(doc.File)
	}
	return s.saveSources(filepath.Dir(doc.File))
}

// SavePipeline saves the graph, and any unsaved source with it. If the pipeline's own file has changed on disk, it saves
// nothing and waits for ResolveConflict.
func (s *Saver) SavePipeline(path string) bool {
	doc := s.deps.Document
	if !doc.Bound() {
		s.deps.Messages.Warn(errors.New("the pipeline can be saved once its kernels have built"))
		return false
	}
	if doc.RunsPipelineFile(path) {
		s.deps.Messages.Warn(fmt.Errorf("a node runs %s, and a pipeline cannot contain itself; save under another name", path))
		return false
	}
	isOwnFile := doc.File != "" && files.Canonical(path) == files.Canonical(doc.File)
	if isOwnFile && s.opener.changedOnDisk() {
		s.opener.file.conflict = true
		s.deps.Messages.Warn(fmt.Errorf("%s has changed on disk; choose which version to keep", path))
		return false
	}

	return s.writePipeline(path, func(old []byte) (note string, err error) {
		if !isHandWritten(path, old) {
			return "", nil
		}
		backup, err := files.WriteBackup(path, "before", old)
		return "; the hand-written version is in " + backup, err
	})
}

// HasConflict reports whether a save is waiting for ResolveConflict.
func (s *Saver) HasConflict() bool { return s.opener.file.conflict }

// ResolveConflict keeps one version of the pipeline, and saves the other beside the file.
func (s *Saver) ResolveConflict(keep editor.Version) {
	if !s.HasConflict() {
		return
	}
	s.opener.file.conflict = false
	s.deps.Loop.Redraw()

	path := s.deps.Document.File
	switch keep {
	case editor.DecideLater:
	case editor.WindowVersion:
		s.writePipeline(path, func(old []byte) (note string, err error) {
			if old == nil {
				return "", nil
			}
			backup, err := files.WriteBackup(path, "disk", old)
			return "; the other version is in " + backup, err
		})
	case editor.DiskVersion:
		backup, err := s.backUpWindowVersion(path)
		if err != nil {
			s.deps.Messages.Warn(err)
			return
		}
		s.opener.reloadPipelineFile("The other version is in " + backup)
	}
}

func (s *Saver) backUpWindowVersion(path string) (backup string, err error) {
	text, err := s.pipelineText(path)
	if err != nil {
		return "", err
	}
	return files.WriteBackup(path, "editor", text)
}

func (s *Saver) writePipeline(path string, backUp backUpFunc) bool {
	if !s.saveSources(filepath.Dir(path)) {
		return false
	}
	text, err := s.pipelineText(path)
	note := ""
	if err == nil {
		old, _ := readPipelineFile(path)
		note, err = backUp(old)
	}
	if err == nil {
		err = files.WriteBytes(path, text)
	}
	if err != nil {
		s.deps.Messages.Warn(err)
		return false
	}

	// The file now holds whatever the flags had set, so a reload needs the file alone.
	s.opener.origin = workspace.LoadRequest{Pipeline: workspace.Pipeline{File: path}}
	doc := s.deps.Document
	doc.File = path
	doc.MarkSaved()
	s.opener.trackPipelineFile(checksum(text))
	doc.NoteChange()
	s.deps.addRecent(path)
	s.deps.Messages.Inform("Saved " + path + note)
	return true
}

// pipelineText returns the graph as a file at that path would hold it. If the graph uses the sample picture or table,
// they are written beside that path.
func (s *Saver) pipelineText(path string) ([]byte, error) {
	folder := filepath.Dir(path)
	file := s.deps.Player.PipelineAsShown()
	if err := workspace.WriteSamples(file, folder); err != nil {
		return nil, err
	}
	text := file.Text(folder)
	if strings.ContainsRune(text, utf8.RuneError) {
		return nil, fmt.Errorf("cannot save %s: the name of a file in it is not UTF-8, which TOML cannot hold; rename that file", path)
	}
	return []byte(text), nil
}

// isHandWritten reports whether a pipeline file holds something that saving would not put back, such as a comment.
func isHandWritten(path string, data []byte) bool {
	file, err := pipelinefile.Parse(path, data)
	if err != nil {
		return len(data) > 0
	}
	for _, node := range file.Nodes {
		for i, entry := range node.Set {
			if list, isFile := strings.CutPrefix(entry.Text, "@"); isFile && !filepath.IsAbs(list) {
				node.Set[i].Text = "@" + files.Join(node.Folder, list)
			}
		}
	}
	return file.Text(filepath.Dir(path)) != string(data)
}
