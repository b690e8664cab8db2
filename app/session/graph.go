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

// Graph edits the document's nodes, wires and controls. Each edit is one step of the undo history.
type Graph struct{ parts Parts }

// NewGraph returns the commands for the parts' document.
func NewGraph(parts Parts) *Graph { return &Graph{parts} }

// edit makes a change that needs a new plan. It does nothing to a workspace that is not bound, which has no graph yet.
func (g *Graph) edit(change func()) {
	doc := g.parts.Document
	if !doc.Bound() {
		return
	}
	doc.BeginEdit("")
	change()
	if err := doc.RepairWires(); err != nil {
		g.parts.Messages.Warn(err)
	}
	g.parts.Reloader.SyncEditor()
	g.parts.Player.InvalidatePlan()
}

// SetControl gives a control new values. A value past the control's @limit is refused. Calls for the same control are one
// step of the history, until EndGesture.
func (g *Graph) SetControl(n *workspace.Node, control int, values []float64) {
	if n.Kernel == nil || slices.ContainsFunc(values, math.IsNaN) {
		return
	}
	c := n.Kernel.Controls[control]
	if err := c.CheckLimit(values); err != nil {
		g.parts.Messages.Warn(fmt.Errorf("%s: %w", n.Label(), err))
		return
	}

	g.parts.Document.BeginEdit(fmt.Sprint(n.ID(), " ", control))
	if n.FollowsClock(control) { // The control stops being animated, which changes the plan.
		g.parts.Player.InvalidatePlan()
	}
	n.SetControl(control, c.Clamp(slices.Clone(values)))
	g.parts.Player.ValuesChanged()
}

// EndGesture makes the next SetControl a new step of the history. The interface calls it when the mouse is released.
func (g *Graph) EndGesture() { g.parts.Document.History.EndGesture() }

// ResetControl gives a control its default.
func (g *Graph) ResetControl(n *workspace.Node, control int) {
	g.edit(func() { n.ResetControl(control) })
}

// SetOption changes a list, a table, a sampler or a struct. The text is written as for --set.
func (g *Graph) SetOption(n *workspace.Node, option int, text string) {
	o := n.Kernel.Options[option]
	value, err := o.Parse(text, "")
	if err != nil {
		g.parts.Messages.Warn(fmt.Errorf("%s: %w", o.Param.Name, err))
		return
	}
	g.edit(func() { n.SetOption(option, value) })
}

// SetSettings changes the settings of the whole pipeline.
func (g *Graph) SetSettings(settings workspace.Settings) {
	g.edit(func() { g.parts.Document.SetSettings(settings) })
}

// SetKernel gives a node another kernel. The node runs the old kernel until the new one has built.
func (g *Graph) SetKernel(n *workspace.Node, ref string) {
	g.edit(func() {
		g.parts.Document.ChangeKernel(n, ref)
		g.parts.Reloader.BuildPicked(n)
	})
}

// Add appends a node that reads the picture which is shown.
func (g *Graph) Add(ref string) { g.addWithTables(ref, nil) }

func (g *Graph) addWithTables(ref string, tables []pipelinefile.Entry) {
	g.edit(func() {
		n := g.parts.Document.AddNodeAfterViewed(ref, tables)
		g.parts.Reloader.BuildPicked(n)
	})
}

// Remove takes a node out of the graph, unless it is the only node.
func (g *Graph) Remove(n *workspace.Node) {
	if len(g.parts.Document.Nodes) == 1 {
		g.parts.Messages.Warn(errors.New("the last node stays; give it another kernel instead"))
		return
	}
	g.edit(func() {
		g.parts.Document.RemoveNode(n)
		g.parts.Reloader.Forget(n)
	})
}

// RemoveInput takes an input out of the graph.
func (g *Graph) RemoveInput(input int) {
	g.edit(func() { g.parts.Document.RemoveInput(input) })
}

// SetBypassed makes a node pass on its first input unchanged, or run again.
func (g *Graph) SetBypassed(n *workspace.Node, bypassed bool) {
	g.edit(func() { n.SetBypassed(bypassed) })
}

// Connect wires a picture to one of a node's input pins.
func (g *Graph) Connect(from pipelinefile.Ref, to *workspace.Node, pin int) {
	g.edit(func() { g.parts.Document.Connect(from, to, pin) })
}

// SetOutput makes a picture the pipeline's output, and shows it.
func (g *Graph) SetOutput(ref pipelinefile.Ref) {
	g.edit(func() { g.parts.Document.SetOutput(ref) })
}

// View shows a picture of the graph. The pipeline's output stays as it is, so this is not a step of the history.
func (g *Graph) View(ref pipelinefile.Ref) {
	if g.parts.Document.View(ref) {
		g.parts.Player.InvalidatePlan()
	}
}

// Undo takes back the last edit.
func (g *Graph) Undo() {
	if g.parts.Document.History.CanUndo() {
		g.afterHistoryStep(g.parts.Document.Undo())
	}
}

// Redo takes back an Undo.
func (g *Graph) Redo() {
	if g.parts.Document.History.CanRedo() {
		g.afterHistoryStep(g.parts.Document.Redo())
	}
}

func (g *Graph) afterHistoryStep(toBuild []*workspace.Node) {
	for _, n := range toBuild {
		g.parts.Reloader.BuildPicked(n)
	}
	g.parts.Reloader.SyncEditor()
	g.parts.Document.NoteChange()
	g.parts.Player.InvalidatePlan()
}

// EditCopy replaces a node's built-in by an untitled copy, which the user can change.
func (g *Graph) EditCopy(n *workspace.Node) {
	b := g.parts.Reloader.BufferOf(n)
	if b == nil || !b.ReadOnly {
		return
	}
	g.edit(func() {
		name := "my_" + b.BuiltInName()
		g.moveNodes(b, g.parts.Editor.NewUntitled(name, b.Text))
	})
}

// NodesRunning lists the nodes whose main file is that buffer.
func (g *Graph) NodesRunning(b *editor.Buffer) (nodes []*workspace.Node) {
	for _, n := range g.parts.Document.Nodes {
		if g.parts.Reloader.BufferOf(n) == b {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// moveNodes makes the nodes that run a buffer run another file, with all their settings. It reports whether there are any.
func (g *Graph) moveNodes(b *editor.Buffer, path string) bool {
	nodes := g.NodesRunning(b)
	for _, n := range nodes {
		n.MoveSource(path)
		g.parts.Reloader.Rebuild(n)
	}
	return len(nodes) > 0
}
