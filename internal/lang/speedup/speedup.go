// Package speedup rewrites a program in ways that may make it faster, and that may change its results a little.
// [SingleLiterals] and [NativeMaths] each return a [Rewrite]. Whether a rewrite helps is for the caller to measure.
package speedup

import (
	"slices"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
)

// Rewrite is a changed program. It has no edits if the program offers nothing to change.
type Rewrite struct {
	Source *source.Source
	Edits  []Edit
}

// Edit is one replaced word. If the word comes from a macro, Place is where the macro is used.
type Edit struct {
	Place string `json:"place"` // FILE:LINE
	From  string `json:"from"`
	To    string `json:"to"`
}

// rewriteRule returns the word with which a node starts, and its replacement. It reports false for a node that stays as it is.
type rewriteRule func(tree *clc.Tree, n *clc.Node) (from, to string, applies bool)

// rewrite applies a rule to the named functions, and to the user's functions that they call.
func rewrite(tree *clc.Tree, functions []string, replace rewriteRule) Rewrite {
	roots := slices.DeleteFunc(tree.Functions(), func(f *clc.Node) bool { return !slices.Contains(functions, f.Name) })
	reachable := clc.Reachable(roots...)

	var splices []source.Edit
	var edits []Edit
	for _, function := range tree.Functions() {
		path, _ := tree.LineAt(function.At)
		if source.IsBuiltInPath(path) || !slices.Contains(reachable, function) {
			continue
		}
		for n := range function.Walk() {
			from, to, applies := replace(tree, n)
			if applies {
				splices = append(splices, source.Edit{Begin: n.Begin, End: n.Begin + len(from), Text: to})
				edits = append(edits, Edit{Place: tree.Position(n.Begin).Place(), From: from, To: to})
			}
		}
	}
	return Rewrite{Source: tree.Source.Edited(source.Splice(tree.Text, 0, len(tree.Text), splices)), Edits: edits}
}
