package expression

import (
	"fmt"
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

// globalConstant matches the declaration of one constant at the start of a line.
var globalConstant = regexp.MustCompile(`(?m)^const\s+(float|int|uint|bool|i?vec[234])\s+(\w+)\s*=\s*((?:[^;,()\n]|\([^;\n]*\))+);`)

// macrosFor returns the macros that an expression in a function has beside those of its line. A translation has only the values
// of the shader's constants, so those become macros too.
func macrosFor(tree *clc.Tree, function *clc.Node) string {
	if !tree.IsTranslation() {
		return ""
	}
	macros := glslMacros
	for _, match := range globalConstant.FindAllStringSubmatch(tree.Source.Shader.Text, -1) {
		if variableNamed(tree, function, match[2]) == nil {
			macros += fmt.Sprintf("#define %s %s(%s)\n", match[2], match[1], match[3])
		}
	}
	return macros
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
		case token == "[" && isMatrix(variableNamed(tree, function, previous)):
			written = ".c["
		case token == "(":
			calls = append(calls, openCall{name: inTranslation(tree, function, previous)})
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

// variableNamed returns the first of a function's variables that has a name in the shader, or nil.
func variableNamed(tree *clc.Tree, function *clc.Node, name string) *clc.Node {
	for n := range function.Walk() {
		if n.Is(clc.VarDecl, clc.ParmVarDecl) && tree.UsersName(n) == name {
			return n
		}
	}
	return nil
}

// inTranslation returns the text that stands for one of the shader's names within a function.
func inTranslation(tree *clc.Tree, function *clc.Node, name string) string {
	if variable := variableNamed(tree, function, name); variable != nil {
		if tree.IsReference(variable) {
			return "(*" + variable.Name + ")"
		}
		return variable.Name
	}
	for _, f := range tree.Functions() {
		if !f.Kernel && tree.UsersName(f) == name {
			return f.Name
		}
	}
	return name
}

// isMatrix reports whether a variable is a matrix, or points to one. The variable may be nil.
func isMatrix(variable *clc.Node) bool {
	if variable == nil {
		return false
	}
	t := variable.Type
	return clc.IsMatrixName(t.Name) || t.Kind == clc.Pointer && clc.IsMatrixName(t.Elem.Name)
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
