package ui

import (
	"fmt"
	"image"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/debugger"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/lang/replay"
)

// probeFill is the background of the bar while the picture is not the result.
var probeFill = rgb(0x1f3a5c)

// probeBar lies above the picture while the debugger is on. It holds the expression that the picture shows, the round of a
// loop, and the switch of the heat map.
type probeBar struct {
	source *sourcePanel
	typed  string
	typing bool
}

// draw puts the bar along the top of the area, and returns the rest of the area.
func (b *probeBar) draw(ctx *drawContext, area image.Rectangle) image.Rectangle {
	height := imgui.FrameHeight() + 2*ctx.px(5)
	if !ctx.viewer.Debugger.On() || area.Dy() < 3*int(height) {
		return area
	}
	request, chosen := ctx.viewer.Debugger.Probe.Chosen()

	fill := noteFill
	if chosen {
		fill = probeFill
	}
	imgui.SetNextWindowPos(toVec2(area.Min))
	imgui.SetNextWindowSize(imgui.Vec2{X: float32(area.Dx()), Y: height})
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, ctx.xy(6, 5))
	imgui.PushStyleColorVec4(imgui.ColWindowBg, fill)
	imgui.BeginV("probe", nil, fixedWindow|imgui.WindowFlagsNoBringToFrontOnFocus)
	imgui.PopStyleColor()
	imgui.PopStyleVar()
	defer imgui.End()

	b.drawControls(ctx, request, chosen)
	area.Min.Y += int(height)
	return area
}

// showResultOnEscape takes the probe and a breakpoint's highlight off the picture. It must run before the menus and the text
// fields, which take the key for themselves while they are open.
func showResultOnEscape(ctx *drawContext) {
	keyIsTaken := imgui.IsAnyItemActive() || imgui.IsPopupOpenStrV("", imgui.PopupFlagsAnyPopup)
	if keyPressed(imgui.KeyEscape) && !keyIsTaken {
		ctx.viewer.Debugger.Probe.HidePicture()
		ctx.viewer.Debugger.Breakpoints.EndSearch()
	}
}

func (b *probeBar) drawControls(ctx *drawContext, request kerneldebug.ValuesRequest, chosen bool) {
	probe := ctx.viewer.Debugger.Probe
	label := "Heat map"
	help := "Shows how many statements each pixel takes, and each line's count in the margin: Ctrl+H"
	if chosen {
		label = "Result (Esc)"
		help = "Shows the kernel's result again"
	}
	style := imgui.CurrentStyle()
	width := imgui.ContentRegionAvail().X - textWidth(label) - 2*style.FramePadding().X - style.ItemSpacing().X

	if probe.Rounds() > 1 || request.Kind == kerneldebug.ProbeValues && chosen && request.Round != kerneldebug.LastRound {
		sliderWidth := min(0.45*width, ctx.px(260))
		b.drawField(ctx, request, width-sliderWidth-style.ItemSpacing().X)
		imgui.SameLine()
		drawRoundSlider(probe, request.Round, sliderWidth)
	} else {
		b.drawField(ctx, request, width)
	}

	imgui.SameLine()
	switch {
	case !buttonWithTooltip(label, help):
	case chosen:
		probe.HidePicture()
	default:
		probe.ShowHeatMap()
	}
}

// drawField draws the field of the expression. A typed expression belongs to the line of the expression that it replaces,
// or else to the cursor's line.
func (b *probeBar) drawField(ctx *drawContext, request kerneldebug.ValuesRequest, width float32) {
	place := debugger.PlaceOf(request.Expression)
	found := place != replay.Place{}
	if !found {
		place, found = b.source.cursorPlace(ctx)
	}
	if !b.typing {
		b.typed = request.Expression.Text
	}

	imgui.SetNextItemWidth(width)
	imgui.BeginDisabledV(!found)
	hint := fmt.Sprintf("Show an expression at line %d as a picture", place.Line)
	entered := imgui.InputTextWithHint("##expression", hint, &b.typed, imgui.InputTextFlagsEnterReturnsTrue, nil)
	imgui.EndDisabled()
	b.typing = imgui.IsItemActive()
	if !b.typing {
		tooltip("Type an expression and press Enter. Or select an expression in the source, or rest the pointer on a variable.")
	}
	if entered {
		ctx.viewer.Debugger.Probe.Show(b.typed, place)
	}
}

// drawRoundSlider chooses a round of the loop. The slider's right end is each pixel's own last round.
func drawRoundSlider(probe *debugger.Probe, round int, width float32) {
	last := int32(min(max(probe.Rounds(), round+1), 1<<30))
	value := int32(round)
	format := "round %d"
	if round == kerneldebug.LastRound {
		value = last
		format = "last round"
	}

	imgui.SetNextItemWidth(width)
	moved := countSlider("##round", &value, 0, last, format)
	tooltip(fmt.Sprintf("Pixels reach this line up to %d times. Rounds count from 0.", probe.Rounds()))
	switch {
	case !moved:
	case value == last:
		probe.SetRound(kerneldebug.LastRound)
	default:
		probe.SetRound(int(value))
	}
}
