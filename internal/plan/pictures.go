package plan

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/binding"
	"example.com/kernelscope/internal/pixel"
)

// addPictures plans a picture kernel. Its first output becomes the chain's picture.
func (p *planner) addPictures(node int, pass binding.Pass, to target) error {
	memory := slices.Repeat([]int{none}, len(pass.Args))
	var unwritten []int
	output, narrow := none, 0
	for i, arg := range pass.Args {
		if !arg.Role.Picture() {
			continue
		}
		param := pass.Kernel.Params[i]
		want := Layout{Size: p.Size, Format: arg.Format}
		if param.Type.Pointer {
			// Room for four channels even if one was guessed, so that a wrong guess spoils a picture and not memory.
			want.Storage, want.Element = Buffer, pixel.Format{Channels: 4, Type: arg.Format.Type}.Bytes()
		}
		source := none
		if arg.Role != binding.Output {
			source = p.input(arg.Index)
		}
		first := output == none && arg.Role != binding.Input
		switch {
		case arg.Role == binding.Input && source == none && p.picture != none:
			return fmt.Errorf("%s: %s needs picture %d for %s, and %d were given; add -i FILE (picture 1 goes to the head of the chain)",
				param.Place, pass.Kernel.Name, arg.Index+1, param.Name, len(p.Inputs))
		case arg.Role == binding.Input && source == none:
			return fmt.Errorf("%s: %s needs picture %d for %s; give it with -i FILE", param.Place, pass.Kernel.Name, arg.Index+1, param.Name)
		case arg.Role == binding.Input:
			memory[i] = p.readable(source, want)
		case first && arg.Role == binding.Output && want.Format == pixel.Format{} && to.result:
			memory[i] = p.result()
		default:
			if want.Format == (pixel.Format{}) {
				want.Format = p.widen(to.format)
				if first && !to.result && want.Format.Channels != to.format.Channels {
					narrow = to.format.Channels
				}
			}
			memory[i] = p.writable(source, want)
		}
		if source == none && (!pass.WritesAll || arg.Role == binding.InPlace) {
			unwritten = append(unwritten, memory[i])
		}
		if first {
			output = memory[i]
		}
	}
	if err := p.addStep(node, pass, memory, p.Size, unwritten); err != nil {
		return err
	}
	p.done(slices.DeleteFunc(append(memory, p.picture), func(r int) bool { return r == output })...)
	p.picture = output
	p.deliver(to, narrow)
	return nil
}

// deliver moves the picture into the result if it is not there, or drops the channels that widening added.
func (p *planner) deliver(to target, narrow int) {
	from := p.picture
	switch {
	case to.result && p.plan.Resources[from].Life != Result:
		p.picture = p.result()
		p.convert(from, p.picture)
	case narrow > 0:
		p.picture = p.scratch(p.layout(from))
		p.addConversion("recode", from, p.picture, narrow)
	default:
		return
	}
	p.done(from)
}

// widen returns the nearest format that the device has.
func (p *planner) widen(f pixel.Format) pixel.Format {
	for _, candidate := range []pixel.Format{f, {Channels: 4, Type: f.Type}} {
		if slices.Contains(p.Device.Formats, candidate) {
			return candidate
		}
	}
	return pixel.RGBA32F
}

// readable returns source as a kernel wants to read it, converted only if need be.
// Images keep their own size; buffers have the output's, since that is all their kernel is told.
func (p *planner) readable(source int, want Layout) int {
	have := p.layout(source)
	if want.Storage == Image {
		want.Size = have.Size
	}
	if want.Format == (pixel.Format{}) && have.floatImage() || have == want {
		return source
	}
	want.Format = cmp.Or(want.Format, pixel.RGBA32F)
	copied := p.scratch(want)
	p.convert(source, copied)
	return copied
}

// writable returns memory that a kernel may change, holding source unless that is none.
func (p *planner) writable(source int, want Layout) int {
	if source != none {
		if r := p.plan.Resources[source]; r.Life == Scratch && !r.GL && r.Layout == want {
			return source
		}
	}
	memory := p.scratch(want)
	if source != none {
		p.convert(source, memory)
	}
	return memory
}
