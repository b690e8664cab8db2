package main

import (
	"image"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// These are the colours of the quarters of quartersFolder's picture after invert.
var (
	negativeOfRed   = [3]byte{55, 255, 255}
	negativeOfGreen = [3]byte{255, 55, 255}
	negativeOfBlue  = [3]byte{255, 255, 55}
)

// These actions click the title of a box in a chain of three.
const (
	clickFirstBox  = "mousemove 420 687 " + click
	clickSecondBox = "mousemove 620 687 " + click
	clickThirdBox  = "mousemove 820 687 " + click
)

var graphArea = image.Rect(64, 648, 1148, 816)

// boundsOf returns the smallest rectangle around all pixels of a colour within an area of the latest screenshot.
func (u *user) boundsOf(color [3]byte, area image.Rectangle) (bounds image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if u.at(x, y) == color {
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return bounds
}

func TestGraphIsViewedAndWiredWithTheMouse(t *testing.T) {
	u := openWindow(t, quartersFolder(t), "in.png -k invert -k copy")
	seesNegative := func(what string) { u.seesQuarters(what, negativeOfRed, negativeOfGreen, negativeOfBlue) }
	seesNegative("the negative")
	u.sees("wires of two colours", func() bool { return u.at(507, 712) != u.at(706, 712) && u.at(507, 712) != u.at(507, 760) })

	u.does(clickFirstBox)
	u.seesQuarters("the input", red, green, blue)
	u.does(clickSecondBox)
	seesNegative("the first node")
	u.does("key ctrl+b")
	u.seesQuarters("it bypassed", red, green, blue)
	u.does("key ctrl+z " + clickThirdBox)
	seesNegative("the last node")
	u.drags(470, 712, 742, 712)
	u.seesQuarters("the input wired past the first node", red, green, blue)
	u.quits()
}

func TestThumbnailsFollowASliderAfterTheViewedNode(t *testing.T) {
	u := openWindow(t, quartersFolder(t), "in.png my.cl -k invert")
	seesThumbnails := func(what string, want ...[3]byte) {
		u.sees(what, func() bool {
			return u.at(370, 750) == want[0] && u.at(570, 750) == want[1] && u.at(770, 750) == want[2]
		})
	}
	seesThumbnails("a thumbnail in each box", red, red, negativeOfRed)

	u.does(clickSecondBox)
	u.sees("the node's controls marked", func() bool { return u.at(1151, 94) == [3]byte{0x5a, 0xa9, 0xff} })
	u.does(onSliderEnd + click)
	seesThumbnails("the new gain", red, black, [3]byte{255, 255, 255})
	u.quits()
}

func TestGraphIsZoomedFittedAndTidied(t *testing.T) {
	u := openWindow(t, quartersFolder(t), "in.png -k invert -k copy")
	input := func() image.Rectangle { return u.boundsOf(red, graphArea) }
	u.sees("the input's thumbnail", func() bool { return u.at(370, 750) == red && u.at(770, 750) == negativeOfRed })
	fitted := input()

	u.does("mousemove 370 750 sleep 0.2 click --repeat 3 --delay 100 4")
	u.sees("a larger thumbnail", func() bool { return input().Dx() > fitted.Dx()*3/2 })
	u.does("mousemove 31 693 " + click + onPicture)
	u.sees("the graph fitted", func() bool { return input() == fitted })

	u.drags(420, 687, 220, 687)
	u.sees("the input moved", func() bool { return input().Max.X < fitted.Min.X && u.at(770, 750) == negativeOfRed })
	u.does("mousemove 31 721 " + click + onPicture)
	u.sees("the graph tidied", func() bool { return input() == fitted })
	u.quits()
}

func TestSearchBoxAddsNodesAndRunsCommands(t *testing.T) {
	u := openWindow(t, quartersFolder(t), "in.png my.cl")
	seesSearchBox := func() {
		u.sees("the search box", func() bool { return u.at(444, 200) == [3]byte{0x20, 0x23, 0x2b} })
	}
	u.seesQuarters("the picture", red, green, blue)

	u.does("mousemove 31 665 " + click)
	seesSearchBox()
	u.types("negative")
	u.does("sleep 0.3 mousemove 600 108 " + click)
	u.seesQuarters("the node that was found by its description", negativeOfRed, negativeOfGreen, negativeOfBlue)

	u.does("key ctrl+shift+p")
	seesSearchBox()
	u.types("bypass")
	u.does("key Return")
	u.seesQuarters("the new node bypassed", red, green, blue)
	u.quits()
}

func TestThumbnailOfANodeWithFeedback(t *testing.T) {
	dir := quartersFolder(t)
	testkit.Write(t, dir, "p.toml", `version = 1
inputs.photo = "in.png"
nodes = [{ kernel = "my.cl", inputs = ["previous"], seed = "photo" }, { kernel = "invert" }]`)
	u := openWindow(t, dir, "p.toml")
	// The loop of the feedback wire makes the boxes a little smaller.
	seesThumbnail := func(what string, want [3]byte) { u.sees(what, func() bool { return u.at(580, 755) == want }) }
	seesThumbnail("the seed", red)
	u.does(onSliderEnd + click)
	seesThumbnail("a gain of 0", black)
}
