package binding

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"example.com/kernelscope/internal/graph/numberlist"
	"example.com/kernelscope/internal/lang/signature"
)

// Control is a value that the user sets.
type Control struct {
	Name     string
	Help     string
	Type     signature.Type
	Default  []float64
	Min, Max float64 // the slider's ends; values outside them are allowed
	Limit    *Limit  // nil without @limit
	Color    bool
	Log      bool     // the slider is logarithmic
	Menu     []string // the names of the values from 0 up
	Numbers  string   // the choice in Menu, if any, for which the kernel writes numbers that are not colours
	Point    PointUnit
	Progress TransitionDirection // unless the user sets the control, it follows the frames in this way
	ListSize *ListSize
	Guessed  bool // nothing in the source says what Default should be
}

// TransitionDirection is how a control follows the frames of a transition.
type TransitionDirection uint8

// The kinds of progress.
const (
	NoProgress TransitionDirection = iota
	Falling                        // from 1 towards 0, as in FFmpeg
	Rising                         // from 0 towards 1, as in gl-transitions
)

// At returns the progress in one frame of a transition that has the given number of frames.
func (p TransitionDirection) At(frame, length int) float64 {
	done := min(float64(frame)/float64(length), 1)
	if p == Falling {
		return 1 - done
	}
	return done
}

// guesses gives the starting value and the slider range of a control that has no annotations, chosen so that the
// result is a visible picture. The first row that has a word of the control's name wins.
var guesses = []struct {
	words           []string
	value, min, max float64
}{
	{[]string{"offset", "bias", "shift", "seed", "phase", "hue", "exposure", "mode", "dx", "dy"}, 0, -1, 1},
	{[]string{"angle", "theta", "rotation"}, 0.5, -3.1416, 3.1416},
	{[]string{"threshold", "thresh", "mix", "amount", "strength", "progress", "blend", "cutoff", "fraction"}, 0.5, 0, 1},
	{[]string{"alpha", "opacity"}, 1, 0, 1},
	{[]string{"iterations", "iteration", "iter", "iters", "steps", "samples"}, 64, 1, 256},
	{[]string{"radius", "sigma"}, 2, 0, 16},
	{[]string{"size", "levels", "block", "cell", "tile", "frequency", "freq"}, 8, 1, 64},
	{nil, 1, 0, 4},
}

// newControl makes a parameter's control from its annotations, and guesses what they leave out.
func newControl(param signature.Param) (Control, error) {
	t := param.Type
	c := Control{Name: param.Name, Help: param.Notes.Help, Type: t, Menu: menuOf(param)}
	colorShaped := t.Floating() && (t.Width == 3 || t.Width == 4)
	c.Color = colorShaped && hasWord(param.Name, colorWords...)
	for _, name := range []string{"color", "colour"} {
		if tag, ok := param.Notes.Tag(name); ok {
			c.Color = true
			if !colorShaped {
				return c, tag.Wrap(fmt.Errorf("%s is %v, and a colour is float3 or float4", c.Name, t))
			}
		}
	}

	value := c.guess()
	if end, ok := rangeEnd(param); ok {
		value = end
		c.Max = max(c.Max, end)
	} else if param.OnlyAdded && t.Floating() && value == 1 && !c.Color && !hasWord(param.Name, "alpha", "opacity", "eps", "epsilon") { // Adding 1 would leave only white or black.
		value = 0
		c.Min = -1
		c.Max = 1
	}
	if tag, ok := param.Notes.Tag("range"); ok {
		ends, err := numberlist.ParseNumbers(tag.Text)
		if err == nil && (len(ends) != 2 || ends[0] >= ends[1]) {
			err = errors.New("write the lowest value and then the highest, as in @range 0 1")
		}
		if err != nil {
			return c, tag.Wrap(err)
		}
		c.Min = ends[0]
		c.Max = ends[1]
		value = min(max(value, c.Min), c.Max)
	}
	if tag, ok := param.Notes.Tag("limit"); ok {
		var err error
		c.Limit, err = parseLimit(tag.Text, t)
		if err != nil {
			return c, tag.Wrap(err)
		}

	}
	low, high := c.bounds()
	c.Min = min(max(c.Min, low), high)
	c.Max = max(min(c.Max, high), low)
	if c.Limit != nil && !param.Notes.Has("range") {
		c.spanLimit()
	}
	c.Default = c.Clamp(slices.Repeat([]float64{value}, t.Width))

	if tag, ok := param.Notes.Tag("default"); ok {
		var err error
		c.Default, err = c.Parse(tag.Text)
		if err != nil {
			return c, tag.Wrap(err)
		}
		if !param.Notes.Has("range") {
			c.Min = max(min(c.Min, 2*slices.Min(c.Default)), low)
			c.Max = min(max(c.Max, 2*slices.Max(c.Default)), high)
		}
	}
	return c, nil
}

var rangeEndName = regexp.MustCompile(`^(min|max)(imum)?( val| value| intensity)?$`)

// rangeEnd returns black or white for a control that is named as an end of the pixels' range.
func rangeEnd(param signature.Param) (value float64, ok bool) {
	match := rangeEndName.FindStringSubmatch(coreName(param.Name))
	switch {
	case match == nil || match[1] == "min":
		return 0, match != nil
	case param.Type.Floating():
		return 1, true
	}
	return math.MaxUint8, true
}

// spanLimit makes the slider cover the limit. At an open end the slider keeps its guessed value, unless that would
// leave the slider no length.
func (c *Control) spanLimit() {
	const openLength = 4
	low, high := c.bounds()
	switch {
	case math.IsInf(c.Limit.High, 1):
		c.Min = low
		if c.Max <= low {
			c.Max = min(low+max(math.Abs(low), openLength), high)
		}
	case math.IsInf(c.Limit.Low, -1):
		c.Max = high
		if c.Min >= high {
			c.Min = max(high-max(math.Abs(high), openLength), low)
		}
	default:
		c.Min = low
		c.Max = high
	}
}

// guess sets the slider's ends from the name and returns a starting value.
func (c *Control) guess() float64 {
	for _, g := range guesses {
		if g.words != nil && (c.Color || !hasWord(c.Name, g.words...)) {
			continue
		}
		c.Min = g.min
		c.Max = g.max
		switch {
		case c.Type.Floating():
		case g.value == 0.5 && g.min == 0: // This is a level, and integer kernels count levels up to 255.
			c.Max = 255
			return 128
		case g.max <= 4:
			c.Min = 16 * min(g.min, 0)
			c.Max = 16
		}
		return g.value
	}
	return 1
}

// Alternative returns a valid value that is worth trying in place of a guessed Default.
func (c Control) Alternative() []float64 {
	value := c.Default[0] / 2
	if value == 0 || !c.Type.Floating() && value < 1 {
		value = c.Default[0] + 1
	}
	return c.Clamp(slices.Repeat([]float64{value}, c.Type.Width))
}
