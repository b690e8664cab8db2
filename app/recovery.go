package app

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/sys/files"
)

// findLeftovers returns the work of a dead run that this one takes up. Other work is put on offer.
func (v *Viewer) findLeftovers() (taken *memento) {
	if !v.standalone() {
		return nil
	}
	v.journal.recent = readRecent()
	found := orphans()
	if i := slices.IndexFunc(found, (*memento).sameCommand); i >= 0 {
		taken = found[i]
	} else if v.opening.demo && len(found) > 0 {
		taken = found[0]
	}
	for _, m := range found {
		switch {
		case m == taken:
		case v.journal.leftover == nil:
			v.journal.leftover = m
		default:
			m.claim.release()
		}
	}
	return taken
}

// recall takes a memento's sources into the editor, and returns what its workspace is made from.
func (v *Viewer) recall(m *memento, asked Pipeline) origins {
	for _, kept := range m.Sheets {
		s := &Sheet{Path: kept.Path, Text: kept.Text, Untitled: kept.Untitled, key: kept.Path, base: kept.Base}
		s.reread()
		v.sheets = append(slices.DeleteFunc(slices.Clone(v.sheets), func(old *Sheet) bool { return old.key == s.key }), s)
	}
	o := origins{Pipeline: Pipeline{File: m.File, Inputs: m.Inputs, Kernels: m.Kernels}, Text: m.Text, unsaved: v.unsaved()}
	if m.Text == "" && m.sameCommand() && (m.File == "") == (asked.File == "") && len(m.Kernels) == len(asked.Kernels) {
		o.Pipeline = asked
	}
	v.opening.resume = m
	v.opening.demo = false
	return o
}

// resume follows the opening of a memento's workspace. The memento goes once this run's own is written.
func (v *Viewer) resume(m *memento) {
	w := v.workspace
	j := &v.journal
	if w.explicit {
		if shown := (pipelinefile.Ref{Name: m.Shown[0], Port: m.Shown[1]}); w.node(shown.Name) != nil || slices.Contains(w.names, shown.Name) {
			v.View(shown)
		}
		v.Seek(m.Frame)
	}
	v.player.playing = !m.Paused
	j.modified = m.Modified
	if m.Modified {
		j.saved = ""
	}
	j.serial++
	if j.write(v.memento(), j.serial) == nil {
		m.claim.discard()
	}
	if m.Fault == "" {
		v.tell("Restored the work of a run that did not end well.")
		return
	}
	j.fault = errors.New(m.Fault)
	v.player.held = m.Held
	v.tell("The device was opened again after a fault.")
}

// Restore takes up the work that Status.Leftover offers, or else throws it away.
func (v *Viewer) Restore(wanted bool) {
	m := v.journal.leftover
	switch {
	case m == nil:
	case !wanted:
		m.claim.discard()
		v.journal.leftover = nil
	case slices.ContainsFunc(m.Sheets, func(kept keptSheet) bool {
		s := v.sheet(kept.Path)
		return s != nil && s.Dirty() && s.Text != kept.Text
	}):
		v.warn(errors.New("that would replace unsaved source; save it first"))
	default:
		v.setAside()
		v.journal.leftover = nil
		v.attemptOpening(v.recall(m, Pipeline{}), true, nil, func(got opened) {
			if got.workspace == nil {
				v.journal.leftover = m
				v.opening.resume = nil
			}
		})
	}
}

// grave returns what to call if the frame that is about to run faults or hangs in this process.
func (v *Viewer) grave() func(error) {
	last := v.player.last
	held := last.plan != v.device.plan || v.workspace.Frame == last.frame
	return func(fault error) { v.startAgain(fault, last.frame, held) }
}

// startAgain replaces the process, since no driver gives a faulted context's thread back. It is for any goroutine but the window's.
// The new one goes to that frame, and runs it unless held.
func (v *Viewer) startAgain(fault error, frame int, held bool) {
	if !v.standalone() {
		if v.job.Stuck != nil {
			v.job.Stuck(fault)
		}
		return
	}
	j := &v.journal
	fresh := make(chan *memento, 1)
	go v.post(func() { fresh <- v.memento() })
	var m memento
	select {
	case got := <-fresh:
		m = *got
	case <-time.After(time.Second): // the window's thread is caught in the driver
		j.lock.Lock()
		m = (memento{Version: mementoVersion})
		if j.latest != nil {
			m = *j.latest
		}
		j.lock.Unlock()
	}
	m.Fault = fault.Error()
	m.Paused = true
	m.Frame = frame
	m.Held = held
	v.job.Problem(fault)
	v.keeper.dismiss()
	v.saveTraceOfFault()
	err := j.seal(&m)
	if err == nil {
		err = v.job.Restart()
	}
	v.job.Stuck(errors.Join(fault, err))
}

// saveTraceOfFault takes another name, since the new process will write its own trace.
func (v *Viewer) saveTraceOfFault() {
	if path := v.job.Trace; path != "" {
		ending := filepath.Ext(path)
		t := v.device.tracer
		if err := t.file.Save(files.Unused(strings.TrimSuffix(path, ending)+".fault"+ending, nil), "viewer", t.facts); err != nil {
			v.job.Problem(err)
		}
	}
}
