package ui

import (
	"fmt"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/playback"
	"example.com/kernelscope/compute/kernelcheck"
)

// problemsPanel lists the errors, the findings and the warnings, and switches the check on and off.
type problemsPanel struct {
	fields textFields
}

var _ countingPanel = (*problemsPanel)(nil)

func (*problemsPanel) count(ctx *drawContext) int { return len(ctx.messages) }

func (p *problemsPanel) draw(ctx *drawContext) {
	checking := ctx.status.Checking
	if imgui.Checkbox("Check the kernels for bugs", &checking) {
		ctx.viewer.Player.SetChecking(checking)
	}
	tooltip("Finds accesses out of bounds, races, divergent barriers, uninitialised values, NaN, undefined arithmetic, " +
		"misused samplers and unwritten pixels. The kernels run more slowly. F7 switches it.")
	if checking {
		imgui.SameLineV(0, ctx.px(16))
		marking := !ctx.marksHidden
		imgui.Checkbox("Mark the pixels", &marking)
		ctx.marksHidden = !marking
	}
	if text, color := verdict(&ctx.status); text != "" {
		imgui.SameLineV(0, ctx.px(16))
		coloredText(color, text)
	}

	drawRoleMenus(ctx, &p.fields)

	ctx.pushCodeFont()
	defer imgui.PopFont()
	columns := int(imgui.ContentRegionAvail().X / textWidth("#"))
	for i, m := range ctx.messages {
		if m.canDebug() {
			drawDebugButton(ctx, i, m)
			drawMessage(ctx, m, int(imgui.ContentRegionAvail().X/textWidth("#")))
		} else {
			drawMessage(ctx, m, columns)
		}
	}
}

// drawDebugButton draws a button before a finding, which opens the debugger there.
func drawDebugButton(ctx *drawContext, id int, m message) {
	if imgui.SmallButton(fmt.Sprint("Debug##", id)) {
		m.debug(ctx)
	}
	tooltip("Steps through the first work-item that makes this mistake, from this line")
	imgui.SameLine()
}

// verdict returns the line that sums up the panel. It is empty if the messages say it all.
func verdict(status *app.Status) (text string, color imgui.Vec4) {
	has := func(severity kernelcheck.Severity) bool {
		return slices.ContainsFunc(status.Findings, func(f playback.Finding) bool { return f.Severity == severity })
	}
	switch {
	case len(status.Problems) > 0:
	case has(kernelcheck.Mistake):
		return "Click a finding to see its line and its pixel.", dimColor
	case status.Checking && (!status.Checked || status.Building):
		return "The check has not run yet.", dimColor
	case status.Checking && has(kernelcheck.NotChecked):
		return "The check is incomplete. What it could not check is listed below.", warningColor
	case status.Checking && has(kernelcheck.Warning):
		return "The check has found no mistake, and has some advice.", goodColor
	case status.Checking:
		return "The check has found nothing.", goodColor
	case len(status.Findings)+len(status.Warnings) == 0:
		return "There are no errors or warnings.", dimColor
	}
	return "", dimColor
}

// drawMessage draws a message in rows of so many characters. Each place in it is a link, and the rest leads to its own place.
func drawMessage(ctx *drawContext, m message, columns int) {
	var clicked *mark
	imgui.BeginGroup()
	imgui.PushStyleVarY(imgui.StyleVarItemSpacing, ctx.px(2))
	for _, row := range m.rows(columns) {
		for i, run := range row {
			if i > 0 {
				imgui.SameLineV(0, 0)
			}
			switch {
			case run.isQuote:
				coloredText(textColor, run.text)
			case run.link == nil:
				coloredText(m.color, run.text)
			case drawLink(ctx, run):
				clicked = run.link
			}
		}
	}
	imgui.PopStyleVar()
	imgui.EndGroup()

	switch {
	case clicked != nil && clicked != &m.marks[0]:
		clicked.follow(ctx)
	case m.canFollow() && linkClicked():
		m.follow(ctx)
	}
}

// drawLink draws a place with a line under it, and reports whether it was clicked.
func drawLink(ctx *drawContext, run textRun) bool {
	coloredText(run.link.color, run.text)
	end := imgui.ItemRectMax()
	start := imgui.Vec2{X: imgui.ItemRectMin().X, Y: end.Y - ctx.px(1)}
	imgui.WindowDrawList().AddRectFilled(start, end, packColor(run.link.color, 0.6))
	return linkClicked()
}
