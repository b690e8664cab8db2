package imagefile

import (
	"fmt"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/memory"
)

// deflateRatio is the most by which deflate can shrink anything.
const deflateRatio = 1032

// claim is what a header asks for, weighed before any of it is allocated.
type claim struct {
	size   pixel.Size // checked
	memory int        // the bytes that decoding takes
	stored int        // the bytes that the file has for its pixels
	fewest int        // and those that the flattest picture of this size would take; zero if there is no bound
}

func (c claim) check() error {
	if c.stored < c.fewest {
		return fmt.Errorf("%w: its header says %v, which cannot fit in %d bytes", errCut, c.size, c.stored)
	}
	if err := memory.Check(c.memory); err != nil {
		return notCorruptError{err}
	}
	return nil
}

// notCorruptError is a failure that is no fault of the file.
type notCorruptError struct{ error }
