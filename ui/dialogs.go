package ui

import "github.com/AllenDang/cimgui-go/imgui"

// dialog is the content of a modal window. It closes itself with imgui.CloseCurrentPopup, and Escape closes it too.
type dialog interface {
	draw(ctx *drawContext)
}

// questionDialog is a dialog that opens by itself when the viewer needs an answer from the user.
type questionDialog interface {
	// isPending reports whether the viewer is waiting for the answer.
	isPending(ctx *drawContext) bool
	// onClosed is called when the dialog has closed, with or without an answer. It ends the viewer's wait.
	onClosed(ctx *drawContext)
}

// titledDialog is a dialog whose title is not its name.
type titledDialog interface {
	title() string
}

// dialogName identifies a dialog's popup to ImGui. It is also the title, unless the dialog is a titledDialog.
type dialogName string

const (
	fileDialogName      dialogName = "###file"
	galleryDialogName   dialogName = "Gallery"
	labDialogName       dialogName = "Lab of classic mistakes"
	shortcutsDialogName dialogName = "Shortcuts"
)

// dialogEntry is a row in the table of dialogs.
type dialogEntry struct {
	name          dialogName
	width, height float32 // The size at a scale of 1. A height of zero fits the content.
	dialog        dialog
}

// dialogs draws whichever dialog is open.
type dialogs struct {
	entries []dialogEntry
	file    fileDialog
	toOpen  dialogName // The dialog that the next draw opens, if any.
}

func newDialogs(m *menus) *dialogs {
	d := &dialogs{}
	d.entries = []dialogEntry{
		{name: fileDialogName, width: 680, height: 480, dialog: &d.file},
		{name: galleryDialogName, width: 940, dialog: &galleryDialog{}},
		{name: labDialogName, width: 1000, height: 600, dialog: &labDialog{}},
		{name: shortcutsDialogName, width: 1300, dialog: shortcutsDialog{m}},
		{name: "Unsaved work", width: 440, dialog: quitDialog{}},
		{name: "The pipeline has changed on disk", width: 480, dialog: conflictDialog{}},
	}
	return d
}

func (d *dialogs) open(name dialogName) { d.toOpen = name }

func (d *dialogs) chooseFile(request fileRequest) {
	d.file = newFileDialog(request)
	d.open(fileDialogName)
}

func (d *dialogs) draw(ctx *drawContext) {
	for _, entry := range d.entries {
		if question, ok := entry.dialog.(questionDialog); ok && question.isPending(ctx) && !entry.isOpen() {
			d.open(entry.name)
		}
	}
	if d.toOpen != "" {
		imgui.OpenPopupStr(string(d.toOpen))
		d.toOpen = ""
	}

	for _, entry := range d.entries {
		if !entry.isOpen() {
			continue
		}
		entry.draw(ctx)
		if question, ok := entry.dialog.(questionDialog); ok && !entry.isOpen() {
			question.onClosed(ctx)
		}
	}
}

func (entry dialogEntry) isOpen() bool { return imgui.IsPopupOpenStr(string(entry.name)) }

// draw draws an open dialog in the middle of the window.
func (entry dialogEntry) draw(ctx *drawContext) {
	label := string(entry.name)
	if titled, ok := entry.dialog.(titledDialog); ok {
		label = titled.title() + label
	}

	viewport := imgui.MainViewport()
	imgui.SetNextWindowPosV(viewport.Center(), imgui.CondAlways, imgui.Vec2{X: 0.5, Y: 0.5})
	imgui.SetNextWindowSize(ctx.xy(entry.width, entry.height))
	imgui.SetNextWindowSizeConstraints(imgui.Vec2{}, viewport.Size().Mul(0.96))
	imgui.PushStyleVarFloat(imgui.StyleVarWindowBorderSize, 1)
	defer imgui.PopStyleVar()

	const flags = imgui.WindowFlagsNoResize | imgui.WindowFlagsNoMove | imgui.WindowFlagsNoSavedSettings
	open := true // Passing this gives the dialog a close button.
	if imgui.BeginPopupModalV(label, &open, flags) {
		dimAroundWindow(viewport.Size())
		entry.dialog.draw(ctx)
		closePopupOnEscape()
		imgui.EndPopup()
	}
}

// dimAroundWindow darkens everything but the current ImGui window. ImGui's own dimming fades in, which cannot work here,
// because nothing is drawn between events.
func dimAroundWindow(screen imgui.Vec2) {
	list := imgui.WindowDrawList()
	from := imgui.WindowPos()
	to := from.Add(imgui.WindowSize())
	shade := packColor(imgui.Vec4{}, 0.55)

	list.PushClipRectFullScreen()
	list.AddRectFilled(imgui.Vec2{}, imgui.Vec2{X: screen.X, Y: from.Y}, shade)                 // above
	list.AddRectFilled(imgui.Vec2{Y: to.Y}, screen, shade)                                      // below
	list.AddRectFilled(imgui.Vec2{Y: from.Y}, imgui.Vec2{X: from.X, Y: to.Y}, shade)            // to the left
	list.AddRectFilled(imgui.Vec2{X: to.X, Y: from.Y}, imgui.Vec2{X: screen.X, Y: to.Y}, shade) // to the right
	list.PopClipRect()
}
