package workspace

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/lang/signature"
)

// The methods in this file change the settings of one node in an explicit graph. As in edit.go, none changes a list in place.

// RenameNode gives a node the user's name. Wires and expressions follow.
func (w *Workspace) RenameNode(n *Node, name string) error {
	if err := w.checkNewName(name); err != nil {
		return err
	}
	old := n.Spec.Name
	n.Spec.Name = name
	w.followRename(old, name)
	return nil
}

// RenameInput is RenameNode for an input.
func (w *Workspace) RenameInput(index int, name string) error {
	if err := w.checkNewName(name); err != nil {
		return err
	}
	old := w.InputNames[index]
	w.InputNames = slices.Clone(w.InputNames)
	w.InputNames[index] = name
	w.followRename(old, name)
	return nil
}

// checkNewName also refuses the characters that would be misread in a relative size or an expression.
func (g *Graph) checkNewName(name string) error {
	switch {
	case !pipelinefile.ValidName(name) || strings.ContainsAny(name, `"*/%`):
		return fmt.Errorf(`%q cannot be a name, which has none of . : = " * / %% and is not "previous"`, name)
	case g.Has(name):
		return fmt.Errorf("the name %q is taken; give each input and node its own", name)
	}
	return nil
}

// followRename points the wires and the expressions that name a node or an input at its new name.
func (w *Workspace) followRename(old, name string) {
	w.rewire(func(ref pipelinefile.Ref) (pipelinefile.Ref, bool) {
		if ref.Name == old {
			ref.Name = name
		}
		return ref, true
	})
	w.renameVariables(func(first, rest string) string {
		if first == old && w.NodeNamed(name).hasVariable(rest) {
			return name
		}
		return first
	})
}

// SetNodeSize takes a size as a pipeline file has it. An empty text gives the node the size of its first input.
func (g *Graph) SetNodeSize(n *Node, text string) error {
	var spec pipelinefile.Node
	if strings.TrimSpace(text) != "" {
		var err error
		spec.Size, spec.Relative, err = pipelinefile.ParseNodeSize(text)
		if err != nil {
			return err
		}
	}
	if err := g.checkBefore(spec.Relative.Of.Name, n); err != nil {
		return err
	}
	n.Spec.Size = spec.Size
	n.Spec.Relative = spec.Relative
	return nil
}

// checkBefore refuses a name that is neither empty nor among PicturesBefore.
func (g *Graph) checkBefore(name string, n *Node) error {
	if name != "" && !slices.Contains(g.PicturesBefore(n), name) {
		return fmt.Errorf("%q is neither an input nor a node that can run before %s", name, n.Label())
	}
	return nil
}

// PicturesBefore lists the names of the inputs, and of the nodes that do not depend on a node.
func (g *Graph) PicturesBefore(n *Node) []string {
	names := slices.Clone(g.InputNames)
	for _, other := range g.Nodes {
		if !slices.Contains(g.upstream(other), n) {
			names = append(names, other.Spec.Name)
		}
	}
	return names
}

// SetSeed chooses the picture that a node's feedback starts from. An empty text stands for zeros.
func (g *Graph) SetSeed(n *Node, text string) error {
	if text == "" {
		n.Spec.Seed = nil
		return nil
	}
	var seed pipelinefile.Ref
	seed.Name, seed.Port, _ = strings.Cut(text, ".")
	if err := g.checkBefore(seed.Name, n); err != nil {
		return err
	}
	n.Spec.Seed = &seed
	return nil
}

// OverrideKey says which annotation of a kernel an override replaces.
type OverrideKey struct{ tag, param string }

// The keys of the overrides that are for a whole kernel.
var (
	DrawKey = OverrideKey{tag: drawTag}
	InitKey = OverrideKey{tag: initTag}
)

// BindKey returns the key of an argument's binding.
func BindKey(param string) OverrideKey { return OverrideKey{tag: bindTag, param: param} }

func (k OverrideKey) matches(o binding.Override) bool {
	return o.Tag.Name == k.tag && o.Param == k.param
}

// Override returns the text of an override, or an empty text if the kernel's source decides.
func (n *Node) Override(key OverrideKey) (text string) {
	for _, override := range n.overrides {
		if key.matches(override) {
			text = override.Tag.Text
		}
	}
	return text
}

// SetOverride replaces an override, or removes it if the text is empty. The kernel must then be built again.
func (n *Node) SetOverride(key OverrideKey, text string) error {
	if n.Pipeline != nil {
		return n.notAKernel()
	}
	n.overrides = slices.DeleteFunc(slices.Clone(n.overrides), key.matches)
	if strings.TrimSpace(text) != "" {
		place := strings.TrimSuffix(n.Label()+": "+key.tag+"."+key.param, ".")
		n.addOverride(key.param, signature.Tag{Name: key.tag, Text: text, Place: place, By: signature.Pipeline})
	}
	return nil
}

// buildsLike reports whether two states of a node would get the same kernel from a build.
func (n *Node) buildsLike(other *Node) bool {
	a := n.Spec.Build
	b := other.Spec.Build
	return n.Ref == other.Ref && slices.Equal(n.overrides, other.overrides) &&
		slices.Equal(a.Defines, b.Defines) && slices.Equal(a.Includes, b.Includes) && a.Common == b.Common
}
