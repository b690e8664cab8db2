package ui

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/editor"
)

// This file draws the strips above the text of a source tab.

func drawConflictNotice(ctx *drawContext, buffer *editor.Buffer) {
	wrappedText(warningColor, "This file has changed on disk too. The version that you do not choose is saved beside it.")
	if imgui.Button("Keep this one") {
		ctx.viewer.Editor.ResolveConflict(buffer, editor.WindowVersion)
	}
	imgui.SameLine()
	if imgui.Button("Load the disk's") {
		ctx.viewer.Editor.ResolveConflict(buffer, editor.DiskVersion)
	}
}

func drawBuiltInNotice(ctx *drawContext, buffer *editor.Buffer) {
	if imgui.Button("Edit a copy") {
		editCopyOf(ctx, buffer)
	}
	imgui.SameLine()
	if imgui.Button("New kernel") {
		newKernel(ctx, "")
	}
	imgui.SameLine()
	if imgui.Button("Gallery…") {
		ctx.openDialog(galleryDialogName)
	}
	imgui.SameLine()
	coloredText(dimColor, "A built-in is read-only.")
}

// editCopyOf makes an editable copy of a built-in for the first node that runs the built-in, and shows the copy.
func editCopyOf(ctx *drawContext, builtIn *editor.Buffer) {
	v := ctx.viewer
	for _, node := range v.Document.Nodes {
		if v.Reloader.BufferOf(node) == builtIn {
			v.Graph.EditCopy(node)
			goToNewestBuffer(ctx)
			return
		}
	}
}

// drawStrip draws a coloured band across a panel that has no margin.
func drawStrip(ctx *drawContext, id string, fill imgui.Vec4, drawContent func()) {
	imgui.PushStyleColorVec4(imgui.ColChildBg, fill)
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, ctx.xy(8, 5))
	if imgui.BeginChildStrV(id, imgui.Vec2{}, imgui.ChildFlagsAutoResizeY|imgui.ChildFlagsAlwaysUseWindowPadding, 0) {
		drawContent()
	}
	imgui.EndChild()
	imgui.PopStyleVar()
	imgui.PopStyleColor()
	removeItemSpacing()
}

// removeItemSpacing makes the next item start directly below the last item.
func removeItemSpacing() {
	imgui.SetCursorPosY(imgui.CursorPosY() - imgui.CurrentStyle().ItemSpacing().Y)
}
