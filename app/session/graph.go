package session

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/pipelinefile"
)

// GraphEditor edits the document's nodes, wires and controls. Each edit is one step of the undo history.
type GraphEditor struct{ deps Dependencies }

// NewGraphEditor returns the commands for the document.
func NewGraphEditor(deps Dependencies) *GraphEditor { return &GraphEditor{deps} }

// edit makes a change that needs a new plan. It does nothing to a workspace that is not bound, which has no graph yet.
func (g *GraphEditor) edit(change func()) {
	doc := g.deps.Document
	if !doc.Bound() {
		return
	}
	doc.BeginEdit("")
	change()
	g.afterEdit()
}

func (g *GraphEditor) afterEdit() {
	if err := g.deps.Document.RepairWires(); err != nil {
		g.deps.Messages.Warn(err)
	}
	g.deps.Reloader.SyncEditor()
	g.deps.Player.InvalidatePlan()
}

// SetControl gives a control new values. A value past the control's @limit is refused. A control that has keyframes gets
// one at the current frame. Calls for the same control are one step of the history, until EndGesture.
func (g *GraphEditor) SetControl(n *workspace.Node, control int, values []float64) {
	if n.Kernel == nil || slices.ContainsFunc(values, math.IsNaN) {
		return
	}
	c := n.Kernel.Controls[control]
	if err := c.CheckLimit(values); err != nil {
		g.deps.Messages.Warn(fmt.Errorf("%s: %w", n.Label(), err))
		return
	}

	values = c.Clamp(slices.Clone(values))
	if n.Keys(control) != nil {
		g.setKey(n, control, values)
		return
	}

	g.deps.Document.BeginEdit(fmt.Sprint(n.ID(), " ", control))
	if n.FollowsClock(control) { // The control stops being animated, which changes the plan.
		g.deps.Player.InvalidatePlan()
	}
	n.SetControl(control, values)
	g.deps.Player.ValuesChanged()
}

// EndGesture makes the next SetControl a new step of the history. The interface calls it when the mouse is released.
func (g *GraphEditor) EndGesture() { g.deps.Document.History.EndGesture() }

// ResetControl gives a control its default. A control that has keyframes gets it in the current frame only.
func (g *GraphEditor) ResetControl(n *workspace.Node, control int) {
	if n.Keys(control) != nil {
		g.setKey(n, control, n.Kernel.Controls[control].Default)
		return
	}
	g.edit(func() { n.ResetControl(control) })
}

// SetOption changes a list, a table, a sampler or a struct. The text is written as for --set.
func (g *GraphEditor) SetOption(n *workspace.Node, option int, text string) {
	o := n.Kernel.Options[option]
	value, err := o.Parse(text, "")
	if err != nil {
		g.deps.Messages.Warn(fmt.Errorf("%s: %w", o.Param.Name, err))
		return
	}
	g.edit(func() { n.SetOption(option, value) })
}

// SetSettings changes the settings of the whole pipeline.
func (g *GraphEditor) SetSettings(settings workspace.Settings) {
	g.edit(func() { g.deps.Document.SetSettings(settings) })
}

// SetKernel gives a node another kernel. The node runs the old kernel until the new one has built.
func (g *GraphEditor) SetKernel(n *workspace.Node, ref string) {
	g.edit(func() {
		g.deps.Document.ChangeKernel(n, ref)
		g.deps.Reloader.BuildPicked(n)
	})
}

// Add appends a node that reads the picture which is shown.
func (g *GraphEditor) Add(ref string) { g.addWithTables(ref, nil) }

func (g *GraphEditor) addWithTables(ref string, tables []pipelinefile.Entry) {
	g.edit(func() {
		n := g.deps.Document.AddNodeAfterViewed(ref, tables)
		g.deps.Reloader.BuildPicked(n)
	})
}

