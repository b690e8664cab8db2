package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kernelscope/app/recovery"
	"example.com/kernelscope/internal/testkit"
)

// clicks takes pairs of coordinates.
func (u *user) clicks(places ...int) {
	u.t.Helper()
	for i := 0; i < len(places); i += 2 {
		u.does(fmt.Sprintf("mousemove %d %d sleep 0.25 click 1 sleep 0.5", places[i], places[i+1]))
	}
}

// hasMade waits until the pipeline in the window's recovery file has the text that many times.
func (u *user) hasMade(text string, times int) {
	u.t.Helper()
	u.sees(fmt.Sprintf("a pipeline with %d of %s", times, text), func() bool {
		paths, _ := filepath.Glob(os.Getenv("XDG_STATE_HOME") + "/kernelscope/recovery/*.json")
		for _, path := range paths {
			var state recovery.State
			data, _ := os.ReadFile(path)
			if json.Unmarshal(data, &state) == nil && strings.Count(state.Pipeline, text) == times {
				return true
			}
		}
		return false
	})
	u.does("sleep 0.3")
}

// adds clicks a row of the list under Add.
func (u *user) adds(row int) { u.clicks(31, 422, 500, 108+28*row) }

func (u *user) opensTheFirstFile() { u.clicks(430, 251, 1004, 641) }

// joinsTheGroup picks the second entry of the Group menu, which makes the group if there is none.
func (u *user) joinsTheGroup(members int) {
	u.clicks(1300, 178, 1300, 225)
	u.hasMade(`group = "group"`, members)
}

func (u *user) addsAHalfSizeNode(members int) {
	u.adds(3)
	u.clicks(1410, 94, 1400, 130)
	u.joinsTheGroup(members)
}

// The steps are those of docs/walkthrough.md.
func TestThePyramidIsMadeWithTheMouseAlone(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{"assets/sample.jpg", "examples/fractal.jpg", "examples/pyramid.cl"} {
		testkit.Write(t, dir, filepath.Base(path), testkit.Read(t, filepath.Join(testkit.Root(t), path)))
	}
	u := openWindow(t, dir, "sample.jpg -k resize")
	u.sees("the graph", func() bool { return u.at(720, 687) == [3]byte{0x2f, 0x64, 0xa8} })
	u.clicks(31, 749, 1244, 35)

	u.adds(1)
	u.opensTheFirstFile()
	u.hasMade("fractal.jpg", 1)
	u.drags(576, 677, 636, 504)
	u.clicks(720, 652, 1407, 94, 1400, 210)
	u.hasMade(`size = "input"`, 1)
	u.clicks(500, 479)
	u.adds(0)
	u.opensTheFirstFile()
	u.hasMade("pyramid.cl:seam", 1)

	u.addsAHalfSizeNode(1)
	u.clicks(600, 652)
	u.addsAHalfSizeNode(2)
	u.clicks(390, 479)
	u.addsAHalfSizeNode(3)
	u.adds(4)
	u.joinsTheGroup(4)
	u.adds(5)
	u.joinsTheGroup(5)
	u.hasMade(`"input2", "input2"]`, 2)
	u.drags(830, 616, 900, 616)
	for _, wire := range [][4]int{
		{735, 452, 627, 582}, {585, 572, 627, 597}, {735, 741, 627, 613},
		{436, 512, 846, 634}, {585, 709, 846, 649}, {585, 452, 846, 665}, {585, 572, 846, 681}, {735, 741, 846, 696}, {735, 582, 846, 712},
	} {
		u.drags(wire[0], wire[1], wire[2], wire[3])
	}
	u.hasMade(`["input", "resize", "pyramid", "reduce3", "reduce2", "cross_fade"]`, 1)

	u.clicks(1407, 262, 1330, 438)
	u.drags(1300, 388, 1300, 700)
	u.clicks(1300, 310, 1300, 357, 1300, 338, 1300, 405, 1300, 366, 1300, 453, 1300, 498, 1300, 625)
	u.hasMade("carry.", 4)
	u.does("mousemove 900 616 sleep 0.25 click 3 sleep 0.5")
	u.clicks(980, 652, 1187, 35)
	for _, y := range []int{188, 464} {
		u.does(fmt.Sprintf("mousemove 1290 %d sleep 0.25 click 3 sleep 0.5", y))
		u.clicks(1170, y+49)
	}
	u.hasMade("expressions.", 2)

	u.clicks(26, 12, 60, 204, 1004, 641)
	u.waitsForFile(dir + "/pipeline.toml")
	u.seesAStillPicture()
	u.clicks(26, 12, 60, 249, 1004, 641)
	u.waitsForFile(dir + "/out.png")
	u.quits()

	const flags = " --set position=0.3 --set sharpen=1"
	launch(t, dir, "render pipeline.toml -o saved.png").exits(t, 0)
	launch(t, dir, "render pipeline.toml -o saved_set.png"+flags).exits(t, 0)
	launch(t, dir, "render -o example_set.png"+flags, examplePath(t, "pyramid.toml")).exits(t, 0)
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/saved.png"), 0, readImage(t, dir+"/out.png").At))
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/saved_set.png"), 0, readImage(t, dir+"/example_set.png").At))
}
