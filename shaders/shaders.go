// Package shaders holds the GLSL that draws pictures and geometry.
package shaders

import "embed"

// Files has one shader a file, .vert or .frag.
//
//go:embed *.vert *.frag
var Files embed.FS
