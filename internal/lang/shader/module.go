package shader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/lang/spirv"
)

// readModule makes a program of a module that the user has compiled.
func readModule(src *source.Source) (*Program, error) {
	m, binary, err := spirv.ParseSpecialized(src.Module, src.Constants)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", src.Name(), err)
	}
	entry, err := chooseEntry(m, src)
	if err != nil {
		return nil, err
	}

	p := &Program{Source: src, Form: Module, Files: slices.Clone(src.Files), Place: src.Name(), Binary: binary}
	p.Main = Stage{Module: m, Entry: entry, files: map[spirv.ID]int{}}
	var declared *declarations
	for _, carried := range m.Sources {
		// glslang puts comments about its options, and a #line, before the user's text.
		text := carried.Text
		if _, own, found := strings.Cut(text, "\n#line 1\n"); found && strings.HasPrefix(text, "// OpModuleProcessed") {
			text = own
		}
		file := source.File{Path: fmt.Sprintf("%s(%s)", src.Name(), m.Text(carried.File)), Text: strings.ReplaceAll(text, "\r\n", "\n"), InMemory: true}
		p.Main.files[carried.File] = len(p.Files)
		p.Files = append(p.Files, file)
		if declared == nil {
			carriedText := newText(source.FromText(file.Path, file.Text))
			declared = findDeclarations(carriedText, carriedText.String())
			p.Notes = declared.entryNotes("main")
		}
	}

	p.Blocks, err = p.Main.reflect(src.Name(), declared)
	p.Uniforms = slices.Clone(p.Main.Declared)
	return p, err
}

// chooseEntry returns the compute or fragment shader that the source names, or the only one.
func chooseEntry(m *spirv.Module, src *source.Source) (spirv.Entry, error) {
	var names []string
	var entries []spirv.Entry
	for _, e := range m.Entries {
		if e.Model == spirv.GLCompute || e.Model == spirv.Fragment {
			entries = append(entries, e)
			names = append(names, e.Name)
		}
	}

	chosen := slices.Index(names, src.Function)
	if chosen < 0 && len(entries) > 1 {
		return spirv.Entry{}, fmt.Errorf("%s has several shaders (%s); name one, as in -k %[1]s:%[3]s", src.Name(), strings.Join(names, ", "), names[0])
	}
	entry := entries[max(chosen, 0)]
	if entry.Model == spirv.GLCompute && (slices.Min(entry.Group[:]) < 1 || slices.Max(entry.Group[:]) > maxGroupSide) {
		return entry, fmt.Errorf("%s: its work-group is %d x %d x %d, and each side must be from 1 to %d",
			src.Name(), entry.Group[0], entry.Group[1], entry.Group[2], maxGroupSide)
	}
	return entry, nil
}

// maxGroupSide is more than any device allows.
const maxGroupSide = 1 << 16

// sortByBinding sorts a module's uniforms, which come in the order of their first use: pictures and buffers by set and binding,
// then values by location and offset, and then a fragment shader's outputs by location.
func sortByBinding(uniforms []Uniform) {
	key := func(u Uniform) []int {
		switch {
		case u.Type.Opaque == Attachment:
			return []int{3, u.Location}
		case u.Type.Opaque != "":
			return []int{0, u.Set, u.Unit}
		case u.Block > 0:
			return []int{2, u.Set, u.Unit, u.Offset}
		}
		return []int{1, u.Location}
	}
	slices.SortStableFunc(uniforms, func(a, b Uniform) int { return slices.Compare(key(a), key(b)) })
}

// fallbackName names a uniform of a stripped module after its binding, offset or location.
func (u Uniform) fallbackName() string {
	set := ""
	if u.Set > 0 {
		set = fmt.Sprintf("set%d_", u.Set)
	}
	kinds := map[string]string{SamplerState: "sampler", Counter: "counter"}
	switch {
	case u.Type.Opaque == Attachment:
		return fmt.Sprint("output", u.Location)
	case u.Type.Opaque != "":
		return fmt.Sprint(set, cmp.Or(kinds[u.Type.Opaque], strings.TrimSuffix(u.Type.Opaque, "2D")), u.Unit)
	case u.isPushConstant:
		return fmt.Sprint("push_offset", u.Offset)
	case u.Block > 0:
		return fmt.Sprintf("%sbinding%d_offset%d", set, u.Unit, u.Offset)
	}
	return fmt.Sprint("location", u.Location)
}
