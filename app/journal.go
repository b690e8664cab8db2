package app

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"example.com/kernelscope/internal/sys/files"
)

// journalDelay is shorter than typingPause, so that text is safe before it runs.
const journalDelay = 200 * time.Millisecond

// journal keeps the user's work safe from the death of the process.
type journal struct {
	saved    string // the workspace's fingerprint when it was opened or saved
	modified bool
	recent   []string
	leftover *memento // of another run, on offer
	fault    error    // for which this run took the place of the one before
	warned   bool

	lock            sync.Mutex // for the rest
	claim           *claim
	latest          *memento
	serial, written int
	closed          bool
}

// changed follows anything that the user would miss after a crash.
func (v *Viewer) changed() {
	j := &v.journal
	j.fault = nil
	v.within("journal", journalDelay, func() {
		if modified := v.graphChanged(); modified != j.modified {
			j.modified = modified
			v.drawOnce()
		}
		if !v.standalone() || v.opening.resume != nil {
			return
		}
		m := v.memento()
		j.serial++
		serial := j.serial
		v.aside(func() func() {
			err := j.write(m, serial)
			return func() {
				if err != nil && !j.warned {
					j.warned = true
					v.warn(fmt.Errorf("unsaved work will not outlast a crash: %w", err))
				}
			}
		})
	})
}

func (j *journal) write(m *memento, serial int) (err error) {
	j.lock.Lock()
	defer j.lock.Unlock()
	if j.closed || serial < j.written {
		return nil
	}
	j.latest = m
	j.written = serial
	if j.claim == nil {
		j.claim, err = newClaim()
		if err != nil {
			return err
		}
	}
	return j.claim.write(m)
}

// stand notes the state of things in memory alone.
func (j *journal) stand(m *memento) {
	j.lock.Lock()
	defer j.lock.Unlock()
	j.latest = m
}

// seal writes a last memento, or with nil removes it.
func (j *journal) seal(m *memento) (err error) {
	const last = 1 << 62
	if m != nil {
		err = j.write(m, last)
	}
	j.lock.Lock()
	defer j.lock.Unlock()
	if m == nil && !j.closed {
		j.claim.discard()
	}
	j.closed = true
	return err
}

func (j *journal) close() {
	j.lock.Lock()
	defer j.lock.Unlock()
	j.closed = true
	if j.leftover != nil {
		j.leftover.claim.release()
	}
	j.claim.release()
}

// graphChanged is journal.modified without its delay.
func (v *Viewer) graphChanged() bool {
	return v.workspace.explicit && v.workspace.fingerprint() != v.journal.saved
}

func (v *Viewer) unsavedWork() bool {
	return slices.ContainsFunc(v.sheets, (*Sheet).Unsaved) || v.export != nil || v.workspace.file != "" && v.graphChanged()
}

// signOff ends the journal. Unsaved source stays in it unless the user has chosen to give that up.
func (v *Viewer) signOff() {
	if !v.standalone() || v.opening.resume != nil {
		return
	}
	var m *memento
	v.keepLast()
	if !v.quit && v.unsavedWork() {
		m = v.memento()
	}
	if err := v.journal.seal(m); err != nil {
		v.job.Problem(err)
	}
}

func lastPipeline() string { return filepath.Join(stateFolder(), "last.toml") }

func (v *Viewer) keepLast() {
	if w := v.workspace; v.standalone() && w.explicit && !v.opening.demo {
		_ = files.WriteOwn(lastPipeline(), []byte(w.document().Text(""))) // a convenience
	}
}

// setAside comes before another workspace takes this one's place. Unsaved changes must outlast the next keepLast.
func (v *Viewer) setAside() {
	w := v.workspace
	v.keepLast()
	if !v.standalone() || !v.graphChanged() {
		return
	}
	kept, err := keepSnapshot(filepath.Base(cmp.Or(w.file, "pipeline.toml")), w.document().Text(""))
	v.conclude(err, "The graph that you had changed is under Open recent.")
	if err == nil {
		v.remember(kept)
	}
}

// OpenLast brings back the pipeline that was last closed, saved or not.
func (v *Viewer) OpenLast() {
	if files.Exists(lastPipeline()) {
		v.openPipeline(Pipeline{File: lastPipeline()})
	} else {
		v.tell("No pipeline has been closed yet.")
	}
}
