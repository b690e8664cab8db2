package main

import (
	"bytes"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// These are the colours of a mark's bar in the editor, and of the outline around marked pixels.
var (
	errorMark   = [3]byte{0xff, 0x9c, 0x94}
	warningMark = [3]byte{0xf0, 0xc0, 0x60}
	noteMark    = [3]byte{0x5a, 0xa9, 0xff}
	outline     = [3]byte{255, 64, 56}
)

// markAt returns the colour at the left edge of a line of the editor, in the latest screenshot.
func (u *user) markAt(line int) [3]byte { return u.at(1, 54+(line-1)*84/5) }

// outlined returns the box around the outlines of marked pixels, in the latest screenshot.
func (u *user) outlined() (box image.Rectangle) {
	for y := 24; y < 620; y++ {
		for x := 541; x < 1148; x++ {
			if u.at(x, y) == outline {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

func TestGuardsMarkTheirLines(t *testing.T) {
	dir := quartersFolder(t)
	u := openWindow(t, dir, "in.png my.cl")
	u.seesQuarters("the picture", red, green, blue)

	const array = "volatile int a[2] = {0}; "
	testkit.Write(t, dir, "my.cl", strings.NewReplacer("    write_", array+"a[p.x] = 1;\nwrite_", "c.xyz", "c.zxy").Replace(gainKernel))
	u.seesInLog("my.cl:5:26: brighten writes a[")
	u.seesAnError(true)
	u.sees("the write's line", func() bool { return u.markAt(5) == errorMark })
	u.seesQuarters("the last good picture", red, green, blue)

	testkit.Write(t, dir, "my.cl", strings.NewReplacer("    write_", array+"\nc.x += a[p.x];\nwrite_", "c.xyz", "c.zxy").Replace(gainKernel))
	u.seesQuarters("the kernel that only reads", green, blue, red)
	u.seesAnError(false)
	u.sees("the read's line", func() bool { return u.markAt(6) == warningMark && u.markAt(5) != errorMark })

	testkit.Write(t, dir, "my.cl", gainKernel)
	u.sees("no mark", func() bool { return u.markAt(6) != warningMark })
	u.quits()
}

// divisionFolder is quartersFolder with a my.cl whose line 6 calls ratio.h, where line 3 divides by zero in one pixel.
func divisionFolder(t *testing.T) (dir string) {
	t.Helper()
	dir = quartersFolder(t)
	testkit.Write(t, dir, "ratio.h", "// A header.\nint ratio(int d) {\n    return 100 / d;\n}\n")
	const divides = "c.w += 0 * ratio(abs(p.x - 100) + abs(p.y - 10));\nwrite_"
	testkit.Write(t, dir, "my.cl", "#include \"ratio.h\"\n"+strings.Replace(gainKernel, "    write_", divides, 1))
	return dir
}

func TestMarksBelongToTheirNode(t *testing.T) {
	u := openWindow(t, divisionFolder(t), "in.png my.cl -k invert")
	u.sees("the negative", func() bool { return u.at(690, 245) == [3]byte{55, 255, 255} })
	u.does(onPicture + "key F7")
	u.seesAnError(true)
	if !u.outlined().Empty() {
		t.Error("the second node's picture has the first node's marks")
	}

	u.does("mousemove 1100 40 " + click)
	u.sees("the first node's pixel, and the header's line", func() bool {
		return image.Pt(870, 306).In(u.outlined()) && u.markAt(3) == errorMark
	})
	u.quits()
}

func TestFindingMarksItsLinesAndItsPixel(t *testing.T) {
	dir := divisionFolder(t)
	u := openWindow(t, dir, "in.png my.cl")
	u.seesQuarters("the picture", red, green, blue)

	u.does(onPicture + "key F7")
	u.seesAnError(true)
	u.sees("the call's line", func() bool { return u.markAt(6) == noteMark })
	showsOnePixel := func(x, y, side int) func() bool {
		return func() bool { return image.Pt(x, y).In(u.outlined()) && u.outlined().Dx() <= side+2 }
	}
	u.sees("the marked pixel", showsOnePixel(1096, 225, 6))

	u.entersFileName("ctrl+e", "shown.png")
	u.waitsForFile(dir + "/shown.png")
	if !bytes.Equal(readImage(t, dir+"/shown.png").Pix, readImage(t, dir+"/in.png").Pix) {
		t.Error("the exported picture differs from the input")
	}

	u.does(onPicture + "key m")
	u.sees("no marks", func() bool { return u.outlined().Empty() })
	u.does("mousemove 400 690 " + click)
	u.sees("the header's line", func() bool { return u.markAt(3) == errorMark })
	u.sees("the pixel, nearer and larger", showsOnePixel(870, 306, 8))

	testkit.Write(t, dir, "ratio.h", "int ratio(int d) { return 100 / max(d, 1); }\n")
	u.seesAnError(false)
	u.sees("no marks", func() bool { return u.outlined().Empty() })
	u.quits()
}

func TestRestoredViewerStaysUnguarded(t *testing.T) {
	dir := quartersFolder(t)
	const line = "in.png my.cl --unguarded --timeout 0"
	u := openWindow(t, dir, line)
	u.seesQuarters("the picture", red, green, blue)
	u.does(beforeTheWrite)
	u.types("c = c.zxyw;")
	testkit.Until(t, "the work is kept", func() bool {
		kept, _ := filepath.Glob(os.Getenv("XDG_STATE_HOME") + "/kernelscope/recovery/*.json")
		return len(kept) == 1 && strings.Contains(testkit.Read(t, kept[0]), "c = c.zxyw;")
	})
	testkit.Must(t, u.Process.Kill())
	_ = u.Wait()
	u.seesQuarters("no window", black, black, black)

	u.process = launch(t, dir, line)
	u.seesQuarters("the restored work", green, blue, red)
	u.does(beforeTheWrite)
	u.types(wildWrite)
	u.seesInLog("outside its memory")
	u.does("key ctrl+s")
	u.quits()
}
