package binding

import (
	"strconv"
	"strings"

	"example.com/kernelscope/internal/lang/signature"
)

// Annotations returns the notes from which a parameter would get a control like this one, with another default.
func (c Control) Annotations(defaultText string) signature.Notes {
	notes := signature.Notes{Help: c.Help}
	add := func(wanted bool, name, text string) {
		if wanted {
			notes.Tags = append(notes.Tags, signature.Tag{Name: name, Text: text, By: signature.Pipeline})
		}
	}
	pair := func(low, high float64) string {
		return strconv.FormatFloat(low, 'g', -1, 64) + "," + strconv.FormatFloat(high, 'g', -1, 64)
	}

	add(true, "default", defaultText)
	add(c.Min < c.Max, "range", pair(c.Min, c.Max))
	if c.Limit != nil {
		add(true, "limit", pair(c.Limit.Low, c.Limit.High))
	}
	add(c.Menu != nil, "menu", strings.Join(c.Menu, ","))
	add(c.Color, "color", "")
	add(c.Log, "log", "")
	add(c.Point == Fractions, "point", "fractions")
	add(c.Point == Pixels, "point", "pixels")
	return notes
}
