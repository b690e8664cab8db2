package shader

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/lang/spirv"
	"example.com/kernelscope/internal/sys/problem"
)

// preludeFile is the path of the file that holds the text which a form adds.
const preludeFile = source.BuiltInPrefix + "shader prelude"

// compilation is a program in GLSL on its way to SPIR-V.
type compilation struct {
	*Program
	main, vertex *Text // vertex may be nil
	// finish completes the program's uniforms, once both stages have been reflected. It may be nil.
	finish func(declared *declarations) error
}

func newCompilation(src *source.Source) *compilation {
	c := &compilation{Program: &Program{Source: src, Entry: "main"}, main: newText(src)}
	c.Files = append(slices.Clone(src.Files), source.File{Path: preludeFile, InMemory: true})
	c.main.files = c.Files
	c.isVulkanGLSL = vulkanOnly.MatchString(c.main.String())
	if src.VertexText != "" {
		c.vertex = newText(src.Edited(src.VertexText))
		c.vertex.files = c.Files
	}
	return c
}

func compileGLSL(src *source.Source) (*Program, error) {
	c := newCompilation(src)
	if err := c.applyForm(); err != nil {
		return nil, err
	}

	var vertexErr error
	var running sync.WaitGroup
	if c.vertex != nil {
		c.Vertex = new(Stage)
		running.Go(func() { _, vertexErr = c.compileStage(c.Vertex, c.vertex, "vert") })
	}
	kind := "frag"
	if c.Form == Compute {
		kind = "comp"
	}
	declared, err := c.compileStage(&c.Main, c.main, kind)
	running.Wait()
	if err := cmp.Or(err, vertexErr); err != nil {
		return nil, err
	}

	c.Place = c.main.place(declared.functions[c.Entry])
	c.Notes = declared.entryNotes(c.Entry)
	c.collectUniforms()
	if c.finish != nil {
		err = c.finish(declared)
	}
	return c.Program, cmp.Or(err, c.checkInputs())
}

// vulkanOnly matches what only Vulkan's GLSL has.
var vulkanOnly = regexp.MustCompile(`\blayout\s*\([^)]*\b(push_constant\b|constant_id\s*=|local_size_[xyz]_id\s*=|set\s*=)`)

// changesDeclarations matches the directives by which the text may differ from what the compiler reads.
var changesDeclarations = regexp.MustCompile(`(?m)^\s*#\s*(if|define)`)

// compileStage compiles and reflects a text. kind is glslang's name for the stage.
func (c *compilation) compileStage(s *Stage, text *Text, kind string) (*declarations, error) {
	text.stage = kind
	code := text.String()
	flags := []string{"-G", "--target-env", "spirv1.3"}
	if c.isVulkanGLSL {
		flags = []string{"-V", "--target-env", "vulkan1.1"}
	}

	preprocessed := code
	var running sync.WaitGroup
	if c.Form != ISF && changesDeclarations.MatchString(code) {
		running.Go(func() {
			expanded, _ := text.preprocessed() // The compiler will report any error.
			preprocessed = cmp.Or(expanded, code)
		})
	}
	result, err := runGlslang(code, append(flags, "-S", kind, "-g", "--auto-map-locations", "--auto-map-bindings", "-o", moduleFile)...)
	running.Wait()
	name := c.Source.Name()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if result.Module == nil && strings.TrimSpace(result.Output) == "" {
		return nil, fmt.Errorf("%s: glslang has given neither a module nor a message; check that %s, if it is set, names glslangValidator", name, GlslangVariable)
	}
	if result.Module == nil {
		return nil, problem.WithLog(name+" does not build:", text.Explain(result.Output))
	}

	s.Module, _, err = spirv.ParseSpecialized(result.Module, c.Source.Constants)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(s.Entries) != 1 {
		return nil, fmt.Errorf("%s: the shader has no main", name)
	}
	s.Entry = s.Entries[0]
	s.Text = text
	declared := findDeclarations(text, preprocessed)
	_, err = s.reflect(name, declared)
	return declared, err
}

// collectUniforms lists what the stages declare. It leaves out a uniform that has the ifUsedTag and is not used.
func (c *compilation) collectUniforms() {
	used := map[string]bool{}
	for _, s := range c.Stages() {
		for _, u := range s.Declared {
			used[u.Path] = used[u.Path] || s.Uses[u.Variable].Mentioned
		}
	}

	listed := map[string]bool{PassIndex: c.Form == ISF}
	for _, s := range c.Stages() {
		for _, u := range s.Declared {
			if !listed[u.Path] && (used[u.Path] || !u.Notes.Has(ifUsedTag)) {
				u.Notes.Tags = withoutTag(u.Notes.Tags, ifUsedTag)
				c.Uniforms = append(c.Uniforms, u)
				listed[u.Path] = true
			}
		}
	}
	if c.Form != Compute {
		c.Uniforms = withSamplerOptions(c.Uniforms)
	}
}

// checkInputs refuses an input of a fragment shader that nothing supplies.
func (c *compilation) checkInputs() error {
	if c.isVulkanGLSL { // The translation supplies or refuses them, as for a module.
		return nil
	}
	for _, v := range c.Main.Variables {
		id := v.Word(1)
		_, isBuiltIn := c.Main.BuiltInOf(id)
		if spirv.StorageClass(v.Word(2)) != spirv.Input || isBuiltIn || !c.Main.Uses[id].Mentioned {
			continue
		}
		name := c.Main.Name(id, spirv.NoMember)
		if c.Vertex == nil || c.Vertex.OutputNamed(name) == 0 {
			return fmt.Errorf("%s: the input %s needs a vertex shader that writes it, and only an ISF shader can have one, in a .vs file of the same name",
				c.Place, UsersName(name))
		}
	}
	return nil
}

// OutputNamed returns the stage's output variable with a name, or zero.
func (s *Stage) OutputNamed(name string) spirv.ID {
	for _, v := range s.Variables {
		if spirv.StorageClass(v.Word(2)) == spirv.Output && s.Name(v.Word(1), spirv.NoMember) == name {
			return v.Word(1)
		}
	}
	return 0
}
