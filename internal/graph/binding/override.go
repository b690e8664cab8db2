package binding

import (
	"slices"

	"example.com/kernelscope/internal/lang/signature"
)

// Override is an annotation from a flag or a pipeline file. It takes precedence over the annotations in the source.
type Override struct {
	Param string // empty for the kernel itself
	Tag   signature.Tag
}

// ValueTag is the name of a tag which says that the user has given the parameter a value. A pointer with this tag
// takes a list.
const ValueTag = "--set"

// withOverrides returns a copy of the kernel with the overrides added to its annotations.
func withOverrides(k signature.Kernel, overrides []Override) signature.Kernel {
	k.Params = slices.Clone(k.Params)
	for _, override := range overrides {
		notes := &k.Notes
		if override.Param != "" {
			i := k.Index(override.Param)
			if i < 0 {
				continue
			}
			notes = &k.Params[i].Notes
		}
		notes.Tags = append(slices.Clip(notes.Tags), override.Tag)
	}
	return k
}
