package pipelinefile

import (
	"fmt"
	"slices"
	"strings"
)

// Ref names a picture: NAME or NODE.OUTPUT, each optionally after "previous:". A plain "previous" is the node's own
// previous frame.
type Ref struct {
	Name     string // empty for the node itself
	Port     string // the output's parameter name; empty for the first output
	Previous bool
	Place    string
}

const previous = "previous"

func (r Ref) String() string {
	text := r.Name
	if r.Port != "" {
		text += "." + r.Port
	}
	switch {
	case !r.Previous:
		return text
	case r.Name == "":
		return previous + text
	}
	return previous + ":" + text
}

// ValidName reports whether an input or a node may have this name.
func ValidName(name string) bool {
	return name != "" && !strings.ContainsAny(name, ".:=") && !strings.EqualFold(name, previous)
}

func (r *reader) ref(v *value) Ref {
	ref := Ref{Place: v.place()}
	text := strings.TrimSpace(r.text(v))
	if word := text[:strings.IndexAny(text+":", ":.")]; strings.EqualFold(word, previous) {
		ref.Previous = true
		text = strings.TrimSpace(strings.TrimPrefix(text[len(word):], ":"))
	}
	ref.Name, ref.Port, _ = strings.Cut(text, ".")
	return ref
}

func (r *reader) refs(v *value) []Ref {
	refs := []Ref{}
	for _, item := range items(v) {
		refs = append(refs, r.ref(item))
	}
	return refs
}

// checkNames makes sure that every reference has exactly one meaning. Within a frame a node may read only what is
// above it, so the graph has no cycle.
func (d *Document) checkNames() error {
	var names []string // the inputs, then the nodes
	claim := func(name, place string, chosen bool) error {
		switch {
		case chosen && !ValidName(name):
			return fmt.Errorf("%s: %q cannot be a name, which has no point, colon or equals sign and is not %q", place, name, previous)
		case chosen && slices.Contains(names, name):
			return fmt.Errorf("%s: the name %q is taken; give each input and node its own", place, name)
		}
		names = append(names, name)
		return nil
	}
	for _, in := range d.Inputs {
		if err := claim(in.Name, in.Place, true); err != nil {
			return err
		}
	}
	for _, n := range d.Nodes {
		if err := claim(n.Name, n.Place, n.named); err != nil {
			return err
		}
	}

	for i, n := range d.Nodes {
		for _, ref := range n.Inputs {
			if err := d.checkRef(ref, names, len(d.Inputs)+i, true); err != nil {
				return err
			}
		}
		for _, ref := range n.SeedAndSize() {
			if err := d.checkRef(ref, names, len(d.Inputs)+i, false); err != nil {
				return err
			}
		}
	}
	for _, ref := range d.Outputs {
		if err := d.checkRef(ref, names, len(names), false); err != nil {
			return err
		}
	}
	return d.checkGroups(names)
}

// SeedAndSize lists the pictures that a node refers to besides its inputs.
func (n *Node) SeedAndSize() (refs []Ref) {
	if n.Seed != nil {
		refs = append(refs, *n.Seed)
	}
	if n.Relative.Of.Name != "" {
		refs = append(refs, n.Relative.Of)
	}
	return refs
}

// checkRef checks one reference. The first `above` names may be read in this frame, and feedback says whether a
// previous frame may be read.
func (d *Document) checkRef(ref Ref, names []string, above int, feedback bool) error {
	i := slices.Index(names, ref.Name)
	switch {
	case ref.Previous && !feedback:
		return fmt.Errorf("%s: only a node's inputs can be a previous frame", ref.Place)
	case ref.Previous && ref.Name == "":
	case i < 0:
		return fmt.Errorf("%s: nothing is named %q; there are: %s", ref.Place, ref.Name, strings.Join(names, ", "))
	case slices.Contains(names[i+1:], ref.Name):
		return fmt.Errorf("%s: several things are called %q; give the nodes names of their own", ref.Place, ref.Name)
	case i >= above && !ref.Previous:
		return fmt.Errorf("%s: %q is not above this node; move it up, or read its last frame with \"%s:%s\"", ref.Place, ref.Name, previous, ref.Name)
	case i < len(d.Inputs) && ref.Port != "":
		return fmt.Errorf("%s: %q is an input, and has no outputs to choose from", ref.Place, ref.Name)
	}
	return nil
}
