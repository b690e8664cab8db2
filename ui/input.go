package ui

import (
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"
)

// keyPressed reports whether a key has gone down since the last layout. It ignores the key's repeats.
func keyPressed(key imgui.Key) bool { return imgui.IsKeyPressedBoolV(key, false) }

// keyPressedOrRepeated is keyPressed with the repeats of a key that is held. No key repeats while events are queued, since its
// release may be among them. Slow layouts would otherwise turn one Ctrl+Shift+Z into a redo and then several undos.
func keyPressedOrRepeated(key imgui.Key) bool { return imgui.IsKeyPressedBoolV(key, !hasQueuedInput()) }

// mouseDragged reports whether the mouse has moved more than a few pixels since the left button went down.
func mouseDragged() bool { return imgui.MouseDragDeltaV(imgui.MouseButtonLeft, 3) != imgui.Vec2{} }

// hasQueuedInput reports whether ImGui holds input events that it has left for a later layout.
func hasQueuedInput() bool { return imgui.CurrentContext().InputEventsQueue().Size > 0 }

// separateKeyEvents makes the next key event reach a later layout than the events that are already queued. ImGui would
// otherwise merge them, and a slow layout would then turn a quick Ctrl+S into an S. ImGui lets no key change twice in one
// layout, so pressing and releasing an unused key splits the queue.
func separateKeyEvents() {
	if hasQueuedInput() {
		tapUnusedKey()
	}
}

// waitForFocus holds the next event back for three layouts. A field that a shortcut has moved the keyboard to takes no characters
// until then, so a quick typist would lose the first ones.
func waitForFocus() {
	tapUnusedKey()
	tapUnusedKey()
}

func tapUnusedKey() {
	io := imgui.CurrentIO()
	io.AddKeyEvent(imgui.KeyF24, true)
	io.AddKeyEvent(imgui.KeyF24, false)
}

// runShortcuts runs the commands whose keys have been pressed. It does nothing while a menu or a dialog is open.
func runShortcuts(ctx *drawContext, menus *menus, sourceHasKeyboard bool) {
	if imgui.IsPopupOpenStrV("", imgui.PopupFlagsAnyPopup) {
		return
	}
	io := imgui.CurrentIO()
	typing := sourceHasKeyboard || io.WantTextInput()
	modifiers := imgui.Key(io.KeyMods())

	if typed := io.InputQueueCharacters(); !typing && typed.Size > 0 && slices.Contains(typed.Slice(), '?') {
		ctx.openDialog(shortcutsDialogName)
	}
	for _, m := range menus.inOrder() {
		for _, c := range m.commands {
			if !c.matches(modifiers, typing) {
				continue
			}
			pressed := keyPressed(c.key()) || c.repeats && keyPressedOrRepeated(c.key())
			if pressed && c.isEnabled() {
				c.run()
			}
		}
	}
}

// key returns the command's shortcut without its modifiers, or zero if the command has no shortcut.
func (c command) key() imgui.Key { return c.chord &^ imgui.ModMask }

// matches reports whether the command's key would run the command while those modifiers are held. While the user is
// typing, only function keys and shortcuts with Ctrl work, and not the shortcuts that the editor has too.
func (c command) matches(modifiers imgui.Key, typing bool) bool {
	key := c.key()
	if key == 0 || c.chord&imgui.ModMask != modifiers {
		return false
	}
	isFunctionKey := imgui.KeyF1 <= key && key <= imgui.KeyF12
	worksInText := !c.editorHasKey && (modifiers&ctrl != 0 || isFunctionKey)
	return !typing || worksInText
}
