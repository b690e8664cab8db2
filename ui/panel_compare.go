package ui

import (
	"cmp"
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/inspector"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/metric"
)

// referenceKind says what the result is compared with.
type referenceKind int

const (
	inputReference referenceKind = iota
	fileReference
	pinnedReference // An earlier result that the user has pinned.
)

// compareWith chooses the reference, and starts a wipe unless a comparison is on already. For a file it asks for the path
// first.
func compareWith(ctx *drawContext, kind referenceKind) {
	startComparison := func() {
		ctx.reference = kind
		ctx.request.Compare = cmp.Or(ctx.request.Compare, inspector.Wipe)
	}

	ctx.showPanel(comparePanelName)
	switch kind {
	case inputReference:
		ctx.viewer.Inspector.CompareWithInput()
		startComparison()
	case pinnedReference:
		ctx.viewer.Inspector.Pin()
		startComparison()
	case fileReference:
		askForFootage(ctx, "Compare with a picture or video", func(path string) {
			ctx.viewer.Inspector.CompareWithFile(path)
			startComparison()
		})
	}
}

// comparePanel chooses how the result is compared with a reference, and shows how much the two differ.
type comparePanel struct {
	sliders sliders
}

func (p *comparePanel) draw(ctx *drawContext) {
	request := &ctx.request
	segmentedButtons(&request.Compare, "Off", "Wipe", "Beside", "Flicker", "Diff")

	kind := ctx.reference
	ctx.rowLabel("Against")
	if segmentedButtons(&kind, "Input", "File…", "Pin") {
		compareWith(ctx, kind)
	}
	if request.Compare == inspector.Difference {
		p.sliders.drawSetting(ctx, "Gain", &request.Gain, binding.Control{Min: 1, Max: 1e6, Log: true, Default: []float64{1}})
	}

	readings := &ctx.readings
	switch {
	case request.Compare == inspector.NoComparison:
		wrappedText(dimColor, "Show the result with its input, a file, or a result that you pin before a change.")
	case ctx.status.Substitute != "":
		wrappedText(dimColor, "The comparison returns when the result is shown again.")
	case readings.ReferenceName == "":
		wrappedText(dimColor, "This graph has no input. Choose a file, or pin the result.")
	case readings.ReferenceSize != ctx.status.Size:
		wrappedText(warningColor, fmt.Sprintf("%s is %v and the result %v, so it is stretched, and there are no error figures.",
			readings.ReferenceName, readings.ReferenceSize, ctx.status.Size))
	case readings.Errors != nil:
		p.drawErrorFigures(ctx)
	}
}

func (*comparePanel) drawErrorFigures(ctx *drawContext) {
	wrappedText(dimColor, ctx.readings.ReferenceName)
	if region := ctx.request.Region; !region.Empty() {
		wrappedText(dimColor, "within "+formatRegion(region))
	}
	imgui.Separator()

	difference := ctx.readings.Errors
	if difference.NonZero == 0 {
		coloredText(goodColor, "Every pixel is the same.")
		return
	}
	percent := 100 * float64(difference.NonZero) / float64(difference.Pixels)
	largest, rmse := difference.Errors()
	valueRow("Pixels that differ", fmt.Sprintf("%d (%.3g%%)", difference.NonZero, percent))
	valueRow("Largest error", fmt.Sprintf("%.6g", largest))
	valueRow("RMSE", fmt.Sprintf("%.6g", rmse))
	valueRow("PSNR", fmt.Sprintf("%.2f dB", metric.PSNR(rmse)))
}
