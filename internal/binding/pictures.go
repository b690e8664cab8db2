package binding

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/signature"
)

// bindPictures numbers the inputs and settles each picture's format.
func (p *Pass) bindPictures() (err error) {
	next := 0
	for i, param := range p.Kernel.Params {
		arg := &p.Args[i]
		if arg.Role.Picture() || arg.Role == State && (arg.Seed > 0 || param.Type.Image()) {
			if arg.Format, err = pictureFormat(param, *arg); err != nil {
				return err
			}
		}
		if err := cmp.Or(p.checkBorder(param, *arg), arg.checkWhite(param)); err != nil {
			return err
		}
		if arg.Reads() && !arg.numbered {
			for slices.ContainsFunc(p.Args, func(a Arg) bool { return a.numbered && a.Index == next }) {
				next++
			}
			arg.Index = next
			next++
		}
	}
	return p.bindOwners()
}

// checkBorder refuses a border where there can be none, and a guessed input that its kernel would read past the end of.
func (p *Pass) checkBorder(param signature.Param, arg Arg) error {
	knowsHeight := slices.ContainsFunc(p.Args, func(a Arg) bool { return a.Role == Height || a.Role == Count || a.Role == Size })
	switch {
	case arg.Border != pixel.Size{} && !param.Type.Pointer:
		return arg.tag.Wrap(fmt.Errorf("only a buffer has a border, and %s is an image", param.Name))
	case arg.Role != Input || arg.tag != nil:
	case param.Margin.Row != "":
		return refuse(param, "its rows are %s long, so it reaches beyond the output; say by how many pixels on each side with "+
			"--bind %[2]s=input,border=N, or border=Nx0 if only left and right", param.Margin.Row, param.Name)
	case param.Margin.Below && !knowsHeight:
		return refuse(param, "it is read in other rows with no test for the edge; say how many lie above and below the output with "+
			"--bind %s=input,border=0xN", param.Name)
	}
	return nil
}

// checkOutputs refuses a picture kernel that has none, or whose pointers could go either way.
func (p *Pass) checkOutputs() error {
	first := slices.IndexFunc(p.Args, Arg.Writes)
	if first < 0 {
		return fmt.Errorf("%s: kernel %s has no output; give it a write_only image2d_t, or name a pointer with --bind ARG=output or \"// @bind output\"",
			p.Kernel.Place, p.Kernel.Name)
	}
	param := p.Kernel.Params[first]
	if slices.ContainsFunc(p.Args[first+1:], Arg.Writes) && !slices.ContainsFunc(p.Args, func(a Arg) bool { return a.Role == Input }) &&
		param.Type.Pointer && p.Args[first].tag == nil && !hasWord(param.Name, outputWords...) {
		return refuse(param, "it could be an input or an output; say which with --bind %[1]s=input or --bind %[1]s=output, or \"// @bind input\"", param.Name)
	}
	return nil
}

// resolvePast finds the picture whose previous frame each such argument reads.
func (n *Node) resolvePast(p Pass) error {
	for i, arg := range p.Args {
		past := arg.Past
		if past == nil || !arg.Role.Picture() {
			continue
		}
		if past.Of == "" && arg.Role == InPlace && slices.Contains(n.Outputs, p.Kernel.Params[i].Name) {
			past.Of = p.Kernel.Params[i].Name
		}
		past.Of = cmp.Or(past.Of, n.Outputs[0])
		if past.Index = slices.Index(n.Outputs, past.Of); past.Index >= 0 {
			past.Output = true
			continue
		}
		other := slices.IndexFunc(p.Kernel.Params, func(param signature.Param) bool { return param.Name == past.Of })
		if other < 0 || !p.Args[other].Reads() {
			return arg.tag.Wrap(fmt.Errorf("%q is neither an input of %s nor one of the outputs %v", past.Of, p.Kernel.Name, n.Outputs))
		}
		past.Index = p.Args[other].Index
	}
	return nil
}
