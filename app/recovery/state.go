// Package recovery keeps the user's unsaved work safe from the death of the window's process.
//
// The [Autosaver] writes a [State] to a recovery file shortly after each change. A later window finds the files of windows
// that have died, with [FindOrphans]. After a fault that has ruined the device, the Autosaver saves the state and the window
// replaces its process, since no driver lets go of a faulted context.
package recovery

import (
	"os"
	"slices"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/sys/files"
)

// formatVersion is the version of the recovery file. Files of every earlier version must stay readable.
const formatVersion = 1

// State is the content of a recovery file: all that one window needs to go on. Its paths are absolute.
type State struct {
	Version int      `json:"version"`
	Args    []string `json:"args"`
	Folder  string   `json:"folder"`

	// Pipeline is the text of a pipeline file. If the kernels had not been bound it is empty, and Inputs and Kernels say
	// what was being opened.
	Pipeline string        `json:"pipeline,omitempty"`
	Inputs   []string      `json:"inputs,omitempty"`
	Kernels  []string      `json:"kernels,omitempty"`
	File     string        `json:"file,omitempty"`
	FileSum  string        `json:"file_sum,omitempty"` // See workspace.Document.FileSum.
	Modified bool          `json:"modified,omitempty"`
	Sources  []SavedSource `json:"sources,omitempty"`
	Shown    [2]string     `json:"shown"` // The name and the port of the picture that was viewed.

	Frame  int    `json:"frame"`
	Paused bool   `json:"paused,omitempty"`
	Fault  string `json:"fault,omitempty"` // The fault after which the process was replaced, if it was.
	Halted bool   `json:"held,omitempty"`  // Running Frame again would repeat the fault.

	file *lockedFile // The file that the state was read from.
}

// SavedSource is an editor's buffer with unsaved text.
type SavedSource struct {
	Path     string `json:"path"`
	Text     string `json:"text"`
	Base     string `json:"base"` // The file's text when the buffer was last read or saved.
	Untitled bool   `json:"untitled,omitempty"`
}

// SameCommand reports whether the state's window was started with this process's arguments, in this folder.
func (s *State) SameCommand() bool {
	return slices.Equal(s.Args, os.Args[1:]) && s.Folder == files.Absolute(".")
}

// Restore puts the state's sources into the editor, and returns what to load the state's workspace from.
func (s *State) Restore(into *editor.Editor) workspace.LoadRequest {
	for _, source := range s.Sources {
		into.Restore(source.Path, source.Text, source.Base, source.Untitled)
	}
	return workspace.LoadRequest{
		Pipeline: workspace.Pipeline{File: s.File, Inputs: s.Inputs, Kernels: s.Kernels},
		Text:     s.Pipeline,
		Unsaved:  into.UnsavedTexts(),
	}
}

// ConflictsWith reports whether Restore would replace text that the user has typed in this window.
func (s *State) ConflictsWith(e *editor.Editor) bool {
	return slices.ContainsFunc(s.Sources, func(saved SavedSource) bool {
		open := e.Find(saved.Path)
		return open != nil && open.Dirty() && open.Text != saved.Text
	})
}

// Release leaves the state's file for another window to find.
func (s *State) Release() { s.file.unlock() }

// Discard deletes the state's file.
func (s *State) Discard() { s.file.remove() }
