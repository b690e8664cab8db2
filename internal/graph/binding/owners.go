package binding

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/usage"
)

// pictureFillers are words that say only that a parameter is a picture. They are ignored, so that src_buf goes with
// src_width.
var pictureFillers = []string{"p", "buf", "buffer", "ptr", "data", "img", "image", "mat"}

// namedAfter returns the index of the parameter whose name is part of the scalar's name, such as pInput1 for
// inputStride1, or -1. It considers only the parameters that fit, and prefers the longest name.
func namedAfter(k signature.Kernel, scalar signature.Param, fits func(i int) bool) (owner int) {
	owner = -1
	most := 0
	for i, param := range k.Params {
		own := slices.DeleteFunc(splitName(param.Name), func(word string) bool { return slices.Contains(pictureFillers, word) })
		if fits(i) && len(own) > most && !slices.ContainsFunc(own, func(word string) bool { return !hasWord(scalar.Name, word) }) {
			owner = i
			most = len(own)
		}
	}
	return owner
}

// bindOwners finds the owner of each size, stride and channel count: the picture that the number describes.
func (p *Pass) bindOwners() error {
	for i := range p.Args {
		arg := &p.Args[i]
		if arg.Role == ByteCount {
			if err := p.checkByteCount(*arg); err != nil {
				return err
			}
			continue
		}
		if !arg.Role.describesPicture() && arg.Of == "" {
			continue
		}
		owner := p.ownerOf(i)
		if arg.Of != "" {
			owner = p.Kernel.Index(arg.Of)
			if owner < 0 || !p.canOwn(owner, arg.Role) {
				return arg.tag.Wrap(fmt.Errorf("%q is not a picture of %s that has a %s", arg.Of, p.Kernel.Name, arg.Role))
			}
		}

		elements := 1
		channels := 4
		if owner >= 0 {
			param := p.Kernel.Params[owner]
			format := p.Args[owner].Format
			arg.Of = param.Name
			elements = unitsPerPixel(p.Kernel.Params[i], param, format.Bytes())
			channels = format.Channels
		}
		arg.Index = map[Role]int{Stride: elements, Channels: channels}[arg.Role]
	}
	return nil
}

func (p *Pass) canOwn(i int, role Role) bool {
	if role == Stride || role == Channels {
		return p.Kernel.Params[i].Type.Pointer && p.Args[i].Format.Channels > 0
	}
	owner := p.Args[i].Role
	return owner.Picture() || owner.Geometry() || owner == PictureFile
}

// checkByteCount refuses a byte count that names no buffer.
func (p *Pass) checkByteCount(arg Arg) error {
	if owner := p.Kernel.Index(arg.Of); owner >= 0 {
		t := p.Kernel.Params[owner].Type
		if t.Pointer && t.Space != "local" && p.Args[owner].Role != Fields {
			return nil
		}
	}
	return arg.tag.Wrap(fmt.Errorf("%q is not a buffer of %s; write bytes:ARG with the name of a global or constant pointer", arg.Of, p.Kernel.Name))
}

// ownerOf guesses the picture that argument i describes. It returns -1 if there is none.
func (p *Pass) ownerOf(i int) int {
	if role := p.Args[i].Role; role == Stride || role == Channels {
		return p.bufferOf(i)
	}
	return p.inputOf(i)
}

// bufferOf returns the buffer that argument i is named after, or else the nearest buffer before it, or else the
// nearest after it. If the argument is the length of some buffers' rows, only those buffers count.
func (p *Pass) bufferOf(i int) int {
	fits := func(j int) bool { return p.canOwn(j, p.Args[i].Role) }
	for j := range p.Args {
		if p.Args[i].Role == Stride && p.isIndexedBy(j, i) {
			fits = func(j int) bool { return p.isIndexedBy(j, i) }
		}
	}

	if owner := namedAfter(p.Kernel, p.Kernel.Params[i], fits); owner >= 0 {
		return owner
	}
	for j := i - 1; j >= 0; j-- {
		if fits(j) {
			return j
		}
	}
	for j := i + 1; j < len(p.Args); j++ {
		if fits(j) {
			return j
		}
	}
	return -1
}

// isIndexedBy reports whether the argument stride is the length of the rows of the argument buffer.
func (p *Pass) isIndexedBy(buffer, stride int) bool {
	return p.canOwn(buffer, Stride) && rowUnit(p.Kernel.Params[buffer], usage.Y, p.Kernel.Params[stride].Name) > 0
}

// inputOf returns the input whose size argument i is named after. It returns -1 if the size is the launch's.
func (p *Pass) inputOf(i int) int {
	param := p.Kernel.Params[i]
	role := p.Args[i].Role
	isInput := func(j int) bool { return p.Args[j].Role == Input }

	// On its own, iWidth means an integer width. Beside another width it means the input's width.
	paired := slices.ContainsFunc(slices.Concat(p.Args[:i], p.Args[i+1:]), func(a Arg) bool { return a.Role == role })
	if !hasWord(param.Name, inputWords...) && (!paired || !strings.EqualFold(param.Name, "i"+string(role))) {
		return -1
	}

	owner := namedAfter(p.Kernel, param, isInput)
	if owner < 0 {
		owner = slices.IndexFunc(p.Args, func(a Arg) bool { return a.Role == Input })
	}
	if owner >= 0 && !paired && p.Kernel.Params[owner].Type.Image() {
		return -1 // A kernel's only size serves for its output too.
	}
	return owner
}
