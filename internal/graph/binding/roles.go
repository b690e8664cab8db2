package binding

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/usage"
)

// automaticNames lists the parameter names, as coreName gives them, that get a role without any annotation.
var automaticNames = map[Role][]string{
	Width:  {"width", "w", "cols", "columns", "frame width"},
	Height: {"height", "h", "rows", "frame height"},
	Count:  {"count", "n", "num pixels", "pixel count", "num particles", "particle count", "num elements", "num points", "num vertices", "num bodies"},
	Stride: {"stride", "row stride"},
	Frame:  {"frame", "index", "seq", "frame index", "frame number", "frame num"},
	Time:   {"time", "seconds"},
	DT:     {"dt", "time step", "timestep", "delta time", "time delta"},
	Mouse:  {"mouse"},
}

var (
	positionWords = []string{"pos", "position", "positions", "vbo", "vertex", "vertices", "verts"}
	velocityWords = []string{"vel", "velocity", "velocities"}
	colorWords    = []string{"color", "colors", "colour", "colours", "col", "tint", "rgb", "rgba"}
	inputWords    = []string{"in", "src", "input", "source"}
	outputWords   = []string{"out", "dst", "output", "dest", "destination", "result"}
)

// The values of Arg.Why that several rules give.
const (
	byName = "its name"
	byType = "its type"
)

// assignRoles gives every parameter a role, or says why it can have none. It also reports whether the kernel makes
// geometry, which an init kernel always does.
func assignRoles(k signature.Kernel, init bool) (args []Arg, geometry bool, err error) {
	args = make([]Arg, len(k.Params))
	for i, param := range k.Params {
		if len(rolesFor(param.Type)) == 0 {
			return nil, false, bindError(param, "images can be image2d_t, or a read_only or write_only image3d_t")
		}
		if tag, ok := param.Notes.Tag("bind"); ok {
			args[i], err = chosenRole(param, tag)
			if err != nil {
				return nil, false, tag.Wrap(err)
			}
		}
	}

	geometry = init || makesGeometry(k, args)
	for i, param := range k.Params {
		if args[i].Role == "" && (param.Type.Pointer || !param.Type.Numeric()) {
			args[i] = guessMemoryRole(k, param, geometry)
		}
	}
	for i := range args { // A number's role may depend on the roles of the pointers that it indexes.
		if args[i].Role == "" {
			args[i] = guessNumberRole(k, i, args)
		}
	}
	resolveFeedbackRoles(k, args, geometry)
	if geometry {
		guessMeshRoles(k, args)
	}
	return args, geometry, nil
}

// chosenRole returns the binding that a @bind or an override asks for, if the parameter's type allows it.
func chosenRole(param signature.Param, tag signature.Tag) (Arg, error) {
	arg, err := parseBind(tag.Text)
	if roles := rolesFor(param.Type); arg.Role != "" && !slices.Contains(roles, arg.Role) {
		return arg, fmt.Errorf("%s (%v) cannot be %q; it can be one of %v", param.Name, param.Type, arg.Role, roles)
	}
	if slices.Contains([]Role{InverseWidth, InverseHeight, InverseSize, progress, risingProgress}, arg.Role) && !param.Type.Floating() {
		return arg, fmt.Errorf("%s is %v, and %s is a fraction", param.Name, param.Type, arg.Role)
	}

	arg.progress = map[Role]TransitionDirection{progress: Falling, risingProgress: Rising}[arg.Role]
	if arg.progress != NoProgress {
		arg.Role = Setting
	}
	if arg.Role == earlier {
		arg.Role = Input
	}
	arg.tag = &tag
	arg.Why = map[signature.Author]string{signature.Annotation: "@bind", signature.Flag: "--bind", signature.Pipeline: "the pipeline"}[tag.By]
	return arg, err
}

