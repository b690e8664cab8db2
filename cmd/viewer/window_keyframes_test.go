package main

import (
	"bytes"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

var keyGreen = [3]byte{0x6f, 0xd4, 0x9a}

func TestAStillPictureIsAnimatedWithTheMouse(t *testing.T) {
	dir := quartersFolder(t)
	u := openWindow(t, dir, "in.png my.cl")
	seesRed := func(what string, level byte) { u.sees(what, func() bool { return u.at(690, 245) == [3]byte{level} }) }
	// Once there are 11 frames, they lie at x = 701, 731 ... 1000.
	seesKeys := func(what string, middle, last bool) {
		u.sees(what, func() bool {
			return u.at(697, 583) == keyGreen && (u.at(847, 583) == keyGreen) == middle && (u.at(996, 583) == keyGreen) == last
		})
	}
	seesDiamond := func(filled bool) {
		u.sees("the diamond", func() bool { return (u.at(1389, 94) == keyGreen) == filled })
	}
	const toMiddleFrame = "mousemove 851 606 " + click

	seesRed("the picture", 200)
	u.does("mousemove 1389 94 " + click + "mousemove 1045 606 " + click)
	seesDiamond(true)
	u.types("11")
	u.does("key Return mousemove 1000 606 " + click)
	seesDiamond(false)
	u.does(onSliderEnd + click)
	seesRed("a gain of 0 in the last frame", 0)
	seesKeys("both keys", false, true)
	u.does(toMiddleFrame)
	seesRed("half the gain", 100)

	u.drags(1000, 583, 851, 583)
	seesRed("the last key in this frame", 0)
	u.does(toMiddleFrame)
	seesKeys("the key that has moved", true, false)
	u.does("key ctrl+z")
	seesRed("the whole drag undone", 100)

	u.does("mousemove 1000 583 sleep 0.2 click 3 sleep 0.3 mousemove 1030 658 " + click)
	seesRed("the easing Step", 200)
	u.does("key ctrl+z")
	seesRed("the easing undone", 100)

	u.does("mousemove 1000 583 " + click + "key Delete")
	seesRed("the last frame without its key", 200)
	seesKeys("one key", false, false)
	u.does("key ctrl+z")
	seesRed("the last frame with its key", 0)

	u.entersFileName("ctrl+shift+s", "fade")
	u.waitsForFile(dir + "/fade.toml")
	u.quits()
	launch(t, dir, "render fade.toml -o f%02d.png").exits(t, 0)
	for name, level := range map[string]byte{"f00.png": 200, "f05.png": 100, "f10.png": 0} {
		if got := readImage(t, dir+"/"+name).Pix[:3]; !bytes.Equal(got, []byte{level, 0, 0}) {
			t.Errorf("%s starts with %v, want a red of %d", name, got, level)
		}
	}
}

func TestTheCameraTakesKeyframes(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "sheet.cl", `kernel void sheet(global float4* pos, uint width, uint height) {
		float2 p = 2.0f * (float2)(get_global_id(0), get_global_id(1)) / (float2)(width, height) - 1.0f;
		pos[get_global_id(1) * width + get_global_id(0)] = (float4)(p.x, 0.0f, p.y, 1.0f);
	}`)
	u := openWindow(t, dir, "sheet.cl --length 11")
	u.sees("the scene", func() bool { return u.at(844, 306)[2] > 80 })
	u.does(onPicture + "key space Home sleep 0.3 mousemove 1389 104 " + click)
	u.sees("the first key", func() bool { return u.at(697, 583) == keyGreen })
	u.seesAStillPicture()
	first := u.pictureRow()

	u.does("mousemove 1000 606 " + click)
	u.drags(844, 300, 900, 340)
	u.sees("a second key, with another view", func() bool { return u.at(996, 583) == keyGreen && !bytes.Equal(u.pictureRow(), first) })
	u.does("key Down")
	u.sees("the first view again", func() bool { return bytes.Equal(u.pictureRow(), first) })
}
