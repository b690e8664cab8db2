package ui

import (
	"path/filepath"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"
)

func (o *overlay) menuBar() {
	if !imgui.BeginMainMenuBar() {
		return
	}
	imgui.PushStyleVarX(imgui.StyleVarItemSpacing, o.px(12))
	for _, m := range o.commands {
		if imgui.BeginMenu(m.name) {
			for _, c := range m.commands {
				c.entry()
			}
			closeOnEscape()
			imgui.EndMenu()
		}
	}
	imgui.PopStyleVar()
	o.routeBadge()
	imgui.EndMainMenuBar()
}

func (c command) enabled() bool { return c.can == nil || c.can() }

func (c command) entry() {
	switch {
	case c.name == "":
		imgui.Separator()
	case c.more == nil:
		if imgui.MenuItemBoolV(c.name, c.keys, c.checked != nil && c.checked(), c.enabled()) {
			c.run()
		}
	case imgui.BeginMenu(c.name):
		c.more()
		imgui.EndMenu()
	}
}

func pressed(key imgui.Key) bool { return imgui.IsKeyPressedBoolV(key, false) }

func eventsWait() bool { return imgui.CurrentContext().InputEventsQueue().Size > 0 }

// keepApart leaves the next event to a later draw than those that wait, by the rule that no key changes twice in one.
// ImGui would merge them, and a slow draw would then turn a quick Ctrl+S into an S.
func keepApart() {
	io := imgui.CurrentIO()
	if eventsWait() {
		io.AddKeyEvent(imgui.KeyF24, true)
		io.AddKeyEvent(imgui.KeyF24, false)
	}
}

func closeOnEscape() {
	if pressed(imgui.KeyEscape) {
		imgui.CloseCurrentPopup()
	}
}

// keys runs the shortcuts. Those that would be typed wait until no text has the keyboard.
func (o *overlay) keys() {
	io := imgui.CurrentIO()
	if imgui.IsPopupOpenStrV("", imgui.PopupFlagsAnyPopup) {
		return
	}
	typing := o.editor.focused || io.WantTextInput()
	held := imgui.Key(io.KeyMods())
	if typed := io.InputQueueCharacters(); !typing && typed.Size > 0 && slices.Contains(typed.Slice(), '?') {
		o.prompt = shortcuts
	}
	for _, m := range o.commands {
		for _, c := range m.commands {
			key := c.chord &^ imgui.ModMask
			textual := c.yields || held&ctrl == 0 && (key < imgui.KeyF1 || key > imgui.KeyF12)
			if key != 0 && c.chord&imgui.ModMask == held && (!typing || !textual) && imgui.IsKeyPressedBoolV(key, c.repeats) && c.enabled() {
				c.run()
			}
		}
	}
}

func (o *overlay) recentFiles() {
	for i, path := range o.viewer.Recent.Paths() {
		if row(i, path, false, 0) {
			o.viewer.Browser.Open(path)
		}
	}
	if len(o.viewer.Recent.Paths()) > 0 {
		imgui.Separator()
	}
	if imgui.MenuItemBool("The last pipeline, saved or not") {
		o.viewer.Opener.OpenLast()
	}
}

// additions is the menu of what can join the graph.
func (o *overlay) additions() {
	for i, ref := range o.viewer.Reloader.Choices() {
		if row(i, ref, false, 0) {
			o.viewer.Graph.Add(ref)
		}
	}
	imgui.Separator()
	if imgui.MenuItemBool("A kernel from a file…") {
		o.askForKernel(o.viewer.Graph.Add)
	}
	if imgui.MenuItemBool("A picture or video…") {
		o.askForInput(len(o.viewer.Document.Inputs))
	}
}

func (o *overlay) nameWindow() {
	title := "Kernelscope"
	w := o.viewer.Document
	if len(w.Inputs) > 0 {
		title = filepath.Base(w.Inputs[0].Name) + " – " + title
	}
	if file := o.status.File; file != "" && o.status.Modified {
		title = filepath.Base(file) + "* – " + title
	} else if file != "" {
		title = filepath.Base(file) + " – " + title
	}
	if title != o.title {
		o.title = title
		o.window.SetTitle(title)
	}
}
