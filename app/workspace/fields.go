package workspace

import (
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/lang/signature"
)

// addressFields reads again each --set and --bind whose target has a dot. In shape.across the first word may be a node or
// a struct, and only the kernels can tell. It is a node if that node has such an argument. kernels is by node.
func (w *Workspace) addressFields(kernels [][]signature.Kernel) {
	namesAParameter := func(s nodeflag.Setting) bool {
		param, _, _ := strings.Cut(s.Arg, ".")
		for i, n := range w.Nodes {
			addressed := s.Node == "" || n.MatchesName(s.Node, i)
			if addressed && slices.ContainsFunc(kernels[i], func(k signature.Kernel) bool { return k.Index(param) >= 0 }) {
				return true
			}
		}
		return false
	}

	for _, settings := range []*[]nodeflag.Setting{&w.Requested.Flags.Sets, &w.Requested.Flags.Binds} {
		*settings = slices.Clone(*settings)
		for i, s := range *settings {
			readings := s.Readings()
			if at := slices.IndexFunc(readings, namesAParameter); at >= 0 {
				(*settings)[i] = readings[at]
			}
		}
	}
}
