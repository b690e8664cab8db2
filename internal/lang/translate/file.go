package translate

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/files"
)

// generatedFile is the path of the file that holds the helpers and the kernels of a translation.
const generatedFile = source.BuiltInPrefix + "translation"

// outputLine is a line of the translation.
type outputLine struct {
	text string
	// origin is the shader's line that it counts as. It is zero for a line that counts as itself.
	origin shaderLine
	// isShaders marks a line of one of the shader's own functions.
	isShaders bool
}

// maxBlankLines is how many empty lines may stand in for a #line.
const maxBlankLines = 2

// layOut puts the pieces of a function on lines. Pieces from one line of the shader share a line, as they do there.
func layOut(pieces []printedStatement) (lines []outputLine) {
	var at shaderLine // of the last line
	for i, p := range pieces {
		from := p.origin
		if from.row == 0 && at.row > 0 {
			// A closing brace gets a line of its own, unless the next statement needs that line or the function has only one line.
			from = shaderLine{at.file, at.row + 1}
			next := slices.IndexFunc(pieces[i:], func(later printedStatement) bool { return later.origin.row > 0 })
			following := pieces[i+max(next, 0)].origin
			isNeeded := following.file == at.file && following.row >= at.row && following.row-at.row <= next
			if isNeeded || next < 0 && at == pieces[0].origin {
				from = at
			}
		}

		if from == at && at.row > 0 {
			lines[len(lines)-1].text += " " + p.text
			continue
		}
		for gap := from.row - at.row - 1; from.file == at.file && at.row > 0 && gap > 0 && gap <= maxBlankLines; gap-- {
			lines = append(lines, outputLine{origin: shaderLine{at.file, from.row - gap}, isShaders: true})
		}
		lines = append(lines, outputLine{text: strings.Repeat("    ", p.depth) + p.text, origin: from, isShaders: true})
		at = from
	}
	return lines
}

// lines returns the whole translation. The kernels get the annotations of the given signatures, with paths relative to a folder.
func (t *translator) lines(signatures []signature.Kernel, folder string) (lines []outputLine) {
	if t.printed == nil {
		for _, f := range t.functions {
			t.stage = f.stage
			t.printed = append(append(t.printed, layOut(printFunction(f))...), outputLine{})
		}
	}

	add := func(paragraph string) {
		for line := range strings.SplitSeq(paragraph+"\n", "\n") {
			lines = append(lines, outputLine{text: line})
		}
	}
	var kernels []string
	for i, k := range t.kernels {
		kernels = append(kernels, k.print(signatures[i], folder))
	}
	if t.usesDoubles {
		add("#pragma OPENCL EXTENSION cl_khr_fp64 : enable")
	}
	if t.isPrecise {
		add("#pragma OPENCL FP_CONTRACT OFF")
	}
	if t.derivatives.count > 0 {
		add(t.quadType())
	}
	for _, definition := range t.definitions {
		add(definition)
	}
	lines = append(lines, t.printed...)
	for _, text := range kernels {
		add(text)
	}
	return lines
}

// joinLines writes lines out, with a #line wherever the count does not follow from the line before. directive returns that #line.
// place gives each line its file and its number there, from the number of lines that have been written before it.
func joinLines(lines []outputLine, at shaderLine, place func(line outputLine, index, written int) shaderLine, directive func(shaderLine) string) string {
	var text strings.Builder
	written := 0
	for i, line := range lines {
		if line.text != "" && place(line, i, written) != at {
			written++
			at = place(line, i, written)
			text.WriteString(directive(at))
		}
		text.WriteString(line.text + "\n")
		written++
		at.row++
	}
	return text.String()
}

// source returns the translation as a program whose lines are the shader's.
func (t *translator) source(signatures []signature.Kernel) *source.Source {
	original := t.program.Source
	lines := t.lines(signatures, files.Dir(original.Name()))
	var plain strings.Builder
	for _, line := range lines {
		plain.WriteString(line.text + "\n")
	}

	src := &source.Source{Shader: original, Depends: original.Depends, Guards: original.Guards, FromCurrentFolder: original.FromCurrentFolder}
	generated := len(t.program.Files)
	src.Files = append(slices.Clone(t.program.Files), source.File{Path: generatedFile, Text: plain.String(), InMemory: true})
	if slices.ContainsFunc(lines, func(line outputLine) bool { return line.isShaders && line.origin.row == 0 }) {
		// A module without debug information is checked and debugged in the lines of its translation.
		src.Files = append(src.Files, source.File{Path: original.Name() + "(translation.cl)", Text: plain.String(), InMemory: true})
	}

	place := func(line outputLine, index, _ int) shaderLine {
		switch {
		case line.origin.row > 0:
			return line.origin
		case line.isShaders:
			return shaderLine{generated + 1, index + 1}
		}
		return shaderLine{generated, index + 1}
	}
	src.Text = joinLines(lines, shaderLine{}, place, func(at shaderLine) string { return source.AtLineOf(at.file, at.row) })
	return src
}

// Standalone returns the translation as a file that needs nothing else, to be saved at a path. Its kernels get the annotations of
// the given signatures, which must be the Kernels with whatever more the caller wants said.
func (t *Translation) Standalone(signatures []signature.Kernel, path string) string {
	program := t.translator.program
	heading := fmt.Sprintf("Translated from %s by viewer translate. Each #line gives the line of the shader.", filepath.Base(program.Source.Name()))
	lines := []outputLine{{text: comment(heading, "", "")}}
	for _, line := range program.Credits() {
		lines = append(lines, outputLine{text: comment(line, "", "")})
	}
	lines = slices.Concat(lines, []outputLine{{}}, t.translator.lines(signatures, files.Dir(path)))

	const ownFile = -1
	place := func(line outputLine, _, written int) shaderLine {
		if line.origin.row > 0 && !program.Files[line.origin.file].IsBuiltIn() {
			return line.origin
		}
		return shaderLine{ownFile, written + 1}
	}
	directive := func(at shaderLine) string {
		name := path
		if at.file != ownFile {
			name = program.Files[at.file].Path
		}
		return fmt.Sprintf("#line %d \"%s\"\n", at.row, notInFileName.ReplaceAllString(filepath.Base(name), "_"))
	}
	return strings.TrimSuffix(joinLines(lines, shaderLine{ownFile, 1}, place, directive), "\n")
}
