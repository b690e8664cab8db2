package compute

import (
	"cmp"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/kernels"
)

// Converter returns the source of the kernel for one conversion.
func Converter(c plan.Conversion) *source.Source {
	text := c.Macros() + kernels.Converter + c.Text()
	if c.Color == plan.Recolored {
		text = colorspace.ShaderSource + text
	}
	return source.ForDriver("the converter", text)
}

// Convert converts a picture to another format and colour space, exactly as the last step of a plan does, and so with the
// device's own rounding. It opens a context just for this.
func Convert(device cl.Device, picture *pixel.Image, format pixel.Format, from, to colorspace.Space) (*pixel.Image, error) {
	c, err := NewContext(device, cl.GLContext{}, false)
	if err != nil {
		return nil, err
	}
	defer c.Close()

	p, err := plan.Make(plan.Request{
		Files:   []plan.File{{Layout: plan.Layout{Size: picture.Size, Format: picture.Format}, Space: from}},
		Targets: []plan.Target{{Wire: plan.Wire{Node: plan.FromFile}, Format: format, Space: to}},
		Device:  c.Limits(),
	})
	if err != nil {
		return nil, err
	}

	program, err := c.Build(Converter(p.Conversions[0]))
	if err != nil {
		return nil, err
	}
	defer program.Close()
	step := p.Stages[0].Steps[0]
	step.Tuning = plan.Tuning{} // tuning does not pay off for a single launch
	runner, err := c.NewRunner([]plan.Step{step}, func(int) (*Program, error) { return program, nil })
	if err != nil {
		return nil, err
	}
	defer runner.Close()

	memory := make([]*Memory, len(p.Resources))
	for i, r := range p.Resources {
		mem, err := c.Allocate(r.Layout, cl.ReadWrite)
		if err != nil {
			return nil, err
		}
		memory[i] = Adopt(mem, r.Layout, nil)
		defer memory[i].Close()
		if r.Lifetime == plan.List {
			if err := c.Write(memory[i], p.Lists[r.Input]); err != nil {
				return nil, err
			}
		}
	}

	out := pixel.NewImage(picture.Size, format)
	return out, cmp.Or(c.Write(memory[step.Args[0].Index], picture.Pix), runner.RunToEnd(memory, new(plan.Values)), c.Read(memory[p.Result], 0, out.Pix))
}
