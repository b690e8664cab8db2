package ui

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/ui/filechooser"
)

// fileRequest asks the user for a path.
type fileRequest struct {
	title        string
	options      filechooser.Options
	drawExtraRow func()            // If it is set, it draws one more row of widgets below the name.
	onChosen     func(path string) // It is not called if the user cancels.
}

// fileDialog draws a filechooser.Chooser.
type fileDialog struct {
	request   fileRequest
	chooser   *filechooser.Chooser
	focusName bool // The field of the name is to get the keyboard.
}

func newFileDialog(request fileRequest) fileDialog {
	return fileDialog{request: request, chooser: filechooser.New(request.options), focusName: true}
}

func (d *fileDialog) title() string { return d.request.title }

func (d *fileDialog) draw(ctx *drawContext) {
	d.drawFolderRow(ctx)
	doubleClicked := d.drawEntries()
	entered := d.drawNameField(ctx)
	if d.request.drawExtraRow != nil {
		d.request.drawExtraRow()
	}
	imgui.AlignTextToFramePadding()
	coloredText(warningColor, d.chooser.Problem)
	confirmed := d.drawButtons(ctx)

	if doubleClicked || entered || confirmed {
		d.accept()
	}
}

func (d *fileDialog) enter(folder string) {
	d.chooser.Enter(folder)
	d.focusName = true
}

func (d *fileDialog) accept() {
	d.focusName = true
	if path, ok := d.chooser.Accept(); ok {
		imgui.CloseCurrentPopup()
		d.request.onChosen(path)
	}
}

// drawFolderRow draws the buttons that lead to other folders, and the path of the listed folder.
func (d *fileDialog) drawFolderRow(ctx *drawContext) {
	if imgui.Button("Up") {
		d.enter(filepath.Dir(d.chooser.Folder))
	}
	imgui.SameLine()
	if imgui.Button("Home") {
		if home, err := os.UserHomeDir(); err == nil {
			d.enter(home)
		}
	}
	imgui.SameLine()
	if buttonWithTooltip("Here", "The folder that the viewer was started in") {
		d.enter(files.Absolute("."))
	}

	imgui.SameLine()
	position := imgui.CursorScreenPos().Add(imgui.CurrentStyle().FramePadding())
	addClippedText(imgui.WindowDrawList(), position, imgui.ContentRegionAvail().X-ctx.px(8), d.chooser.Folder)
	imgui.NewLine()
}

// drawEntries lists the folder, and reports whether a file has been double-clicked.
func (d *fileDialog) drawEntries() (doubleClicked bool) {
	rowsBelow := float32(3) // The name, the problem and the buttons.
	if d.request.drawExtraRow != nil {
		rowsBelow++
	}
	imgui.BeginChildStrV("entries", imgui.Vec2{Y: -rowsBelow * imgui.FrameHeightWithSpacing()}, imgui.ChildFlagsFrameStyle, 0)
	defer imgui.EndChild()

	const flags = imgui.SelectableFlagsNoAutoClosePopups | imgui.SelectableFlagsAllowDoubleClick
	entries := d.chooser.Entries // Entering a folder replaces the chooser's entries in the middle of the loop.
	forVisibleRows(len(entries), func(from, to int) {
		for i, name := range entries[from:to] {
			if !listRow(from+i, name, name == d.chooser.Name, flags) {
				continue
			}
			double := imgui.IsMouseDoubleClicked(imgui.MouseButtonLeft)
			isFolder := strings.HasSuffix(name, "/")
			switch {
			case !isFolder:
				d.chooser.Name = name
				doubleClicked = double
			case double:
				d.enter(filepath.Join(d.chooser.Folder, name))
			}
		}
	})
	return doubleClicked
}

// drawNameField reports whether the user has pressed Enter in the field.
func (d *fileDialog) drawNameField(ctx *drawContext) (entered bool) {
	ctx.rowLabel("Name")
	if d.focusName {
		d.focusName = false
		imgui.SetKeyboardFocusHere()
	}
	imgui.SetNextItemWidth(-1)
	const flags = imgui.InputTextFlagsEnterReturnsTrue | imgui.InputTextFlagsAutoSelectAll
	return imgui.InputTextWithHint("##name", "or type a whole path", &d.chooser.Name, flags, nil)
}

// drawButtons draws the bottom row, and reports whether the user has pressed the button that accepts the name.
func (d *fileDialog) drawButtons(ctx *drawContext) (confirmed bool) {
	if imgui.Checkbox("All files", &d.chooser.ShowAll) {
		d.enter(d.chooser.Folder)
	}
	if d.chooser.Footage {
		imgui.SameLine()
		imgui.Checkbox("As a sequence", &d.chooser.AsSequence)
		tooltip("Play all the files whose names differ from this one in its last number alone")
	}

	buttonSize := ctx.xy(90, 0)
	imgui.SameLine()
	alignRight(2*buttonSize.X + imgui.CurrentStyle().ItemSpacing().X)
	if imgui.ButtonV("Cancel", buttonSize) {
		imgui.CloseCurrentPopup()
	}
	imgui.SameLine()
	return imgui.ButtonV(d.chooser.Verb, buttonSize)
}
