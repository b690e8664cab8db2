package recovery

import (
	"errors"
	"fmt"
	"os"
	"time"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/mainloop"
	"example.com/kernelscope/app/playback"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/lang/shadertoy"
	"example.com/kernelscope/internal/sys/files"
)

// saveDelay is shorter than the editor's pause before a build, so that typed text is on disk before it can run.
const saveDelay = 200 * time.Millisecond

// Dependencies are the parts of the window whose state an Autosaver saves.
type Dependencies struct {
	Loop     *mainloop.Loop
	Messages *mainloop.Messages
	Document *workspace.Document
	Editor   *editor.Editor
	Player   *playback.Player
}

// Autosaver keeps this window's recovery file up to date.
type Autosaver struct {
	// Resuming is a dead window's state while its workspace is being opened. Nothing is saved during that time, so that
	// a half-opened workspace cannot replace the state.
	Resuming *State

	deps    Dependencies
	journal journal
	serial  int
	warned  bool  // The user has been told that saving fails.
	fault   error // The fault after which this process replaced the one before, until the user changes something.
}

// NewAutosaver returns an Autosaver that has written nothing yet.
func NewAutosaver(deps Dependencies) *Autosaver { return &Autosaver{deps: deps} }

// Fault returns the fault that made the window restart, or nil.
func (a *Autosaver) Fault() error { return a.fault }

// Changed must follow any change that the user would miss after a crash. It saves the state a moment later.
func (a *Autosaver) Changed() {
	a.fault = nil
	a.deps.Loop.Within("autosave", saveDelay, a.save)
}

func (a *Autosaver) save() {
	doc := a.deps.Document
	if changed := doc.GraphChanged(); changed != doc.Modified {
		doc.Modified = changed
		a.deps.Loop.DrawOnce()
	}
	if a.Resuming != nil {
		return
	}

	state := a.State()
	a.serial++
	serial := a.serial
	a.deps.Loop.Background(func() func() {
		err := a.journal.write(state, serial)
		return func() {
			if err != nil && !a.warned {
				a.warned = true
				a.deps.Messages.Warn(fmt.Errorf("unsaved work will not outlast a crash: %w", err))
			}
		}
	})
}

// State returns the window's state as it is now.
func (a *Autosaver) State() *State {
	doc := a.deps.Document
	state := &State{
		Version:  formatVersion,
		Args:     os.Args[1:],
		Folder:   files.Absolute("."),
		Modified: doc.Modified,
		Frame:    a.deps.Player.Shown().Frame,
		Paused:   a.deps.Player.Paused(),
	}
	if doc.File != "" {
		state.File = files.Absolute(doc.File)
		state.FileSum = doc.FileSum
	}
	for _, b := range a.deps.Editor.Buffers() {
		if b.Unsaved() {
			state.Sources = append(state.Sources, SavedSource{b.Key(), b.Text, b.Base(), b.Untitled || b.Deleted})
		}
	}

	if doc.Bound() {
		file := a.deps.Player.PipelineAsShown()
		file.Size = doc.Size // A scene goes on following the pane's size.
		state.Pipeline = file.Text("")
		state.Shown = [2]string{doc.Viewed().Name, doc.Viewed().Port}
		return state
	}
	for _, input := range doc.Requested.Inputs {
		state.Inputs = append(state.Inputs, pipelinefile.AbsoluteInput(input))
	}
	if shadertoy.IsExport(doc.Requested.File) { // It is not the document's file, and it opens as a first kernel too.
		state.Kernels = append(state.Kernels, files.Absolute(doc.Requested.File))
	}
	for _, ref := range doc.Requested.Kernels {
		state.Kernels = append(state.Kernels, workspace.AbsoluteRef(ref))
	}
	return state
}

// Remember keeps the present state in memory, in case a fault blocks the window's thread before anything is saved.
func (a *Autosaver) Remember() { a.journal.remember(a.State()) }

// FinishResuming must be called once the workspace of Resuming is open. It puts the clock back where it was. The old
// recovery file is deleted only after this window's own file has been written.
func (a *Autosaver) FinishResuming() {
	old := a.Resuming
	a.Resuming = nil
	doc := a.deps.Document
	player := a.deps.Player
	if doc.Bound() {
		viewed := pipelinefile.Ref{Name: old.Shown[0], Port: old.Shown[1]}
		if doc.Has(viewed.Name) && doc.View(viewed) {
			player.InvalidatePlan()
		}
		player.Seek(old.Frame)
	}
	player.Play(!old.Paused)
	if old.Modified {
		doc.MarkUnsaved()
	}

	a.serial++
	if err := a.journal.write(a.State(), a.serial); err == nil {
		old.Discard()
	}

	if old.Fault == "" {
		a.deps.Messages.Inform("Restored the work of a run that did not end well.")
		return
	}
	a.fault = errors.New(old.Fault)
	if old.Halted {
		player.Halt()
	}
	a.deps.Messages.Inform("The device was opened again after a fault.")
}

// SaveAfterFault writes the state from which a new process goes on after a fault. It must not be called on the window's
// thread, which may be stuck in the driver. If that thread does not answer, the last known state is written.
func (a *Autosaver) SaveAfterFault(fault playback.FatalFault) error {
	fresh := make(chan *State, 1)
	go a.deps.Loop.Post(func() { fresh <- a.State() })

	var state State
	select {
	case answer := <-fresh:
		state = *answer
	case <-time.After(time.Second):
		state = a.journal.latestState()
	}
	state.Fault = fault.Err.Error()
	state.Paused = true
	state.Frame = fault.LastFrame
	state.Halted = fault.Repeats
	return a.journal.writeLast(&state)
}

// SaveOnExit keeps the unsaved work of a window that is closing, for the next window to offer.
func (a *Autosaver) SaveOnExit() error { return a.journal.writeLast(a.State()) }

// DiscardOnExit deletes the recovery file of a window that closes with nothing to keep.
func (a *Autosaver) DiscardOnExit() { a.journal.remove() }

// Close stops all saving, and unlocks the recovery file.
func (a *Autosaver) Close() { a.journal.close() }
