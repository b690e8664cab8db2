package binding

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/signature"
)

var automaticNames = map[Role][]string{
	Width:  {"width", "w", "cols", "columns", "frame width"},
	Height: {"height", "h", "rows", "frame height"},
	Count:  {"count", "n", "num pixels", "pixel count", "num particles", "particle count", "num elements", "num points", "num vertices"},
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

// assignRoles gives every parameter a role, or says why it can have none.
func assignRoles(k signature.Kernel) ([]Arg, error) {
	args := make([]Arg, len(k.Params))
	geometry := false
	for i, param := range k.Params {
		if tag, ok := param.Notes.Tag("bind"); ok {
			args[i].Role = Role(strings.ReplaceAll(strings.ToLower(tag.Text), "colour", "color"))
			if roles := rolesFor(param.Type); len(roles) > 0 && !slices.Contains(roles, args[i].Role) {
				return nil, tag.Wrap(fmt.Errorf("%s (%v) cannot be %q; it can be one of %v", param.Name, param.Type, tag.Text, roles))
			}
		}
		geometry = geometry || args[i].Role.Geometry() ||
			args[i].Role == "" && param.Type.Pointer && hasWord(param.Name, slices.Concat(positionWords, velocityWords)...)
	}
	for i, param := range k.Params {
		if len(rolesFor(param.Type)) == 0 {
			return nil, refuse(param, "arguments can be 2D images, samplers, global pointers to numbers, and scalars or vectors")
		}
		if args[i].Role == "" {
			args[i].Role = guess(k, i, geometry)
		}
	}
	return args, nil
}

func rolesFor(t signature.Type) []Role {
	switch {
	case t.Base == "image2d_t":
		return []Role{map[string]Role{"read_only": Input, "write_only": Output, "read_write": InPlace}[t.Access]}
	case t.Base == "sampler_t":
		return []Role{Sampler}
	case !t.Numeric() || t.Pointer && t.Space != "global":
		return nil
	case t.Pointer:
		return []Role{Input, Output, InPlace, Positions, Colors, State}
	case t.Width == 1:
		return []Role{Setting, Width, Height, Count, Stride, Channels, Frame, Time, DT}
	case t.Width <= 4:
		return []Role{Setting, Mouse}
	}
	return []Role{Setting}
}

func guess(k signature.Kernel, i int, geometry bool) Role {
	param := k.Params[i]
	roles := rolesFor(param.Type)
	switch {
	case param.Type.Pointer && geometry:
		return guessGeometry(param)
	case param.Type.Pointer:
		return guessPixelBuffer(k, param)
	case param.Notes.Has("default") || param.Notes.Has("range"):
		return roles[0]
	case i == 1 && ffmpegShaped(k):
		return Frame
	case signature.CountsChannels(param.Name) && slices.Contains(roles, Channels):
		return Channels
	}
	for _, role := range roles {
		if slices.Contains(automaticNames[role], coreName(param.Name)) {
			return role
		}
	}
	return roles[0]
}

// ffmpegShaped recognises (output, uint, inputs...), whose uint is the frame's index under any name.
func ffmpegShaped(k signature.Kernel) bool {
	p := k.Params
	return p[0].Type.Access == "write_only" && p[1].Type.Element() == "uint" &&
		!slices.ContainsFunc(p[2:], func(p signature.Param) bool { return p.Type.Access != "read_only" })
}

func guessGeometry(param signature.Param) Role {
	switch {
	case hasWord(param.Name, positionWords...) && !hasWord(param.Name, colorWords...):
		return Positions
	case hasWord(param.Name, colorWords...):
		return Colors
	}
	return State
}

func guessPixelBuffer(k signature.Kernel, param signature.Param) Role {
	alone := !slices.ContainsFunc(k.Params, func(p signature.Param) bool {
		return p.Name != param.Name && (p.Type.Pointer || p.Type.Image())
	})
	switch {
	case param.Type.Const:
		return Input
	case hasWord(param.Name, outputWords...) && !hasWord(param.Name, inputWords...):
		return Output
	case alone:
		return InPlace
	case hasWord(param.Name, inputWords...):
		return Input
	}
	return Output
}
