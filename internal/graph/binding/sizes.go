package binding

import (
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/usage"
)

// looseNames are further names for a picture's size, matched in lower case and without underscores. They count only
// for an integer that the user has not set.
var looseNames = []struct {
	role Role
	name *regexp.Regexp
}{
	{Width, regexp.MustCompile(`^(ui|[iou]|im|img|image|in|out|src|dst)*(width|(n|num)(cols|columns))$`)},
	{Height, regexp.MustCompile(`^(ui|[iou]|im|img|image|in|out|src|dst)*(height|(n|num)rows)$`)},
	{Count, regexp.MustCompile(`^(ui|i)?(n|num|total)(pixels|pix|elements|elems)$`)},
	{Stride, regexp.MustCompile(`^(ui|[iou]|in|out|src|dst|row)*pitch$`)},
}

var (
	sizeWords = []string{"size", "sz", "len", "length", "n", "num", "total", "dim", "dims", "nx", "ny", "sx", "sy", "elements", "pixels", "count"}
	pairNames = []string{"resolution", "dim", "dims", "dimensions"}
)

// guessSize recognises a parameter that takes the picture's size under a name that a control could also have.
func guessSize(k signature.Kernel, param signature.Param) (arg Arg, ok bool) {
	t := param.Type
	tested := param.Bound != usage.NoAxis && hasWord(param.Name, sizeWords...)

	switch {
	case param.Notes.Has(ValueTag):
	case t.Width == 2 && tested:
		return Arg{Role: Size, Why: byTest}, true
	case k.FromShader && t.Width == 3 && coreName(param.Name) == "resolution": // This is Shadertoy's iResolution.
		return Arg{Role: Size, Why: byName}, true
	case t.Width == 2:
		name := coreName(param.Name)
		return Arg{Role: Size, Why: byName}, slices.Contains(pairNames, name) || name == "size" && hasWord(param.Name, "image", "img", "screen")
	case t.Width > 1 || t.Floating():
	case tested:
		return Arg{Role: sideRole(k, param), Why: byTest}, true
	default:
		for _, loose := range looseNames {
			if loose.name.MatchString(strings.Join(splitName(param.Name), "")) {
				return Arg{Role: loose.role, Why: byName}, true
			}
		}
	}
	return Arg{}, false
}
