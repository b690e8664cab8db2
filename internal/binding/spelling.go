package binding

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/signature"
)

var annotations = []string{
	"default", "range", "color", "colour", "bind", "channels", "then", "checks_bounds", "writes_all", "count", "grid", "draw", "init",
	"log", "menu", "point", "resizes", "prefer", "repeat", "shortcut", "sampler",
}

// misspellings finds annotations that are one slip from ours. Others, such as Doxygen's, are none of our business.
func misspellings(k signature.Kernel) (warnings []string) {
	tags := slices.Clone(k.Notes.Tags)
	for _, param := range k.Params {
		tags = append(tags, param.Notes.Tags...)
	}
	for _, tag := range tags {
		i := slices.IndexFunc(annotations, func(name string) bool { return oneSlip(tag.Name, name) })
		if i >= 0 && !slices.Contains(annotations, tag.Name) {
			warnings = append(warnings, fmt.Sprintf("%s: @%s is ignored; did you mean @%s?", tag.Place, tag.Name, annotations[i]))
		}
	}
	return warnings
}

// oneSlip reports whether the words differ by at most a letter, or by the order of two.
func oneSlip(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
