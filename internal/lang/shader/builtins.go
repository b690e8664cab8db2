package shader

import (
	"regexp"
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// StandardHeader returns a declaration in GLSL for each function and variable that glslang has built in for fragment and
// compute shaders. It leaves out those of extensions.
func StandardHeader() (string, error) {
	var header strings.Builder
	for _, stage := range []string{"frag", "comp"} {
		result, err := runGlslang("#version 460\nvoid main() {}\n", "-S", stage, "--dump-builtin-symbols")
		if err != nil {
			return "", err
		}
		for line := range strings.Lines(result.Output) {
			header.WriteString(declarationOfSymbol(strings.TrimSpace(line)))
		}
	}
	return header.String(), nil
}

var (
	vendorsName   = regexp.MustCompile(`(EXT|ARB|AMD|NV|KHR|OVR|OES|ARM|QCOM)$`)
	symbolArray   = regexp.MustCompile(`(unsized )?\d+-element array of `)
	symbolVector  = regexp.MustCompile(`(\d)-component vector of (\w+)`)
	symbolMatrix  = regexp.MustCompile(`(\d)X(\d) matrix of (\w+)`)
	symbolNoise   = regexp.MustCompile(`\b(global|in|coherent|volatile|readonly|writeonly|highp|mediump|lowp) `)
	symbolType    = regexp.MustCompile(`\b(u?int|float|bool|[biu]?vec\d|mat\d)\b`)
	typesPrefixes = map[string]string{"float": "", "double": "d", "int": "i", "uint": "u", "bool": "b"}
)

// declarationOfSymbol turns a line of glslang's symbol table into GLSL, or into nothing. A line reads like
// "length:  global float length( in 2-component vector of float )".
func declarationOfSymbol(line string) string {
	name, text, isSymbol := strings.Cut(line, ":  ")
	isExtension := strings.Contains(text, "<") || strings.Contains(text, "_t") || vendorsName.MatchString(name)
	if !isSymbol || isExtension || strings.Contains(text, "{") {
		return ""
	}

	text = symbolNoise.ReplaceAllString(symbolArray.ReplaceAllString(text, ""), "")
	text = symbolVector.ReplaceAllStringFunc(text, func(vector string) string {
		parts := symbolVector.FindStringSubmatch(vector)
		return typesPrefixes[parts[2]] + "vec" + parts[1]
	})
	text = symbolMatrix.ReplaceAllStringFunc(text, func(matrix string) string {
		parts := symbolMatrix.FindStringSubmatch(matrix)
		return typesPrefixes[parts[3]] + "mat" + strings.TrimSuffix(parts[1]+"x"+parts[2], "x"+parts[1])
	})
	if strings.Contains(text, "(") {
		return text + ";\n"
	}
	return symbolType.FindString(text) + " " + name + ";\n"
}

// PreludeFor returns the declarations that a shader's form supplies. It guesses the form from the text alone, which need
// not compile.
func PreludeFor(text string) string {
	_, isISF := source.ISFHeader(text)
	var lines []string
	switch {
	case computeOnly.MatchString(text):
	case isISF:
		lines = append(readPreludes("isf"), "vec2 isf_FragNormCoord;\n")
	case definesMainImage.MatchString(text):
		lines = readPreludes("shadertoy")
	case definesTransition.MatchString(text):
		lines = readPreludes("transition")
	default:
		lines = readPreludes("plain")
	}

	var prelude strings.Builder
	for _, line := range lines {
		if m := preludeDeclaration.FindStringSubmatch(line); m != nil && !strings.HasPrefix(m[2], ownPrefix) {
			prelude.WriteString(line)
		}
	}
	return prelude.String()
}
