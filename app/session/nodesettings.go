package session

import "example.com/kernelscope/app/workspace"

// Change makes an edit of the document that needs a new plan, such as a new size for a node. If the function refuses the
// edit, the user is told why, and the history gets no step.
func (g *GraphEditor) Change(change func(*workspace.Workspace) error) {
	doc := g.deps.Document
	if !doc.Bound() {
		return
	}
	if err := doc.TryEdit(func() error { return change(doc.Workspace) }); err != nil {
		g.deps.Messages.Warn(err)
		return
	}
	g.afterEdit()
}

// ChangeBuild is Change for an edit after which a node's kernel must be built and bound again, such as a new binding.
func (g *GraphEditor) ChangeBuild(n *workspace.Node, change func() error) {
	g.Change(func(*workspace.Workspace) error {
		err := change()
		if err == nil {
			g.deps.Reloader.BuildPicked(n)
		}
		return err
	})
}
