package ui

import (
	"testing"

	"github.com/AllenDang/cimgui-go/imgui"
)

func TestShortcutsLeaveTypingAlone(t *testing.T) {
	for _, test := range []struct {
		command     command
		whileTyping bool
	}{
		{command{name: "a letter", chord: imgui.KeyF}, false},
		{command{name: "a function key", chord: imgui.KeyF8}, true},
		{command{name: "a letter with Ctrl", chord: ctrl | imgui.KeyS}, true},
		{command{name: "a key of the editor's", chord: ctrl | imgui.KeyZ, editorHasKey: true}, false},
	} {
		c := test.command
		modifiers := c.chord & imgui.ModMask
		if !c.matches(modifiers, false) || c.matches(modifiers|shift, false) {
			t.Errorf("%s does not need exactly its own modifiers", c.name)
		}
		if got := c.matches(modifiers, true); got != test.whileTyping {
			t.Errorf("%s works while typing: %v, want %v", c.name, got, test.whileTyping)
		}
	}
}
