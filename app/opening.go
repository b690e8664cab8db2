package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
)

// opening is a workspace on its way into the window. One whose kernels do not bind is not made explicit, to be mended there.
type opening struct {
	origins origins
	resume  *memento
	attempt int
	busy    bool
	problem error
	watched []string
	demo    bool // nothing has been asked for, and nothing changed
}

// opened is what an attempt gives. Without a workspace the files could not even be read.
type opened struct {
	workspace *Workspace
	warnings  map[*source.Source][]string
	fileSum   string // of the pipeline file, just before it was read
	err       error
}

func (o origins) read(ctx context.Context, known []Input) (*Workspace, error) {
	w, err := o.load()
	if err != nil {
		return nil, err
	}
	w.raw = true
	w.file = o.File
	w.rate = w.FPS
	if w.FPS == 0 {
		w.FPS = renderFPS
	}
	if w.file == lastPipeline() {
		w.file = ""
	}
	return w, w.readInputs(ctx, known)
}

// firstOrigins reads what the window starts with, so that a missing file is an error before there is a window.
func (v *Viewer) firstOrigins() (first origins, err error) {
	p := v.job.Pipeline
	v.opening.demo = len(p.Kernels)+len(p.Inputs) == 0 && p.File == ""
	if v.opening.demo {
		p.Kernels = []string{"julia"}
	}
	p, err = p.forWindow()
	if err != nil {
		return first, err
	}
	if m := v.findLeftovers(); m != nil {
		first = v.recall(m, p)
		v.workspace, err = first.read(v.ctx, nil)
		if err == nil {
			return first, nil
		}
		v.journal.leftover = m
		v.opening.resume = nil
		v.job.Problem(fmt.Errorf("cannot restore the last run's work: %w", err))
	}
	first = origins{Pipeline: p, unsaved: v.unsaved()}
	v.workspace, err = first.read(v.ctx, nil)
	if err == nil {
		v.remember(slices.Concat(p.Inputs, p.Kernels, []string{p.File})...)
	}
	return first, err
}

// forWindow takes a folder for its first picture, and gives pictures alone a kernel.
func (p Pipeline) forWindow() (_ Pipeline, err error) {
	if len(p.Inputs) > 0 {
		p.Inputs = slices.Clone(p.Inputs)
		p.Inputs[0], err = firstInFolder(p.Inputs[0])
	}
	p.Kernels = p.defaultKernel()
	return p, err
}

func (v *Viewer) begin(first origins) {
	v.adopt(first, opened{workspace: v.workspace})
	v.attemptOpening(first, v.opening.resume != nil, v.workspace.Inputs, func(got opened) {
		if _, misused := errors.AsType[UsageError](got.err); misused {
			v.fatal = got.err
		}
	})
}

// awaitOpening spares a quick start the sight of an empty window.
func (v *Viewer) awaitOpening() {
	var limit <-chan time.Time // another program's overlay starts with a bound workspace
	if v.standalone() {
		limit = time.After(time.Second)
	}
	for v.opening.busy {
		select {
		case work := <-v.inbox:
			work()
		case <-v.ctx.Done():
			return
		case <-limit:
			return
		}
	}
}

// attemptOpening reads and binds in the background. first sees the outcome before the window does.
func (v *Viewer) attemptOpening(o origins, lenient bool, known []Input, first func(opened)) {
	v.opening.attempt++
	attempt := v.opening.attempt
	o.unsaved = v.unsaved()
	o.lastID = v.workspace.lastID
	v.opening.busy = true
	known = slices.Clone(known)
	v.aside(func() func() {
		got := v.bindAside(o, lenient, known)
		return func() {
			if attempt != v.opening.attempt {
				return
			}
			v.opening.busy = false
			first(got)
			switch {
			case v.fatal != nil:
			case got.workspace != nil:
				v.adopt(o, got)
			case v.workspace.explicit:
				v.warn(got.err)
			default:
				v.opening.problem = got.err
				v.job.Problem(got.err)
			}
			v.redraw()
		}
	})
}

func (v *Viewer) bindAside(o origins, lenient bool, known []Input) opened {
	_, fileSum := readPipelineFile(o.File)
	w, err := o.read(v.ctx, known)
	if err != nil {
		return opened{err: err}
	}
	got := opened{workspace: w, fileSum: fileSum, warnings: map[*source.Source][]string{}}
	w.lenient = lenient
	got.err = w.bindAll(func(src *source.Source) ([]signature.Kernel, error) {
		built, err := v.keeper.build(src, false)
		got.warnings[src] = built.Warnings
		return built.Kernels, err
	})
	if got.err == nil {
		got.err = w.makeExplicit()
	}
	return got
}

// tryOpeningAgain follows a change to the files of a workspace that has not bound.
func (v *Viewer) tryOpeningAgain() {
	v.attemptOpening(v.opening.origins, true, v.workspace.Inputs, func(opened) {})
}

func (v *Viewer) adopt(o origins, got opened) {
	w := got.workspace
	v.workspace, v.history, v.reloads.nodes = w, history{}, map[*Node]*reload{}
	v.opening.origins = o
	v.opening.problem = got.err
	v.opening.watched = nil
	for _, n := range w.Nodes {
		v.reloads.nodes[n] = &reload{warnings: got.warnings[n.source]}
		v.follow(n, n.source, signature.Parse(n.source).Unconfirmed())
	}
	if got.err != nil {
		v.job.Problem(got.err)
	}
	switch {
	case o.Text == "":
		v.followPipelineFile(got.fileSum)
	case v.opening.resume != nil: // the file may have changed since that run read it
		v.followPipelineFile(v.opening.resume.FileSum)
	}
	if !w.explicit && o.File != "" {
		v.opening.watched, _ = v.reloads.watcher.add([]string{o.File})
	}
	v.outdate()
	if w.explicit {
		v.settleIn(o)
	}
	if m := v.opening.resume; m != nil && !v.opening.busy && (w.explicit || got.err != nil) {
		v.opening.resume = nil
		v.resume(m)
	}
}

func (v *Viewer) settleIn(o origins) {
	w := v.workspace
	for _, n := range w.Nodes {
		for _, text := range n.limitWarnings() {
			v.warn(errors.New(text))
		}
		if n.builtIn() && len(w.asked.Inputs) == 0 && o.File == "" {
			n.lendTables()
		}
		if !n.source.Current(v.unsaved()) {
			v.rebuild(n)
		}
	}
	_ = w.mend() // the plan will report it
	v.journal.saved = w.fingerprint()
	v.journal.modified = false
	v.Rewind()
	v.pauseOnPages()
	if v.standalone() { // for a fault that blocks this thread
		v.journal.stand(v.memento())
	}
}

// openPipeline replaces the workspace, whose settings stay to be had as the last pipeline.
func (v *Viewer) openPipeline(p Pipeline) {
	p, err := p.forWindow()
	if err != nil {
		v.warn(err)
		return
	}
	v.attemptOpening(origins{Pipeline: p}, false, nil, func(got opened) {
		if got.workspace != nil {
			v.setAside()
			v.opening.demo = false
			v.opening.resume = nil
			v.view.zoom = 0
			v.view.offset = [2]float64{}
			v.remember(slices.Concat(p.Inputs, p.Kernels, []string{p.File})...)
		}
	})
}

func refTo(name string) *pipelinefile.Ref { return &pipelinefile.Ref{Name: name} }
