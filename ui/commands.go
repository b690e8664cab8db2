package ui

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/inspector"
	"example.com/kernelscope/render"
)

// command is an entry of a menu, and with keys a shortcut. One with no name is a gap, and one with more a submenu.
type command struct {
	name    string
	keys    string // as they are shown
	chord   imgui.Key
	run     func()
	can     func() bool // nil for always
	checked func() bool
	more    func()
	repeats bool
	yields  bool // to the editor, which has the same keys
}

type menu struct {
	name     string
	commands []command
}

const ctrl, shift = imgui.ModCtrl, imgui.ModShift

func (o *overlay) menus() []menu {
	return []menu{{"File", o.fileCommands()}, {"Edit", o.editCommands()}, {"View", o.viewCommands()}, {"Run", o.runCommands()},
		{"Window", o.windowCommands()}, {"Help", []command{{name: "Shortcuts", keys: "? or F1", chord: imgui.KeyF1, run: o.opener(shortcuts)},
			{name: labTitle + "…", run: o.opener(labTitle)}}}}
}

func (o *overlay) opener(popup string) func() { return func() { o.prompt = popup } }

func (o *overlay) fileCommands() []command {
	pictured := func() bool { return o.status.HasPicture }
	return []command{
		{name: "New kernel", keys: "Ctrl+N", chord: ctrl | imgui.KeyN, run: func() { o.newKernel("") }},
		{name: "Gallery…", keys: "Ctrl+G", chord: ctrl | imgui.KeyG, run: o.opener(galleryTitle)},
		{name: "Open…", keys: "Ctrl+O", chord: ctrl | imgui.KeyO, run: o.askToOpen},
		{name: "Open recent", more: o.recentFiles},
		{name: "Next file in the folder", keys: "Page Down", chord: imgui.KeyPageDown, repeats: true, run: func() { o.viewer.Inputs.StepFolder(1) }},
		{name: "Previous file", keys: "Page Up", chord: imgui.KeyPageUp, repeats: true, run: func() { o.viewer.Inputs.StepFolder(-1) }},
		{},
		{name: "Save source", keys: "Ctrl+S", chord: ctrl | imgui.KeyS, run: o.saveSource},
		{name: "Save source as…", run: func() { o.askToSaveSource(o.editor.sheet) }, can: func() bool { return o.editor.sheet != nil }},
		{name: "Save pipeline", keys: "Ctrl+Shift+S", chord: ctrl | shift | imgui.KeyS, run: o.savePipeline},
		{name: "Save pipeline as…", run: o.askToSavePipeline},
		{},
		{name: "Export picture…", keys: "Ctrl+E", chord: ctrl | imgui.KeyE, run: o.askToExport, can: pictured},
		{name: "Export sequence or video…", keys: "Ctrl+Shift+E", chord: ctrl | shift | imgui.KeyE, run: o.askToExportFrames, can: pictured},
		{name: "Copy render command", keys: "Ctrl+Shift+C", chord: ctrl | shift | imgui.KeyC, run: o.copyCommand, can: pictured},
		{},
		{name: "Quit", keys: "Ctrl+Q", chord: ctrl | imgui.KeyQ, run: func() { o.viewer.RequestExit() }},
	}
}

func (o *overlay) editCommands() []command {
	onNode := func(change func(app.Box)) func() {
		return func() {
			for _, box := range o.viewer.Boxes() {
				if box.Viewed && box.Node != nil {
					change(box)
				}
			}
		}
	}
	return []command{
		{name: "Undo", keys: "Ctrl+Z", chord: ctrl | imgui.KeyZ, yields: true, repeats: true, run: func() { o.viewer.Graph.Undo() }, can: func() bool { return o.viewer.Document.History.CanUndo() }},
		{name: "Redo", keys: "Ctrl+Shift+Z", chord: ctrl | shift | imgui.KeyZ, yields: true, repeats: true, run: func() { o.viewer.Graph.Redo() }, can: func() bool { return o.viewer.Document.History.CanRedo() }},
		{},
		{name: "Go to the source", keys: "E", chord: imgui.KeyE, run: func() { o.goTo(o.editor.sheet, 0, 0) }},
		{name: "Find in the source", keys: "Ctrl+F", chord: ctrl | imgui.KeyF, run: o.find},
		{name: "Go to the next problem", keys: "F8", chord: imgui.KeyF8, run: o.nextMark},
		{name: "Give up unsaved source", run: func() { o.viewer.Saver.RevertSource(o.editor.sheet) }, can: func() bool { return o.editor.sheet != nil && o.editor.sheet.Dirty() }},
		{},
		{name: "Add a node", more: o.additions},
		{name: "Bypass the viewed node", keys: "Ctrl+B", chord: ctrl | imgui.KeyB, run: onNode(func(b app.Box) { o.viewer.Graph.SetBypassed(b.Node, !b.Bypassed) })},
		{name: "Remove the viewed node", keys: "Delete", chord: imgui.KeyDelete, run: onNode(func(b app.Box) { o.viewer.Graph.Remove(b.Node) })},
	}
}

