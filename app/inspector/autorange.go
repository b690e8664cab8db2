package inspector

import (
	"math"

	"example.com/kernelscope/internal/image/stats"
	"example.com/kernelscope/render"
)

// autoRange holds the settings of a look that decide which range of values it shows. It is zero if auto-range is off.
type autoRange struct {
	on      bool
	channel render.Channel
	signed  bool // The range has zero in its middle.
}

func autoRangeOf(look render.Look) autoRange {
	if !look.AutoRange {
		return autoRange{}
	}
	return autoRange{on: true, channel: look.Channel, signed: look.ColorMap == render.Signed}
}

// rangeOf returns the range of the finite values in the channels that are shown. Luma lies within the range of the three colours.
// The range is never empty: it reaches from zero to a constant value, and is 0 to 1 if there are only zeros or no values.
func (a autoRange) rangeOf(measured *stats.Stats) render.Range {
	channels := measured.Channels[:3]
	if a.channel >= render.Red && a.channel <= render.Alpha {
		channels = measured.Channels[a.channel-render.Red:][:1]
	}
	low := math.Inf(1)
	high := math.Inf(-1)
	for c := range channels {
		low = min(low, channels[c].Min)
		high = max(high, channels[c].Max)
	}

	if low >= high {
		low = min(low, 0)
		high = max(high, 0)
	}
	if low == high {
		high = 1
	}
	if a.signed {
		high = max(-low, high)
		low = -high
	}
	return render.Range{Low: low, High: high}
}

// histogramRange returns the range that a histogram should span.
func (a autoRange) histogramRange(measured *stats.Stats) (low, high float64) {
	if !a.on {
		return measured.Range()
	}
	shown := a.rangeOf(measured)
	return shown.Low, shown.High
}

// shownRange returns the range that auto-range has found. It is empty if auto-range does not apply, or has no statistics yet.
func (in *Inspector) shownRange() render.Range {
	if !in.look.AutoRange || in.readings.Stats == nil || in.Comparison() == Difference {
		return render.Range{}
	}
	return autoRangeOf(in.look).rangeOf(in.readings.Stats)
}
