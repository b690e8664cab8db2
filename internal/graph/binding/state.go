package binding

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// bindState sizes the pass's persistent buffers. A buffer that an earlier pass also has becomes that same buffer.
func (n *Node) bindState(p *Pass) error {
	for i, param := range p.Kernel.Params {
		arg := &p.Args[i]
		if !arg.Role.Geometry() {
			continue
		}
		channels, err := channelsOf(param, *arg)
		if err != nil {
			return err
		}
		arg.Buffer = param.Name
		arg.Element = max(param.Bytes, channels/param.Type.Width*param.Type.Bytes())
		if err := arg.readHeader(param); err != nil {
			return err
		}
		if arg.Seed == Random && param.Type.Base != "float" && !param.Type.Image() {
			return arg.tag.Wrap(errors.New("a random seed fills floats"))
		}
		if arg.Seed > 0 && (arg.Role != State || arg.Grid != pixel.Size{}) {
			return arg.tag.Wrap(errors.New("a picture can seed only state with one element a pixel; use seed=random or an init kernel"))
		}
		if earlier, ok := n.sameBuffer(param, *arg); ok {
			if earlier.Element != arg.Element {
				return bindError(param, "another kernel has it with %d bytes an element, not %d; give both one type", earlier.Element, arg.Element)
			}
			arg.Role = earlier.Role
			arg.Buffer = earlier.Buffer
			arg.Grid = earlier.Grid
			arg.Format = earlier.Format
		}
	}

	for _, arg := range p.Args {
		if arg.Previous != nil && arg.Role == State {
			if err := p.resolveDoubleBuffer(arg); err != nil {
				return err
			}
		}
	}
	return nil
}

// maxHeaderBytes limits a @header.
const maxHeaderBytes = 1 << 30

// readHeader reads a buffer's @header, which gives the bytes that come before its elements. The Element must be set.
func (a *Arg) readHeader(param signature.Param) error {
	tag, given := param.Notes.Tag("header")
	if !given {
		return nil
	}
	bytes, err := strconv.Atoi(tag.Text)
	if err != nil || bytes < 0 || bytes > maxHeaderBytes || a.Element == 0 || a.Seed > 0 {
		return tag.Wrap(fmt.Errorf("a header is a number of bytes up to %d MiB, in a buffer that no picture seeds", maxHeaderBytes>>20))
	}
	a.HeaderElements = (bytes + a.Element - 1) / a.Element
	return nil
}

// sameBuffer finds the argument of an earlier pass that is the same buffer. It matches by name, or else by being the
// positions or the colours, or else by name without words such as old and new, or else by both being velocities.
func (n *Node) sameBuffer(param signature.Param, arg Arg) (Arg, bool) {
	var known []Arg
	for _, pass := range n.Passes {
		known = append(known, slices.DeleteFunc(slices.Clone(pass.Args), func(a Arg) bool { return !a.Role.Geometry() || (a.Previous == nil) != (arg.Previous == nil) })...)
	}

	for _, same := range []func(Arg) bool{
		func(a Arg) bool { return a.Buffer == param.Name },
		func(a Arg) bool { return a.Role == arg.Role && a.Role != State },
		func(a Arg) bool {
			return withoutOldOrNew(a.Buffer) == withoutOldOrNew(param.Name) && a.Buffer != withoutOldOrNew(param.Name)
		},
		func(a Arg) bool {
			return hasWord(a.Buffer, velocityWords...) && hasWord(param.Name, velocityWords...) && !hasWord(param.Name, newerWords...)
		},
	} {
		if i := slices.IndexFunc(known, same); i >= 0 {
			return known[i], true
		}
	}
	return Arg{}, false
}

// resolveDoubleBuffer finds the argument whose buffer is copied into arg's buffer before each launch.
func (p *Pass) resolveDoubleBuffer(arg Arg) error {
	past := arg.Previous
	past.Index = p.Kernel.Index(past.Of)
	if past.Of == "" {
		past.Index = slices.IndexFunc(p.Args, func(a Arg) bool { return a.Role == Positions })
	}
	if past.Index >= 0 && p.Args[past.Index].Role.Geometry() && p.Args[past.Index].Previous == nil && p.Args[past.Index].Element == arg.Element {
		past.Of = p.Kernel.Params[past.Index].Name
		return nil
	}

	err := fmt.Errorf("%q is not a persistent buffer of %s with %d bytes an element", past.Of, p.Kernel.Name, arg.Element)
	if arg.tag == nil {
		return fmt.Errorf("%s: %s looks like the previous frame of another buffer, but %w; use --bind %[2]s=state", p.Kernel.Place, arg.Buffer, err)
	}
	return arg.tag.Wrap(err)
}
