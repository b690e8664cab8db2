package workspace

// Document is the workspace that a window has open, with its undo history and the state of its file. All parts of the window
// share one Document, so they all see at once when another workspace is opened.
type Document struct {
	*Workspace
	History History

	// Demo means that the window shows the demo, and the user has changed nothing.
	Demo bool
	// Modified is the result of GraphChanged a moment ago. It is cheap enough to read in every draw.
	Modified bool
	// FileSum is the checksum of the pipeline's file when the window last read or wrote the file.
	FileSum string
	// OnChange is called after each change that the user would miss after a crash.
	OnChange func()

	savedText string // The pipeline's text when it was last opened or saved.
}

// Replace opens another workspace, with an empty history.
func (d *Document) Replace(w *Workspace) {
	d.Workspace = w
	d.History = History{}
}

// NoteChange must follow a change to the workspace or to a source that was not made through BeginEdit.
func (d *Document) NoteChange() { d.OnChange() }

// NoteEdit is NoteChange for a change that the user has made, which ends the demo.
func (d *Document) NoteEdit() {
	d.Demo = false
	d.NoteChange()
}

// GraphChanged reports whether the pipeline differs from the one that was last opened or saved.
func (d *Document) GraphChanged() bool { return d.Bound() && d.PipelineText() != d.savedText }

// MarkSaved records that the pipeline has nothing to save.
func (d *Document) MarkSaved() {
	d.savedText = d.PipelineText()
	d.Modified = false
}

// MarkUnsaved records that the pipeline differs from its file, as recovered work may.
func (d *Document) MarkUnsaved() {
	d.savedText = ""
	d.Modified = true
}