// rolesFor returns the roles that a type can have, the likeliest first.
func rolesFor(t signature.Type) []Role {
	switch {
	case t.Base == "image2d_t":
		return map[string][]Role{"read_only": {Input, previous, earlier, PictureFile}, "write_only": {Output}, "read_write": {InPlace, Input, Output, previous, State}}[t.Access]
	case t.Volume():
		return map[string][]Role{"read_only": {Input, Table, previous, earlier}, "write_only": {Output}}[t.Access]
	case t.Image():
		return nil
	case t.Base == "sampler_t":
		return []Role{Sampler}
	case t.Space == "local":
		return []Role{Local}
	case t.Opaque() && t.Pointer:
		return []Role{List, State, Scratch}
	case t.Opaque():
		return []Role{Struct}
	case t.Space == "constant":
		return []Role{List, Table, Input}
	case t.Pointer:
		return []Role{Input, Output, InPlace, previous, Positions, Colors, Normals, State, List, Table, Scratch}
	case t.Width == 1:
		return []Role{Setting, Width, Height, Depth, Count, Stride, Channels, Frame, Time, DT, InverseWidth, InverseHeight, progress, risingProgress, FeedsShader, White, ByteCount, TriangleCount, Round}
	case t.Width == 2:
		return []Role{Setting, Mouse, Size, InverseSize}
	case t.Width == 3:
		return []Role{Setting, Mouse, Size}
	case t.Width == 4:
		return []Role{Setting, Mouse, Drag, Size}
	}
	return []Role{Setting}
}

// makesGeometry reports whether a kernel's result is drawn. A kernel that writes a picture is not such a kernel, even
// if it also keeps particles in buffers.
func makesGeometry(k signature.Kernel, args []Arg) bool {
	positions := false
	velocities := false
	written := false
	namedOutput := false
	for i, param := range k.Params {
		unbound := args[i].Role == "" && param.Type.Space == "global" && !param.Notes.Has(ValueTag)
		switch {
		case args[i].Role == Positions || args[i].Role == Colors || args[i].Role == Normals:
			return true
		case args[i].Writes() || param.Type.Image() && param.Type.Access != "read_only":
			written = true
		case unbound && hasWord(param.Name, positionWords...):
			positions = true
		case unbound && hasWord(param.Name, velocityWords...):
			velocities = true
		case unbound && hasWord(param.Name, outputWords...):
			namedOutput = true
		}
	}
	return !written && (positions || velocities && !namedOutput)
}

// guessMemoryRole guesses the role of a parameter that is not a number. The first rule that applies wins.
func guessMemoryRole(k signature.Kernel, param signature.Param, geometry bool) Arg {
	t := param.Type
	switch {
	case splitsIntoFields(param):
		return Arg{Role: Fields, Why: byType}
	case isColorTable(param):
		return Arg{Role: Table, Why: "its name, or its value"}
	case t.Space == "global" && param.Notes.Has(ValueTag) && (!geometry || !hasWord(param.Name, positionWords...)):
		return Arg{Role: List, Why: "it was given a value"}
	case t.Space == "global" && geometry:
		return guessGeometry(k, param)
	case t.Space == "global" && t.Opaque() && !t.Const:
		return Arg{Role: State, Why: byType}
	case t.Space == "global" && t.Numeric():
		return guessPixelBuffer(k, param)
	}
	return Arg{Role: rolesFor(t)[0], Why: byType}
}

// guessNumberRole guesses the role of parameter i, a scalar or a vector. The first rule that applies wins. Its use
// outranks its name, unless the name is one of the automaticNames that leave no doubt.
func guessNumberRole(k signature.Kernel, i int, args []Arg) Arg {
	param := k.Params[i]
	roles := rolesFor(param.Type)
	switch {
	case param.Notes.Has("default") && !param.Zeroed || param.Notes.Has("range"):
		return Arg{Role: Setting, Why: "its annotation"}
	case i == 1 && !k.FromShader && shapedLikeAProgram(k):
		return Arg{Role: Frame, Why: "FFmpeg's shape"}
	case usage.CountsChannels(param.Name) && slices.Contains(roles, Channels):
		return Arg{Role: Channels, Why: byName}
	}

	if side, ok := guessVolumeSide(k, param); ok {
		return side
	}
	used, isUsed := guessFromUse(k, param, args)
	for _, role := range roles {
		if slices.Contains(automaticNames[role], coreName(param.Name)) && (role != Count || !isUsed || used.Role == Count) {
			return Arg{Role: role, Why: byName}
		}
	}
	named, isNamed := guessSize(k, param)
	switch {
	case isNamed && named.Why == byName && (!isUsed || named.Role != Count):
		return named
	case isUsed:
		return used
	case isNamed:
		return named
	}
	if i == 3 && !k.FromShader && shapedLikeATransition(k) {
		return Arg{Role: Setting, progress: Falling, Why: "FFmpeg's shape"}
	}
	return Arg{Role: Setting, Why: byType}
}

