package session

import (
	"cmp"
	"errors"
	"path/filepath"

	"example.com/kernelscope/app/userfiles"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/sys/files"
)

// HasLeftover reports whether a window that died has left work which this window has not taken up.
func (o *Opener) HasLeftover() bool { return o.leftover != nil }

// DiscardLeftover deletes that work.
func (o *Opener) DiscardLeftover() {
	if o.leftover != nil {
		o.leftover.Discard()
		o.leftover = nil
	}
}

// RestoreLeftover opens that work in place of the workspace.
func (o *Opener) RestoreLeftover() {
	state := o.leftover
	if state == nil {
		return
	}
	if state.ConflictsWith(o.deps.Editor) {
		o.deps.Messages.Warn(errors.New("that would replace unsaved source; save it first"))
		return
	}

	o.setAside()
	o.leftover = nil
	o.deps.Autosaver.Resuming = state
	o.deps.Document.Demo = false
	o.open(openRequest{
		origin:  restoredOrigin(state, workspace.Pipeline{}, o.deps.Editor),
		invalid: workspace.DropInvalid,
		beforeInstall: func(result openResult) {
			if result.workspace == nil {
				o.leftover = state
				o.deps.Autosaver.Resuming = nil
			}
		},
	})
}

// Close leaves any work that was on offer for another window.
func (o *Opener) Close() {
	if o.leftover != nil {
		o.leftover.Release()
	}
}

// SaveAsLast keeps the workspace for OpenLast, unless it is the untouched demo. The file is only a convenience, so a failure
// is not reported.
func (o *Opener) SaveAsLast() {
	if doc := o.deps.Document; doc.Bound() && !doc.Demo {
		_ = files.WriteInPrivateFolder(userfiles.LastPipeline(), []byte(doc.PipelineText()))
	}
}

// setAside must be called before another workspace replaces the document's. Unsaved changes also go into a snapshot,
// because the next SaveAsLast overwrites the last pipeline.
func (o *Opener) setAside() {
	doc := o.deps.Document
	o.SaveAsLast()
	if !doc.GraphChanged() {
		return
	}

	name := filepath.Base(cmp.Or(doc.File, "pipeline.toml"))
	snapshot, err := userfiles.SaveSnapshot(name, doc.PipelineText())
	o.deps.Messages.ShowOutcome(err, "The graph that you had changed is under Open recent.")
	if err == nil {
		o.deps.addRecent(snapshot)
	}
}