func (o *overlay) viewCommands() []command {
	look := &o.scrutiny.Look
	channel := func(name, keys string, key imgui.Key, c render.Channel) command {
		return command{name: name, keys: keys, chord: key, checked: func() bool { return look.Channel == c }, run: func() { toggle(&look.Channel, c) }}
	}
	comparison := func(name, keys string, key imgui.Key, c inspector.Comparison) command {
		return command{name: name, keys: keys, chord: key, checked: func() bool { return o.scrutiny.Compare == c }, run: func() {
			toggle(&o.scrutiny.Compare, c)
			o.show("Compare")
		}}
	}
	return []command{
		{name: "Fit", keys: "F", chord: imgui.KeyF, run: func() { o.viewer.Navigator.Reset() }},
		{name: "Actual size", keys: "1", chord: imgui.Key1, run: func() { o.viewer.Viewport.ActualSize() }},
		{name: "Zoom in", keys: "=", chord: imgui.KeyEqual, repeats: true, run: func() { o.zoom(2) }},
		{name: "Zoom out", keys: "-", chord: imgui.KeyMinus, repeats: true, run: func() { o.zoom(0.5) }},
		{},
		channel("Red", "R", imgui.KeyR, render.Red), channel("Green", "G", imgui.KeyG, render.Green), channel("Blue", "B", imgui.KeyB, render.Blue),
		channel("Alpha", "A", imgui.KeyA, render.Alpha), channel("Luma", "L", imgui.KeyL, render.Luma),
		{name: "Brighter", keys: "]", chord: imgui.KeyRightBracket, repeats: true, run: func() { look.Exposure += 0.5 }},
		{name: "Darker", keys: "[", chord: imgui.KeyLeftBracket, repeats: true, run: func() { look.Exposure -= 0.5 }},
		{name: "Plain look", keys: "0", chord: imgui.Key0, run: func() { *look = render.DefaultLook() }},
		{},
		comparison("Wipe", "W", imgui.KeyW, inspector.Wipe), comparison("Side by side", "S", imgui.KeyS, inspector.SideBySide),
		comparison("Flicker", "K", imgui.KeyK, inspector.Flicker), comparison("Difference", "D", imgui.KeyD, inspector.Difference),
		{name: "Pin this result", keys: "P", chord: imgui.KeyP, run: func() { o.refer(pinned) }},
	}
}

func toggle[T ~int](value *T, to T) {
	if *value == to {
		to = 0
	}
	*value = to
}

func (o *overlay) runCommands() []command {
	return []command{
		{name: "Play or pause", keys: "Space", chord: imgui.KeySpace, run: func() { o.viewer.Player.Play(!o.status.Playing) }},
		{name: "Next frame, or file", keys: "Right", chord: imgui.KeyRightArrow, repeats: true, run: func() { o.step(1) }},
		{name: "Previous frame, or file", keys: "Left", chord: imgui.KeyLeftArrow, repeats: true, run: func() { o.step(-1) }},
		{name: "First frame", keys: "Home", chord: imgui.KeyHome, run: func() { o.viewer.Player.Rewind() }},
		{name: "Stop a slow frame", keys: "Ctrl+.", chord: ctrl | imgui.KeyPeriod, run: func() { o.viewer.Player.Stop() }, can: func() bool { return o.status.Slow > 0 }},
		{},
		{name: "Check the kernels", keys: "F7", chord: imgui.KeyF7, checked: func() bool { return o.status.Checking }, run: func() {
			o.viewer.Player.SetChecking(!o.status.Checking)
			o.show("Problems")
		}},
	}
}

func (o *overlay) windowCommands() (all []command) {
	for _, p := range allPanels {
		all = append(all, command{name: p.name, checked: func() bool { return !o.prefs.Closed[p.name] }, run: func() {
			o.prefs.Closed[p.name] = !o.prefs.Closed[p.name]
			if !o.prefs.Closed[p.name] {
				o.show(p.name)
			}
		}})
	}
	return append(all, command{},
		command{name: "Hide all panels", keys: "H", chord: imgui.KeyH, checked: func() bool { return o.dock.hidden }, run: func() { o.dock.hidden = !o.dock.hidden }},
		command{name: "First layout", run: func() {
			o.dock.reset = true
			o.dock.hidden = false
		}},
		command{name: "Larger text", keys: "Ctrl+=", chord: ctrl | imgui.KeyEqual, run: func() { o.zoomInterface(1) }},
		command{name: "Smaller text", keys: "Ctrl+-", chord: ctrl | imgui.KeyMinus, run: func() { o.zoomInterface(-1) }})
}
