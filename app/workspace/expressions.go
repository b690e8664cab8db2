package workspace

import (
	"errors"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/arithmetic"
	"example.com/kernelscope/internal/graph/pipelinefile"
)

// The methods in this file keep the texts of expressions. UnrolledGraph evaluates them. No list is changed in place, because
// the undo history shares the lists.

// Expression returns the expression that sets a control, or an empty text.
func (n *Node) Expression(control int) string {
	name := n.Kernel.Controls[control].Name
	if i := slices.IndexFunc(n.Spec.Expressions, func(e pipelinefile.Entry) bool { return e.Name == name }); i >= 0 {
		return n.Spec.Expressions[i].Text
	}
	return ""
}

// SetExpression makes a control follow an expression, in place of its value or its keyframes. With an empty text, the
// control keeps its present value.
func (n *Node) SetExpression(control int, text string) error {
	text = strings.TrimSpace(text)
	if _, err := arithmetic.ParseList(text); err != nil && text != "" {
		return err
	}
	n.SetControl(control, slices.Clone(n.Values[control]))
	if text != "" {
		n.Spec.Expressions = append(slices.Clip(n.Spec.Expressions), pipelinefile.Entry{Name: n.Kernel.Controls[control].Name, Text: text})
	}
	return nil
}

// VariablesFor lists some variables that a control could follow: the published controls and the other nodes' controls of
// its width, and the clock and the round.
func (w *Workspace) VariablesFor(n *Node, control int) (variables []string) {
	width := n.Kernel.Controls[control].Type.Width
	for _, owner := range w.NodesWithControls() {
		prefix := arithmetic.QuoteWord(owner.Spec.Name) + "."
		if owner == w.Published {
			prefix = ""
		}
		for i, c := range owner.Kernel.Controls {
			if c.Type.Width == width && c.Menu == nil && (owner != n || i != control) {
				variables = append(variables, prefix+c.Name)
			}
		}
	}
	return append(variables, "time", "round")
}

// NodesWithControls returns Published and then the graph's nodes, apart from those that have no kernel yet.
func (w *Workspace) NodesWithControls() []*Node {
	return slices.DeleteFunc(append([]*Node{w.Published}, w.Nodes...), func(n *Node) bool { return n.Kernel == nil })
}

func (n *Node) removeExpression(control string) {
	n.Spec.Expressions = slices.DeleteFunc(slices.Clone(n.Spec.Expressions), func(e pipelinefile.Entry) bool { return e.Name == control })
}

// activeExpressions leaves out the expressions for controls that the present kernel lacks.
func (n *Node) activeExpressions() []pipelinefile.Entry {
	return slices.DeleteFunc(slices.Clone(n.Spec.Expressions), func(e pipelinefile.Entry) bool { return n.Kernel == nil || n.controlIndex(e.Name) < 0 })
}

// checkExpressions refuses an expression in a pipeline file that has no control, or whose control is set otherwise too.
func (n *Node) checkExpressions() error {
	for _, entry := range n.Spec.Expressions {
		isSet := slices.ContainsFunc(n.Spec.Set, func(e pipelinefile.Entry) bool { return e.Name == entry.Name })
		isKeyed := slices.ContainsFunc(n.Spec.Keys, func(t pipelinefile.Track) bool { return t.Name == entry.Name })
		switch {
		case n.controlIndex(entry.Name) < 0:
			return AtPlace(entry.Place, noSuchControl(entry.Name, n))
		case isSet || isKeyed:
			return AtPlace(entry.Place, errors.New("the control is under set or keys too; keep one of them"))
		}
	}
	return nil
}

// changeCounts applies a change to the count of every group and every node.
func (g *Graph) changeCounts(change func(*pipelinefile.RepeatCount)) {
	g.Groups = slices.Clone(g.Groups)
	for i := range g.Groups {
		change(&g.Groups[i].Repeat)
	}
	for _, n := range g.Nodes {
		change(&n.Spec.Repeat)
	}
}

// changeExpressions passes the text of every expression and count through a function. If the function returns an empty text,
// a control keeps its present value, and a count becomes one round.
func (w *Workspace) changeExpressions(change func(text string) string) {
	w.changeCounts(func(count *pipelinefile.RepeatCount) {
		if count.Expression.Text == "" {
			return
		}
		count.Expression.Text = change(count.Expression.Text)
		if count.Expression.Text == "" {
			*count = pipelinefile.RepeatCount{}
		}
	})

	for _, n := range w.Nodes {
		entries := n.Spec.Expressions
		n.Spec.Expressions = nil
		for _, entry := range entries {
			entry.Text = change(entry.Text)
			if entry.Text != "" {
				n.Spec.Expressions = append(n.Spec.Expressions, entry)
			} else if n.Kernel != nil {
				n.chosen[entry.Name] = true
			}
		}
	}
}

// namesOwner reports whether a variable's first word is the name of a node or an input, given the rest of the variable.
func namesOwner(rest string) bool { return rest != "" && componentOf(rest[1:]) < 0 }

// hasVariable reports whether the rest of a variable, after the node's name, is something of the node. Unlike namesOwner, it
// knows a control that is named like a component, such as x. The node is nil for an input.
func (n *Node) hasVariable(rest string) bool {
	return namesOwner(rest) || n != nil && rest != "" && slices.Contains(n.controlNames(), rest[1:])
}

// isPublishedVariable returns a test for the variables that mean the published control of that name.
func isPublishedVariable(name string) func(first, rest string) bool {
	return func(first, rest string) bool { return first == name && !namesOwner(rest) }
}

// renameVariables applies arithmetic.Rename to every expression and count.
func (w *Workspace) renameVariables(rename func(first, rest string) string) {
	w.changeExpressions(func(text string) string { return arithmetic.Rename(text, rename) })
}

// freezeExpressions removes every expression and count that has a variable which passes the test.
func (w *Workspace) freezeExpressions(test func(first, rest string) bool) {
	w.changeExpressions(func(text string) string {
		if arithmetic.HasVariable(text, test) {
			return ""
		}
		return text
	})
}
