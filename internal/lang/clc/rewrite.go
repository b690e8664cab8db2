package clc

import "example.com/kernelscope/internal/lang/source"

// Rewriter writes a tree's text with some of its nodes replaced.
type Rewriter struct {
	Tree *Tree
	// Replace returns the new text of a node, or reports false to keep the node's own text. It may call Text and Inner for
	// the parts that it keeps. Replace may be nil.
	Replace func(n *Node) (text string, replaced bool)
	// Wrappers change the text that a node gets in the end, whether it was replaced or not.
	Wrappers map[*Node]func(text string) string
}

// Program returns the text of the whole program.
func (r *Rewriter) Program() string {
	return r.Splice(0, len(r.Tree.Text), r.Edits(r.Tree.Decls...))
}

// Text returns the new text of a node.
func (r *Rewriter) Text(n *Node) string { return r.Splice(n.Begin, n.End, r.Edits(n)) }

// Inner returns a node's own text, with the new text of its children in it.
func (r *Rewriter) Inner(n *Node) string { return r.Splice(n.Begin, n.End, r.Edits(n.Children...)) }

// Edits returns the edits that replace the given nodes, or the outermost nodes below them that change.
func (r *Rewriter) Edits(nodes ...*Node) []source.Edit { return r.appendEdits(nil, nodes) }

func (r *Rewriter) appendEdits(edits []source.Edit, nodes []*Node) []source.Edit {
	for _, n := range nodes {
		text := ""
		replaced := false
		if r.Replace != nil && n.End > n.Begin {
			text, replaced = r.Replace(n)
		}
		if wrap := r.Wrappers[n]; wrap != nil {
			if !replaced {
				text = r.Inner(n)
			}
			text = wrap(text)
			replaced = true
		}

		if replaced {
			edits = append(edits, source.Edit{Begin: n.Begin, End: n.End, Text: text})
		} else {
			edits = r.appendEdits(edits, n.Children)
		}
	}
	return edits
}

// Splice returns a range of the tree's text with edits applied, as source.Splice does.
func (r *Rewriter) Splice(begin, end int, edits []source.Edit) string {
	return source.Splice(r.Tree.Text, begin, end, edits)
}
