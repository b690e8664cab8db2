package clc

import (
	"regexp"
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// These are the names by which package translate marks what it adds to a shader.
const (
	HelperPrefix = "glsl_" // It starts the name of each function and type that a translation adds.
	QuadType     = "glsl_quad"
)

// IsTranslation reports whether the program is the translation of a shader. Its lines are then those of the GLSL, but its text is not.
func (t *Tree) IsTranslation() bool { return t.Source.Shader != nil }

// IsGenerated reports whether the user has not written a function. That holds for the kernel of a per-pixel function, and for
// the functions in the built-in files of a translation.
func (t *Tree) IsGenerated(function *Node) bool {
	if t.IsTranslation() {
		path, _ := t.LineAt(function.At)
		return source.IsBuiltInPath(path)
	}
	for inner := range function.Walk() {
		if function.Kernel && inner.Kind == CallExpr && strings.HasPrefix(inner.Name, source.FunctionPrefix) {
			return true
		}
	}
	return false
}

var temporaryName = regexp.MustCompile(`^_\d+$`)

// IsHidden reports whether a variable of a translation has no counterpart in the GLSL. That holds for a temporary or a helper's variable, for the size
// and the sampler that go with an image, and for the variables of generated functions.
func (t *Tree) IsHidden(variable *Node) bool {
	function := variable.Function()
	if !t.IsTranslation() || function == nil {
		return false
	}
	for _, param := range function.Params() {
		if variable.Name == param.Name+"_size" || variable.Name == param.Name+"_sampler" {
			return true
		}
	}
	if temporaryName.MatchString(variable.Name) || strings.HasPrefix(variable.Name, HelperPrefix) {
		return true
	}
	isShadersOwn := variable.Type.Space == Local || variable.Type.Kind == Array // Generated functions declare the shader's globals.
	return t.IsGenerated(function) && !isShadersOwn
}

// IsReference reports whether a variable of a translation is a pointer that stands for a plain variable of the GLSL.
func (t *Tree) IsReference(variable *Node) bool {
	if !t.IsTranslation() || variable.Type.Kind != Pointer || variable.Type.Elem.Space != Private && variable.Type.Elem.Space != Local {
		return false
	}
	isArray := strings.Contains(t.TextOf(variable), "[")
	return !isArray
}

var matrixName = regexp.MustCompile(`^d?mat[234](x[234])?$`)

// IsMatrixName reports whether a type of a translation is a matrix, which is a struct whose one field is the array of columns.
func IsMatrixName(name string) bool { return matrixName.MatchString(name) }

var overloadNumber = regexp.MustCompile(`_\d+$`)

// UsersName returns the name that the user has given to a function or a variable. A translation changes the names that OpenCL C
// reserves, and numbers the overloads of a function.
func (t *Tree) UsersName(decl *Node) string {
	name := source.WithoutPrefixes(decl.Name)
	if !t.IsTranslation() || t.shaderWords[name] {
		return name
	}
	original := name
	if decl.Kind == FunctionDecl {
		original = overloadNumber.ReplaceAllString(original, "")
	}
	original = strings.TrimSuffix(strings.TrimPrefix(original, "shader_"), "_")
	if decl.Kind == FunctionDecl && original == "entry" {
		original = "main"
	}
	if t.shaderWords[original] {
		return original
	}
	return name
}

// indexShaderWords notes the words in the code of a translation's shader.
func (t *Tree) indexShaderWords() {
	t.shaderWords = map[string]bool{}
	for _, token := range source.Tokens(t.Source.Shader.Text + t.Source.Shader.VertexText) {
		t.shaderWords[token] = true
	}
}
