package binding

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/mesh"
)

const (
	// DefaultCount is the number of vertices in geometry whose size is not given.
	DefaultCount = 4096
	defaultSide  = 256
	maxVertices  = mesh.MaxVertices
)

var (
	olderWords = []string{"old", "prev", "previous", "last", "in", "input", "src"}
	fixedWords = []string{"rest", "base", "initial", "init", "start", "home", "target", "goal"}
	newerWords = []string{"new", "next", "out", "output", "dst"}
)

// withoutOldOrNew returns a name without the words that tell the two halves of a double buffer apart.
func withoutOldOrNew(name string) string {
	return strings.Join(slices.DeleteFunc(splitName(name), func(word string) bool {
		return slices.Contains(olderWords, word) || slices.Contains(newerWords, word)
	}), " ")
}

// isNewerHalf reports whether newer and older look like the two halves of a double buffer, such as posOut and posIn.
// Two buffers of the same kind are such halves whatever else their names say, if the kernel writes only the newer.
func isNewerHalf(newer, older signature.Param) bool {
	if newer.Name == older.Name || !newer.Type.Pointer || newer.Type.Const || newer.Type.Element() != older.Type.Element() {
		return false
	}
	for _, words := range [][]string{positionWords, velocityWords, colorWords} {
		if hasWord(newer.Name, words...) && hasWord(older.Name, words...) && older.OnlyRead && !newer.OnlyRead && !hasWord(older.Name, fixedWords...) {
			return true
		}
	}
	if withoutOldOrNew(newer.Name) != withoutOldOrNew(older.Name) || hasWord(newer.Name, olderWords...) || hasWord(older.Name, newerWords...) {
		return false
	}
	return hasWord(newer.Name, newerWords...) || older.Type.Const || hasWord(older.Name, inputWords...)
}

// guessGeometry guesses the role of a global pointer in a geometry kernel.
func guessGeometry(k signature.Kernel, param signature.Param) Arg {
	newer := slices.IndexFunc(k.Params, func(p signature.Param) bool { return isNewerHalf(p, param) })
	switch {
	case newer >= 0:
		return Arg{Role: State, Previous: &PreviousFrame{Of: k.Params[newer].Name}, Why: byName}
	case param.Type.Opaque():
		return Arg{Role: State, Why: byType}
	case hasWord(param.Name, colorWords...):
		return Arg{Role: Colors, Why: byName}
	case hasWord(param.Name, positionWords...):
		return Arg{Role: Positions, Why: byName}
	}
	return Arg{Role: State, Why: "it stands beside geometry"}
}

// checkGeometry refuses buffers that cannot be drawn.
func (p *Pass) checkGeometry() error {
	seen := map[Role]bool{}
	for i, param := range p.Kernel.Params {
		arg := p.Args[i]
		t := param.Type
		parts := arg.Element / max(t.ScalarBytes(), 1)
		switch {
		case arg.Writes():
			return bindError(param, "a geometry kernel cannot write a picture; in a picture kernel, keep particles with --bind ARG=state")
		case arg.Role == Positions && seen[Positions], arg.Role == Colors && seen[Colors], arg.Role == Normals && seen[Normals]:
			return p.drawnTwice(i)
		case arg.Role == Positions && (t.Base != "float" || parts < 2 || parts > 4):
			return bindError(param, "positions are 2, 3 or 4 floats; for a float pointer say how many with --bind %s=positions,channels=3", param.Name)
		case arg.Role == Colors && (parts != 4 || t.Base != "float" && t.Base != "uchar"):
			return bindError(param, "colours are 4 floats or 4 uchars; if it is not drawn, use --bind %s=state", param.Name)
		}
		if err := checkMeshAttribute(param, arg); err != nil {
			return err
		}
		seen[arg.Role] = true
	}
	return nil
}

// drawnTwice explains that argument i has a role that an earlier argument has too. It offers to keep the buffer that
// the kernel writes.
func (p *Pass) drawnTwice(i int) error {
	role := p.Args[i].Role
	drawn := p.Kernel.Params[slices.IndexFunc(p.Args, func(a Arg) bool { return a.Role == role })]
	other := p.Kernel.Params[i]
	if drawn.OnlyRead || drawn.Type.Const {
		drawn, other = other, drawn
	}
	return bindError(other, "the kernel has %s already, in %s; if this buffer is not drawn, give --bind %[3]s=state, or --bind %[3]s=previous:%[2]s for the last frame",
		role, drawn.Name, other.Name)
}

// newScene reads a geometry kernel's size and style.
func (p *Pass) newScene() (scene *Scene, err error) {
	scene = &Scene{Style: Points, Grid: pixel.Size{W: DefaultCount, H: 1}}
	notes := p.Kernel.Notes
	if p.Kernel.Dims == 2 {
		scene.Grid = pixel.Size{W: defaultSide, H: defaultSide}
	}
	for _, name := range []string{"count", "grid"} {
		if tag, ok := notes.Tag(name); ok {
			scene.Grid, err = parseGrid(tag.Text)
			if err != nil {
				return nil, tag.Wrap(err)
			}
		}
	}
	for _, arg := range p.Args {
		if arg.Role != State && arg.Grid != (pixel.Size{}) {
			scene.Grid = arg.Grid
		}
	}

	if scene.IsGrid() {
		scene.Style = Mesh
	}
	if tag, ok := notes.Tag("draw"); ok {
		style := Style(strings.ToLower(tag.Text))
		if !slices.Contains(Styles(), style) {
			return nil, tag.Wrap(fmt.Errorf("%q is not points, glow, lines, strip or mesh", tag.Text))
		}
		scene.Style = style
		scene.styleTag = &tag
	}
	return scene, nil
}
