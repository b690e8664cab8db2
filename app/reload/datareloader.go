package reload

import (
	"fmt"
	"slices"
	"time"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/media/footage"
	"example.com/kernelscope/internal/sys/files"
)

// writingPause is how long a data file must have been left alone before it is read. Pictures take longer to write than sources.
const writingPause = 100 * time.Millisecond

// DataReloader reads the document's pictures, tables and meshes again when they change on disk. A file that cannot be read,
// such as one that is half written, leaves its last contents in use.
//
// It compares each file's stamp with the stamp of the contents in use, and does not rely on knowing which file has changed.
// So it also finds the old contents that an undo brings back.
type DataReloader struct {
	deps       Dependencies
	watched    map[string]bool        // By the file's name.
	unreadable map[string]files.Stamp // By the file's name, the state in which the file could not be read.
	checking   bool
	stale      bool // Another check must follow the one that is under way.
}

// rereadFile is the outcome of reading one changed file.
type rereadFile struct {
	name    string
	stamp   files.Stamp
	install func()
	err     error
}

// NewDataReloader returns a reloader that watches nothing until Check is called.
func NewDataReloader(deps Dependencies) *DataReloader {
	return &DataReloader{deps: deps, watched: map[string]bool{}, unreadable: map[string]files.Stamp{}}
}

// FilesChanged must be called when the watcher has reported any change.
func (r *DataReloader) FilesChanged() { r.deps.Loop.After("data files", writingPause, r.Check) }

// Check watches the document's data files, and reloads in the background those that are out of date. It must be called
// whenever the document may have got other files.
func (r *DataReloader) Check() {
	w := r.deps.Document.Workspace
	data := w.DataFiles()
	r.stale = r.checking
	if r.checking || len(data) == 0 {
		return
	}
	for _, file := range data {
		r.watch(file.Name)
	}

	r.checking = true
	r.deps.Loop.Background(func() func() {
		changed := r.readChanged(data)
		return func() {
			r.checking = false
			if r.deps.Document.Workspace == w {
				r.install(changed)
			}
			if r.stale {
				r.Check()
			}
		}
	})
}

func (r *DataReloader) watch(name string) {
	if r.watched[name] {
		return
	}
	r.watched[name] = true
	if err := r.deps.Watcher.AddSequence(footage.FilesAt(name)); err != nil {
		r.deps.Messages.Log(err)
	}
}

// readChanged runs in the background. Nothing changes r.unreadable meanwhile.
func (r *DataReloader) readChanged(data []workspace.DataFile) (changed []rereadFile) {
	for _, file := range data {
		stamp := footage.StampOf(file.Name)
		if stamp == file.Stamp || stamp == r.unreadable[file.Name] {
			continue
		}
		install, err := file.Reread(r.deps.Loop.Context)
		changed = append(changed, rereadFile{name: file.Name, stamp: stamp, install: install, err: err})
	}
	return changed
}

func (r *DataReloader) install(changed []rereadFile) {
	for _, file := range changed {
		if file.err != nil {
			r.unreadable[file.name] = file.stamp
			r.deps.Messages.Warn(fmt.Errorf("the last version that could be read stays in use: %w", file.err))
			continue
		}
		file.install()
		r.deps.Messages.Inform("Loaded " + file.name + ", which had changed on disk.")
	}

	if !slices.ContainsFunc(changed, func(file rereadFile) bool { return file.err == nil }) {
		return
	}
	r.deps.Document.NoteChange()
	r.deps.Player.InvalidatePlan()
	if r.deps.Player.Stateful() { // The state has come from the old contents.
		r.deps.Player.Rewind()
	}
}
