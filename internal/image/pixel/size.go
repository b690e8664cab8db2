package pixel

import (
	"fmt"
	"strconv"
	"strings"
)

// The limits on the size of any picture. They are checked before memory is allocated for it.
const (
	MaxSide   = 32768
	MaxPixels = 1 << 28
)

// Size is the width and height of a picture, or the width, height and depth of a volume. The depth of a picture is zero.
// The zero value means "not chosen".
type Size struct{ W, H, D int }

// IsVolume reports whether the size has a depth.
func (s Size) IsVolume() bool { return s.D != 0 }

// Dims returns 3 for a volume, and 2 for a picture.
func (s Size) Dims() int { return 2 + min(s.D, 1) }

// Flat returns the size without its depth, which is the size of one slice.
func (s Size) Flat() Size { return Size{W: s.W, H: s.H} }

// Slices returns the depth of a volume, and 1 for a picture.
func (s Size) Slices() int { return max(s.D, 1) }

// Rows returns the number of rows in all slices together.
func (s Size) Rows() int { return s.H * s.Slices() }

// Pixels returns the number of pixels in all slices together.
func (s Size) Pixels() int { return s.W * s.Rows() }

func (s Size) String() string {
	if s.IsVolume() {
		return fmt.Sprintf("%dx%dx%d", s.W, s.H, s.D)
	}
	return fmt.Sprintf("%dx%d", s.W, s.H)
}

// Check returns an error if the size is empty or exceeds the limits.
func (s Size) Check() error {
	switch {
	case s.W < 1 || s.H < 1 || s.D < 0:
		return fmt.Errorf("size %v is empty; both sides must be at least 1", s)
	case max(s.W, s.H, s.D) > MaxSide || s.Pixels() > MaxPixels:
		return fmt.Errorf("size %v is past the limit of %d pixels a side and %d in all", s, MaxSide, MaxPixels)
	}
	return nil
}

// ParseSize parses a size written as WIDTHxHEIGHT or WIDTHxHEIGHTxDEPTH, and checks it.
func ParseSize(text string) (Size, error) {
	sides := parseSides(text)
	if len(sides) == 2 {
		return ParseFlatSize(text)
	}
	if len(sides) != 3 || sides[2] < 1 {
		return Size{}, fmt.Errorf("%q is not a size; write WIDTHxHEIGHT, as in 1920x1080, or for a volume WIDTHxHEIGHTxDEPTH", text)
	}
	size := Size{W: sides[0], H: sides[1], D: sides[2]}
	return size, size.Check()
}

// ParseFlatSize is like ParseSize, but refuses a depth.
func ParseFlatSize(text string) (Size, error) {
	sides := parseSides(text)
	if len(sides) != 2 {
		return Size{}, fmt.Errorf("%q is not a size; write WIDTHxHEIGHT, as in 1920x1080", text)
	}
	size := Size{W: sides[0], H: sides[1]}
	return size, size.Check()
}

// parseSides returns the numbers that an x separates, or nil if the text holds anything else.
func parseSides(text string) (sides []int) {
	for part := range strings.SplitSeq(strings.ReplaceAll(strings.ToLower(text), "×", "x"), "x") {
		side, err := strconv.Atoi(strings.TrimSpace(part))
		if err != nil {
			return nil
		}
		sides = append(sides, side)
	}
	return sides
}