// shapedLikeAProgram recognises the signature of FFmpeg's program_opencl, (output, uint, inputs...). The uint is the
// frame number, whatever its name.
func shapedLikeAProgram(k signature.Kernel) bool {
	p := k.Params
	return p[0].Type.Access == "write_only" && p[1].Type.Element() == "uint" &&
		!slices.ContainsFunc(p[2:], func(p signature.Param) bool { return p.Type.Access != "read_only" })
}

// shapedLikeATransition recognises the signature of FFmpeg's xfade_opencl, (output, input, input, float).
func shapedLikeATransition(k signature.Kernel) bool {
	p := k.Params
	return len(p) == 4 && p[0].Type.Access == "write_only" && p[1].Type.Access == "read_only" && p[2].Type.Access == "read_only" &&
		p[3].Type.Element() == "float"
}

// guessPixelBuffer guesses the role of a global pointer to numbers in a picture kernel.
func guessPixelBuffer(k signature.Kernel, param signature.Param) Arg {
	alone := !slices.ContainsFunc(k.Params, func(p signature.Param) bool {
		return p.Name != param.Name && (p.Type.Image() && !isColorTable(p) || couldHoldPixels(p))
	})
	pixelType := likelyPixels(param.Type)
	isInput := hasWord(param.Name, inputWords...)
	isOutput := hasWord(param.Name, outputWords...)

	switch {
	case param.Type.Const && !pixelType && !isInput:
		return Arg{Role: List, Why: byType}
	case param.Type.Const:
		return Arg{Role: Input, Why: "it is const"}
	case isOutput && !isInput:
		return Arg{Role: Output, Why: byName}
	case alone:
		return Arg{Role: InPlace, Why: "it is the only picture"}
	case isInput:
		return Arg{Role: Input, Why: byName}
	case hasWord(param.Name, slices.Concat(positionWords, velocityWords)...):
		return Arg{Role: State, Why: byName}
	case param.OnlyRead && slices.ContainsFunc(k.Params, mayWrite):
		images := slices.ContainsFunc(k.Params, func(p signature.Param) bool { return p.Type.Access == "read_only" })
		byRow := hasRows(param, usage.Y)
		role := List
		if pixelType && (byRow || !images) {
			role = Input
		}
		return Arg{Role: role, Why: "it is only read"}
	}
	return Arg{Role: Output, Why: "it is not const"}
}

func mayWrite(p signature.Param) bool {
	return p.Type.Access == "write_only" || p.Type.Space == "global" && !p.Type.Const && !p.OnlyRead
}

func couldHoldPixels(p signature.Param) bool {
	if tag, ok := p.Notes.Tag("bind"); ok {
		arg, _ := parseBind(tag.Text)
		return arg.Role.Picture() || arg.Role == previous
	}
	return p.Type.Space == "global" && !p.Notes.Has(ValueTag) && (likelyPixels(p.Type) || p.Type.Numeric() && !p.Type.Const)
}

// resolveFeedbackRoles gives a real role to each argument that was bound to a previous frame. In a kernel with no
// other output, that argument, or a buffer that was bound as state, is changed in place and becomes the output.
func resolveFeedbackRoles(k signature.Kernel, args []Arg, geometry bool) {
	for i := range args {
		arg := &args[i]
		t := k.Params[i].Type
		isOutput := !geometry && !t.Const && t.Access != "read_only" && !slices.ContainsFunc(args, Arg.Writes)
		switch {
		case arg.Role == previous && geometry:
			arg.Role = State
		case arg.Role == previous && isOutput:
			arg.Role = InPlace
		case arg.Role == previous:
			arg.Role = Input
		case arg.Role == State && isOutput && arg.tag != nil:
			arg.Role = InPlace
			arg.Previous = new(PreviousFrame)
		}
	}
}
