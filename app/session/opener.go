package session

import (
	"errors"
	"slices"
	"sync"

	"example.com/kernelscope/app/recovery"
	"example.com/kernelscope/app/reload"
	"example.com/kernelscope/app/userfiles"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/worker"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/files"
)

// Opener loads and binds workspaces in the background, and puts them into the document. A workspace whose kernels do not
// build is opened too, so that the user can mend it in the editor. It is bound again whenever one of its files changes.
type Opener struct {
	deps   Dependencies
	origin workspace.LoadRequest // What the document's workspace was loaded from.

	unguarded bool // The window was started with --unguarded, which holds for every workspace that it opens.

	attempt int // Counts the attempts. Only the result of the latest attempt is used.
	busy    bool
	problem error // Why the document's workspace could not be bound.
	fatal   error // A mistake on the command line, which closes the window.

	hasChosenRoles bool     // The origin holds roles that the user has chosen in the window, and that are not saved.
	unboundFiles   []string // The watched names of the files that the workspace reads, while it is not bound.
	file           pipelineFileState
	leftover       *recovery.State
}

// openRequest is one attempt to open a workspace.
type openRequest struct {
	origin      workspace.LoadRequest
	invalid     workspace.InvalidValuePolicy
	knownInputs []workspace.Input
	shaders     workspace.ShaderPolicy

	// beforeInstall sees the result while the old workspace is still in the document. It may be nil.
	beforeInstall func(openResult)
	// afterInstall is called once a bound workspace is in the document. It may be nil.
	afterInstall func()
}

// openResult has no workspace if the files could not even be read. It has both a workspace and an error if the kernels
// could not be bound.
type openResult struct {
	workspace *workspace.Workspace
	builds    map[*source.Source]worker.BuildResult
	fileSum   string // The checksum of the pipeline file just before it was read.
	err       error
}

// NewOpener shows the workspace that ReadInitialWorkspace has loaded, and starts to build its kernels.
func NewOpener(deps Dependencies, start *InitialWorkspace) *Opener {
	o := &Opener{deps: deps, leftover: start.leftover, unguarded: start.requested.Unguarded}
	deps.Autosaver.Resuming = start.resumed
	request := openRequest{origin: start.origin, invalid: workspace.DropInvalid, knownInputs: deps.Document.Inputs}
	if start.resumed == nil {
		request.invalid = workspace.ClampToLimits
		deps.addPipelineToRecent(start.requested)
	}
	request.beforeInstall = func(result openResult) {
		if _, isUsage := errors.AsType[workspace.UsageError](result.err); isUsage {
			o.fatal = result.err
		}
	}

	o.install(start.origin, openResult{workspace: deps.Document.Workspace})
	o.open(request)
	return o
}

// Busy reports whether a workspace is being opened.
func (o *Opener) Busy() bool { return o.busy }

// Problem returns the reason why the workspace is not bound, or nil.
func (o *Opener) Problem() error { return o.problem }

// Fatal returns a mistake on the command line that only the built kernels could show, or nil.
func (o *Opener) Fatal() error { return o.fatal }

// OpenPipeline replaces the workspace. The old one stays available as the last pipeline.
func (o *Opener) OpenPipeline(pipeline workspace.Pipeline) {
	pipeline, err := withWindowDefaults(pipeline)
	if err != nil {
		o.deps.Messages.Warn(err)
		return
	}
	o.open(openRequest{
		origin:  workspace.LoadRequest{Pipeline: pipeline},
		invalid: workspace.ClampToLimits,
		beforeInstall: func(result openResult) {
			if result.workspace == nil {
				return
			}
			o.setAside()
			o.hasChosenRoles = false
			o.deps.Document.Demo = false
			o.deps.Autosaver.Resuming = nil
			o.deps.Viewport.Fit()
			o.deps.addPipelineToRecent(pipeline)
		},
	})
}

// OpenLast brings back the pipeline that was last closed, whether or not it had been saved.
func (o *Opener) OpenLast() {
	if files.Exists(userfiles.LastPipeline()) {
		o.OpenPipeline(workspace.Pipeline{File: userfiles.LastPipeline()})
	} else {
		o.deps.Messages.Inform("No pipeline has been closed yet.")
	}
}

// FilesChanged follows a change to files on disk.
func (o *Opener) FilesChanged(paths []string) {
	o.deps.Editor.Reread(paths)
	o.SourcesChanged(paths...)
	o.reloadIfChanged(paths)
	o.deps.Data.FilesChanged()
}

// SourcesChanged rebuilds the nodes that use any of the files. A workspace that is not bound is opened again as a whole.
func (o *Opener) SourcesChanged(paths ...string) {
	nodes := o.deps.Reloader.NodesUsing(paths)
	if o.deps.Document.Bound() {
		for _, n := range nodes {
			o.deps.Reloader.Rebuild(n)
		}
	} else if len(nodes) > 0 || reload.Overlaps(o.unboundFiles, paths) {
		o.openAgain()
	}
}

