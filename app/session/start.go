package session

import (
	"context"
	"fmt"
	"slices"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/recovery"
	"example.com/kernelscope/app/workspace"
)

// InitialWorkspace is what a new window opens first. It is read before the window exists, so that a missing file is an error on the
// command line.
type InitialWorkspace struct {
	requested workspace.Pipeline
	origin    workspace.LoadRequest
	resumed   *recovery.State // The dead window's state that this window takes up, or nil.
	leftover  *recovery.State // Another dead window's state, which the user is offered, or nil.
}

// ReadInitialWorkspace loads the requested pipeline into the document, without building its kernels. If a window that was started by
// the same command has died, its work is loaded instead. With nothing requested, any dead window's work or a demo is loaded.
func ReadInitialWorkspace(ctx context.Context, requested workspace.Pipeline, doc *workspace.Document, sources *editor.Editor, log func(error)) (*InitialWorkspace, error) {
	doc.Demo = requested.IsEmpty()
	if doc.Demo {
		requested.Kernels = []string{"julia"}
	}
	requested, err := withWindowDefaults(requested)
	if err != nil {
		return nil, err
	}

	start := &InitialWorkspace{requested: requested}
	start.findOrphans(doc.Demo)
	if start.resumed != nil {
		doc.Demo = false
		start.origin = restoredOrigin(start.resumed, requested, sources)
		doc.Workspace, err = loadForWindow(ctx, start.origin, nil)
		if err == nil {
			return start, nil
		}
		log(fmt.Errorf("cannot restore the last run's work: %w", err))
		start.leftover = start.resumed
		start.resumed = nil
	}

	start.origin = workspace.LoadRequest{Pipeline: requested, Unsaved: sources.UnsavedTexts()}
	doc.Workspace, err = loadForWindow(ctx, start.origin, nil)
	return start, err
}

// findOrphans picks the state to resume and the state to offer, and leaves all other states to other windows.
func (s *InitialWorkspace) findOrphans(takeAny bool) {
	orphans := recovery.FindOrphans()
	if i := slices.IndexFunc(orphans, (*recovery.State).SameCommand); i >= 0 {
		s.resumed = orphans[i]
	} else if takeAny && len(orphans) > 0 {
		s.resumed = orphans[0]
	}

	for _, state := range orphans {
		switch {
		case state == s.resumed:
		case s.leftover == nil:
			s.leftover = state
		default:
			state.Release()
		}
	}
}

// restoredOrigin restores a state's sources. A state from before its kernels were bound has lost the command's flags, so
// the requested pipeline takes its place if the two name the same things.
func restoredOrigin(state *recovery.State, requested workspace.Pipeline, sources *editor.Editor) workspace.LoadRequest {
	origin := state.Restore(sources)
	sameFiles := (state.File == "") == (requested.File == "") && len(state.Kernels) == len(requested.Kernels)
	if state.Pipeline == "" && state.SameCommand() && sameFiles {
		origin.Pipeline = requested
	}
	origin.Unguarded = requested.Unguarded
	return origin
}

// withWindowDefaults replaces a folder by its first picture, and adds a kernel to a pipeline that has only pictures.
func withWindowDefaults(p workspace.Pipeline) (_ workspace.Pipeline, err error) {
	if len(p.Inputs) > 0 {
		p.Inputs = slices.Clone(p.Inputs)
		p.Inputs[0], err = firstInFolder(p.Inputs[0])
	}
	p.Kernels = p.KernelsOrDefault()
	return p, err
}

// loadForWindow loads a workspace and its pictures. An input among the known ones is not read again.
func loadForWindow(ctx context.Context, origin workspace.LoadRequest, known []workspace.Input) (*workspace.Workspace, error) {
	origin.Purpose = workspace.ForWindow
	w, err := workspace.Load(origin)
	if err != nil {
		return nil, err
	}
	return w, w.ReadInputs(ctx, known)
}
