package instrument

import (
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

// A variable may hide the name of a type, as in "sphere sphere = spheres[i]". So each struct that is known only by a typedef
// gets a second name, which generated code uses.

const aliasPrefix = "_ks_type_"

func isKnownByTypedef(t *clc.Type) bool {
	return t.Kind == clc.Struct && t.Name != "" && !strings.Contains(t.Name, " ")
}

// addAliases adds the second name to the typedefs of such structs.
func (w *rewriter) addAliases() {
	for _, decl := range w.Tree.Decls {
		for n := range decl.Walk() {
			if n.Kind == clc.TypedefDecl && isKnownByTypedef(n.Type) && n.Type.Name == n.Name {
				at := n.At - n.Begin
				w.wrap(n, func(text string) string { return text[:at] + aliasPrefix + n.Name + ", " + text[at:] })
			}
		}
	}
}

// aliased returns a type in which such a struct has its second name.
func aliased(t *clc.Type) *clc.Type {
	renamed := *t
	switch {
	case isKnownByTypedef(t):
		renamed.Name = aliasPrefix + t.Name
	case t.Kind == clc.Pointer || t.Kind == clc.Array:
		renamed.Elem = aliased(t.Elem)
	}
	return &renamed
}
