package plan

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/image/colorspace"
)

// SpaceOf returns the resolved colour space of a picture's values as kernels see them. It returns the zero Space if
// the values are not colours.
func (r *Request) SpaceOf(w Wire) colorspace.Space {
	var space colorspace.Space
	if len(r.Files) > 0 {
		space = r.Files[r.PrimaryFile(w)].Space
	}
	switch {
	case r.Transfer == FileTransfer:
		return space
	case space.Tagged():
		return space.Linearized()
	case slices.ContainsFunc(r.Files, File.hasColors): // Other files hold colours, but this picture comes from data alone.
		return space
	}
	return colorspace.Space{}.Resolved(true)
}

// decoding returns the colour conversion that a file goes through before the kernels.
func (r *Request) decoding(file int) colorspace.Conversion {
	if r.Transfer == FileTransfer {
		return colorspace.Conversion{}
	}
	return colorspace.NewConversion(r.Files[file].Space, r.Files[file].Space.Linearized())
}

// encoding returns the colour conversion that a target goes through after the kernels.
func (r *Request) encoding(t Target) colorspace.Conversion {
	return colorspace.NewConversion(r.SpaceOf(t.Wire), t.Space)
}

// matchColors plans a colour conversion for each input of a node whose file states a colour space that differs from
// the space of the node's result.
func (g *graph) matchColors(node *resolvedNode) {
	node.colors = make([]colorspace.Conversion, len(node.Wires))
	if len(node.Wires) < 2 || !slices.ContainsFunc(g.Files, func(f File) bool { return f.Tagged }) {
		return
	}

	own := Wire{Node: node.index}
	primary := g.Files[g.PrimaryFile(own)]
	target := g.SpaceOf(own)
	for n, w := range node.Wires {
		sources := g.SourceFiles(w)
		if sources == nil {
			continue
		}
		file := g.firstOfColors(sources)
		conversion := colorspace.NewConversion(g.SpaceOf(w), target)
		name := g.Files[file].Name
		switch {
		case !g.Files[file].Tagged || !conversion.Changes():
		case !target.Writable():
			g.warnings.add(fmt.Sprintf("%s keeps its own colour space, since no colours can be converted into the profile of %s; --linear matches the two", name, primary.Name))
		default:
			conversion.Clips = target.Transfer != colorspace.Linear
			node.colors[n] = conversion
			g.warnings.add(fmt.Sprintf("%s is converted to the colour space of %s; if it holds no colours, keep its numbers with --data %d", name, primary.Name, file+1))
		}
	}
}
