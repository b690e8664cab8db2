package signature

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/usage"
)

// Reported is what a driver reports about one kernel.
type Reported struct {
	Name          string
	Count         int             // the number of parameters
	Params        []ReportedParam // nil if the driver keeps no argument information
	MaxGroup      int
	RequiredGroup [2]int
	RequiredDepth int
	LocalBytes    int
}

// ReportedParam is a parameter's name, and its type with qualifiers as in source: "global const float4*".
type ReportedParam struct{ Name, Type string }

// Confirm combines what was parsed with what the driver reports about a kernel. Where the two differ the driver is
// right, because it ran the preprocessor. Annotations stay with their parameters by name.
func (p *Parsed) Confirm(r Reported) (Kernel, error) {
	d := p.closest(r)
	k := d.Kernel
	k.MaxGroup = r.MaxGroup
	k.RequiredGroup = r.RequiredGroup
	k.RequiredDepth = r.RequiredDepth
	k.LocalBytes = r.LocalBytes
	k.Params = slices.Clone(k.Params)
	if r.Params != nil {
		k.Params = p.mergeParams(d, r.Params)
	}
	if len(k.Params) != r.Count {
		return k, fmt.Errorf("%s: kernel %s has %d parameters but %d could be read, and the driver does not name them; write them out without macros",
			k.Place, k.Name, r.Count, len(k.Params))
	}

	code := withDefinitions(d.body, p.bodies)
	k.Dims = dimensions(code)
	k.LocalIDDims = localIDDimensions(code)
	k.HasLargePrivateArrays = hasLargeArrays(code)
	if k.Function != nil {
		k.Dims = 2
	}
	k.UsesLocalMemory = containsAny(code, localMemoryWords...) || slices.ContainsFunc(k.Params, func(p Param) bool { return p.Type.Space == "local" })
	k.DependsOnWorkGroup = dependsOnWorkGroup(code)
	k.ReturnBeforeBarrierLine = returnBeforeBarrier(d.body, p.bodies)

	p.addUsage(&k)
	for i, param := range k.Params {
		switch {
		case param.Type.Image() && k.Function != nil && !k.Function.Passes(i):
			k.Params[i].Texel = "f"
		case param.Type.Image():
			k.Params[i].Texel = texel(code, param, k.Params)
		}
	}
	return k, nil
}

// closest returns the declaration that best matches the driver's report. #if branches may declare a name several times.
func (p *Parsed) closest(r Reported) declaration {
	best := -1
	for i, d := range p.kernels {
		if d.Name == r.Name && (best < 0 || len(d.Params) == r.Count && (d.hasNames(r) || !p.kernels[best].hasNames(r))) {
			best = i
		}
	}
	if best >= 0 {
		return p.kernels[best]
	}
	// A macro wrote the kernel, so any code in the program may be its body.
	d := declaration{Kernel: Kernel{Name: r.Name, Place: p.name}}
	for _, name := range slices.Sorted(maps.Keys(p.bodies)) {
		d.body = append(d.body, p.bodies[name]...)
	}
	return d
}

// hasNames reports whether the parameters have the names that the driver reports.
func (d declaration) hasNames(r Reported) bool {
	return slices.EqualFunc(d.Params, r.Params, func(a Param, b ReportedParam) bool { return a.Name == b.Name })
}

// mergeParams returns the parameters that the driver reports, each with what the source says about it.
func (p *Parsed) mergeParams(d declaration, reported []ReportedParam) []Param {
	params := make([]Param, len(reported))
	for i, r := range reported {
		params[i] = Param{Name: r.Name, Place: d.Place}
		if at := d.Index(r.Name); at >= 0 {
			params[i] = d.Params[at]
		}
		code, _ := lex(r.Type)
		t := parseType(words(code), p.typedefs)
		switch {
		case t.Base == BufferedImage:
			params[i].Type = Type{Base: "image2d_t", Width: 1, Access: "read_write"}
			params[i].Buffered = true
		case t.known() || !params[i].Type.known():
			t.Const = t.Const || t.Pointer && params[i].Type.Const
			params[i].Type = t
		}
		if params[i].Type.Opaque() {
			params[i].StructName = strings.Join(slices.DeleteFunc(words(code), func(word string) bool {
				return slices.Contains([]string{"global", "constant", "local", "const", "*"}, word)
			}), " ")
		}
	}
	return params
}

// Unconfirmed returns the kernels as the source alone shows them, which is right for source without macros.
func (p *Parsed) Unconfirmed() (kernels []Kernel) {
	for _, d := range p.kernels {
		if k, err := p.Confirm(Reported{Name: d.Name, Count: len(d.Params)}); err == nil {
			kernels = append(kernels, k)
		}
	}
	return kernels
}

// addUsage fills in how the kernel uses its parameters.
func (p *Parsed) addUsage(k *Kernel) {
	tree, err := p.tree()
	if err != nil {
		return
	}
	for _, function := range tree.Functions() {
		if function.Name != k.Name || len(function.Params()) != len(k.Params) {
			continue
		}
		for i, facts := range usage.Of(tree, function) {
			k.Params[i].Facts = facts
		}
	}
}
