package binding

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/signature"
)

// PointUnit is the unit of a control that is a position on the picture.
type PointUnit uint8

// The units.
const (
	NoPoint   PointUnit = iota
	Fractions           // of the picture's width and height
	Pixels
)

// noPointText is the text of a @point which says that the control is no point, whatever its name.
const noPointText = "none"

var centreWords = []string{"center", "centre"}

// chooseWidget reads the annotations that say how a control looks and what its choices mean. An annotation that does
// not suit the control is ignored, with a warning.
func (c *Control) chooseWidget(notes signature.Notes) (warnings []string) {
	fits := func(name string, ok bool, needs string) bool {
		tag, given := notes.Tag(name)
		if given && !ok {
			warnings = append(warnings, fmt.Sprintf("%s: @%s is ignored; it needs %s", tag.Place, name, needs))
		}
		return given && ok
	}

	c.Log = fits("log", c.Min > 0, "a @range above 0") || c.Min > 0 && c.Max >= 1000*c.Min

	point, _ := notes.Tag("point")
	inUnit := c.Type.Floating() && slices.Min(c.Default) >= 0 && slices.Max(c.Default) <= 1
	switch {
	case strings.EqualFold(point.Text, noPointText):
	case fits("point", c.Type.Width == 2, "two components"):
		c.Point = Fractions
		if !c.Type.Floating() || strings.HasPrefix(strings.ToLower(point.Text), "pixel") {
			c.Point = Pixels
		}
	case c.Type.Width == 2 && inUnit && notes.Has("default") && slices.Max(c.Default) > 0 && hasWord(c.Name, centreWords...):
		c.Point = Fractions
	}
	if c.Point == Fractions && !notes.Has("range") {
		c.Min = 0
		c.Max = 1
		if !notes.Has("default") {
			c.Default = c.Clamp([]float64{0.5, 0.5})
		}
	}

	fits("menu", c.Menu != nil, "one integer, and names apart by commas")
	numbers, _ := notes.Tag("numbers")
	if choice := strings.TrimSpace(numbers.Text); fits("numbers", slices.Contains(c.Menu, choice), "one of the names in @menu") {
		c.Numbers = choice
	}
	if c.Menu != nil && !notes.Has("default") {
		c.Default = c.Clamp([]float64{0})
	}
	return warnings
}

// menuOf returns the names of the values from 0 up.
func menuOf(param signature.Param) (names []string) {
	tag, _ := param.Notes.Tag("menu")
	if param.Type.Floating() || param.Type.Width != 1 {
		return nil
	}
	for name := range strings.SplitSeq(tag.Text, ",") {
		name = strings.TrimSpace(name)
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

// WritesNumbers reports whether the node's result is numbers and not colours, for the given values of its controls.
func (n *Node) WritesNumbers(values [][]float64) bool {
	for i, c := range n.Controls {
		if c.Numbers != "" && values[i][0] == float64(slices.Index(c.Menu, c.Numbers)) {
			return true
		}
	}
	return false
}
