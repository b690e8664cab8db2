package workspace

import (
	"maps"
	"slices"

	"example.com/kernelscope/internal/graph/keyframe"
	"example.com/kernelscope/internal/graph/pipelinefile"
)

const maxUndoSteps = 200

// History holds the undo and redo steps of the graph and its controls. Source text has the editor's own undo, and a change of
// picture has none.
type History struct {
	undos, redos []snapshot
	gesture      string           // The gesture of the last edit. Further edits of the same gesture join its step.
	inputs       map[string]Input // By name, the inputs that a step may bring back.
}

// snapshot is the graph before an edit. It keeps the nodes' pointers, since other parts of the window know nodes by those.
type snapshot struct {
	nodes      []*Node
	nodeStates []Node
	inputNames []string
	outputs    []pipelinefile.Ref
	viewed     *pipelinefile.Ref
	settings   Settings
	groups     []pipelinefile.Group
	controls   []pipelinefile.PublishedControl
	published  Node
	cameraKeys keyframe.Track
}

func (w *Workspace) snapshot() snapshot {
	s := snapshot{nodes: slices.Clone(w.Nodes), inputNames: w.InputNames, outputs: w.outputs, viewed: w.viewed, settings: w.Settings()}
	s.cameraKeys = w.cameraKeys
	s.groups = w.Groups
	s.controls = w.controls
	s.published = w.Published.clone()
	for _, n := range w.Nodes {
		s.nodeStates = append(s.nodeStates, n.clone())
	}
	return s
}

// clone copies the parts of a node that edits change in place.
func (n *Node) clone() Node {
	clone := *n
	clone.optionValues = slices.Clone(n.optionValues)
	clone.chosen = maps.Clone(n.chosen)
	clone.tracks = maps.Clone(n.tracks)
	clone.Values = nil
	for _, values := range n.Values {
		clone.Values = append(clone.Values, slices.Clone(values))
	}
	return clone
}

// CanUndo reports whether there is a step to undo.
func (h *History) CanUndo() bool { return len(h.undos) > 0 }

// CanRedo reports whether there is a step to redo.
func (h *History) CanRedo() bool { return len(h.redos) > 0 }

// EndGesture makes the next edit a step of its own.
func (h *History) EndGesture() { h.gesture = "" }

// MoveSource follows the file with that SourceKey to a new path in every step, since no step takes a Save as back.
func (h *History) MoveSource(key, path string) {
	for _, step := range slices.Concat(h.undos, h.redos) {
		for i := range step.nodeStates {
			if n := &step.nodeStates[i]; refersToFile(n.Ref, key) {
				n.Ref = refInFile(n.Ref, path)
			}
		}
	}
}

func (h *History) keepInput(name string, in Input) {
	if h.inputs == nil {
		h.inputs = map[string]Input{}
	}
	h.inputs[name] = in
}

// BeginEdit must be called before each edit. Edits with the same gesture, such as one drag of a slider, are one step. An edit
// with an empty gesture is always a step of its own.
func (d *Document) BeginEdit(gesture string) {
	h := &d.History
	if gesture == "" || gesture != h.gesture {
		d.addUndoStep(d.snapshot())
	}
	h.gesture = gesture
	d.NoteEdit()
}

// TryEdit makes an edit that may be refused, as a step of its own. A refused edit must have changed nothing, and leaves the
// history as it was.
func (d *Document) TryEdit(change func() error) error {
	before := d.snapshot()
	d.keepInputs() // The edit may rename an input.
	if err := change(); err != nil {
		return err
	}
	d.addUndoStep(before)
	d.History.EndGesture()
	d.NoteEdit()
	return nil
}

func (d *Document) keepInputs() {
	for i, name := range d.InputNames {
		d.History.keepInput(name, d.Inputs[i])
	}
}

func (d *Document) addUndoStep(before snapshot) {
	h := &d.History
	if len(h.undos) == maxUndoSteps {
		h.undos = slices.Delete(h.undos, 0, 1)
	}
	h.undos = append(h.undos, before)
	h.redos = nil
}

// RemoveInput takes an input out of the graph, and keeps its picture for Undo.
func (d *Document) RemoveInput(index int) {
	d.History.keepInput(d.InputNames[index], d.Inputs[index])
	d.removeInput(index)
}

// Undo takes back the last step, of which there must be one. It returns the nodes whose kernels must be built again.
func (d *Document) Undo() (toBuild []*Node) { return d.restoreStep(&d.History.undos, &d.History.redos) }

// Redo is the reverse of Undo.
func (d *Document) Redo() (toBuild []*Node) { return d.restoreStep(&d.History.redos, &d.History.undos) }

// restoreStep restores the last snapshot of one list, and adds the present graph to the other list.
func (d *Document) restoreStep(from, to *[]snapshot) (toBuild []*Node) {
	h := &d.History
	last := len(*from) - 1
	step := (*from)[last]
	*from = (*from)[:last]
	*to = append(*to, d.snapshot())
	h.EndGesture()

	d.keepInputs()
	d.InputNames = step.inputNames
	d.Inputs = nil
	for _, name := range step.inputNames {
		d.Inputs = append(d.Inputs, h.inputs[name])
	}
	d.outputs = step.outputs
	d.viewed = step.viewed
	d.Groups = step.groups
	d.controls = step.controls
	*d.Published = step.published
	d.SetSettings(step.settings)
	d.SetCameraKeys(step.cameraKeys)

	nodesBefore := d.Nodes
	d.Nodes = step.nodes
	for i, n := range d.Nodes {
		current := *n
		*n = step.nodeStates[i]
		if !current.buildsLike(n) || current.Kernel == nil || !slices.Contains(nodesBefore, n) {
			toBuild = append(toBuild, n)
			continue
		}
		// The source may have been edited since the step, and the node keeps its latest build.
		n.Source = current.Source
		n.Shader = current.Shader
		n.Entry = current.Entry
		n.Pipeline = current.Pipeline
		n.setKernel(current.Kernel)
	}
	return toBuild
}
