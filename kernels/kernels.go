// Package kernels holds the built-in OpenCL C. Every .cl file in this folder is a built-in, named after the file.
package kernels

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed *.cl
var builtins embed.FS

// ReadWrite stands before a program whose read_write images have been turned into buffers.
//
//go:embed support/readwrite.cl
var ReadWrite string

// Converter holds the makings of the kernels that the planner inserts between layouts.
//
//go:embed support/convert.cl
var Converter string

// Starter is what a new kernel begins as.
//
//go:embed support/starter.cl
var Starter string

// Names lists the built-ins in order.
func Names() []string {
	names, _ := fs.Glob(builtins, "*.cl")
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".cl")
	}
	return names
}

// Source returns a built-in's text.
func Source(name string) (text string, ok bool) {
	data, err := builtins.ReadFile(name + ".cl")
	return string(data), err == nil
}
