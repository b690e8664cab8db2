package ui

import (
	"slices"

	"example.com/kernelscope/app/workspace"
)

// selection holds the nodes that the user has selected. It is no part of the pipeline or of the undo history.
type selection struct {
	nodes   []*workspace.Node // In the order in which they were selected.
	changes int               // Counts the user's selections, so that a panel can tell when to scroll to the node.
}

// active returns the node that was selected last, or nil if no node is selected.
func (s *selection) active() *workspace.Node {
	if len(s.nodes) == 0 {
		return nil
	}
	return s.nodes[len(s.nodes)-1]
}

func (s *selection) has(node *workspace.Node) bool { return slices.Contains(s.nodes, node) }

// set selects those nodes and no others.
func (s *selection) set(nodes ...*workspace.Node) {
	s.nodes = slices.Clone(nodes)
	s.changes++
}

// toggle adds a node to the selection, or takes it out.
func (s *selection) toggle(node *workspace.Node) {
	if i := slices.Index(s.nodes, node); i >= 0 {
		s.set(slices.Delete(s.nodes, i, i+1)...)
	} else {
		s.set(append(s.nodes, node)...)
	}
}

// keepOnly drops the nodes that have left the graph.
func (s *selection) keepOnly(nodes []*workspace.Node) {
	s.nodes = slices.DeleteFunc(s.nodes, func(node *workspace.Node) bool { return !slices.Contains(nodes, node) })
}

// selectedNodes returns all selected nodes, in the graph's order.
func (ctx *drawContext) selectedNodes() []*workspace.Node {
	return slices.DeleteFunc(slices.Clone(ctx.viewer.Document.Nodes), func(node *workspace.Node) bool { return !ctx.selection.has(node) })
}

// nodesToEdit returns the selected nodes, or else the viewed node.
func (ctx *drawContext) nodesToEdit() []*workspace.Node {
	doc := ctx.viewer.Document
	if ctx.selection.active() != nil || !doc.Bound() {
		return ctx.selectedNodes()
	}
	if viewed := doc.NodeNamed(doc.Viewed().Name); viewed != nil {
		return []*workspace.Node{viewed}
	}
	return nil
}

// deleteSelection deletes the keyframe that is selected on the timeline, or else the selected nodes.
func deleteSelection(ctx *drawContext) {
	if deleteSelectedKey(ctx) {
		return
	}
	if nodes := ctx.nodesToEdit(); len(nodes) > 0 {
		ctx.viewer.Graph.Remove(nodes...)
	}
}

func bypassSelectedNodes(ctx *drawContext) {
	if nodes := ctx.nodesToEdit(); len(nodes) > 0 {
		ctx.viewer.Graph.ToggleBypassed(nodes)
	}
}
