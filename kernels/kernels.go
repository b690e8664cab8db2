// Package kernels holds the built-in OpenCL C. Every .cl file in this folder is a built-in, named after the file.
package kernels

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"example.com/kernelscope/internal/lang/perpixel"
	"example.com/kernelscope/internal/lang/source"
)

//go:embed *.cl include
var builtins embed.FS

// Headers holds what any program may #include.
var Headers, _ = fs.Sub(builtins, "include")

// ImageCalls puts functions of our own in the place of the driver's image functions.
//
//go:embed support/imagecalls.cl
var ImageCalls string

// ReadWrite stands after ImageCalls, and before a program whose read_write images have been turned into buffers.
//
//go:embed support/readwrite.cl
var ReadWrite string

// Lowered stands before a program whose 2D images have been turned into buffers.
//
//go:embed support/lowered.cl
var Lowered string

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

// Load returns a built-in as a program.
func Load(name string) (*source.Source, error) {
	text, ok := Source(name)
	if !ok {
		return nil, fmt.Errorf("no built-in kernel is named %q", name)
	}
	src, err := source.Options{Headers: Headers}.LoadText(source.BuiltInPrefix+name, text)
	if err != nil {
		return nil, err
	}
	return perpixel.Wrap(src, name)
}

// Source returns a built-in's text.
func Source(name string) (text string, ok bool) {
	data, err := builtins.ReadFile(name + ".cl")
	return string(data), err == nil
}
