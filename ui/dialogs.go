package ui

import (
	"example.com/kernelscope/app/editor"
	"github.com/AllenDang/cimgui-go/imgui"
)

const (
	shortcuts = "Shortcuts"
	leaving   = "Unsaved work"
	conflict  = "The pipeline has changed on disk"
)

// prompts draws whichever window in the middle is open.
func (o *overlay) prompts() {
	if o.status.AskingToExit && !imgui.IsPopupOpenStr(leaving) {
		o.prompt = leaving
	}
	if o.viewer.Saver.HasConflict() && !imgui.IsPopupOpenStr(conflict) {
		o.prompt = conflict
	}
	if o.prompt != "" {
		imgui.OpenPopupStr(o.prompt)
		o.prompt = ""
	}
	o.modal(o.dialog.title+dialogTitle, o.xy(680, 480), o.chooseFile)
	o.modal(galleryTitle, o.xy(940, 0), o.gallery)
	o.modal(labTitle, o.xy(1000, 600), o.lab)
	o.modal(shortcuts, o.xy(1060, 0), o.shortcuts)
	o.modal(leaving, o.xy(440, 0), o.askBeforeLeaving)
	o.modal(conflict, o.xy(480, 0), o.askWhichPipeline)
}

func (o *overlay) modal(title string, size imgui.Vec2, draw func()) {
	if !imgui.IsPopupOpenStr(title) {
		return
	}
	view := imgui.MainViewport()
	open := true
	imgui.SetNextWindowPosV(view.Center(), imgui.CondAlways, imgui.Vec2{X: 0.5, Y: 0.5})
	imgui.SetNextWindowSize(size)
	imgui.SetNextWindowSizeConstraints(imgui.Vec2{}, view.Size().Mul(0.96))
	imgui.PushStyleVarFloat(imgui.StyleVarWindowBorderSize, 1)
	defer imgui.PopStyleVar()
	if imgui.BeginPopupModalV(title, &open, imgui.WindowFlagsNoResize|imgui.WindowFlagsNoMove|imgui.WindowFlagsNoSavedSettings) {
		list := imgui.WindowDrawList()
		shade(list, view.Size(), imgui.WindowPos(), imgui.WindowPos().Add(imgui.WindowSize()))
		draw()
		closeOnEscape()
		imgui.EndPopup()
	}
	if title == leaving && !imgui.IsPopupOpenStr(title) {
		o.viewer.CancelExit()
	}
	if title == conflict && !imgui.IsPopupOpenStr(title) {
		o.viewer.Saver.ResolveConflict(editor.DecideLater)
	}
}

// shade dims all but a rectangle. ImGui's own dimming fades in, and nothing is drawn between events.
func shade(list *imgui.DrawList, all, from, to imgui.Vec2) {
	list.PushClipRectFullScreen()
	defer list.PopClipRect()
	for _, r := range [][4]float32{{0, 0, all.X, from.Y}, {0, to.Y, all.X, all.Y}, {0, from.Y, from.X, to.Y}, {to.X, from.Y, all.X, to.Y}} {
		list.AddRectFilled(imgui.Vec2{X: r[0], Y: r[1]}, imgui.Vec2{X: r[2], Y: r[3]}, packed(imgui.Vec4{}, 0.55))
	}
}

func (o *overlay) askBeforeLeaving() {
	for _, s := range o.viewer.Editor.Buffers() {
		if s.Unsaved() {
			wrapped(ink, s.Path+" is not saved.")
		}
	}
	if o.status.File != "" && o.status.Modified {
		wrapped(ink, o.status.File+" is not saved.")
	}
	if o.status.Export.Total > 0 {
		wrapped(ink, "An export is still running.")
	}
	imgui.Spacing()
	if imgui.Button("Save and quit") || pressed(imgui.KeyEnter) {
		imgui.CloseCurrentPopup()
		if o.viewer.Saver.SaveAll() {
			o.viewer.ConfirmExit()
		}
	}
	imgui.SameLine()
	if imgui.Button("Quit without saving") {
		o.viewer.ConfirmExit()
	}
	imgui.SameLine()
	if imgui.Button("Cancel") {
		imgui.CloseCurrentPopup()
	}
}

func (o *overlay) askWhichPipeline() {
	wrapped(ink, o.status.File+" was changed outside this window. The version that you do not choose is saved beside it.")
	imgui.Spacing()
	choices := []struct {
		label string
		keep  editor.Version
	}{{"Keep this one", editor.WindowVersion}, {"Load the disk's", editor.DiskVersion}, {"Cancel", editor.DecideLater}}
	for i, choice := range choices {
		if i > 0 {
			imgui.SameLine()
		}
		if imgui.Button(choice.label) {
			imgui.CloseCurrentPopup()
			o.viewer.Saver.ResolveConflict(choice.keep)
		}
	}
}

var gestures = []menu{
	{"On the picture", []command{
		{name: "Pan, or turn a scene", keys: "Drag"}, {name: "Pan, always", keys: "Middle drag"}, {name: "Zoom", keys: "Wheel"},
		{name: "printf for this pixel", keys: "Click"}, {name: "Measure a region", keys: "Shift+drag"}, {name: "Measure it all again", keys: "Esc"},
	}},
	{"On a slider", []command{{name: "Type a value", keys: "Ctrl+click"}, {name: "Reset", keys: "Right click"}}},
	{"In the source", []command{
		{name: "Undo, redo typing", keys: "Ctrl+Z, Ctrl+Y"}, {name: "Comment lines", keys: "Ctrl+/"}, {name: "Select the next like it", keys: "Ctrl+D"},
		{name: "Move lines", keys: "Ctrl+Shift+↑ ↓"}, {name: "Back to the picture", keys: "Esc"},
	}},
}

func (o *overlay) shortcuts() {
	m := o.commands
	columns := [][]menu{{m[0], m[1]}, {m[2], m[4]}, append([]menu{m[3]}, gestures...)}
	if !imgui.BeginTableV("columns", int32(len(columns)), imgui.TableFlagsSizingStretchSame|imgui.TableFlagsPadOuterX, imgui.Vec2{}, 0) {
		return
	}
	for _, column := range columns {
		imgui.TableNextColumn()
		for _, group := range column {
			o.section(group.name)
			for _, c := range group.commands {
				if c.keys != "" {
					colored(caution, c.keys)
					imgui.SameLineV(o.px(112), 0)
					text(c.name)
				}
			}
		}
	}
	imgui.EndTable()
}
