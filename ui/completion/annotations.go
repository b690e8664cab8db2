package completion

import (
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/binding"
)

// annotations lists each annotation with what follows its name, and with what it does.
var annotations = []struct{ name, arguments, help string }{
	{"bind", "ROLE", "Says what the parameter gets."},
	{"channels", "N", "Gives the number of channels of a buffer."},
	{"checks_bounds", "", "Says that the kernel checks its bounds, so the launch may be rounded up."},
	{"color", "", "Shows a colour picker."},
	{"count", "N", "Sets the number of vertices."},
	{"default", "VALUE", "Gives the starting value."},
	{"draw", "STYLE", "Says how the geometry is drawn."},
	{"format", "FORMAT", "Sets the format of a picture between passes."},
	{"fuses", "reads writes", "Lets neighbouring per-pixel nodes run within the kernel."},
	{"grid", "WxH", "Makes the vertices a grid of that size."},
	{"group", "WxH", "Sets the work-group size."},
	{"group_tile", "WxH", "Says that one work-group computes that many pixels."},
	{"header", "BYTES", "Reserves bytes before the elements of a buffer."},
	{"init", "KERNEL", "Names the kernel that runs once before frame 0."},
	{"limit", "LOW HIGH", "Refuses any value outside these."},
	{"log", "", "Makes the slider logarithmic."},
	{"menu", "NAME, NAME", "Names an integer's values, from 0 up."},
	{"normalized", "", "Makes a sampler start from linear,normalized."},
	{"numbers", "CHOICE", "Says that this choice of a menu makes measurements and not colours."},
	{"point", "[pixels]", "Makes two components a point that you drag on the picture."},
	{"prefer", "KERNEL", "Runs that kernel instead, if the device can."},
	{"range", "LOW HIGH", "Sets the ends of the slider."},
	{"repeat", "N", "Runs this pass N times, each time on its own output."},
	{"resizes", "", "Says that the node scales its input to its own size."},
	{"shortcut", "KERNEL CONTROL LOW HIGH", "Runs one kernel in place of all passes while the control is in that range."},
	{"size", "W H", "Sets the size of this pass."},
	{"then", "KERNEL", "Runs another kernel as the next pass."},
	{"tile", "WxH", "Says that one work-item computes that many pixels."},
	{"writes_all", "", "Says that the kernel writes every pixel, so its output need not be cleared."},
}

var endsInAnnotation = regexp.MustCompile(`@(\w+)[ \t]+$`)

// wordsInComment returns what a word in a comment may be, given the comment's text before that word.
func (p *Program) wordsInComment(before string) (words []Symbol) {
	if strings.HasSuffix(before, "@") {
		for _, a := range annotations {
			words = append(words, Symbol{Name: a.name, Kind: Annotation, Type: a.arguments, Help: a.help})
		}
		return words
	}

	match := endsInAnnotation.FindStringSubmatch(before)
	switch {
	case match == nil:
		return nil
	case match[1] == "bind":
		return annotationWords(binding.AllRoles())
	case match[1] == "draw":
		return annotationWords(binding.Styles())
	case slices.Contains([]string{"then", "init", "prefer", "shortcut"}, match[1]):
		return slices.DeleteFunc(p.symbolsAt(0), func(s Symbol) bool { return s.Kind != Function || !strings.Contains(s.Type, "kernel") })
	}
	return nil
}

func annotationWords[T ~string](words []T) (symbols []Symbol) {
	for _, word := range words {
		symbols = append(symbols, Symbol{Name: string(word), Kind: Annotation})
	}
	return symbols
}
