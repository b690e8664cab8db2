package workspace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/pipelinefile"
)

// GroupOf returns the group that a node repeats with, or nil. The group must not be changed through the pointer.
func (g *Graph) GroupOf(n *Node) *pipelinefile.Group {
	i := slices.IndexFunc(g.Groups, func(group pipelinefile.Group) bool { return group.Name == n.Spec.Group })
	if i < 0 {
		return nil
	}
	return &g.Groups[i]
}

// Members returns the nodes of the named group.
func (g *Graph) Members(group string) []*Node {
	return slices.DeleteFunc(slices.Clone(g.Nodes), func(n *Node) bool { return n.Spec.Group != group })
}

// isMember reports whether a name is that of a node in the named group.
func (g *Graph) isMember(name, group string) bool {
	n := g.NodeNamed(name)
	return n != nil && n.Spec.Group == group
}

// samePicture reports whether two refs name one picture. A node's first output has two spellings.
func (g *Graph) samePicture(a, b pipelinefile.Ref) bool {
	if a.Name != b.Name || a.Port == b.Port {
		return a.Name == b.Name
	}
	n := g.NodeNamed(a.Name)
	return n != nil && n.Kernel != nil && len(n.Kernel.Outputs) > 0 && a.Port+b.Port == n.Kernel.Outputs[0]
}

// carried returns the picture that a node reads in place of a ref, and the step from the node's round to that picture's. The
// step is -1 or 1, or zero if the node's group carries nothing in the ref's place.
func (g *Graph) carried(reader *Node, ref pipelinefile.Ref) (by pipelinefile.Ref, step int) {
	group := g.GroupOf(reader)
	if group == nil {
		return by, 0
	}
	for _, carry := range group.Carries {
		switch {
		case !g.samePicture(carry.Replaced, ref):
		case g.isMember(ref.Name, group.Name):
			return carry.By, 1
		default:
			return carry.By, -1
		}
	}
	return by, 0
}

// PinsOf is Node.Pins with the inputs marked that the node's group carries.
func (g *Graph) PinsOf(n *Node) (ins, outs []Pin) {
	ins, outs = n.Pins()
	for i, pin := range ins {
		_, step := g.carried(n, pin.Ref)
		ins[i].Carried = step != 0 && !pin.Ref.Previous
	}
	return ins, outs
}

// followsNextRound reports whether a node of a group depends on a picture of the next round, so that its first round ends last.
func (g *Graph) followsNextRound(n *Node) bool {
	if n.Spec.Group == "" {
		return false
	}
	for _, member := range g.upstream(n) {
		for _, ref := range member.references() {
			if _, step := g.carried(member, ref); step > 0 && member.Spec.Group == n.Spec.Group && !ref.Previous {
				return true
			}
		}
	}
	return false
}

// GroupInput is a picture that the nodes of a group read, with what the group carries in its place.
type GroupInput struct {
	Ref      pipelinefile.Ref
	IsInside bool              // A node of the group makes it.
	Carried  *pipelinefile.Ref // It is nil if every round reads Ref itself.
}

// PicturesRead lists the pictures that a group's nodes read in the same frame, with those from outside the group first.
func (g *Graph) PicturesRead(group string) []GroupInput {
	var outside, inside []GroupInput
	for _, n := range g.Members(group) {
		for _, ref := range n.usedInputs() {
			listed := slices.ContainsFunc(slices.Concat(outside, inside), func(p GroupInput) bool { return g.samePicture(p.Ref, ref) })
			if listed || ref.Previous {
				continue
			}
			p := GroupInput{Ref: ref, IsInside: g.isMember(ref.Name, group)}
			if by, step := g.carried(n, ref); step != 0 {
				p.Carried = &by
			}
			if p.IsInside {
				inside = append(inside, p)
			} else {
				outside = append(outside, p)
			}
		}
	}
	return append(outside, inside...)
}

