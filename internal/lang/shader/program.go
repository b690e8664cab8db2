// Package shader reads a shader, in any of the forms in which people write them, and describes it as the kernels of a node.
// It calls neither GL nor OpenCL.
//
// [Compile] finds the [Form] of a source, puts that form's prelude around it, and has glslang make SPIR-V. The result is a
// [Program], whose list of every [Uniform] comes from that SPIR-V. Package render runs a Program on GL, and package translate
// turns it into OpenCL C.
package shader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/lang/spirv"
)

// Program is a shader that has compiled.
type Program struct {
	Source *source.Source
	Form   Form
	Main   Stage  // the compute or fragment shader
	Vertex *Stage // nil unless the user has written a vertex shader

	// Files holds the source's files, and then the prelude or the texts that a module carries.
	Files []source.File
	Entry string // in GLSL, the function that the user has written as the entry
	Place string // the file and line of the shader's entry
	Notes signature.Notes

	// Uniforms has an entry for each parameter of the program's kernels, in the same order.
	Uniforms []Uniform
	Blocks   []UniformBlock // of a module; for GLSL the driver lays the blocks out
	Passes   []Pass         // nil for a single pass
	Binary   []byte         // the module with its constants set, if the source is a module

	// ZeroesVariables means that the shader comes from a host such as WebGL, in which a variable starts as zero.
	ZeroesVariables bool

	isVulkanGLSL bool
}

// Stage is one shader of a program.
type Stage struct {
	*spirv.Module
	Entry spirv.Entry
	Text  *Text // nil if the source is a module
	// Declared lists all that the stage declares, including what is no parameter of the kernels.
	Declared []Uniform
	Uses     map[spirv.ID]spirv.VariableAccess

	files map[spirv.ID]int // for a module, the index in Program.Files of each text that it carries
}

// Compile reads a shader. The error for a mistake in the source names the user's file and line.
func Compile(src *source.Source) (*Program, error) {
	compile := compileGLSL
	if src.Module != nil {
		compile = readModule
	}
	p, err := compile(src)
	if err != nil {
		return nil, err
	}

	for _, u := range p.Uniforms {
		if _, err := u.Sampling(); err != nil {
			return nil, err
		}
	}
	switch {
	case slices.ContainsFunc(p.Uniforms, func(u Uniform) bool { return u.Writes }):
		p.nameParameters()
		return p, nil
	case p.IsFragment():
		return nil, fmt.Errorf("%s: the shader has no output; give it an \"out vec4\" or use gl_FragColor, and write to that", p.Place)
	}
	return nil, fmt.Errorf("%s: the shader has no output; give it a \"writeonly uniform image2D\" and call imageStore", p.Place)
}

// IsFragment reports whether the program is drawn, and not dispatched.
func (p *Program) IsFragment() bool { return p.Main.Entry.Model == spirv.Fragment }

// YUp reports whether the shader counts rows from the bottom, as GL's fragment shaders do. Compute shaders and Vulkan's
// fragment shaders count them from the top, as pictures do.
func (p *Program) YUp() bool {
	return p.IsFragment() && (p.Main.Text != nil && !p.isVulkanGLSL || !p.Main.Entry.OriginUpperLeft)
}

// Stages returns the program's stages, with the main stage first.
func (p *Program) Stages() []*Stage {
	if p.Vertex == nil {
		return []*Stage{&p.Main}
	}
	return []*Stage{&p.Main, p.Vertex}
}

// Has reports whether any instruction that the stage can reach has an opcode that matches.
func (s *Stage) Has(matches func(spirv.Op) bool) bool {
	return slices.ContainsFunc(s.Code(s.Entry.Function), func(in spirv.Instruction) bool { return matches(in.Op) })
}

// Origin returns the index in Program.Files and the line that an instruction comes from. It reports false if that is not known.
func (s *Stage) Origin(line spirv.DebugLine) (file, row int, known bool) {
	if s.Text == nil {
		file, known = s.files[line.File]
		return file, line.Row, known && line.Row > 0
	}
	origin := s.Text.line(line.Row)
	return origin.file, origin.row, line.Row > 0
}

// PlaceOf names the user's line that an instruction of a stage comes from, or else the program's entry.
func (p *Program) PlaceOf(s *Stage, line spirv.DebugLine) string {
	file, row, known := s.Origin(line)
	if !known || p.Files[file].IsBuiltIn() {
		return cmp.Or(p.Place, p.Source.Name())
	}
	return fmt.Sprintf("%s:%d", p.Files[file].Path, row)
}

// Credits returns the lines of the comments at the top of the shader's file, where its author and its licence stand. Of an ISF
// header it returns only the CREDIT.
func (p *Program) Credits() (lines []string) {
	main := p.Files[0]
	if p.Form == ISF {
		header, _ := readISFHeader(main)
		return []string{string(header.Credit)}
	}
	for _, token := range source.Tokens(main.Text) {
		if source.IsComment(token) {
			for line := range strings.Lines(strings.TrimSuffix(token, "*/")) {
				lines = append(lines, strings.TrimLeft(line, "/* \t"))
			}
		} else if token[0] > ' ' {
			break
		}
	}
	return lines
}
