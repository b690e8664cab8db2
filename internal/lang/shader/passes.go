package shader

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// PassIndex is the uniform that holds the number of the pass, from 0. It is no parameter.
const PassIndex = "PASSINDEX"

// Pass is one run of a shader that has several.
type Pass struct {
	Target        string // the sampler through which the shader reads what the pass has drawn, if any
	Width, Height string // expressions
	Format        pixel.Format
	Persistent    bool // the next frame can read the picture too
}

// passKernels returns a copy of a kernel for each pass, in which the pictures are connected to those of the other passes.
func (p *Program) passKernels(base signature.Kernel) (kernels []signature.Kernel) {
	tag := func(name, text string) signature.Tag { return signature.Tag{Name: name, Text: text, Place: p.Place} }
	for index, pass := range p.Passes {
		k := base
		k.Name = passName(base.Name, index)
		isLast := index == len(p.Passes)-1
		if !isLast {
			k.Notes.Tags = append(slices.Clip(k.Notes.Tags), tag("then", passName(base.Name, index+1)), tag("size", fmt.Sprintf("(%s) (%s)", pass.Width, pass.Height)))
		}

		k.Params = slices.Clone(base.Params)
		for i, u := range p.Uniforms {
			param := &k.Params[i]
			bind, _ := param.Notes.Tag("bind")
			switch {
			case u.Type.Opaque == Attachment && !isLast:
				param.Name = targetOutput(pass.Target)
				param.Format = pass.Format
			case slices.ContainsFunc(p.Passes, func(other Pass) bool { return other.Target == u.Path }):
				param.Notes.Tags = []signature.Tag{tag("bind", p.targetRole(u.Path, index))}
			case u.Type.Opaque == Sampler && index > 0 && bind.Text != "picture":
				param.Notes.Tags = []signature.Tag{tag("bind", "earlier:"+param.Name)}
			}
		}
		kernels = append(kernels, k)
	}
	return kernels
}

func passName(node string, index int) string {
	if index == 0 {
		return node
	}
	return fmt.Sprintf("%s_pass%d", node, index)
}

// targetOutput names the parameter through which a pass writes its target.
func targetOutput(target string) string { return UsersName(target) + "_out" }

// targetRole returns what a pass finds in a target: this frame's picture once a pass has drawn it, and before that the last
// frame's if it persists, or else a blank picture.
func (p *Program) targetRole(target string, pass int) string {
	first := slices.IndexFunc(p.Passes, func(other Pass) bool { return other.Target == target })
	switch {
	case first < pass:
		return "earlier:" + targetOutput(target)
	case p.Passes[first].Persistent:
		return "previous:" + targetOutput(target) + ",seed=zero"
	}
	return "picture"
}
