// Package kernels embeds the project's OpenCL C. Every .cl file in this folder is a built-in kernel that is named after
// its file; [Names] lists them and [Load] loads one. The folder include holds the headers that any kernel may use, and
// the folder support holds the code that the viewer itself adds to programs.
package kernels

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

//go:embed *.cl include
var builtins embed.FS

// Headers holds the files that any program may #include.
var Headers, _ = fs.Sub(builtins, "include")

// DrawValues is the kernel that turns the values of a debugger's probe into a picture.
//
//go:embed support/drawvalues.cl
var DrawValues string

// ImageCalls is a prelude that replaces the driver's image functions with wrappers that later code can overload.
//
//go:embed support/imagecalls.cl
var ImageCalls string

// ReadWrite is the prelude for a program whose read_write images have been turned into buffers. It must follow
// ImageCalls.
//
//go:embed support/readwrite.cl
var ReadWrite string

// DirectWrites is the prelude that gives NVIDIA's driver a quicker write_imagef.
//
//go:embed support/directwrites.cl
var DirectWrites string

// Lowered is the prelude for a program whose 2D images have been turned into buffers.
//
//go:embed support/lowered.cl
var Lowered string

// Converter holds the macros that define the kernels which the planner inserts to convert between memory layouts.
//
//go:embed support/convert.cl
var Converter string

// Starter is the text that a new kernel starts with in the editor.
//
//go:embed support/starter.cl
var Starter string

// Names returns the names of the built-ins in alphabetical order.
func Names() []string {
	names, _ := fs.Glob(builtins, "*.cl")
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".cl")
	}
	return names
}

// Load returns the source of a built-in.
func Load(name string) (*source.Source, error) {
	text, ok := Source(name)
	if !ok {
		return nil, fmt.Errorf("no built-in kernel is named %q", name)
	}
	src, err := source.Options{Headers: Headers}.LoadText(source.BuiltInPrefix+name, text)
	if err != nil {
		return nil, err
	}
	src.Function = name
	return src, nil
}

// Source returns the text of a built-in's file, and reports whether there is a built-in of that name.
func Source(name string) (text string, ok bool) {
	data, err := builtins.ReadFile(name + ".cl")
	return string(data), err == nil
}
