package debugger

import (
	"strconv"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

const floatBytes = 4

// BufferContents holds all the elements of a memory argument, for a table.
type BufferContents struct {
	Size    pixel.Size // The height is 1 for a plain list.
	Columns int
	Element string // The elements' type, or the pixels' format.

	data   []byte
	scalar signature.Type
}

// newBufferContents reads structs as floats, which are the best guess at their fields.
func newBufferContents(values *kerneldebug.PixelValues, structs bool) *BufferContents {
	c := &BufferContents{Size: values.Size, Columns: values.Components, data: values.Data, scalar: signature.Type{Base: values.Scalar, Width: 1}}
	c.Element = signature.Type{Base: values.Scalar, Width: values.Components}.Element()
	switch {
	case values.Format != pixel.Format{}:
		c.Element = values.Format.String()
	case structs && values.Components%floatBytes == 0:
		c.Element = "struct of " + strconv.Itoa(values.Components) + " bytes"
		c.scalar.Base = "float"
		c.Columns /= floatBytes
	}
	return c
}

// Text returns one component of an element, as it is stored.
func (c *BufferContents) Text(element, column int) string {
	return binding.FormatScalar(c.data[(element*c.Columns+column)*c.scalar.ScalarBytes():], c.scalar)
}

// holdsStructs reports whether an argument of a node's launch points to structs.
func holdsStructs(node *workspace.Node, launch engine.Launch, argument engine.LaunchArgument) bool {
	pass, found := passOf(node, launch)
	return found && argument.Index < len(pass.Kernel.Params) && pass.Kernel.Params[argument.Index].Type.Opaque()
}
