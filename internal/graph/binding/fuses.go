package binding

import (
	"errors"
	"fmt"
	"strings"
)

// FusableAccesses says where a kernel takes the work of neighbouring per-pixel nodes, as its @fuses declares.
type FusableAccesses struct {
	Reads  bool // the functions before the node may be applied to each pixel that the kernel reads
	Writes bool // the functions after the node may be applied to each pixel that the kernel writes
}

func (p *Pass) readFuses(text string) error {
	if p.Kernel.FusableProgram == "" {
		return errors.New("it is for a kernel in OpenCL C that has no read_write image")
	}

	var accesses FusableAccesses
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		accesses.Reads = accesses.Reads || word == "reads"
		accesses.Writes = accesses.Writes || word == "writes"
		if word != "reads" && word != "writes" {
			return fmt.Errorf("%q is neither reads nor writes", word)
		}
	}
	switch {
	case accesses == FusableAccesses{}:
		return errors.New("it needs reads, writes or both")
	case accesses.Reads && !p.hasOneFloatImage(Input):
		return errors.New("a kernel that fuses reads must read one image, of floats, and no other picture")
	case accesses.Writes && !p.hasOneFloatImage(Output):
		return errors.New("a kernel that fuses writes must write one image, of floats, and no other picture")
	}
	p.Fuses = accesses
	return nil
}

// hasOneFloatImage reports whether the pass has only one picture that it reads, for Input, or that it writes, for
// Output, and whether that is an image in any format of floats.
func (p *Pass) hasOneFloatImage(role Role) bool {
	count := 0
	for i, arg := range p.Args {
		param := p.Kernel.Params[i]
		counts := arg.Writes()
		if role == Input {
			counts = arg.Role == Input || param.Type.Access == "read_only"
		}
		if !counts {
			continue
		}
		if arg.Role != role || !param.Type.Image() || param.Texel != "f" || param.AsksChannelType || arg.Previous != nil {
			return false
		}
		count++
	}
	return count == 1
}
