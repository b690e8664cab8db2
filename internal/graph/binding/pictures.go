package binding

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// bindPictures numbers the inputs and chooses each picture's format.
func (p *Pass) bindPictures() (err error) {
	next := 0
	for i, param := range p.Kernel.Params {
		arg := &p.Args[i]
		if err := readFormat(&p.Kernel.Params[i]); err != nil {
			return err
		}
		if arg.Role.Picture() || arg.Role == PictureFile || arg.Role == State && (arg.Seed > 0 || param.Type.Image()) {
			arg.Format, err = pictureFormat(param, *arg)
			if err != nil {
				return err
			}
		}
		if arg.Border != (pixel.Size{}) && !param.Type.Pointer {
			return arg.tag.Wrap(fmt.Errorf("only a buffer has a border, and %s is an image", param.Name))
		}
		if err := arg.checkWhite(param); err != nil {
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

// checkOutputs refuses a picture kernel that has no output, or in which a pointer could be an input or an output.
func (p *Pass) checkOutputs() error {
	first := slices.IndexFunc(p.Args, Arg.Writes)
	if first < 0 {
		return fmt.Errorf("%s: kernel %s has no output; give it a write_only image2d_t, or name a pointer with --bind %s=output or \"// @bind output\"",
			p.Kernel.Place, p.Kernel.Name, p.writablePointer())
	}

	param := p.Kernel.Params[first]
	if slices.ContainsFunc(p.Args[first+1:], Arg.Writes) && !slices.ContainsFunc(p.Args, func(a Arg) bool { return a.Role == Input }) &&
		param.Type.Pointer && p.Args[first].tag == nil && !hasWord(param.Name, outputWords...) {
		return bindError(param, "it could be an input or an output; say which with --bind %[1]s=input or --bind %[1]s=output, or \"// @bind input\"", param.Name)
	}
	return nil
}

// writablePointer returns the name of the first global pointer that the kernel may write, or ARG if there is none.
func (p *Pass) writablePointer() string {
	if i := slices.IndexFunc(p.Kernel.Params, func(param signature.Param) bool { return param.Type.Numeric() && mayWrite(param) }); i >= 0 {
		return p.Kernel.Params[i].Name
	}
	return "ARG"
}

// resolvePreviousFrames finds the picture that each argument with a PreviousFrame reads.
func (n *Node) resolvePreviousFrames(p Pass) error {
	for i, arg := range p.Args {
		past := arg.Previous
		if past == nil || !arg.Role.Picture() {
			continue
		}
		if past.Of == "" && arg.Role == InPlace && slices.Contains(n.Outputs, p.Kernel.Params[i].Name) {
			past.Of = p.Kernel.Params[i].Name
		}
		past.Of = cmp.Or(past.Of, n.Outputs[0])
		past.Index = slices.Index(n.Outputs, past.Of)
		if past.Index >= 0 {
			past.Output = true
			continue
		}
		past.PassOutput = n.lastWriterOf(past.Of)
		if past.PassOutput != nil {
			continue
		}

		other := p.Kernel.Index(past.Of)
		if other < 0 || !p.Args[other].Reads() {
			return arg.tag.Wrap(fmt.Errorf("%q is neither an input of %s nor one of the outputs %v", past.Of, p.Kernel.Name, n.passOutputs()))
		}
		past.Index = p.Args[other].Index
	}
	return nil
}

// lastWriterOf returns the last output of that name in any pass, or nil.
func (n *Node) lastWriterOf(name string) *PassArg {
	for i, pass := range slices.Backward(n.Passes) {
		if at := pass.Kernel.Index(name); at >= 0 && pass.Args[at].Writes() {
			return &PassArg{Pass: i, Arg: at}
		}
	}
	return nil
}

// passOutputs returns the names of the outputs of the node and of all its passes, each once.
func (n *Node) passOutputs() []string {
	earlier := slices.DeleteFunc(n.Params(), func(name string) bool { return n.lastWriterOf(name) == nil || slices.Contains(n.Outputs, name) })
	return slices.Concat(earlier, n.Outputs)
}
