package ui

import (
	"fmt"
	"math"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/stats"
	"example.com/kernelscope/render"
)

func (o *overlay) inspect() {
	look := &o.scrutiny.Look
	choose(&look.Channel, "RGB", "R", "G", "B", "A", "Luma")
	o.scrutiny.Measure = true
	if s := o.readings.Stats; s != nil {
		o.histogram(s)
		o.statistics(s)
	}
	o.slide("Exposure", &look.Exposure, binding.Control{Min: -8, Max: 8, Default: []float64{0}})
	o.slide("Gamma", &look.Gamma, binding.Control{Min: 0.2, Max: 5, Log: true, Default: []float64{1}})
	o.label("Tone")
	choose(&look.Tone, "Clip", "Reinhard", "Filmic")
	switches := []struct {
		name, help string
		on         *bool
	}{
		{"False colour", "One channel, or luma, from blue at 0 through green to red at 1; black below, and white above", &look.FalseColor},
		{"Checkerboard", "Under alpha; without it, alpha is ignored", &look.Checker},
		{"Mark NaN, inf", "NaN is magenta, and infinity yellow", &look.MarkInvalid},
		{"Mark negatives", "In blue", &look.MarkBelow},
	}
	half := imgui.CursorPosX() + imgui.ContentRegionAvail().X/2
	for i, s := range switches {
		if i%2 == 1 {
			imgui.SameLineV(half, 0)
		}
		imgui.Checkbox(s.name, s.on)
		tip(s.help)
	}
}

func (o *overlay) histogram(s *stats.Stats) {
	list := imgui.WindowDrawList()
	at := imgui.CursorScreenPos()
	size := imgui.Vec2{X: imgui.ContentRegionAvail().X, Y: min(max(imgui.ContentRegionAvail().Y-o.px(268), o.px(48)), o.px(130))}
	imgui.Dummy(size)
	list.AddRectFilledV(at, at.Add(size), packed(night, 1), o.px(3), 0)
	channels := []int{0, 1, 2}
	if c := o.scrutiny.Look.Channel; c >= render.Red && c <= render.Alpha {
		channels = []int{int(c - render.Red)}
	}
	var tallest uint32 = 1
	for _, c := range channels {
		for _, count := range s.Channels[c].Histogram {
			tallest = max(tallest, count)
		}
	}
	var outline [stats.Bins]imgui.Vec2
	for _, c := range channels {
		for bin, count := range s.Channels[c].Histogram { // by the root, so that one spike does not flatten the rest
			height := float32(math.Sqrt(float64(count)/float64(tallest))) * (size.Y - o.px(4))
			outline[bin] = at.Add(imgui.Vec2{X: (float32(bin) + 0.5) * size.X / stats.Bins, Y: size.Y - height - 1})
		}
		polyline(list, outline[:], packed(channelColors[c], 0.9), o.px(1))
	}
	high := fmt.Sprintf("%.4g", s.High)
	list.AddTextVec2(at.Add(o.xy(4, 1)), packed(dim, 1), fmt.Sprintf("%.4g", s.Low))
	list.AddTextVec2(at.Add(imgui.Vec2{X: size.X - widthOf(high) - o.px(4), Y: o.px(1)}), packed(dim, 1), high)
}

func (o *overlay) statistics(s *stats.Stats) {
	if region := o.scrutiny.Region; !region.Empty() {
		colored(dim, fmt.Sprintf("%dx%d at %d,%d", region.Dx(), region.Dy(), region.Min.X, region.Min.Y))
		imgui.SameLine()
		if imgui.SmallButton("Whole picture") {
			o.scrutiny.Region.Max = region.Min
		}
	}
	if !imgui.BeginTableV("statistics", 5, imgui.TableFlagsRowBg|imgui.TableFlagsSizingStretchSame, imgui.Vec2{}, 0) {
		return
	}
	defer imgui.EndTable()
	imgui.TableSetupColumnV("", imgui.TableColumnFlagsWidthFixed, widthOf("mean"), 0)
	imgui.TableNextColumn()
	for c, name := range channelNames {
		imgui.TableNextColumn()
		colored(channelColors[c], name)
	}
	rows := []struct {
		name  string
		count bool // shown only if there is any
		of    func(*stats.Channel) float64
	}{
		{"min", false, func(c *stats.Channel) float64 { return c.Min }}, {"max", false, func(c *stats.Channel) float64 { return c.Max }},
		{"mean", false, (*stats.Channel).Mean}, {"std", false, (*stats.Channel).Deviation},
		{"NaN", true, func(c *stats.Channel) float64 { return float64(c.NaN) }}, {"inf", true, func(c *stats.Channel) float64 { return float64(c.Infinite) }},
		{"< 0", true, func(c *stats.Channel) float64 { return float64(c.Negative) }},
	}
	for _, r := range rows {
		if r.count && r.of(&s.Channels[0])+r.of(&s.Channels[1])+r.of(&s.Channels[2])+r.of(&s.Channels[3]) == 0 {
			continue
		}
		imgui.TableNextColumn()
		colored(dim, r.name)
		for c := range s.Channels {
			imgui.TableNextColumn()
			value := r.of(&s.Channels[c])
			switch {
			case r.count:
				colored(caution, fitted(value, imgui.ContentRegionAvail().X))
				tip(fmt.Sprintf("%.0f", value))
			case s.Channels[c].Finite > 0:
				text(fitted(value, imgui.ContentRegionAvail().X))
				tip(exact(float32(value)))
			}
		}
	}
}

// fitted gives up digits rather than have its end cut off.
func fitted(value float64, room float32) string {
	s := brief(value)
	if value == math.Trunc(value) && math.Abs(value) < 1e9 {
		s = fmt.Sprintf("%.0f", value)
	}
	for digits := 3; digits > 0 && widthOf(s) > room; digits-- {
		s = shortExponent.Replace(fmt.Sprintf("%.*g", digits, value))
	}
	return s
}

var shortExponent = strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-")

// brief fits a number into about six characters.
func brief(value float64) string {
	size := math.Abs(value)
	switch {
	case size == 0 || size >= 1 && size < 1e4:
		return fmt.Sprintf("%.4g", value)
	case size >= 1e-3 && size < 1:
		return fmt.Sprintf("%.4f", value)
	}
	return fmt.Sprintf("%.0e", value)
}
