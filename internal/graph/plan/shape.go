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

// Extent is a count along one or two dimensions. The second is zero if only one was given.
type Extent [2]int

// ParseExtent reads X or XxY. A third number must be 1.
func ParseExtent(text string) (e Extent, err error) {
	parts := strings.Split(strings.NewReplacer("X", "x", "×", "x", ",", "x").Replace(text), "x")
	if len(parts) == 3 && strings.TrimSpace(parts[2]) == "1" {
		parts = parts[:2]
	}
	if len(parts) == 3 {
		return Extent{}, fmt.Errorf("%q has a third dimension, and 3D launches are not supported; give one or two numbers, as in 256 or 16x16", text)
	}
	for i, part := range parts {
		n, err := strconv.Atoi(strings.TrimSpace(part))
		if err != nil || n < 1 || n > math.MaxInt32 || i > 1 {
			return Extent{}, fmt.Errorf("%q is not one or two numbers from 1 to %d, as in 256 or 16x16", text, math.MaxInt32)
		}
		e[i] = n
	}
	return e, nil
}

func (e Extent) given() bool { return e[0] > 0 }

// full returns the extent with 1 in place of a missing second number.
func (e Extent) full() Extent { return Extent{e[0], max(e[1], 1)} }

func (e Extent) items() int { return e[0] * max(e[1], 1) }

func (e Extent) String() string {
	if e[1] == 0 {
		return strconv.Itoa(e[0])
	}
	return fmt.Sprintf("%dx%d", e[0], e[1])
}