// Remove takes nodes out of the graph, unless no node would be left.
func (g *GraphEditor) Remove(nodes ...*workspace.Node) {
	if len(g.deps.Document.Nodes) == len(nodes) {
		g.deps.Messages.Warn(errors.New("the last node stays; give it another kernel instead"))
		return
	}
	g.edit(func() {
		for _, n := range nodes {
			g.deps.Document.RemoveNode(n)
			g.deps.Reloader.Forget(n)
		}
	})
}

// RemoveInput takes an input out of the graph.
func (g *GraphEditor) RemoveInput(input int) {
	g.edit(func() { g.deps.Document.RemoveInput(input) })
}

// SetBypassed makes a node pass on its first input unchanged, or run again.
func (g *GraphEditor) SetBypassed(n *workspace.Node, bypassed bool) {
	g.edit(func() { n.SetBypassed(bypassed) })
}

// ToggleBypassed bypasses those of the nodes that run, and makes the others run again.
func (g *GraphEditor) ToggleBypassed(nodes []*workspace.Node) {
	g.edit(func() {
		for _, n := range nodes {
			n.SetBypassed(!n.Bypassed())
		}
	})
}

// Connect wires a picture to one of a node's input pins.
func (g *GraphEditor) Connect(from pipelinefile.Ref, to *workspace.Node, pin int) {
	g.edit(func() { g.deps.Document.Connect(from, to, pin) })
}

// SetOutput makes a picture the pipeline's output, and shows it.
func (g *GraphEditor) SetOutput(ref pipelinefile.Ref) {
	g.edit(func() { g.deps.Document.SetOutput(ref) })
}

// View shows a picture of the graph. The pipeline's output stays as it is, so this is not a step of the history.
func (g *GraphEditor) View(ref pipelinefile.Ref) {
	if g.deps.Document.View(ref) {
		g.deps.Player.InvalidatePlan()
	}
}

// Undo takes back the last edit.
func (g *GraphEditor) Undo() {
	if g.deps.Document.History.CanUndo() {
		g.afterHistoryStep(g.deps.Document.Undo())
	}
}

// Redo takes back an Undo.
func (g *GraphEditor) Redo() {
	if g.deps.Document.History.CanRedo() {
		g.afterHistoryStep(g.deps.Document.Redo())
	}
}

func (g *GraphEditor) afterHistoryStep(toBuild []*workspace.Node) {
	for _, n := range toBuild {
		g.deps.Reloader.BuildPicked(n)
	}
	g.deps.Reloader.SyncEditor()
	g.deps.Document.NoteChange()
	g.deps.Player.InvalidatePlan()
}

// EditCopy replaces a node's built-in by an untitled copy, which the user can change.
func (g *GraphEditor) EditCopy(n *workspace.Node) {
	b := g.deps.Reloader.BufferOf(n)
	if b == nil || !b.ReadOnly {
		return
	}
	g.edit(func() {
		name := "my_" + b.BuiltInName()
		g.moveNodes(b, g.deps.Editor.NewUntitled(name, b.Text))
	})
}

// NodesRunning lists the nodes whose main file is that buffer.
func (g *GraphEditor) NodesRunning(b *editor.Buffer) (nodes []*workspace.Node) {
	for _, n := range g.deps.Document.Nodes {
		if g.deps.Reloader.BufferOf(n) == b {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// moveNodes makes the nodes that run a buffer, or have it as their common file, use another file with all their settings. It
// reports whether there are any.
func (g *GraphEditor) moveNodes(b *editor.Buffer, path string) bool {
	nodes := g.NodesRunning(b)
	for _, n := range nodes {
		n.MoveSource(path)
	}
	for _, n := range g.deps.Document.Nodes {
		if common := n.Spec.Build.Common; common != "" && workspace.SourceKey(common) == b.Key() {
			n.Spec.Build.Common = path
			nodes = append(nodes, n)
		}
	}

	for _, n := range nodes {
		g.deps.Reloader.Rebuild(n)
	}
	return len(nodes) > 0
}
