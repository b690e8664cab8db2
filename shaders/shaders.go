// Package shaders holds the GLSL that draws pictures and geometry.
package shaders

import "embed"

// Files has one shader a file, and .glsl files of functions that are appended to them.
//
//go:embed *.vert *.frag *.comp *.glsl
var Files embed.FS
