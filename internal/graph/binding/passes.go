package binding

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

const maxPassRepeat = 1000

// EarlierPass makes an argument read a picture of an earlier pass of the same node.
type EarlierPass struct {
	Of        string // the picture's parameter name
	Pass, Arg int    // where that parameter was found
}

// Span is the width or the height of a pass. At most one field is set, and the zero Span is the output's size.
type Span struct {
	Input    bool // the size of the first input
	Pixels   int
	Fraction [2]int // numerator and denominator of a fraction of the output's size
}

// Length returns the span in pixels, rounded up.
func (s Span) Length(input, output int) int {
	switch {
	case s.Input:
		return input
	case s.Pixels > 0:
		return s.Pixels
	case s.Fraction[1] > 0:
		return (output*s.Fraction[0] + s.Fraction[1] - 1) / s.Fraction[1]
	}
	return output
}

func parseSpan(text string) (Span, bool) {
	if text == "input" || text == "output" {
		return Span{Input: text == "input"}, true
	}
	numerator, denominator, fraction := strings.Cut(text, "/")
	a, errA := strconv.ParseUint(numerator, 10, 16)
	b, errB := strconv.ParseUint(denominator, 10, 16)
	if fraction {
		return Span{Fraction: [2]int{int(a), int(b)}}, errA == nil && errB == nil && min(a, b) > 0
	}
	return Span{Pixels: int(a)}, errA == nil && a > 0
}

func (p *Pass) readSize(text string) error {
	words := strings.Fields(strings.NewReplacer("x", " ", ",", " ").Replace(strings.ToLower(text)))
	if len(words) == 1 || len(words) == 2 {
		across, okW := parseSpan(words[0])
		down, okH := parseSpan(words[len(words)-1])
		if okW && okH {
			p.Sides = [2]Span{across, down}
			return nil
		}
	}
	return fmt.Errorf("%q is not one or two of input, output, a fraction such as 1/4, or a number", text)
}

func (p *Pass) readGrid(text string) error {
	grid, err := parseGrid(text)
	if err == nil {
		p.Sides = [2]Span{{Pixels: grid.W}, {Pixels: grid.H}}
	}
	return err
}

func (p *Pass) readTile(text string) error {
	if p.Kernel.Function != nil {
		return errors.New("a per-pixel function makes one pixel")
	}
	tile, err := pixel.ParseSize(text)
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
	readers := map[string]func(string) error{"tile": p.readTile, "group": p.readGroup, "size": p.readSize, "repeat": p.readRepeat}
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
		if tag.Name == "tile" || tag.Name == "group" || p.Kernel.Notes.Has("then") {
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

// preferred returns the kernel that k's @prefer names, if the program has it and the device can launch it, and
// otherwise k. Parameters that have no annotations of their own take those of k's parameter with the same name.
func preferred(kernels []signature.Kernel, k signature.Kernel) signature.Kernel {
	tag, _ := k.Notes.Tag("prefer")
	other, err := findKernel("", kernels, tag.Text)
	if err != nil || !canLaunch(other) {
		return k
	}
	other.Params = slices.Clone(other.Params)
	for i, param := range other.Params {
		if at := k.Index(param.Name); at >= 0 && len(param.Notes.Tags) == 0 {
			other.Params[i].Notes = k.Params[at].Notes
		}
	}
	return other
}
