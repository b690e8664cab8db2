package main

import (
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// popupFill is the background of the editor's list of completions, and of its signature.
var popupFill = [3]byte{0x20, 0x23, 0x2b}

// count returns how many pixels of the latest screenshot have a colour.
func (u *user) count(color [3]byte) (pixels int) {
	for y := range u.shot.Size.H {
		for x := range u.shot.Size.W {
			if u.at(x, y) == color {
				pixels++
			}
		}
	}
	return pixels
}

// seesMuchOf waits until a colour fills an area at least as large as a popup of one line.
func (u *user) seesMuchOf(what string, color [3]byte) {
	u.t.Helper()
	u.sees(what, func() bool { return u.count(color) > 2000 })
}

func TestEditorCompletesReplacesAndGoesToDefinitions(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "tint.h", "float4 tinted(float4 c) { return c; }\n")
	testkit.Write(t, dir, "my.cl", `#include "tint.h"
kernel void paint(write_only image2d_t dst, float strength) { // @default 1
    float4 c = (float4)(1, 0, 0, 1);
    write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), tinted(c));
}
`)
	u := openWindow(t, dir, "my.cl")
	u.seesMuchOf("the picture", [3]byte{255, 0, 0})

	// A built-in function and an argument are completed, and the function's signature shows between the two.
	u.does(onPicture + "key e sleep 0.5 key ctrl+Home Down Down End")
	u.types("c.y = smooths")
	u.seesMuchOf("the list of completions", popupFill)
	u.does("key Tab")
	u.sees("no list", func() bool { return u.count(popupFill) < 2000 })
	u.types("(0.0f, 1.0f, ")
	u.seesMuchOf("the signature", popupFill)
	u.types("stren")
	u.does("key Return")
	u.types(");")
	u.seesMuchOf("the completed statement's yellow", [3]byte{255, 255, 0})

	u.does("key ctrl+r sleep 0.5")
	u.types("c.y")
	u.does("key Tab sleep 0.3")
	u.types("c.z")
	u.does("key ctrl+Return")
	u.seesMuchOf("the replaced statement's magenta", [3]byte{255, 0, 255})
	u.does("sleep 0.3 key Escape sleep 0.3 key ctrl+z")
	u.seesMuchOf("yellow after an undo", [3]byte{255, 255, 0})
	u.does("key ctrl+s")

	// What is typed after F12 lands in the header.
	u.does("key ctrl+f sleep 0.5")
	u.types("tinted")
	u.does("key Escape sleep 0.3 key F12 sleep 0.5 key End Left Left Left")
	u.types(".zxyw")
	u.seesMuchOf("the header's cyan", [3]byte{0, 255, 255})
	u.does("key ctrl+s")
	u.quits()
	if text := testkit.Read(t, dir+"/my.cl"); !strings.Contains(text, "c.y = smoothstep(0.0f, 1.0f, strength);\n") {
		t.Errorf("the saved kernel is:\n%s", text)
	}
}
