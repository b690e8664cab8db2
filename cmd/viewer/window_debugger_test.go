package main

import "testing"

// arrowAt reports whether the debugger's arrow is in the margin of a line, in the latest screenshot.
func (u *user) arrowAt(line int) bool { return u.at(8, 54+(line-1)*84/5) == [3]byte{0xd9, 0xa3, 0xff} }

func TestDebuggerStepsAndProbes(t *testing.T) {
	u := openWindow(t, quartersFolder(t), "in.png my.cl")
	u.seesQuarters("the picture", red, green, blue)
	seesLine := func(what string, line int) { u.sees(what, func() bool { return u.arrowAt(line) }) }
	seesTopRight := func(what string, color [3]byte) { u.sees(what, func() bool { return u.at(1050, 240) == color }) }

	u.does("mousemove 690 245 keydown ctrl " + click + "keyup ctrl")
	seesLine("the first step", 1)
	u.does("key F10")
	seesLine("the second step", 3)
	u.does("mousemove 8 121 " + click + "key F5")
	seesLine("the breakpoint", 5)
	u.does("key shift+F10")
	seesLine("the step before it", 4)

	seesTopRight("the result", green)
	u.does("mousemove 900 41 " + click)
	u.types("c.y > 0.5f")
	u.does("key Return")
	seesTopRight("the expression", [3]byte{255, 255, 255})
	u.does("key Escape")
	seesTopRight("the result again", green)

	u.does("mousemove 128 104 sleep 0.1 mousemove 129 104")
	seesTopRight("the variable under the pointer", [3]byte{0, 255, 0})
	u.does(onPicture)
	seesTopRight("the result once the pointer has left", green)

	u.does("key shift+F5")
	u.sees("the picture at its old size", func() bool { return u.at(560, 245) == red })
	u.quits()
}
