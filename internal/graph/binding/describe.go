package binding

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
)

// BindText returns the argument's role as --bind would take it.
func (n *Node) BindText(arg Arg) string {
	switch {
	case arg.Previous != nil:
		return string(previous) + ":" + arg.Previous.Of
	case arg.Earlier != nil:
		return string(earlier) + ":" + arg.Earlier.Of
	case arg.Reads():
		return fmt.Sprintf("%s:%d", arg.Role, arg.Index+1)
	case arg.Of != "":
		return string(arg.Role) + ":" + arg.Of
	case arg.Role == Setting && n.Controls[arg.Index].Progress == Falling:
		return string(progress)
	case arg.Role == Setting && n.Controls[arg.Index].Progress == Rising:
		return string(risingProgress)
	}
	return string(arg.Role)
}

// BindTextWith returns what --bind needs to keep a picture's role and options, and to add one more option.
func (a Arg) BindTextWith(option string) string {
	if a.tag != nil {
		return a.tag.Text + "," + option
	}
	return string(a.Role) + "," + option
}

// Describe says in a few words what argument i of the pass gets.
func (n *Node) Describe(p Pass, i int) string {
	arg := p.Args[i]
	param := p.Kernel.Params[i]
	var parts []string
	if arg.Volume {
		parts = append(parts, "volume")
	}
	switch {
	case arg.Role == Setting:
		return n.describeControl(n.Controls[arg.Index])
	case arg.Role == Fields:
		return fmt.Sprintf("%d bytes, filled from its fields unless you give --set %s=@FILE", param.Bytes, param.Name)
	case arg.Role.Option():
		return n.Options[arg.Index].describe()
	case p.Kernel.Language == source.GLSL && param.Type.Image():
		parts = append(parts, "texture")
	case param.Buffered:
		parts = append(parts, "rgba32f, kept in a buffer")
	case arg.Format != pixel.Format{} && param.Type.Pointer:
		parts = append(parts, fmt.Sprintf("%d channel(s) of %d bits", arg.Format.Channels, 8*arg.Format.Bytes()/arg.Format.Channels))
		if !arg.Format.Floating() && arg.whiteLevel() != math.MaxUint8 {
			parts = append(parts, fmt.Sprintf("0 to %d", arg.whiteLevel()))
		}
		packed := param.Type.Bytes() > arg.Format.Bytes()/arg.Format.Channels
		if !packed && param.Type.Width == 1 && arg.channels == 0 && !param.Notes.Has("channels") {
			parts = append(parts, "by its indexing; channels=N overrides")
		}
	case arg.Format.Integer():
		parts = append(parts, fmt.Sprintf("integer image, 0 to %d", arg.whiteLevel()))
	case param.AsksChannelType:
		parts = append(parts, "in the format of --format, because the kernel asks for it")
	case param.Type.Image():
		parts = append(parts, "float image")
	case (arg.Role == State || arg.Role == Scratch) && arg.Grid != pixel.Size{}:
		parts = append(parts, fmt.Sprintf("%d elements of %d bytes", arg.Grid.Pixels(), arg.Element))
	case arg.Role.Geometry() && p.Scene != nil:
		parts = append(parts, fmt.Sprintf("%d elements of %d bytes", p.Scene.Grid.Pixels(), arg.Element))
	case arg.Role.Geometry() || arg.Role == Scratch:
		parts = append(parts, fmt.Sprintf("%d bytes a pixel", arg.Element))
	case arg.Role == Stride:
		return fmt.Sprintf("%d x the width", arg.Index)
	case arg.Role == Channels:
		return fmt.Sprint(arg.Index)
	}

	border := n.describeBorder(p, i)
	switch {
	case border != "":
		parts = append(parts, border)
	case arg.Seed > 0:
		parts = append(parts, fmt.Sprintf("seeded from input %d", arg.Seed))
	case arg.seedAttribute != noAttribute:
		parts = append(parts, "seeded with a mesh's "+string(arg.seedAttribute))
	case arg.Seed == Random:
		parts = append(parts, "seeded at random")
	}
	return strings.Join(parts, ", ")
}

func (n *Node) describeControl(c Control) string {
	switch {
	case c.Progress == Falling:
		return fmt.Sprintf("1 - frame / length, or %g for a still", c.Default[0])
	case c.Progress == Rising:
		return fmt.Sprintf("frame / length, or %g for a still", c.Default[0])
	case c.ListSize != nil:
		return fmt.Sprintf("the %s of %s, unless set", c.ListSize.Measure, n.Options[c.ListSize.Option].Param.Name)
	}
	values := c.Default
	if slices.Min(values) == slices.Max(values) {
		values = values[:1]
	}
	text := fmt.Sprintf("%s, range %g to %g", strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ","), c.Min, c.Max)
	if c.Limit != nil {
		text += fmt.Sprintf(", limit %v", c.Limit)
	}
	return text
}

func (o Option) describe() string {
	switch {
	case o.Role == Sampler:
		return o.Default.Sampling.String()
	case o.Role == Local && o.Default.Count == 0:
		return "all that the device has, unless set"
	case o.Role == Local:
		return fmt.Sprintf("%d bytes", o.Default.Count)
	case o.Role == PictureFile:
		return cmp.Or(o.Default.File(), "one transparent pixel, unless set")
	case o.Default != nil:
		return fmt.Sprintf("%d element(s)", o.Default.Count)
	case o.Role == Table:
		return "needs -i FILE.cube"
	case o.Param.Type.Opaque():
		return fmt.Sprintf("needs --set %s=@FILE, %d bytes a struct", o.Param.Name, o.elementBytes())
	}
	return fmt.Sprintf("needs --set %s=LIST or @FILE", o.Param.Name)
}
