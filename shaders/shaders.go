// Package shaders holds the GLSL that draws pictures and geometry.
package shaders

import "embed"

// Files holds one shader stage in each .vert, .frag and .comp file. The .glsl files hold functions that package render
// appends to those stages.
//
//go:embed *.vert *.frag *.comp *.glsl
var Files embed.FS
