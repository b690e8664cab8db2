package app

import (
	"slices"

	"example.com/kernelscope/internal/graph/pipelinefile"
)

const maxUndos = 200

// history undoes changes to the graph and its controls. Source has its editor's own, and pictures have none.
type history struct {
	undos, redos []snapshot
	gesture      string           // changes of one gesture are one step
	retired      map[string]Input // by name, those that a step may bring back
}

type snapshot struct {
	nodes   []*Node
	states  []Node
	names   []string
	outputs []pipelinefile.Ref
	shown   *pipelinefile.Ref
	setup   Setup
}

func (w *Workspace) snapshot() snapshot {
	s := snapshot{nodes: slices.Clone(w.Nodes), names: w.names, outputs: w.outputs, shown: w.shown, setup: w.Setup()}
	for _, n := range w.Nodes {
		s.states = append(s.states, n.clone())
	}
	return s
}

func (h *history) retire(name string, in Input) {
	if h.retired == nil {
		h.retired = map[string]Input{}
	}
	h.retired[name] = in
}

// move follows a source file to its new name, which no step takes back.
func (h *history) move(key, path string) {
	for _, s := range slices.Concat(h.undos, h.redos) {
		for i := range s.states {
			if runsFile(s.states[i].Ref, key) {
				s.states[i].Ref = inFile(s.states[i].Ref, path)
			}
		}
	}
}

// record comes before a change.
func (v *Viewer) record(gesture string) {
	h := &v.history
	if gesture == "" || gesture != h.gesture {
		h.undos = append(slices.Delete(h.undos, 0, max(len(h.undos)-maxUndos+1, 0)), v.workspace.snapshot())
		h.redos = nil
	}
	h.gesture = gesture
	v.opening.demo = false
	v.changed()
}

// EndGesture makes the next Set a step of its own.
func (v *Viewer) EndGesture() { v.history.gesture = "" }

// Undo takes back the last change to the graph or a control.
func (v *Viewer) Undo() { v.travel(&v.history.undos, &v.history.redos) }

// Redo takes back an Undo.
func (v *Viewer) Redo() { v.travel(&v.history.redos, &v.history.undos) }

func (v *Viewer) travel(from, to *[]snapshot) {
	if len(*from) == 0 {
		return
	}
	w := v.workspace
	h := &v.history
	s := (*from)[len(*from)-1]
	*from, *to, h.gesture = (*from)[:len(*from)-1], append(*to, w.snapshot()), ""
	for i, name := range w.names {
		h.retire(name, w.Inputs[i])
	}
	before := w.Nodes
	w.Nodes = s.nodes
	w.names = s.names
	w.outputs = s.outputs
	w.shown = s.shown
	w.Inputs = nil
	w.setUp(s.setup)
	for _, name := range s.names {
		w.Inputs = append(w.Inputs, h.retired[name])
	}
	for i, n := range w.Nodes {
		now := *n
		*n = s.states[i]
		if now.Ref == n.Ref && now.Kernel != nil && slices.Contains(before, n) {
			n.source = now.source
			n.entry = now.entry
			n.bind(now.Kernel)
		} else {
			v.reloadOf(n).picked = true
			v.rebuild(n)
		}
	}
	v.tidySheets()
	v.changed()
	v.outdate()
}
