package session

import (
	"cmp"
	"slices"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/mesh/meshfile"
)

// LoadMesh reads a mesh in the background, and gives it to a node as one step of the history. With a nil node, it takes the
// node that suits the viewed picture, or else adds one.
func (in *InputLoader) LoadMesh(n *workspace.Node, path string) {
	doc := in.deps.Document
	w := doc.Workspace
	in.loading++
	in.deps.Loop.DrawOnce()

	in.deps.Loop.Background(func() func() {
		m, err := meshfile.Read(path)
		return func() {
			in.loading--
			in.deps.Loop.Redraw()
			if err != nil {
				in.deps.Messages.Warn(err)
				return
			}
			if doc.Workspace == w && (n == nil || slices.Contains(w.Nodes, n)) {
				in.graph.edit(func() { in.graph.nodeForMesh(n).SetMesh(path, m) })
				in.deps.addRecent(path)
			}
		}
	})
}

// nodeForMesh returns the chosen node, unless that is nil. It must be called within an edit.
func (g *GraphEditor) nodeForMesh(chosen *workspace.Node) *workspace.Node {
	if n := cmp.Or(chosen, g.deps.Document.NodeForMesh()); n != nil {
		return n
	}
	n := g.deps.Document.AddMeshNode()
	g.deps.Reloader.BuildPicked(n)
	return n
}

// RemoveMesh lets a node's geometry start from zeros again.
func (g *GraphEditor) RemoveMesh(n *workspace.Node) { g.edit(func() { n.SetMesh("", nil) }) }
