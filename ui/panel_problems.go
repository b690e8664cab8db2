package ui

import (
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
)

// problemsPanel lists the errors, the check's findings and the warnings, and switches the check on and off.
type problemsPanel struct{}

var _ countingPanel = problemsPanel{}

func (problemsPanel) count(ctx *drawContext) int {
	return len(ctx.status.Problems) + len(ctx.status.Findings) + len(ctx.status.Warnings)
}

func (problemsPanel) draw(ctx *drawContext) {
	checking := ctx.status.Checking
	if imgui.Checkbox("Check for unwritten pixels, NaN and writes past a buffer's end", &checking) {
		ctx.viewer.Player.SetChecking(checking)
	}

	messages := messagesOf(&ctx.status)
	switch {
	case len(messages) > 0:
	case checking && !ctx.status.Building:
		coloredText(goodColor, "The check has found nothing.")
	default:
		coloredText(dimColor, "There are no errors or warnings.")
	}

	ctx.pushCodeFont()
	defer imgui.PopFont()
	for _, m := range messages {
		for line := range strings.SplitSeq(m.text, "\n") {
			wrappedText(m.color, line)
			if imgui.IsItemHovered() {
				linkToSource(ctx, line)
			}
		}
	}
}
