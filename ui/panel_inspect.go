package ui

import (
	"fmt"
	"math"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/stats"
	"example.com/kernelscope/render"
)

const colorMapHelp = `Colours for one channel, or for luma.
False: from blue at 0 through green to red at 1; black below, and white above.
Heat: from black at 0 through purple and orange to pale yellow at 1.
Signed: from blue at -1 through white to red at 1.`

// inspectPanel shows the picture's histogram and statistics, and chooses how the picture is displayed.
type inspectPanel struct {
	sliders sliders
}

func (p *inspectPanel) draw(ctx *drawContext) {
	look := ctx.viewer.Inspector.Look()
	segmentedButtons(&look.Channel, "RGB", "R", "G", "B", "A", "Luma")

	ctx.request.Measure = true
	if measured := ctx.readings.Stats; measured != nil {
		drawHistogram(ctx, measured)
		drawMeasuredRegion(ctx)
		drawStatistics(measured)
		if measured.NoValue > 0 {
			coloredText(dimColor, fmt.Sprintf("%d of %d pixels %s", measured.NoValue, measured.Pixels, notReached))
		}
	}

	p.sliders.drawSetting(ctx, "Offset", &look.Offset, binding.Control{Min: -1, Max: 1, Default: []float64{0}})
	p.sliders.drawSetting(ctx, "Exposure", &look.Exposure, binding.Control{Min: -8, Max: 8, Default: []float64{0}})
	p.sliders.drawSetting(ctx, "Gamma", &look.Gamma, binding.Control{Min: 0.2, Max: 5, Log: true, Default: []float64{1}})
	ctx.rowLabel("Tone")
	segmentedButtons(&look.Tone, "Clip", "Reinhard", "Filmic")
	ctx.rowLabel("Colour map")
	imgui.BeginGroup()
	segmentedButtons(&look.ColorMap, "Off", "False", "Heat", "Signed")
	imgui.EndGroup()
	tooltip(colorMapHelp)

	secondColumn := imgui.CursorPosX() + imgui.ContentRegionAvail().X/2
	imgui.Checkbox("Auto-range", &look.AutoRange)
	tooltip("Show the lowest value as black and the highest as white. Drag with Shift to take the range from a region")
	imgui.SameLineV(secondColumn, 0)
	imgui.Checkbox("Checkerboard", &look.Checker)
	tooltip("Under alpha; without it, alpha is ignored")

	imgui.Checkbox("Mark NaN, inf", &look.MarkInvalid)
	tooltip("NaN is magenta, and infinity yellow")
	imgui.SameLineV(secondColumn, 0)
	imgui.Checkbox("Mark negatives", &look.MarkBelow)
	tooltip("In blue")
}

// drawHistogram draws a curve for the channel that is displayed, or else for red, green and blue.
func drawHistogram(ctx *drawContext, measured *stats.Stats) {
	available := imgui.ContentRegionAvail()
	spareHeight := available.Y - ctx.px(300+19*float32(optionalRows(measured))) // The rest of the panel needs this much.
	size := imgui.Vec2{X: available.X, Y: min(max(spareHeight, ctx.px(48)), ctx.px(130))}
	corner := imgui.CursorScreenPos()
	imgui.Dummy(size)
	list := imgui.WindowDrawList()
	list.AddRectFilledV(corner, corner.Add(size), packColor(backdropColor, 1), ctx.px(3), 0)

	channels := []int{0, 1, 2}
	if shown := ctx.viewer.Inspector.Look().Channel; shown >= render.Red && shown <= render.Alpha {
		channels = []int{int(shown - render.Red)}
	}
	var tallest uint32 = 1
	for _, c := range channels {
		for _, count := range measured.Channels[c].Histogram {
			tallest = max(tallest, count)
		}
	}

	var curve [stats.Bins]imgui.Vec2
	for _, c := range channels {
		for bin, count := range measured.Channels[c].Histogram {
			// The height follows the square root of the count, so that one spike does not flatten the rest.
			height := float32(math.Sqrt(float64(count)/float64(tallest))) * (size.Y - ctx.px(4))
			curve[bin] = corner.Add(imgui.Vec2{X: (float32(bin) + 0.5) * size.X / stats.Bins, Y: size.Y - height - 1})
		}
		addPolyline(list, curve[:], packColor(channelColors[c], 0.9), ctx.px(1))
	}

	low := fmt.Sprintf("%.4g", measured.Low)
	high := fmt.Sprintf("%.4g", measured.High)
	list.AddTextVec2(corner.Add(ctx.xy(4, 1)), packColor(dimColor, 1), low)
	list.AddTextVec2(corner.Add(imgui.Vec2{X: size.X - textWidth(high) - ctx.px(4), Y: ctx.px(1)}), packColor(dimColor, 1), high)
}

