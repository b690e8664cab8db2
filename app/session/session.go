// Package session carries out the commands that open, change and save the user's work in the window.
//
// The [Opener] replaces the workspace, from files or from the recovered work of a window that died. The [GraphEditor] edits nodes,
// wires and controls, with undo. The [FileHandler] takes dropped files and loads input pictures. The [Saver] writes pipelines
// and sources. After each change they tell the player and the reloader what must be done again.
package session

import (
	"slices"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/isolation"
	"example.com/kernelscope/app/mainloop"
	"example.com/kernelscope/app/playback"
	"example.com/kernelscope/app/recovery"
	"example.com/kernelscope/app/reload"
	"example.com/kernelscope/app/userfiles"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/sys/files"
)

// Dependencies are the parts of the window that the commands work with.
type Dependencies struct {
	Loop      *mainloop.Loop
	Messages  *mainloop.Messages
	Document  *workspace.Document
	Editor    *editor.Editor
	Player    *playback.Player
	Viewport  *playback.Viewport
	Reloader  *reload.Reloader
	Data      *reload.DataReloader
	Watcher   *reload.Watcher
	Workers   *isolation.WorkerSupervisor
	Autosaver *recovery.Autosaver
	Recent    *userfiles.RecentFiles
}

// addRecent lists files under Open recent. It leaves out built-ins, untitled sources and the last pipeline.
func (p Dependencies) addRecent(refs ...string) {
	unsaved := p.Editor.UnsavedTexts()
	refs = slices.DeleteFunc(slices.Clone(refs), func(ref string) bool {
		file, _ := workspace.SplitRef(ref)
		untitled := unsaved[files.Canonical(file)] != "" && !files.Exists(file)
		return file == "" || untitled || ref == userfiles.LastPipeline()
	})
	p.Recent.Add(refs...)
}

func (p Dependencies) addPipelineToRecent(pipeline workspace.Pipeline) {
	p.addRecent(slices.Concat(pipeline.Inputs, pipeline.Kernels, []string{pipeline.File})...)
}
