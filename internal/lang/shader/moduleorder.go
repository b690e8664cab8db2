package shader

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/lang/source"
)

// sortUniforms sorts a module's uniforms, which come in the order of their first use: pictures by binding, and then
// values by location and offset. If the module carries its source, the order and the annotations come from the source.
func (r *moduleReader) sortUniforms() {
	key := func(u Uniform) []int {
		if u.Type.Opaque != "" {
			return []int{0, u.Unit}
		}
		return []int{1 + min(u.Block, 1), u.Unit * min(u.Block, 1), u.Location, u.Offset}
	}
	slices.SortStableFunc(r.Uniforms, func(a, b Uniform) int { return slices.Compare(key(a), key(b)) })
	if r.Source == "" {
		return
	}

	p := parse(NewText(source.FromText(r.File, r.Source)), func(name string) bool { return name == "GL_SPIRV" })
	r.Notes = p.mainNotes()
	order := map[string]int{}
	budget := maxUniforms
	for _, d := range p.declared {
		p.leaves(d, d.name, &budget, func(leaf declaration, path string) {
			if i := slices.IndexFunc(r.Uniforms, func(u Uniform) bool { return u.Path == path }); i >= 0 {
				u := &r.Uniforms[i]
				u.Notes = p.notes(leaf.first, leaf.last)
				u.Bound = p.bound(leaf.name)
				position := len(order) + 1
				order[path] = position
				if declared := ParseType(leaf.kind); declared.Scalar == "bool" && u.Type.Scalar == "uint" { // A block stores a bool as a uint.
					u.Type.Scalar = declared.Scalar
				}
				for n := range u.Notes.Tags {
					u.Notes.Tags[n].Place = r.File // The line number would be wrong, because the compiler has added lines.
				}
			}
		})
	}
	slices.SortStableFunc(r.Uniforms, func(a, b Uniform) int { return cmp.Or(order[a.Path], maxUniforms) - cmp.Or(order[b.Path], maxUniforms) })
}

// checkUnits refuses uniforms that a module's decorations do not tell apart: those with no location, and those that
// share a binding.
func (r *moduleReader) checkUnits() error {
	for i, u := range r.Uniforms {
		if u.Type.Opaque == "" && u.Block == 0 && !u.Located {
			return fmt.Errorf("%s: %s has no location; give it layout(location = N)", r.File, u.Path)
		}
		clashes := func(other Uniform) bool {
			return other.Unit == u.Unit && (u.Type.Opaque != "" && other.Type.Opaque == u.Type.Opaque || u.Block > 0 && other.Block > 0 && other.Block != u.Block)
		}
		if j := slices.IndexFunc(r.Uniforms[:i], clashes); j >= 0 {
			return fmt.Errorf("%s: %s and %s both have binding %d; give each its own, with layout(binding = N)", r.File, r.Uniforms[j].Path, u.Path, u.Unit)
		}
	}
	return nil
}
