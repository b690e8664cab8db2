package ui

import "github.com/AllenDang/cimgui-go/imgui"

// These groups list the gestures and keys that no menu has. They are only for showing, and run nothing.
var (
	pictureGestures = menu{"On the picture", []command{
		{name: "Pan, or turn a scene", keys: "Drag"},
		{name: "Pan, always", keys: "Middle drag"},
		{name: "Zoom", keys: "Wheel"},
		{name: "Debug this pixel", keys: "Ctrl+click"},
		{name: "printf for this pixel", keys: "Click"},
		{name: "Measure a region", keys: "Shift+drag"},
		{name: "Measure it all again", keys: "Esc"},
	}}
	debugGestures = menu{"While debugging", []command{
		{name: "Debug a pixel, follow a read", keys: "Click"},
		{name: "Show an expression", keys: "Select it"},
		{name: "Preview a variable", keys: "Rest on it"},
		{name: "Show the result again", keys: "Esc"},
	}}
	sliderGestures = menu{"On a slider", []command{
		{name: "Type a value", keys: "Ctrl+click"},
		{name: "Reset", keys: "Right click"},
	}}
	graphGestures = menu{"In the graph", []command{
		{name: "Select and view a node", keys: "Click"},
		{name: "Select several", keys: "Shift+click, drag"},
		{name: "Pan", keys: "Right drag"},
		{name: "Zoom", keys: "Wheel"},
	}}
	editorKeys = menu{"In the source", []command{
		{name: "Undo, redo typing", keys: "Ctrl+Z, Ctrl+Y"},
		{name: "Take a completion", keys: "Tab or Enter"},
		{name: "Go to a definition", keys: "Ctrl+click"},
		{name: "Comment lines", keys: "Ctrl+/"},
		{name: "Select the next like it", keys: "Ctrl+D"},
		{name: "Move lines", keys: "Ctrl+Shift+↑ ↓"},
		{name: "Back to the picture", keys: "Esc"},
	}}
)

// shortcutsDialog lists the keyboard shortcuts and the mouse's gestures.
type shortcutsDialog struct {
	menus *menus
}

func (d shortcutsDialog) draw(ctx *drawContext) {
	columns := [][]menu{
		{d.menus.file, d.menus.edit},
		{d.menus.view, d.menus.window, sliderGestures},
		{d.menus.run, pictureGestures, editorKeys},
		{d.menus.debug, debugGestures, graphGestures, d.menus.help},
	}
	const flags = imgui.TableFlagsSizingStretchSame | imgui.TableFlagsPadOuterX
	if !imgui.BeginTableV("columns", int32(len(columns)), flags, imgui.Vec2{}, 0) {
		return
	}
	for _, column := range columns {
		imgui.TableNextColumn()
		for _, group := range column {
			drawShortcutGroup(ctx, group)
		}
	}
	imgui.EndTable()
}

func drawShortcutGroup(ctx *drawContext, group menu) {
	ctx.sectionHeading(group.name)
	for _, c := range group.commands {
		if c.keys != "" {
			coloredText(accentColor, c.keys)
			imgui.SameLineV(ctx.px(112), 0)
			plainText(c.name)
		}
	}
}
