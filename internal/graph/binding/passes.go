package binding

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

const maxPassRepeat = 1000

// EarlierPass makes an argument read a picture of an earlier pass of the same node.
type EarlierPass struct {
	Of      string // the picture's parameter name
	PassArg        // where that parameter was found
}

func (p *Pass) readGrid(text string) error {
	grid, err := parseGrid(text)
	if err == nil {
		p.Sides = [2]PassDimension{{Pixels: grid.W}, {Pixels: grid.H}}
	}
	return err
}

func (p *Pass) readTile(text string) error {
	if p.Kernel.Function != nil {
		return errors.New("a per-pixel function makes one pixel")
	}
	tile, err := pixel.ParseFlatSize(text)
	if err != nil {
		return err
	}
	p.Tile = tile
	p.ChecksBounds = true
	return nil
}

func (p *Pass) readRepeat(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > maxPassRepeat {
		return fmt.Errorf("%q is not a count from 1 to %d", text, maxPassRepeat)
	}
	p.Repeat = n
	return nil
}

// readShape reads the annotations that shape a picture kernel's launch. An annotation that cannot apply gives only a
// warning, because comments in the kernel-doc style describe a parameter as "@size: ...".
func (p *Pass) readShape() (warnings []string) {
	readers := map[string]func(string) error{"tile": p.readTile, "group": p.readGroup, "group_tile": p.readGroupTile, "fuses": p.readFuses}
	forAnyKernel := slices.Collect(maps.Keys(readers))
	readers["size"] = p.readSize
	readers["repeat"] = p.readRepeat
	if !slices.ContainsFunc(p.Args, Arg.Writes) {
		readers["count"] = p.readGrid
		readers["grid"] = p.readGrid
	}

	for _, tag := range p.Kernel.Notes.Tags {
		read := readers[tag.Name]
		if read == nil {
			continue
		}
		err := errors.New("it is for a pass that has a @then")
		if slices.Contains(forAnyKernel, tag.Name) || p.Kernel.Notes.Has("then") {
			err = read(tag.Text)
		}
		if err != nil && p.Kernel.Index(tag.Name) < 0 {
			warnings = append(warnings, fmt.Sprintf("%s: @%s is ignored: %v", tag.Place, tag.Name, err))
		}
	}
	return warnings
}

// onlyFillsScratch reports whether the pass writes no picture, and only fills scratch memory for later passes.
func (p *Pass) onlyFillsScratch() bool {
	return p.Kernel.Notes.Has("then") && !slices.ContainsFunc(p.Args, Arg.Writes) && slices.ContainsFunc(p.Args, func(a Arg) bool { return a.Role == Scratch })
}

// linkToEarlierPasses connects a pass's arguments to the pictures and scratch buffers of the passes before it.
func (n *Node) linkToEarlierPasses(p *Pass) error {
	for i, param := range p.Kernel.Params {
		arg := &p.Args[i]
		switch {
		case arg.Role == Scratch:
			arg.Buffer = param.Name
			arg.Element = max(param.Bytes, param.Type.Bytes())
			if err := arg.readHeader(param); err != nil {
				return err
			}
		case arg.Earlier != nil:
			if arg.Earlier.Of == "" {
				arg.Earlier.Of = param.Name
			}
			if !n.findEarlier(arg.Earlier) {
				return arg.tag.Wrap(fmt.Errorf("no pass before %s has a picture named %q", p.Kernel.Name, arg.Earlier.Of))
			}
		}
	}
	return nil
}

func (n *Node) findEarlier(e *EarlierPass) bool {
	for i, pass := range slices.Backward(n.Passes) {
		if at := pass.Kernel.Index(e.Of); at >= 0 && pass.Scene == nil && pass.Args[at].Role.Picture() {
			e.Pass = i
			e.Arg = at
			return true
		}
	}
	return false
}

// preferred returns the first kernel that a @prefer of k names, that the program has and that the device can launch, and
// otherwise k. Parameters that have no annotations of their own take those of k's parameter with the same name.
func preferred(kernels []signature.Kernel, k signature.Kernel) signature.Kernel {
	for _, tag := range k.Notes.All("prefer") {
		other, err := findKernel("", kernels, tag.Text)
		if err != nil || !canLaunch(other) {
			continue
		}
		other.Params = slices.Clone(other.Params)
		for i, param := range other.Params {
			if at := k.Index(param.Name); at >= 0 && len(param.Notes.Tags) == 0 {
				other.Params[i].Notes = k.Params[at].Notes
			}
		}
		return other
	}
	return k
}
