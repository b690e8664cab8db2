package compute

import (
	"errors"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
)

// ParseForRewriting returns a program's tree as this device sees it. The tree's text can stand for the program in every
// build. The error says why a program has no such tree.
func (c *Context) ParseForRewriting(src *source.Source) (*clc.Tree, error) {
	switch {
	case src.Module != nil:
		return nil, errors.New("it is SPIR-V, which has no source to change")
	case c.lowering != loweringOff && strings.Contains(src.Text, loweredMacro):
		return nil, errors.New("its text depends on " + loweredMacro)
	}

	tree, err := c.parse(src, plainBuild)
	if err == nil && tree.Failed {
		return nil, errors.New("clang does not understand all of it")
	}
	return tree, err
}
