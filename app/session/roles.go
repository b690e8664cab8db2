package session

import (
	"fmt"
	"slices"
	"strconv"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/nodeflag"
)

// ChooseRole binds an argument of a node that has kept the workspace from being bound, as --bind would, and opens the
// workspace again. A bound workspace takes a role through the GraphEditor instead.
func (o *Opener) ChooseRole(n *workspace.Node, param, role string) {
	number := strconv.Itoa(slices.Index(o.deps.Document.Nodes, n) + 1)
	place := fmt.Sprintf("%s: bind.%s", n.Label(), param)
	binds := slices.DeleteFunc(slices.Clone(o.origin.Flags.Binds), func(s nodeflag.Setting) bool { return s.Place == place })
	binds = append(binds, nodeflag.Setting{NodeSelector: nodeflag.NodeSelector{Place: place, Node: number}, Arg: param, Value: role})
	o.origin.Flags.Binds = binds
	o.hasChosenRoles = true
	o.openAgain()
}
