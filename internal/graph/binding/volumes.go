package binding

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/usage"
)

// volumeSideNames lists the names, as coreName gives them, of the sides in a kernel that works on volumes.
var volumeSideNames = map[string]Role{
	"nx": Width, "size x": Width, "dim x": Width,
	"ny": Height, "size y": Height, "dim y": Height,
	"nz": Depth, "size z": Depth, "dim z": Depth, "depth": Depth, "d": Depth, "slices": Depth, "num slices": Depth,
}

// isColorTable reports whether a 3D image is meant for a .cube table, and not for a volume.
func isColorTable(param signature.Param) bool {
	hasValue := param.Notes.Has(ValueTag) || param.Notes.Has("default")
	return param.Type.Volume() && param.Type.Access == "read_only" && (hasValue || hasWord(param.Name, "lut", "clut", "table"))
}

// guessVolumeSide recognises a number that takes a side of a volume, or a vector that takes all three. In a kernel that
// shows no sign of volumes, a depth may as well count bounces or bits.
func guessVolumeSide(k signature.Kernel, param signature.Param) (arg Arg, ok bool) {
	t := param.Type
	launchIs3D := k.LaunchDims() == 3
	if param.Notes.Has(ValueTag) || t.Floating() {
		return Arg{}, false
	}
	if t.Width == 3 || t.Width == 4 {
		if param.Bound == usage.XY {
			return Arg{Role: Size, Why: byTest}, launchIs3D
		}
		return Arg{Role: Size, Why: byName}, launchIs3D && slices.Contains([]string{"size", "dim", "dims", "dimensions", "shape"}, coreName(param.Name))
	}

	role, named := volumeSideNames[coreName(param.Name)]
	if !named || t.Width != 1 {
		return Arg{}, false
	}
	hasSlices := slices.ContainsFunc(k.Params, func(p signature.Param) bool { return p.HasSlices })
	// Without the other two sides, the depth beside a 3D image may be the slice to show.
	hasImageAndSides := slices.ContainsFunc(k.Params, func(p signature.Param) bool { return p.Type.Volume() && !isColorTable(p) }) &&
		namesSide(k, Width) && namesSide(k, Height)
	return Arg{Role: role, Why: byName}, launchIs3D || hasSlices && namesSide(k, Depth) || hasImageAndSides
}

// namesSide reports whether any parameter is named like a side.
func namesSide(k signature.Kernel, side Role) bool {
	return slices.ContainsFunc(k.Params, func(p signature.Param) bool {
		name := coreName(p.Name)
		return volumeSideNames[name] == side || slices.Contains(automaticNames[side], name)
	})
}

// markVolumes decides which of the pass's pictures and states are volumes. A buffer is one if its index depends on the third
// dimension of the launch. In a kernel that takes a depth, so is a buffer that is indexed by slices, and any buffer of a 1D launch.
func (p *Pass) markVolumes() error {
	takesDepth := slices.ContainsFunc(p.Args, func(a Arg) bool { return a.Role == Depth })
	for i, param := range p.Kernel.Params {
		arg := &p.Args[i]
		switch {
		case !arg.Role.Picture() && arg.Role != State:
		case arg.dims != 0 && (!param.Type.Pointer || p.Kernel.FromShader):
			return arg.tag.Wrap(fmt.Errorf("only a buffer of an OpenCL kernel takes dims, and %s is not one", param.Name))
		case p.Kernel.FromShader:
		case !param.Type.Pointer:
			arg.Volume = param.Type.Volume()
		case arg.dims != 0:
			arg.Volume = arg.dims == 3
		default:
			arg.Volume = param.IndexedByZ || takesDepth && (param.HasSlices || p.Kernel.Dims == 1)
		}
	}
	return nil
}

// WritesVolume reports whether any output of the pass is a volume.
func (p Pass) WritesVolume() bool {
	return slices.ContainsFunc(p.Args, func(a Arg) bool { return a.Writes() && a.Volume })
}

// TakesSizeOf reports whether the pass is told the width of one particular picture.
func (p Pass) TakesSizeOf(name string) bool {
	return slices.ContainsFunc(p.Args, func(a Arg) bool { return a.Of == name && (a.Role == Width || a.Role == Size) })
}

// ReadsVolume reports whether one of the node's inputs goes to a volume. A later pass gets the first input only if the
// passes before it write no picture.
func (n *Node) ReadsVolume(input int) bool {
	for _, pass := range n.AllPasses() {
		gets := func(a Arg) bool { return a.Volume && (a.Reads() && a.Index == input || int(a.Seed) == input+1) }
		if slices.ContainsFunc(pass.Args, gets) {
			return true
		}
		if input == 0 && slices.ContainsFunc(pass.Args, Arg.Writes) {
			break
		}
	}
	return false
}
