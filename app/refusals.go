package app

import "example.com/kernelscope/app/workspace"

// refusals lists the nodes whose arguments cannot be bound as they are.
func (v *Viewer) refusals() (refusals []*workspace.RefusedKernelError) {
	for _, err := range v.problemErrors() {
		if refusal := v.Document.RefusalIn(err); refusal != nil {
			refusals = append(refusals, refusal)
		}
	}
	return refusals
}

// SetRole binds an argument of a node's kernel. An empty role leaves the choice to the kernel's source.
func (v *Viewer) SetRole(n *workspace.Node, param, role string) {
	if v.Document.Bound() {
		v.Graph.ChangeBuild(n, func() error { return n.SetOverride(workspace.BindKey(param), role) })
	} else if role != "" {
		v.Opener.ChooseRole(n, param, role)
	}
}
