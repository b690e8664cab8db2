package plan

import (
	"encoding/binary"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
)

// SpaceOf returns the resolved space of a picture's values as kernels see them. It is zero if they are not colours.
func (r *Request) SpaceOf(w Wire) colorspace.Space {
	var space colorspace.Space
	if len(r.Files) > 0 {
		space = r.Files[r.Lead(w)].Space
	}
	switch {
	case r.Transfer == FileTransfer:
		return space
	case space.Tagged():
		return space.Light()
	case slices.ContainsFunc(r.Files, File.hasColors): // but this picture comes from data alone
		return space
	}
	return colorspace.Space{}.Resolved(true)
}

// decoding is what happens to a file before the kernels.
func (p *planner) decoding(file int) colorspace.Conversion {
	if p.Transfer == FileTransfer {
		return colorspace.Conversion{}
	}
	return colorspace.Between(p.Files[file].Space, p.Files[file].Space.Light())
}

// encoding is what happens to a target after the kernels.
func (p *planner) encoding(t Target) colorspace.Conversion {
	return colorspace.Between(p.SpaceOf(t.Wire), t.Space)
}

// matchColors finds those inputs of a node that have a colour description of their own, which differs from that of the node's picture.
func (p *planner) matchColors(v *vertex) {
	v.colors = make([]colorspace.Conversion, len(v.Wires))
	if len(v.Wires) < 2 || !slices.ContainsFunc(p.Files, func(f File) bool { return f.Tagged }) {
		return
	}
	own := Wire{Node: v.index}
	lead := p.Files[p.Lead(own)]
	target := p.SpaceOf(own)
	for n, w := range v.Wires {
		behind := p.FilesBehind(w)
		if behind == nil {
			continue
		}
		file := p.firstOfColors(behind)
		conversion := colorspace.Between(p.SpaceOf(w), target)
		name := p.Files[file].Name
		switch {
		case !p.Files[file].Tagged || !conversion.Changes():
		case !target.Writable():
			p.warn(fmt.Sprintf("%s keeps its own colour space, since no colours can be converted into the profile of %s; --linear matches the two", name, lead.Name))
		default:
			conversion.Clips = target.Transfer != colorspace.Linear
			v.colors[n] = conversion
			p.warn(fmt.Sprintf("%s is converted to the colour space of %s; if it holds no colours, keep its numbers with --data %d", name, lead.Name, file+1))
		}
	}
}

// addMatches converts those inputs of this frame that matchColors has found, and returns them by wire, each held once.
// Each has a task of its own, so that a still picture is converted only once for a node that runs in every frame.
func (p *planner) addMatches(v *vertex) []value {
	matched := make([]value, len(v.Wires))
	for n, w := range v.Wires {
		if w.Previous || !v.colors[n].Changes() {
			continue
		}
		layout := p.image(p.wireLayout(w).Size, pixel.RGBA32F)
		p.begin(Task{Node: none, Kept: p.keeps(w, layout)})
		source := p.read(w)
		matched[n] = value{p.room(layout, p.task().Kept), len(p.plan.Tasks) - 1}
		p.addStep(p.recoloring(source, matched[n].resource, v.colors[n]))
		p.drop(source)
	}
	return matched
}

// recoloring is conversion with a change of colours on the way.
func (p *planner) recoloring(from, to int, color colorspace.Conversion) Step {
	if !color.Changes() {
		return p.conversion(from, to)
	}
	source := p.layout(from)
	target := p.layout(to)
	c := Conversion{From: source.family(), To: target.family(), Color: Recolored}
	switch {
	case color.Only(colorspace.SRGB, colorspace.Linear):
		c.Color = Decoded
	case color.Only(colorspace.Linear, colorspace.SRGB):
		c.Color = Encoded
	}
	step := p.converting(c, readOnly(from), source, to, target)
	if c.Color == Recolored {
		step.Args = append(step.Args, readOnly(p.addParameters(color)))
	}
	return step
}

// addParameters makes the list from which a conversion's kernel reads its curves and its matrix.
func (p *planner) addParameters(color colorspace.Conversion) (resource int) {
	list, _ := binary.Append(nil, binary.NativeEndian, color.Parameters())
	p.plan.Lists = append(p.plan.Lists, list)
	return p.add(Resource{Name: "a colour conversion's parameters", Life: List, Input: len(p.plan.Lists) - 1, Layout: BytesLayout(len(list))})
}
