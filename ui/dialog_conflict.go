package ui

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/editor"
)

// conflictDialog asks which version to keep of a pipeline file that another program has changed.
type conflictDialog struct{}

var _ questionDialog = conflictDialog{}

func (conflictDialog) isPending(ctx *drawContext) bool { return ctx.viewer.Saver.HasConflict() }

func (conflictDialog) onClosed(ctx *drawContext) {
	ctx.viewer.Saver.ResolveConflict(editor.DecideLater)
}

func (conflictDialog) draw(ctx *drawContext) {
	wrappedText(textColor, ctx.status.File+" was changed outside this window. The version that you do not choose is saved beside it.")
	imgui.Spacing()

	choice := func(label string, keep editor.Version) {
		if imgui.Button(label) {
			imgui.CloseCurrentPopup()
			ctx.viewer.Saver.ResolveConflict(keep)
		}
	}
	choice("Keep this one", editor.WindowVersion)
	imgui.SameLine()
	choice("Load the disk's", editor.DiskVersion)
	imgui.SameLine()
	choice("Cancel", editor.DecideLater)
}
