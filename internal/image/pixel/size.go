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

// Size is a width and a height. The zero value means "not chosen".
type Size struct{ W, H int }

// Pixels returns the number of pixels.
func (s Size) Pixels() int { return s.W * s.H }

func (s Size) String() string { return fmt.Sprintf("%dx%d", s.W, s.H) }

// Check returns an error if the size is empty or exceeds the limits.
func (s Size) Check() error {
	switch {
	case s.W < 1 || s.H < 1:
		return fmt.Errorf("size %v is empty; both sides must be at least 1", s)
	case s.W > MaxSide || s.H > MaxSide || s.Pixels() > MaxPixels:
		return fmt.Errorf("size %v is past the limit of %d pixels a side and %d in all", s, MaxSide, MaxPixels)
	}
	return nil
}

// ParseSize parses a size written as WIDTHxHEIGHT, and checks it.
func ParseSize(text string) (Size, error) {
	w, h, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(text), "×", "x"), "x")
	width, errW := strconv.Atoi(strings.TrimSpace(w))
	height, errH := strconv.Atoi(strings.TrimSpace(h))
	if errW != nil || errH != nil {
		return Size{}, fmt.Errorf("%q is not a size; write WIDTHxHEIGHT, as in 1920x1080", text)
	}
	size := Size{width, height}
	return size, size.Check()
}
