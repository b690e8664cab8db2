package binding

import (
	"fmt"
	"math"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/usage"
)

// borderRule says how the border of an input buffer follows from the kernel's indexing.
type borderRule uint8

const (
	noBorder      borderRule = iota
	longerRows               // its rows are longer than the output's, by the border on both sides
	extraRows                // a loop reads on from the work-item's own row, with no test for the edge
	shiftedCentre            // it has a stride of its own, and is read the same distance to the right and down
)

// sampleWidth stands for the output's width in a formula. It is so much larger than any border that an offset splits
// into rows and columns in only one way.
const sampleWidth = 1 << 20

// inferredBorder is the evidence for a border that the user has not given.
type inferredBorder struct {
	rule borderRule
	row  usage.Row
}

// readWindow is where a kernel reads an input, in pixels from the work-item's own place.
type readWindow struct {
	extraLength float64    // how much longer the input's rows are than the output's
	low, high   [2]float64 // along x and y
}

// centre returns the middle of the window, which is where the work-item's own pixel lies if there is a border.
func (w readWindow) centre(axis int) int { return int(math.Ceil((w.low[axis] + w.high[axis]) / 2)) }

// inferBorders looks for a border in the indexing of each input buffer whose role was guessed.
func (p *Pass) inferBorders() {
	for i, param := range p.Kernel.Params {
		if p.Args[i].Role != Input || p.Args[i].tag != nil || p.Args[i].Volume || p.Scene != nil {
			continue
		}
		for _, row := range param.Rows {
			if rule := p.borderRuleFor(i, row); rule != noBorder {
				p.Args[i].inferred = inferredBorder{rule, row}
				break
			}
		}
	}
}

func (p Pass) borderRuleFor(i int, row usage.Row) borderRule {
	names := namesIn(row)
	if row.Along != usage.Y || slices.ContainsFunc(names, func(name string) bool { return p.widthScale(name) == 0 && p.controlNamed(name) < 0 }) {
		return noBorder
	}

	// Give each control an even value of its own, so that no two are equal by chance.
	w := p.window(i, row, func(control, part int) float64 { return float64(8 + 2*(4*control+part)) })
	startsAtOwnPixel := row.Measured && min(w.low[0], w.low[1]) >= 0
	knowsHeight := slices.ContainsFunc(p.Args, func(a Arg) bool { return a.Role == Height || a.Role == Count || a.Role == Size })
	switch {
	case w.extraLength < 0 || w.extraLength > 2*maxBorder:
	case w.extraLength > 0 && !p.writesRowsOf(row.Length):
		return longerRows
	case w.extraLength > 0 || !startsAtOwnPixel || w.centre(1) == 0:
	case w.centre(0) == w.centre(1) && p.hasOwnStride(i, row) && (w.low != w.high || p.onlyRadii(names)):
		return shiftedCentre
	case row.Walked && p.Kernel.Params[i].Unguarded && !knowsHeight:
		return extraRows
	}
	return noBorder
}

// widthScale returns by how much a name's value grows with the output's width, which is 0 for most names.
func (p Pass) widthScale(name string) float64 {
	i := p.Kernel.Index(name)
	switch {
	case name == usage.LaunchWidth || i >= 0 && p.Args[i].Role == Width:
		return 1
	case i >= 0 && p.Args[i].Role == Stride:
		return float64(p.Args[i].Index)
	}
	return 0
}

// controlNamed returns the index in Node.Controls of one of the pass's parameters, or -1.
func (p Pass) controlNamed(name string) int {
	if i := p.Kernel.Index(name); i >= 0 && p.Args[i].Role == Setting {
		return p.Args[i].Index
	}
	return -1
}

// onlyRadii reports whether all controls among the names are named like a radius, and not like the offset of a crop.
func (p Pass) onlyRadii(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return p.controlNamed(name) >= 0 && !hasWord(name, radiusWords...) })
}

