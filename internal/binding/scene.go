package binding

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/pixel"
)

const (
	defaultCount = 4096
	defaultSide  = 256
	maxVertices  = 1 << 26
)

// bindScene checks a geometry kernel's buffers and reads its size and style.
func (p *Pass) bindScene() error {
	seen := map[Role]bool{}
	for i, param := range p.Kernel.Params {
		arg, t := &p.Args[i], param.Type
		switch {
		case arg.Role.Picture():
			return refuse(param, "a geometry kernel cannot take pictures; if this is a picture kernel, mark its pointers with \"// @bind input\" and \"// @bind output\"")
		case arg.Role == Stride:
			arg.Index = 1
		case arg.Role == Channels:
			arg.Index = 4
		case arg.Role == Positions && seen[Positions], arg.Role == Colors && seen[Colors]:
			return refuse(param, "the kernel has %s already; mark the one that is not drawn with \"// @bind state\"", arg.Role)
		case arg.Role == Positions && (t.Base != "float" || t.Width < 2 || t.Width > 4):
			return refuse(param, "positions are float2, float3 or float4")
		case arg.Role == Colors && (t.Element() != "float4" && t.Element() != "uchar4"):
			return refuse(param, "colours are float4 or uchar4")
		case arg.Role == State && t.Width == 1 && param.Factor > 1:
			return refuse(param, "it has one element a vertex but is indexed as if it had %d; use a vector type", param.Factor)
		}
		seen[arg.Role] = true
	}
	if !seen[Positions] {
		return fmt.Errorf("%s: kernel %s has no positions to draw; mark them with \"// @bind positions\"", p.Kernel.Place, p.Kernel.Name)
	}
	p.Scene = &Scene{Points, pixel.Size{W: defaultCount, H: 1}}
	if p.Kernel.Dims == 2 {
		p.Scene.Grid = pixel.Size{W: defaultSide, H: defaultSide}
	}
	return p.readSceneTags()
}

func (p *Pass) readSceneTags() (err error) {
	scene, notes := p.Scene, p.Kernel.Notes
	if tag, ok := notes.Tag("count"); ok {
		n, err := strconv.Atoi(tag.Text)
		if err != nil || n < 1 || n > maxVertices {
			return tag.Wrap(fmt.Errorf("%q is not a whole number from 1 to %d", tag.Text, maxVertices))
		}
		scene.Grid = pixel.Size{W: n, H: 1}
	}
	if tag, ok := notes.Tag("grid"); ok {
		if scene.Grid, err = pixel.ParseSize(tag.Text); err != nil {
			return tag.Wrap(err)
		}
		if scene.Grid.Pixels() > maxVertices {
			return tag.Wrap(fmt.Errorf("%v is past the limit of %d vertices", scene.Grid, maxVertices))
		}
	}
	if scene.Grid.W > 1 && scene.Grid.H > 1 {
		scene.Style = Mesh
	}
	if tag, ok := notes.Tag("draw"); ok {
		style := Style(strings.ToLower(tag.Text))
		if !slices.Contains([]Style{Points, Glow, Mesh}, style) {
			return tag.Wrap(fmt.Errorf("%q is not points, glow or mesh", tag.Text))
		}
		if style == Mesh && scene.Style != Mesh {
			return tag.Wrap(errors.New("a mesh needs a @grid of at least 2x2"))
		}
		scene.Style = style
	}
	return nil
}
