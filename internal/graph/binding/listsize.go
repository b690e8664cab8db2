package binding

import (
	"math"
	"regexp"
	"slices"
	"sort"
	"strings"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/usage"
)

// ListSize makes a control default to the size of a list, because a guessed value could send the kernel past the
// list's end.
type ListSize struct {
	Option  int // the list's index in Node.Options
	Measure Measure
	// LastIndex, if it is set, gives the largest index that the kernel reads. Every name in it stands for the control.
	LastIndex usage.Formula
	Square    bool // the list is read as rows and columns, if its length is a square
}

// Measure is the way in which a control gives a list's size.
type Measure string

// The measures.
const (
	Length Measure = "length"
	Side   Measure = "side"
	Radius Measure = "radius"
	Reach  Measure = "largest value that stays within the end"
)

var (
	lengthWords     = []string{"n", "num", "count", "len", "length", "taps", "entries"}
	sideWords       = []string{"size", "width", "height", "dim", "side", "level", "ksize"}
	radiusWords     = []string{"radius", "half", "r", "rad"}
	terseLengthName = regexp.MustCompile(`^([a-z]+)(len|length)$`) // such as clen after cmatrix
	listWords       = []string{"filter", "kernel", "mask", "weight", "weights", "lut", "table", "k"}
)

// listMeasuredBy returns the list whose size argument i gives, or nil. The argument bounds the kernel's reads of that
// list, or is named after the list, or has a generic name and follows the list.
func (p *Pass) listMeasuredBy(i int) *ListSize {
	param := p.Kernel.Params[i]
	arg := p.Args[i]
	if !p.mayMeasureList(i) {
		return nil
	}
	if size := p.listBoundedBy(param.Name); size != nil {
		return size
	}

	if m := terseLengthName.FindStringSubmatch(param.Name); m != nil && i > 0 && p.Args[i-1].Role == List && strings.HasPrefix(p.Kernel.Params[i-1].Name, m[1]) {
		return &ListSize{Option: p.Args[i-1].Index, Measure: Length}
	}

	measure := Length
	switch {
	case hasWord(param.Name, radiusWords...), param.UsedAsRadius && hasWord(param.Name, sideWords...):
		measure = Radius
	case hasWord(param.Name, sideWords...):
		measure = Side
	case !hasWord(param.Name, lengthWords...):
		return nil
	}
	// In a 1D launch over buffers, a bare count is the count of the buffers' elements.
	if arg.Role == Count && p.Kernel.Dims == 1 && !slices.ContainsFunc(p.Kernel.Params, func(p signature.Param) bool { return p.Type.Image() }) {
		return nil
	}

	own := slices.DeleteFunc(splitName(param.Name), func(word string) bool {
		return slices.Contains(slices.Concat(lengthWords, sideWords, radiusWords, fillers), word)
	})
	generic := !slices.ContainsFunc(own, func(word string) bool { return !slices.Contains(listWords, word) })
	for _, named := range []bool{true, false} {
		for distance := range p.Args {
			j := (i - 1 - distance + len(p.Args)) % len(p.Args) // Search backwards from the argument, and wrap around.
			list := p.Kernel.Params[j]
			if p.Args[j].Role == List && (named && namedFor(own, list) || !named && generic && (arg.Role != Count || j == i-1)) {
				return &ListSize{Option: p.Args[j].Index, Measure: measure, Square: list.IndexedIn2D}
			}
		}
	}
	return nil
}

func (p *Pass) mayMeasureList(i int) bool {
	param := p.Kernel.Params[i]
	arg := p.Args[i]
	isFree := arg.Role == Setting || arg.Role == Count && !param.IsSide
	return isFree && arg.tag == nil && !param.Notes.Has("default") && !param.Type.Floating() && param.Type.Width == 1
}

// listBoundedBy returns the first list whose largest index grows with the named argument, or nil. The index may have a
// second argument only as a factor of the first, as the two sides of a square filter are.
func (p *Pass) listBoundedBy(name string) *ListSize {
	cannotMeasure := func(name string) bool {
		i := p.Kernel.Index(name)
		return i < 0 || !p.mayMeasureList(i)
	}
	for j, list := range p.Kernel.Params {
		for _, last := range list.LastIndices {
			size := ListSize{Option: p.Args[j].Index, Measure: Reach, LastIndex: last}
			names := last.Names()
			isProduct := slices.ContainsFunc(last, func(t usage.Term) bool { return len(usage.Formula{t}.Names()) == len(names) })
			if p.Args[j].Role != List || !slices.Contains(names, name) || slices.ContainsFunc(names, cannotMeasure) || !isProduct || size.lastIndex(100) <= size.lastIndex(10) {
				continue
			}
			if size.lastIndex(100) == 99 {
				size.Measure = Length
			}
			return &size
		}
	}
	return nil
}

func (f ListSize) lastIndex(control int) float64 {
	return f.LastIndex.Value(func(string, int) float64 { return float64(control) })
}

// largestFitting returns the largest value of the control with which the kernel stays within a list. Of two values
// that reach as far, it takes the odd value, because a kernel that halves a length expects a middle element.
func (f ListSize) largestFitting(count int) int {
	const mostPerElement = 16 // The kernel may divide the control by this much.
	value := sort.Search(mostPerElement*count, func(value int) bool { return f.lastIndex(value+1) > float64(count-1) })
	if value > 0 && value%2 == 0 && f.lastIndex(value-1) == f.lastIndex(value) {
		value--
	}
	return value
}

func namedFor(words []string, list signature.Param) bool {
	return slices.ContainsFunc(words, func(word string) bool { return hasWord(list.Name, word, word+"s", strings.TrimSuffix(word, "s")) })
}

// Of returns the control's value for a list.
func (f ListSize) Of(list OptionValue) float64 {
	side := list.Count
	if root := int(math.Sqrt(float64(side))); f.Square && root*root == side {
		side = root
	}
	switch {
	case list.Side > 0:
		return float64(list.Side)
	case f.LastIndex != nil:
		return float64(f.largestFitting(list.Count))
	case f.Measure == Side:
		return float64(side)
	case f.Measure == Radius:
		return float64((side - 1) / 2)
	}
	return float64(list.Count)
}
