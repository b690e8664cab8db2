package ui

import "github.com/AllenDang/cimgui-go/imgui"

// quitDialog asks what to do with unsaved work before the window closes.
type quitDialog struct{}

var _ questionDialog = quitDialog{}

func (quitDialog) isPending(ctx *drawContext) bool { return ctx.status.AskingToExit }

func (quitDialog) onClosed(ctx *drawContext) { ctx.viewer.CancelExit() }

func (quitDialog) draw(ctx *drawContext) {
	v := ctx.viewer
	for _, buffer := range v.Editor.Buffers() {
		if buffer.Unsaved() {
			wrappedText(textColor, buffer.Path+" is not saved.")
		}
	}
	if ctx.status.File != "" && ctx.status.Modified {
		wrappedText(textColor, ctx.status.File+" is not saved.")
	}
	if ctx.status.Export.Total > 0 {
		wrappedText(textColor, "An export is still running.")
	}
	imgui.Spacing()

	if imgui.Button("Save and quit") || keyPressed(imgui.KeyEnter) {
		imgui.CloseCurrentPopup()
		if v.Saver.SaveAll() {
			v.ConfirmExit()
		}
	}
	imgui.SameLine()
	if imgui.Button("Quit without saving") {
		v.ConfirmExit()
	}
	imgui.SameLine()
	if imgui.Button("Cancel") {
		imgui.CloseCurrentPopup()
	}
}
