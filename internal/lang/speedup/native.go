package speedup

import (
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

// nativeFunctions maps a built-in function to its native form. Unlike pow, native_powr is undefined for a negative base.
var nativeFunctions = map[string]string{
	"sin": "native_sin", "cos": "native_cos", "tan": "native_tan",
	"exp": "native_exp", "exp2": "native_exp2", "exp10": "native_exp10",
	"log": "native_log", "log2": "native_log2", "log10": "native_log10",
	"sqrt": "native_sqrt", "rsqrt": "native_rsqrt", "pow": "native_powr", "powr": "native_powr",
}

// NativeMaths makes the named functions call the native form of each built-in function on floats that has such a form.
func NativeMaths(tree *clc.Tree, functions []string) Rewrite {
	return rewrite(tree, functions, nativeCall)
}

func nativeCall(tree *clc.Tree, n *clc.Node) (from, to string, applies bool) {
	if n.Kind != clc.CallExpr || n.Decl != nil || n.Type.Scalar().Name != "float" {
		return "", "", false
	}
	native, hasNative := nativeFunctions[n.Name]
	startsWithName := strings.HasPrefix(tree.TextOf(n), n.Name) // The name may be in parentheses.
	return n.Name, native, hasNative && startsWithName
}
