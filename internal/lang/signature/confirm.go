package signature

import (
	"fmt"
	"slices"
	"strings"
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

// WithLimits returns the kernel with the limits that its driver reports.
func (k Kernel) WithLimits(r Reported) Kernel {
	k.MaxGroup = r.MaxGroup
	k.RequiredGroup = r.RequiredGroup
	k.RequiredDepth = r.RequiredDepth
	k.LocalBytes = r.LocalBytes
	return k
}

// WithReportedParams returns the kernel with the parameters that its driver reports. It is for a program that clang has
// not read, or has not understood as the driver does. Annotations and facts stay with their parameters by name.
func (k Kernel) WithReportedParams(r Reported) (Kernel, error) {
	if r.Params == nil {
		if len(k.Params) != r.Count {
			return k, fmt.Errorf("%s: kernel %s has %d parameters but %d could be read, and the driver does not name them", k.Place, k.Name, r.Count, len(k.Params))
		}
		return k, nil
	}

	params := make([]Param, len(r.Params))
	for i, reported := range r.Params {
		param := Param{Name: reported.Name, Place: k.Place}
		if at := k.Index(reported.Name); at >= 0 {
			param = k.Params[at]
		}
		params[i] = param.withReportedType(reported.Type)
		k.UsesLocalMemory = k.UsesLocalMemory || params[i].Type.Space == "local"
	}
	k.Params = params
	return k, nil
}

// withReportedType returns the parameter with a driver's type. A typedef stays opaque, and its size is unknown.
func (p Param) withReportedType(text string) Param {
	words := strings.Fields(strings.ReplaceAll(text, "*", " * "))
	t := parseType(words)
	switch {
	case t.Base == BufferedImage:
		t = Type{Base: "image2d_t", Width: 1, Access: "read_write"}
		p.Buffered = true
	case t.Opaque() && t.Access != "": // a typedef of an image
		t = Type{Base: "image2d_t", Width: 1, Access: t.Access}
	case t.Opaque() && t.Space != "": // perhaps a typedef of a pointer
		t.Pointer = true
	}
	if t.Image() && p.Texel == "" {
		p.Texel = "f"
	}
	t.Const = t.Const || t.Pointer && p.Type.Const
	if t == p.Type {
		return p
	}

	p.Type = t
	p.Bytes = 0
	p.Fields = nil
	p.StructName = ""
	if t.Opaque() {
		isQualifier := func(word string) bool {
			return slices.Contains([]string{"global", "constant", "local", "const", "*"}, word)
		}
		p.StructName = strings.Join(slices.DeleteFunc(words, isQualifier), " ")
	}
	return p
}
