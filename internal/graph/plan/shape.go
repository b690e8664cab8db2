package plan

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Shape is the launch shape that the user has chosen. Any part may be zero.
type Shape struct {
	Local, Global, Groups Extent
	Place                 string // where a pipeline file chose the shape; empty if flags did
}

// ShapePart names one of the extents of a Shape, by the word that its flag and its key in a pipeline file use.
type ShapePart string

// The parts of a Shape.
const (
	LocalSize  ShapePart = "local"
	GlobalSize ShapePart = "global"
	GroupCount ShapePart = "groups"
)

// ShapeParts lists every ShapePart.
var ShapeParts = []ShapePart{LocalSize, GlobalSize, GroupCount}

// Part returns the address of one of the shape's extents.
func (s *Shape) Part(part ShapePart) *Extent {
	switch part {
	case LocalSize:
		return &s.Local
	case GlobalSize:
		return &s.Global
	default:
		return &s.Groups
	}
}

// Chosen reports whether the user has chosen any part.
func (s Shape) Chosen() bool { return s.Local.given() || s.Global.given() || s.Groups.given() }

// Extent is a count along one to three dimensions. A dimension that was not given is zero.
type Extent [3]int

// ParseExtent reads X, XxY or XxYxZ. A Z of 1 is left out.
func ParseExtent(text string) (e Extent, err error) {
	for i, part := range strings.Split(strings.NewReplacer("X", "x", "×", "x", ",", "x").Replace(text), "x") {
		n, err := strconv.Atoi(strings.TrimSpace(part))
		if err != nil || n < 1 || n > math.MaxInt32 || i >= len(e) {
			return Extent{}, fmt.Errorf("%q is not one to three numbers from 1 to %d, as in 256, 16x16 or 8x8x4", text, math.MaxInt32)
		}
		e[i] = n
	}
	if e[2] == 1 {
		e[2] = 0
	}
	return e, nil
}

func (e Extent) given() bool { return e[0] > 0 }

// full returns the extent with 1 in place of a missing second number, and without a third number of 1.
func (e Extent) full() Extent {
	if e[2] <= 1 {
		return Extent{e[0], max(e[1], 1)}
	}
	return e
}

// Sides returns the extent with 1 in place of each missing number but the first.
func (e Extent) Sides() [3]int { return [3]int{e[0], max(e[1], 1), max(e[2], 1)} }

// Items returns the product of the numbers.
func (e Extent) Items() int { return e[0] * max(e[1], 1) * max(e[2], 1) }

func (e Extent) String() string {
	if e[2] > 1 {
		return fmt.Sprintf("%dx%dx%d", e[0], e[1], e[2])
	}
	if e[1] == 0 {
		return strconv.Itoa(e[0])
	}
	return fmt.Sprintf("%dx%d", e[0], e[1])
}