func (o *Opener) openAgain() {
	o.open(openRequest{origin: o.origin, invalid: workspace.DropInvalid, knownInputs: o.deps.Document.Inputs})
}

func (o *Opener) open(request openRequest) {
	o.attempt++
	attempt := o.attempt
	o.busy = true
	request.origin.Unsaved = o.deps.Editor.UnsavedTexts()
	request.origin.Unguarded = o.unguarded
	request.shaders = o.deps.Reloader.ShaderPolicy()
	request.origin.LastID = o.deps.Document.LastID()
	request.knownInputs = slices.Clone(request.knownInputs)

	o.deps.Loop.Background(func() func() {
		result := o.loadAndBind(request)
		return func() {
			if attempt == o.attempt {
				o.finishOpening(request, result)
			}
		}
	})
}

// loadAndBind runs in the background.
func (o *Opener) loadAndBind(request openRequest) openResult {
	_, fileSum := readPipelineFile(request.origin.File)
	w, err := loadForWindow(o.deps.Loop.Context, request.origin, request.knownInputs)
	if err != nil {
		return openResult{err: err}
	}

	builds := map[*source.Source]worker.BuildResult{}
	var buildsLock sync.Mutex
	compile := func(src *source.Source) ([]signature.Kernel, error) {
		built, err := o.deps.Workers.Build(src)
		buildsLock.Lock()
		defer buildsLock.Unlock()
		builds[src] = built
		return built.Kernels, err
	}
	w.Shaders = request.shaders
	err = w.Bind(workspace.BindOptions{Compile: compile, Invalid: request.invalid})
	return openResult{workspace: w, builds: builds, fileSum: fileSum, err: err}
}

func (o *Opener) finishOpening(request openRequest, result openResult) {
	o.busy = false
	if request.beforeInstall != nil {
		request.beforeInstall(result)
	}
	switch {
	case o.fatal != nil:
	case result.workspace != nil:
		o.install(request.origin, result)
		if request.afterInstall != nil && o.deps.Document.Bound() {
			request.afterInstall()
		}
		o.reloadIfChanged(o.file.watched) // The file may have changed between being read and being watched.
	case o.deps.Document.Bound():
		o.deps.Messages.Warn(result.err)
	default:
		o.problem = result.err
		o.deps.Messages.Log(result.err)
	}
	o.deps.Loop.Redraw()
}

// install makes a workspace the document's own, whether or not it is bound.
func (o *Opener) install(origin workspace.LoadRequest, result openResult) {
	doc := o.deps.Document
	resuming := o.deps.Autosaver.Resuming
	doc.Replace(result.workspace)
	o.origin = origin
	o.problem = result.err
	o.deps.Reloader.Reset(result.builds)
	if result.err != nil {
		o.deps.Messages.Log(result.err)
	}

	switch {
	case origin.Text == "":
		o.trackPipelineFile(result.fileSum)
	case resuming != nil: // The file may have changed since the dead window read it.
		o.trackPipelineFile(resuming.FileSum)
	}
	o.unboundFiles = nil
	if !doc.Bound() {
		o.unboundFiles, _ = o.deps.Watcher.Add(slices.DeleteFunc(doc.FilesRead(), func(path string) bool { return path == "" })...)
	}

	o.deps.Player.InvalidatePlan()
	if doc.Bound() {
		o.startPlaying(origin)
	}
	bindingWasTried := doc.Bound() || result.err != nil
	if resuming != nil && !o.busy && bindingWasTried {
		o.deps.Autosaver.FinishResuming()
	}
}

// startPlaying readies a workspace that has just been bound.
func (o *Opener) startPlaying(origin workspace.LoadRequest) {
	doc := o.deps.Document
	namesNoFile := len(doc.Requested.Inputs) == 0 && origin.File == ""
	for _, n := range doc.Nodes {
		for _, warning := range n.LimitWarnings() {
			o.deps.Messages.Warn(errors.New(warning))
		}
		if n.BuiltIn() && namesNoFile {
			n.UseSampleTables()
		}
		if !n.Source.UpToDate(o.deps.Editor.UnsavedTexts()) { // It has changed while it was being built.
			o.deps.Reloader.Rebuild(n)
		}
	}

	_ = doc.RepairWires() // Making the plan repeats this, and reports any error.
	doc.MarkSaved()
	if o.hasChosenRoles {
		doc.MarkUnsaved()
		o.hasChosenRoles = false
	}
	o.deps.Player.Rewind()
	o.deps.Player.PauseOnPages()
	o.deps.Autosaver.Remember()
}