// optionalRows returns the number of rows of counts that are shown below the statistics.
func optionalRows(measured *stats.Stats) int {
	rows := min(measured.NoValue, 1)
	for _, row := range countStatistics {
		if row.total(measured) != 0 {
			rows++
		}
	}
	return rows
}

// formatRange writes whole numbers in full, and other numbers with five digits.
func formatRange(r render.Range) string {
	format := func(value float64) string {
		if value == math.Trunc(value) && math.Abs(value) < 1e9 {
			return fmt.Sprintf("%.0f", value)
		}
		return fmt.Sprintf("%.5g", value)
	}
	return format(r.Low) + " to " + format(r.High)
}

// drawMeasuredRegion names the region that the user has selected, if there is a selection.
func drawMeasuredRegion(ctx *drawContext) {
	region := &ctx.request.Region
	if region.Empty() {
		return
	}
	coloredText(dimColor, formatRegion(*region))
	imgui.SameLine()
	if imgui.SmallButton("Whole picture") {
		region.Max = region.Min
	}
}

// statistic is a row of the table of statistics.
type statistic struct {
	name string
	of   func(*stats.Channel) float64
}

var (
	// valueStatistics describe a channel's finite values.
	valueStatistics = []statistic{
		{"min", func(c *stats.Channel) float64 { return c.Min }},
		{"max", func(c *stats.Channel) float64 { return c.Max }},
		{"mean", (*stats.Channel).Mean},
		{"std", (*stats.Channel).Deviation},
	}
	// countStatistics count suspect values. A row is shown only if some channel has such a value.
	countStatistics = []statistic{
		{"NaN", func(c *stats.Channel) float64 { return float64(c.NaN) }},
		{"inf", func(c *stats.Channel) float64 { return float64(c.Infinite) }},
		{"< 0", func(c *stats.Channel) float64 { return float64(c.Negative) }},
	}
)

func drawStatistics(measured *stats.Stats) {
	if !imgui.BeginTableV("statistics", 5, imgui.TableFlagsRowBg|imgui.TableFlagsSizingStretchSame, imgui.Vec2{}, 0) {
		return
	}
	defer imgui.EndTable()

	imgui.TableSetupColumnV("", imgui.TableColumnFlagsWidthFixed, textWidth("mean"), 0)
	imgui.TableNextColumn()
	for c, name := range channelNames {
		imgui.TableNextColumn()
		coloredText(channelColors[c], name)
	}

	for _, row := range valueStatistics {
		row.drawValues(measured)
	}
	for _, row := range countStatistics {
		if row.total(measured) != 0 {
			row.drawCounts(measured)
		}
	}
}

// total returns the sum over all channels.
func (s statistic) total(measured *stats.Stats) (sum float64) {
	for c := range measured.Channels {
		sum += s.of(&measured.Channels[c])
	}
	return sum
}

func (s statistic) drawValues(measured *stats.Stats) {
	imgui.TableNextColumn()
	coloredText(dimColor, s.name)
	for c := range measured.Channels {
		imgui.TableNextColumn()
		if channel := &measured.Channels[c]; channel.Finite > 0 {
			value := s.of(channel)
			plainText(formatToWidth(value, imgui.ContentRegionAvail().X, textWidth))
			tooltip(formatExact(float32(value)))
		}
	}
}

func (s statistic) drawCounts(measured *stats.Stats) {
	imgui.TableNextColumn()
	coloredText(dimColor, s.name)
	for c := range measured.Channels {
		imgui.TableNextColumn()
		count := s.of(&measured.Channels[c])
		coloredText(warningColor, formatToWidth(count, imgui.ContentRegionAvail().X, textWidth))
		tooltip(fmt.Sprintf("%.0f", count))
	}
}
