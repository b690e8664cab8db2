package signature

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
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
	Name      string
	Line      int
	BranchEnd int      // the line that ends the #if branch that the function is in, or 0
	SplitByIf bool     // an #if chooses among its parameters
	Alpha     bool     // it returns a float4
	Gets      []Supply // by parameter of the function
	Declared  []string // the declarations of the kernel's parameters
	Names     []string // the names of the kernel's parameters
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

// Functions returns the candidates for the main file's last per-pixel function of the given name, or of any name if
// name is empty. There are several, last first, if the choice depends on an #if. It returns none for a program that
// has kernels of its own or has no per-pixel function at all.
func (p *Parsed) Functions(name string) (functions []*Function, err error) {
	if p.hasKernel || p.functions == nil {
		return nil, nil
	}
	for _, d := range p.candidates(name) {
		functions = append(functions, d.Function)
	}
	if functions != nil {
		return functions, nil
	}
	var names []string
	for _, d := range p.functions {
		names = append(names, d.Name)
	}
	return nil, fmt.Errorf("%s has no per-pixel function %q; it has %s", p.name, name, strings.Join(slices.Compact(names), ", "))
}

func (p *Parsed) candidates(name string) (found []declaration) {
	for _, d := range slices.Backward(p.functions) {
		if name != "" && name != d.Name {
			continue
		}
		found = append(found, d)
		if d.Function.BranchEnd == 0 {
			break
		}
	}
	return found
}

// Declared returns the names that the program declares at its top level, and the names of its macros.
func (p *Parsed) Declared() (names, macros []string) {
	return slices.Compact(slices.Sorted(slices.Values(p.names))), slices.Compact(slices.Sorted(slices.Values(p.macros)))
}

func isColour(t Type) bool { return t.Base == "float" && !t.Pointer && (t.Width == 3 || t.Width == 4) }

// asKernel describes the kernel that will call a function. groups has the source of each parameter.
func (p *Parsed) asKernel(d declaration, line int, result Type, groups [][]token) declaration {
	f := &Function{Name: d.Name, Line: line, Alpha: result.Width == 4}
	f.locateInBranches(p.branches, d.body[0].line)
	var params []Param
	for i, param := range d.Params {
		gets := supplyFor(param, f)
		declared := joinTokens(groups[i])
		f.Gets = append(f.Gets, gets)
		switch {
		case !gets.FromKernel():
			continue
		case gets != Passed:
			param.Type = Type{Base: "image2d_t", Width: 1, Access: "read_only"}
			declared = "read_only image2d_t " + param.Name
		case param.Type.Base == "bool": // A kernel cannot take a bool.
			param.Type = Type{Base: "int", Width: 1}
			declared = "int " + param.Name
			param.Notes.Tags = slices.Insert(param.Notes.Tags, 0, Tag{Name: "menu", Text: "Off, On", Place: param.Place}, Tag{Name: "default", Text: "0", Place: param.Place})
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
	size := Param{Name: output + "_size", Place: d.Place, Type: Type{Base: "int", Width: 2}, Notes: Notes{Tags: []Tag{{Name: "bind", Text: "size", Place: d.Place}}}}
	if f.BranchEnd > 0 { // Put the line in the name, so that the driver's report tells which branch was taken.
		size.Name += fmt.Sprint("_", line)
	}
	d.Params = slices.Concat(params, []Param{size, {Name: output, Place: d.Place, Type: Type{Base: "image2d_t", Width: 1, Access: "write_only"}}})
	f.Declared = append(f.Declared, "int2 "+size.Name, "write_only image2d_t "+output)
	f.Names = append(f.Names, size.Name, output)
	d.Notes.Tags = append(d.Notes.Tags, Tag{Name: "checks_bounds", Place: d.Place}, Tag{Name: "writes_all", Place: d.Place})
	d.Function = f
	return d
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

// joinTokens returns tokens as text on one line, without their comments.
func joinTokens(tokens []token) string {
	var texts []string
	for _, t := range tokens {
		if !t.comment {
			texts = append(texts, t.text)
		}
	}
	return strings.Join(texts, " ")
}

// declaredNames returns the names in a top-level declaration: each word before an initialiser, a bracket or a comma,
// and the last word.
func declaredNames(code []token) (names []string) {
	code = slices.DeleteFunc(slices.Clone(code), func(t token) bool { return t.comment })
	for i := 0; i < len(code); i++ {
		t := code[i]
		switch {
		case t.text == "=":
			for ; i < len(code) && code[i].text != ","; i++ {
				if slices.Contains([]string{"(", "[", "{"}, code[i].text) {
					i = closing(code, i)
				}
			}
		case t.text == "(" || t.text == "[":
			i = closing(code, i)
		case t.identifier() && !reserved(t.text) && slices.Contains([]string{"", "=", "(", "[", ","}, textAt(code, i+1)):
			names = append(names, t.text)
		}
	}
	return names
}

func reserved(word string) bool {
	return slices.Contains([]string{"__attribute__", "struct", "union", "enum"}, word)
}
