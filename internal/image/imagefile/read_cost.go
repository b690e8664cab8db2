package imagefile

import (
	"fmt"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/memory"
)

// deflateRatio is the largest compression ratio that deflate can reach.
const deflateRatio = 1032

// decodeCost is what decoding a picture would cost, according to its header. A decoder checks the cost before it
// allocates anything, so that a tiny file cannot ask for a huge picture.
type decodeCost struct {
	size           pixel.Size // the picture's size, which has passed Size.Check
	memoryBytes    int        // the memory that decoding takes
	storedBytes    int        // the bytes that the file has for its pixels
	minStoredBytes int        // the bytes that even a flat picture of this size would take; zero if there is no such bound
}

// check returns an error if the file is too short for its header, or if there is not enough memory.
func (c decodeCost) check() error {
	if c.storedBytes < c.minStoredBytes {
		return fmt.Errorf("%w: its header says %v, which cannot fit in %d bytes", errTruncated, c.size, c.storedBytes)
	}
	if err := memory.Check(c.memoryBytes); err != nil {
		return notCorruptError{err}
	}
	return nil
}

// notCorruptError marks a failure that is no fault of the file, so that the message does not call the file bad.
type notCorruptError struct{ error }
