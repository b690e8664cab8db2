package binding

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/signature"
)

var annotations = []string{
	"default", "range", "color", "colour", "bind", "channels", "then", "checks_bounds", "writes_all", "count", "grid", "draw", "init",
	"log", "menu", "point", "resizes", "prefer", "repeat", "shortcut", "sampler", "limit", "numbers", "normalized", "format", "header",
	"group_tile",
}

// evenWithColon are the annotations that hold even where they are written like the description of a parameter.
var evenWithColon = []string{"then", "count", "grid", "draw", "init"}

// withoutKernelDoc removes each "@name: text" above a kernel that has a parameter of that name. Such a tag is a
// kernel-doc description, and not an annotation.
func withoutKernelDoc(kernels []signature.Kernel) []signature.Kernel {
	kernels = slices.Clone(kernels)
	for i, k := range kernels {
		kernels[i].Notes.Tags = slices.DeleteFunc(slices.Clone(k.Notes.Tags), func(tag signature.Tag) bool {
			return tag.Colon && !slices.Contains(evenWithColon, tag.Name) &&
				slices.ContainsFunc(k.Params, func(p signature.Param) bool { return strings.EqualFold(p.Name, tag.Name) })
		})
	}
	return kernels
}

// misspellings warns of tags that are one typo away from an annotation. Other tags, such as Doxygen's, are ignored.
func misspellings(k signature.Kernel) (warnings []string) {
	tags := slices.Clone(k.Notes.Tags)
	for _, param := range k.Params {
		tags = append(tags, param.Notes.Tags...)
	}
	for _, tag := range tags {
		i := slices.IndexFunc(annotations, func(name string) bool { return withinOneTypo(tag.Name, name) })
		if i >= 0 && !slices.Contains(annotations, tag.Name) {
			warnings = append(warnings, fmt.Sprintf("%s: @%s is ignored; did you mean @%s?", tag.Place, tag.Name, annotations[i]))
		}
	}
	return warnings
}

// withinOneTypo reports whether two words differ by at most one letter, or by two neighbouring letters being swapped.
func withinOneTypo(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a = a[1:]
		b = b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a = a[:len(a)-1]
		b = b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