// hasOwnStride reports whether the length of input i's rows is an argument that describes only that input.
func (p Pass) hasOwnStride(i int, row usage.Row) bool {
	names := row.Length.Names()
	length := p.Kernel.Index(names[0])
	return length >= 0 && p.Args[length].Of == p.Kernel.Params[i].Name && !p.writesRowsOf(row.Length)
}

// writesRowsOf reports whether an output's rows have a length that is made from the same numbers in the same way.
func (p Pass) writesRowsOf(length usage.Formula) bool {
	shape := func(f usage.Formula) string { return f.Over(f[0].Factor).String() }
	for i, arg := range p.Args {
		if arg.Writes() && slices.ContainsFunc(p.Kernel.Params[i].Rows, func(r usage.Row) bool { return shape(r.Length) == shape(length) }) {
			return true
		}
	}
	return false
}

// window evaluates a row of input i for some values of the controls.
func (p Pass) window(i int, row usage.Row, valueOf func(control, part int) float64) readWindow {
	inPixels := func(f usage.Formula) float64 {
		return f.Value(func(name string, part int) float64 {
			if control := p.controlNamed(name); control >= 0 {
				return valueOf(control, part)
			}
			return sampleWidth * p.widthScale(name)
		}) / float64(p.Args[i].Format.Bytes())
	}
	length := inPixels(row.Length)
	split := func(offset float64) [2]float64 {
		y := math.Round(offset / length)
		return [2]float64{math.Floor(offset - y*length), y}
	}
	return readWindow{length - sampleWidth, split(inPixels(row.Low)), split(inPixels(row.High))}
}

// BorderOf returns how far argument i reaches beyond each edge of the output, for the values of the node's controls.
func (p Pass) BorderOf(i int, controls [][]float64) (pixel.Size, error) {
	arg := p.Args[i]
	if arg.inferred.rule == noBorder {
		return arg.Border, nil
	}

	row := arg.inferred.row
	w := p.window(i, row, func(control, part int) float64 { return controls[control][part] })
	border := pixel.Size{H: max(w.centre(1), 0)}
	switch arg.inferred.rule {
	case longerRows:
		border.W = int(w.extraLength / 2)
		if !row.Measured || w.low[1] < 0 {
			border.H = border.W
		}
	case shiftedCentre:
		border.W = border.H
	default:
	}

	if w.extraLength < 0 || math.Mod(w.extraLength, 2) != 0 || max(border.W, border.H) > maxBorder {
		param := p.Kernel.Params[i]
		return border, bindError(param, "its rows are %v long, and its indexing fits no border of up to %d pixels that is the same on both sides; "+
			"if it needs none, give --bind %s=input", row.Length.Over(float64(arg.Format.Bytes())), maxBorder, param.Name)
	}
	return border, nil
}

// borderControls returns the indices of the controls on which the border of argument i depends.
func (p Pass) borderControls(i int) (controls []int) {
	if p.Args[i].inferred.rule == noBorder {
		return nil
	}
	for _, name := range namesIn(p.Args[i].inferred.row) {
		if control := p.controlNamed(name); control >= 0 {
			controls = append(controls, control)
		}
	}
	return controls
}

func namesIn(row usage.Row) []string {
	return slices.Concat(row.Length.Names(), row.Low.Names(), row.High.Names())
}

// describeBorder gives an argument's border for the controls' defaults, or an empty text if it has none.
func (n *Node) describeBorder(p Pass, i int) string {
	var defaults [][]float64
	for _, c := range n.Controls {
		defaults = append(defaults, c.Default)
	}
	border, err := p.BorderOf(i, defaults)
	switch {
	case p.Args[i].inferred.rule != noBorder && err == nil:
		return fmt.Sprintf("with a border of %v, by its indexing", border)
	case p.Args[i].Border != pixel.Size{}:
		return fmt.Sprintf("with a border of %v", border)
	}
	return ""
}
