package signature

import (
	"strings"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
)

// withPrefixedNames returns a tree's text with source.FunctionPrefix before each use of a name that the program declares at
// its top level. Several programs can then be joined without a clash. The tree has no node for the name of a type, so the
// names are replaced word by word.
func withPrefixedNames(tree *clc.Tree) string {
	names := topLevelNames(tree)
	members := map[int]bool{} // the offsets of the members that the program declares or takes with ->
	for _, decl := range tree.Decls {
		for n := range decl.Walk() {
			switch n.Kind {
			case clc.FieldDecl:
				members[n.At] = true
			case clc.MemberExpr:
				members[n.End-len(n.Name)] = true
			}
		}
	}

	var text strings.Builder
	before := ""
	for at, word := range source.Tokens(tree.Text) {
		if names[word] && !members[at] && before != "." && before != "#" && before != "pragma" {
			text.WriteString(source.FunctionPrefix)
		}
		text.WriteString(word)
		if word[0] > ' ' {
			before = word
		}
	}
	return text.String()
}

// topLevelNames leaves out a function that has no definition, because that is one of the driver's.
func topLevelNames(tree *clc.Tree) map[string]bool {
	names := map[string]bool{}
	for _, decl := range tree.Decls {
		if decl.Kind == clc.FunctionDecl {
			names[decl.Name] = names[decl.Name] || decl.Body() != nil
			continue
		}
		for n := range decl.Walk() {
			if n.Is(clc.VarDecl, clc.TypedefDecl, clc.RecordDecl, clc.EnumDecl, clc.EnumConstantDecl) {
				names[n.Name] = true
			}
		}
	}
	return names
}
