package video

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
)

// A GIF's loop count is the number of repeats after the first play, with 0 for ever. A GIF with no count plays once.

// gifPlays returns how many times a GIF plays, with 0 for ever.
func gifPlays(f io.ReaderAt) int {
	const head = 64 << 10
	_, count, _ := bytes.Cut(bytesAt(f, 0, head), []byte("\x21\xff\x0bNETSCAPE2.0\x03\x01"))
	if len(count) < 2 {
		return 1
	}
	repeats := int(binary.LittleEndian.Uint16(count))
	if repeats == 0 {
		return 0
	}
	return repeats + 1
}

// gifLoopOption returns the value of ffmpeg's -loop option for a GIF that plays so many times.
func gifLoopOption(plays int) int {
	switch plays {
	case 0:
		return 0
	case 1:
		return -1
	}
	return min(plays-1, math.MaxUint16)
}
