package signature

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/usage"
)

// Supply is what a parameter of a per-pixel function gets.
type Supply uint8

// The supplies. A parameter with one of the first three is also a parameter of the function's kernel, in the same
// order. The kernel has two more parameters after those: the output's size, and the output.
const (
	Passed   Supply = iota // the kernel's argument, as it is
	Pixel                  // an input's pixel
	RGB                    // an input's pixel without alpha
	Position               // the pixel's coordinates
	PositionX
	PositionY
	Centre     // the pixel's centre, from 0 to 1
	OutputSize // the output's size
)

// FromKernel reports whether the kernel has a parameter for it.
func (s Supply) FromKernel() bool { return s <= RGB }

// Function is a per-pixel function, which a generated kernel of the same name calls.
type Function struct {
	Name     string
	Line     int
	Alpha    bool     // it returns a float4
	Gets     []Supply // by parameter of the function
	Declared []string // the declarations of the kernel's parameters
	Names    []string // the names of the kernel's parameters
	// Program is the function's program after preprocessing, with source.FunctionPrefix before each top-level name.
	Program string
	// Operations counts the operators and calls that the function comes to when it is inlined. It is Unbounded for a
	// function that has a loop or that indexes memory.
	Operations int
}

// OwnParams returns how many of the kernel's parameters belong to the function.
func (f *Function) OwnParams() int { return len(f.Names) - 2 }

// Passes reports whether the function gets the given parameter of its kernel unchanged.
func (f *Function) Passes(param int) bool {
	gets := slices.DeleteFunc(slices.Clone(f.Gets), func(s Supply) bool { return !s.FromKernel() })
	return param < len(gets) && gets[param] == Passed
}

var supplies = map[string]Supply{
	"int2 p": Position, "int2 pos": Position, "int2 xy": Position, "int2 coord": Position, "int x": PositionX, "int y": PositionY,
	"float2 uv": Centre, "int2 size": OutputSize,
}

// choosePerPixel returns the main file's last per-pixel function of the name in Source.Function, or of any name if that
// is empty. It returns nil and no error for a program that has no per-pixel function at all.
func choosePerPixel(tree *clc.Tree) (chosen *clc.Node, err error) {
	src := tree.Source
	if tree.Failed && src.HasComputedInclude { // The driver may find that header, and kernels in it.
		return nil, nil
	}

	var names []string
	for _, function := range tree.Functions() {
		inHeader := src.IsHeader(tree.Position(function.At).Path)
		if inHeader || !isColour(valueType(function.Type)) {
			continue
		}
		names = append(names, function.Name)
		if src.Function == "" || src.Function == function.Name {
			chosen = function
		}
	}
	if chosen == nil && names != nil {
		return nil, fmt.Errorf("%s has no per-pixel function %q; it has %s", src.Name(), src.Function, strings.Join(slices.Compact(names), ", "))
	}
	return chosen, nil
}

func isColour(t Type) bool { return t.Base == "float" && !t.Pointer && (t.Width == 3 || t.Width == 4) }

// describePerPixel describes the kernel that will call a function.
func (r *treeReader) describePerPixel(function *clc.Node) Kernel {
	k := r.describe(function)
	k.Dims = 2
	k.ReturnBeforeBarrierLine = 0
	f := &Function{Name: k.Name, Line: r.tree.Position(function.At).Line, Alpha: function.Type.Len == 4, Program: withPrefixedNames(r.tree)}
	f.Operations = countOperations(function, map[*clc.Node]int{})
	var params []Param
	for i, param := range k.Params {
		gets := supplyFor(param, f)
		declared := r.declare(function.Params()[i])
		f.Gets = append(f.Gets, gets)
		switch {
		case !gets.FromKernel():
			continue
		case gets != Passed:
			param.Type = Type{Base: "image2d_t", Width: 1, Access: "read_only"}
			param.Texel = "f"
			param.Facts = usage.Facts{}
			declared = "read_only image2d_t " + param.Name
		case param.Type.Base == "bool" && !param.Type.Pointer: // A kernel cannot take a bool.
			tags := []Tag{{Name: "menu", Text: "Off, On", Place: param.Place}, {Name: "default", Text: "0", Place: param.Place}}
			param = Param{Name: param.Name, Place: param.Place, Type: Type{Base: "int", Width: 1}, Notes: param.Notes}
			param.Notes.Tags = slices.Concat(tags, param.Notes.Tags)
			declared = "int " + param.Name
		}
		params = append(params, param)
		f.Declared = append(f.Declared, declared)
		f.Names = append(f.Names, param.Name)
	}

	output := "dst"
	for slices.Contains(f.Names, output) || slices.Contains(f.Names, output+"_size") {
		output += "_out"
	}
	// Pass the size as an argument. Asking the image for it makes a light kernel a third slower on an NVIDIA GPU.
	size := Param{Name: output + "_size", Place: k.Place, Type: Type{Base: "int", Width: 2}, Notes: Notes{Tags: []Tag{{Name: "bind", Text: "size", Place: k.Place}}}}
	result := Param{Name: output, Place: k.Place, Type: Type{Base: "image2d_t", Width: 1, Access: "write_only"}, Texel: "f"}
	k.Params = slices.Concat(params, []Param{size, result})
	f.Declared = append(f.Declared, "int2 "+size.Name, "write_only image2d_t "+output)
	f.Names = append(f.Names, size.Name, output)
	k.Notes.Tags = append(k.Notes.Tags, Tag{Name: "checks_bounds", Place: k.Place}, Tag{Name: "writes_all", Place: k.Place})
	k.Function = f
	return k
}

// declare returns a parameter's declaration on one line, without macros.
func (r *treeReader) declare(param *clc.Node) string {
	name := param.Name
	if param.Type.Kind == clc.Pointer && strings.Contains(r.tree.TextOf(param), "restrict ") {
		name = "restrict " + name
	}
	text, _ := param.Type.Declare(name)
	return strings.TrimSpace(param.Type.Access + " " + text)
}

// supplyFor decides what the next parameter of f gets, given the parameters that f has so far.
func supplyFor(param Param, f *Function) Supply {
	bind, bound := param.Notes.Tag("bind")
	role := strings.ToLower(bind.Text)
	input := map[int]Supply{3: RGB, 4: Pixel}[param.Type.Width]
	switch {
	case isColour(param.Type) && (strings.HasPrefix(role, "input") || strings.HasPrefix(role, "previous")):
		return input
	case bound || slices.ContainsFunc([]string{"default", "range", "color", "colour", "point"}, param.Notes.Has):
		return Passed
	case !isColour(param.Type) || param.Name == "mouse" || slices.Contains(f.Gets, Passed):
		return cmp.Or(supplies[param.Type.String()+" "+strings.ToLower(param.Name)], Passed)
	case len(f.Names) > 0 && isColourName(param.Name) && !isColourName(f.Names[0]):
		return Passed
	}
	return input
}

func isColourName(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "tint") || strings.Contains(name, "colo")
}
