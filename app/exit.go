package app

import (
	"errors"

	"example.com/kernelscope/app/playback"
)

// exitState is how far the user has come in closing the window.
type exitState int

const (
	staying   exitState = iota
	exitAsked           // The interface is asking what to do with unsaved work.
	exitConfirmed
)

// RequestExit closes the window. If that would lose work, it sets Status.AskingToExit until ConfirmExit or CancelExit.
func (v *Viewer) RequestExit() {
	v.exit = exitConfirmed
	if v.hasUnsavedWork() {
		v.exit = exitAsked
	}
	v.Loop.Redraw()
}

// CancelExit takes back a RequestExit that is waiting for an answer.
func (v *Viewer) CancelExit() {
	if v.exit == exitAsked {
		v.exit = staying
	}
}

// ConfirmExit closes the window, and gives up any unsaved work.
func (v *Viewer) ConfirmExit() { v.exit = exitConfirmed }

func (v *Viewer) hasUnsavedWork() bool {
	pipelineUnsaved := v.Document.File != "" && v.Document.GraphChanged()
	return pipelineUnsaved || v.Editor.HasUnsaved() || v.Exporter.Running() || v.Exporter.Waiting()
}

// saveBeforeExit keeps unsaved work in the recovery file, unless the user has chosen to give that work up.
func (v *Viewer) saveBeforeExit() {
	if v.autosaver.Resuming != nil {
		return
	}
	v.Opener.SaveAsLast()
	if v.exit == exitConfirmed || !v.hasUnsavedWork() {
		v.autosaver.DiscardOnExit()
	} else if err := v.autosaver.SaveOnExit(); err != nil {
		v.job.Problem(err)
	}
}

// restartAfterFault saves the work and replaces the process, since no driver gives back a thread whose context has
// faulted. It runs on a goroutine other than the window's.
func (v *Viewer) restartAfterFault(fault playback.FatalFault) {
	err := v.autosaver.SaveAfterFault(fault)
	v.job.Problem(fault.Err)
	v.workers.Stop()
	if v.job.Trace != "" {
		if err := v.engine.Tracer.SaveAfterFault(); err != nil {
			v.job.Problem(err)
		}
	}

	if err == nil {
		err = v.job.Restart()
	}
	v.job.Stuck(errors.Join(fault.Err, err))
}
