package expression

import (
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
)

// This file turns an expression in GLSL into one for the translation of a shader.

// glslMacros define the functions and constructors of GLSL that OpenCL C lacks, or spells in another way.
const glslMacros = `
#define fract(x) ((x) - floor(x))
#define mod(x, y) ((x) - (y) * floor((x) / (y)))
#define abs(x) max(x, -(x))
#define inversesqrt(x) rsqrt(x)
#define roundEven(x) rint(x)
#define reflect(i, n) ((i) - 2 * dot(n, i) * (n))
#define _KS_THIRD(a, b, c, ...) c
#define atan(...) _KS_THIRD(__VA_ARGS__, atan2, atan, )(__VA_ARGS__)
#define float(x) ((float)(x))
#define int(x) ((int)(x))
#define uint(x) ((uint)(x))
#define bool(x) ((bool)(x))
#define vec2(...) ((float2)(__VA_ARGS__))
#define vec3(...) ((float3)(__VA_ARGS__))
#define vec4(...) ((float4)(__VA_ARGS__))
#define ivec2(...) convert_int2((float2)(__VA_ARGS__))
#define ivec3(...) convert_int3((float3)(__VA_ARGS__))
#define ivec4(...) convert_int4((float4)(__VA_ARGS__))
`

// macrosFor returns the macros that an expression has beside those of its line.
func macrosFor(tree *clc.Tree) string {
	if tree.IsTranslation() {
		return glslMacros
	}
	return ""
}

var (
	floatLiteral = regexp.MustCompile(`(^|[^\w.])((?:\d+\.\d*|\.\d+)(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+)[fF]?`)
	otherSwizzle = regexp.MustCompile(`^([rgba]{1,4}|[stpq]{1,4})$`)
	toXYZW       = strings.NewReplacer("r", "x", "g", "y", "b", "z", "a", "w", "s", "x", "t", "y", "p", "z", "q", "w")
)

// fromGLSL rewrites an expression whose macros have been expanded, for a function of a translation.
func fromGLSL(tree *clc.Tree, function *clc.Node, text string) string {
	var out strings.Builder
	var calls []openCall
	previous := ""
	for _, token := range source.Tokens(floatLiteral.ReplaceAllString(text, "${1}${2}f")) {
		written := token
		switch {
		case token == " ":
			out.WriteString(token)
			continue
		case previous == "." && otherSwizzle.MatchString(token) && !hasField(tree, token):
			written = toXYZW.Replace(token)
		case previous != "." && source.InWord(rune(token[0])):
			written = inTranslation(tree, function, token)
			token = written
		case token == "[" && isMatrix(function, strings.Trim(previous, "(*)")):
			written = ".c["
		case token == "(":
			calls = append(calls, openCall{name: previous})
		case token == "," && len(calls) > 0:
			calls[len(calls)-1].commas++
		case token == ")":
			written = calls[len(calls)-1].furtherArguments(tree, previous == "(") + token
			calls = calls[:len(calls)-1]
		}
		out.WriteString(written)
		previous = token
	}
	return out.String()
}

// inTranslation returns the text that stands for one of the shader's names within a function.
func inTranslation(tree *clc.Tree, function *clc.Node, name string) string {
	for n := range function.Walk() {
		if !n.Is(clc.VarDecl, clc.ParmVarDecl) || tree.UsersName(n) != name {
			continue
		}
		if tree.IsReference(n) {
			return "(*" + n.Name + ")"
		}
		return n.Name
	}
	for _, f := range tree.Functions() {
		if !f.Kernel && tree.UsersName(f) == name {
			return f.Name
		}
	}
	return name
}

// isMatrix reports whether a function has a variable with a name that is a matrix, or that points to one.
func isMatrix(function *clc.Node, name string) bool {
	for n := range function.Walk() {
		if !n.Is(clc.VarDecl, clc.ParmVarDecl) || n.Name != name {
			continue
		}
		return clc.IsMatrixName(n.Type.Name) || n.Type.Kind == clc.Pointer && clc.IsMatrixName(n.Type.Elem.Name)
	}
	return false
}

// hasField reports whether any struct that the program uses has a field with a name.
func hasField(tree *clc.Tree, name string) bool {
	for _, f := range tree.Functions() {
		for n := range f.Walk() {
			if n.Kind == clc.MemberExpr && n.Name == name && !tree.IsGenerated(f) {
				return true
			}
		}
	}
	return false
}

// openCall is a parenthesis that has not been closed, with the token before it and the commas that it has held so far.
type openCall struct {
	name   string
	commas int
}

// furtherArguments returns the uniforms and globals that a function of the translation takes after its own parameters.
func (c openCall) furtherArguments(tree *clc.Tree, isEmpty bool) string {
	functions := tree.Functions()
	i := slices.IndexFunc(functions, func(f *clc.Node) bool { return f.Name == c.name })
	if i < 0 {
		return ""
	}
	given := c.commas + 1
	if isEmpty {
		given = 0
	}

	var text strings.Builder
	for at, param := range functions[i].Params() {
		if at >= given && at > 0 {
			text.WriteString(", ")
		}
		if at >= given {
			text.WriteString(param.Name)
		}
	}
	return text.String()
}
