package clc

import (
	"cmp"
	"slices"
	"strings"
)

// Edit replaces a range of a tree's text. An empty range is an insertion.
type Edit struct {
	Begin, End int
	Text       string
}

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
func (r *Rewriter) Edits(nodes ...*Node) []Edit { return r.appendEdits(nil, nodes) }

func (r *Rewriter) appendEdits(edits []Edit, nodes []*Node) []Edit {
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
			edits = append(edits, Edit{n.Begin, n.End, text})
		} else {
			edits = r.appendEdits(edits, n.Children)
		}
	}
	return edits
}

// Splice returns a range of the tree's text with edits applied. It leaves out an edit that overlaps an earlier edit.
func (r *Rewriter) Splice(begin, end int, edits []Edit) string {
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Begin-b.Begin, a.End-b.End) })
	var text strings.Builder
	for _, edit := range edits {
		if edit.Begin >= begin && edit.End <= end {
			text.WriteString(r.Tree.Text[begin:edit.Begin])
			text.WriteString(edit.Text)
			begin = edit.End
		}
	}
	text.WriteString(r.Tree.Text[begin:end])
	return text.String()
}
