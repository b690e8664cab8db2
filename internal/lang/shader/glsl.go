package shader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/signature"
)

// Linked is what a driver reports about a program that it has linked from GLSL.
type Linked struct {
	Uniforms []Uniform // the active uniforms, each with its path, type, slot and current value
	Blocks   []Block
	Group    [3]int
	Has      func(extension string) bool
}

// Reflect combines what the text declares with what the driver reports. It keeps a uniform that the driver has
// optimised away, so that the controls and the order of inputs are the same on every driver.
func (t *Text) Reflect(linked Linked) (*Shader, error) {
	p := parse(t, linked.Has)
	s := &Shader{File: t.src.Name(), Place: t.place(p.main), Notes: p.mainNotes(), Blocks: linked.Blocks, Dims: p.dimensions(), Group: linked.Group}
	active := slices.Clone(linked.Uniforms)
	budget := maxUniforms
	for _, d := range p.declared {
		whole := Uniform{Path: cmp.Or(d.name, d.kind), Place: t.place(d.line)}
		block := d.members != nil && d.name == d.kind
		switch {
		case d.is("buffer") && d.members != nil:
			return nil, whole.unsupported("a storage buffer")
		case block && d.lengths != nil:
			return nil, whole.unsupported("an array of blocks")
		}
		p.leaves(d, d.name, &budget, func(leaf declaration, path string) {
			u := p.uniform(leaf, path)
			if i := slices.IndexFunc(active, func(a Uniform) bool { return a.Path == path }); i >= 0 {
				u.confirm(active[i], leaf.value != nil)
				active = slices.Delete(active, i, i+1)
			} else if u.check() != nil && len(p.uses[leaf.name]) < 2 {
				return // It is unsupported but unused, as in a header that many shaders share.
			}
			s.Uniforms = append(s.Uniforms, u)
		})
	}
	if budget <= 0 {
		return nil, fmt.Errorf("%s: its uniforms are past the limit of %d", s.File, maxUniforms)
	}

	for _, u := range active { // The driver has these, so the parser has missed them.
		u.Place = s.Place
		u.Reads = true
		u.Writes = u.Type.Opaque == Image
		s.Uniforms = append(s.Uniforms, u)
	}
	return s, s.check()
}

func (s *Shader) check() error {
	for _, u := range s.Uniforms {
		if err := u.check(); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(s.Uniforms, func(u Uniform) bool { return u.Writes }) {
		return fmt.Errorf("%s: the shader has no output; give it a \"writeonly uniform image2D\" and call imageStore", s.Place)
	}
	return nil
}

func (p *parser) uniform(d declaration, path string) Uniform {
	u := Uniform{Path: path, Place: p.text.place(d.line), Notes: p.notes(d.first, d.last), Type: ParseType(d.kind), Bound: p.bound(d.name)}
	if len(d.lengths) > 0 {
		u.Type.Length = d.lengths[0]
	}
	if i := slices.IndexFunc(d.words, formatName.MatchString); i >= 0 {
		u.Format = d.words[i]
	}
	switch {
	case u.Type.Opaque != Image || d.is("readonly"):
		u.Reads = u.Type.Opaque != ""
	case d.is("writeonly"):
		u.Writes = true
	default:
		u.Reads, u.Writes = p.imageUse(d.name)
	}
	return u
}

// confirm takes what the driver reports about a uniform. It keeps the declared length of an array, because a driver
// may cut an array off after the last element that is used.
func (u *Uniform) confirm(active Uniform, initialised bool) {
	u.Slot = active.Slot
	if active.Type != (Type{}) {
		active.Type.Length = max(active.Type.Length, u.Type.Length)
		u.Type = active.Type
	}
	if initialised {
		u.Initial = active.Initial
	}
}

// mainNotes reads the comments above main, or else those at the top of the file.
func (p *parser) mainNotes() signature.Notes {
	notes := p.notes(p.main, p.main)
	if notes.Help != "" || notes.Tags != nil || len(p.comments) == 0 || len(p.code) == 0 {
		return notes
	}
	end := 0
	next := p.comments[0].line
	for ; end < len(p.comments) && p.comments[end].line <= next && next < p.code[0].line; end++ {
		next = p.comments[end].line + strings.Count(p.comments[end].text, "\n") + 1
	}
	if len(p.declared) > 0 && p.declared[0].first == next {
		return notes // The comments belong to the first uniform.
	}
	return p.notesOf(p.comments[:end])
}