// AddGroup puts nodes into a new group, which has one round.
func (g *Graph) AddGroup(nodes []*Node) {
	name := "group"
	for number := 2; len(g.Members(name)) > 0; number++ {
		name = fmt.Sprint("group", number)
	}
	g.Groups = append(slices.Clip(g.Groups), pipelinefile.Group{Name: name})
	for _, n := range nodes {
		n.Spec.Group = name
	}
}

// SetGroup moves a node into the named group, or out of its group if the name is empty.
func (n *Node) SetGroup(name string) { n.Spec.Group = name }

// changeGroup applies a change to a copy of the named group, since the undo history shares the list.
func (g *Graph) changeGroup(name string, change func(*pipelinefile.Group)) {
	g.Groups = slices.Clone(g.Groups)
	for i := range g.Groups {
		if g.Groups[i].Name == name {
			change(&g.Groups[i])
		}
	}
}

// RenameGroup refuses a name that is empty or taken.
func (g *Graph) RenameGroup(old, name string) error {
	name = strings.TrimSpace(name)
	if name == "" || name != old && len(g.Members(name)) > 0 {
		return fmt.Errorf("a group needs a name of its own, and %q is none", name)
	}
	for _, n := range g.Members(old) {
		n.Spec.Group = name
	}
	g.changeGroup(old, func(group *pipelinefile.Group) { group.Name = name })
	return nil
}

// SetGroupRepeat sets the number of a group's rounds.
func (g *Graph) SetGroupRepeat(name string, count pipelinefile.RepeatCount) {
	g.changeGroup(name, func(group *pipelinefile.Group) { group.Repeat = count })
}

// SetCarry makes a group carry a picture in place of another. A nil picture ends that.
func (g *Graph) SetCarry(name string, replaced pipelinefile.Ref, by *pipelinefile.Ref) {
	g.changeGroup(name, func(group *pipelinefile.Group) {
		group.Carries = slices.DeleteFunc(slices.Clone(group.Carries), func(c pipelinefile.CarriedPicture) bool { return g.samePicture(c.Replaced, replaced) })
		if by != nil {
			group.Carries = append(group.Carries, pipelinefile.CarriedPicture{Replaced: replaced, By: *by})
		}
	})
}

// repairGroups drops the groups that have no nodes, and the carries of pictures that have left their group or the graph.
func (g *Graph) repairGroups() {
	var kept []pipelinefile.Group
	for _, group := range g.Groups {
		group.Carries = slices.DeleteFunc(slices.Clone(group.Carries), func(c pipelinefile.CarriedPicture) bool {
			return !g.Has(c.Replaced.Name) || !g.isMember(c.By.Name, group.Name)
		})
		if len(g.Members(group.Name)) > 0 {
			kept = append(kept, group)
		}
	}
	g.Groups = kept
}

// carryWarnings names the carries that no node reads, and the groups that repeat and carry nothing, here and in the
// sub-pipelines. In both cases a round's work is lost.
func (g *Graph) carryWarnings() (warnings []string) {
	if !g.explicit {
		return nil
	}
	for _, group := range g.Groups {
		place := cmp.Or(group.Place, "the group "+group.Name)
		repeats := group.Repeat.Number > 1 || group.Repeat.Expression.Text != ""
		if repeats && len(group.Carries) == 0 {
			warnings = append(warnings, place+": it carries no picture from round to round, so only its last round counts; give it a carry")
		}
		for _, carry := range group.Carries {
			if !g.isReadByGroup(carry.Replaced, group.Name) {
				warnings = append(warnings, fmt.Sprintf("%s: no node of the group reads %v, so %v is not carried", place, carry.Replaced, carry.By))
			}
		}
	}

	for _, n := range g.Nodes {
		if n.Pipeline != nil {
			warnings = append(warnings, n.Pipeline.carryWarnings()...)
		}
	}
	return warnings
}

// isReadByGroup reports whether a node of the named group refers to a picture of the same frame.
func (g *Graph) isReadByGroup(picture pipelinefile.Ref, group string) bool {
	matches := func(ref pipelinefile.Ref) bool { return !ref.Previous && g.samePicture(ref, picture) }
	return slices.ContainsFunc(g.Members(group), func(n *Node) bool { return slices.ContainsFunc(n.references(), matches) })
}
