package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/screen"
)

// user operates the window of a viewer process with the mouse and keyboard, and looks at it through screenshots.
type user struct {
	t *testing.T
	*process
	shot *pixel.Image // the latest screenshot
}

// openWindow starts the viewer on a new X server. If KERNELSCOPE_TEST_SHOTS names a folder, the test's last screenshot
// is saved there.
func openWindow(t *testing.T, dir, line string) *user {
	t.Helper()
	return openWindowOn(t, screen.Start, dir, line)
}

// openWindowOn is openWindow with another way to start the X server.
func openWindowOn(t *testing.T, startScreen func(testing.TB), dir, line string) *user {
	t.Helper()
	testkit.Slow(t, "it drives a window with the mouse and the keyboard")
	if _, err := exec.LookPath("xdotool"); err != nil {
		t.Skip("xdotool is not installed; ./test installs it")
	}
	startScreen(t)
	u := &user{t: t, process: launch(t, dir, line)}
	t.Cleanup(func() {
		if folder := os.Getenv("KERNELSCOPE_TEST_SHOTS"); folder != "" && u.shot != nil {
			name := strings.ReplaceAll(t.Name(), "/", "-") + ".png"
			testkit.Must(t, imagefile.Write(filepath.Join(folder, name), u.shot))
		}
		if t.Failed() || strings.Contains(u.stderr.String(), "a fault in the interface") {
			t.Error(&u.stderr)
		}
	})
	return u
}

// does runs xdotool actions.
func (u *user) does(actions string) {
	u.t.Helper()
	if out, err := exec.Command("xdotool", strings.Fields(actions)...).CombinedOutput(); err != nil {
		u.t.Fatalf("xdotool %s: %v: %s", actions, err, out)
	}
}

// drags moves the mouse between two points with its left button down.
func (u *user) drags(fromX, fromY, toX, toY int) {
	u.t.Helper()
	const actions = "mousemove %d %d sleep 0.3 mousedown 1 sleep 0.3 mousemove %d %d sleep 0.3 mousemove %d %d sleep 0.3 mouseup 1"
	u.does(fmt.Sprintf(actions, fromX, fromY, (fromX+toX)/2, (fromY+toY)/2, toX, toY))
}

// sees takes screenshots until test returns true.
func (u *user) sees(what string, test func() bool) {
	u.t.Helper()
	testkit.Until(u.t, "the window shows "+what, func() bool {
		u.shot = screen.Grab(u.t)
		return test()
	})
}

// at returns a pixel of the latest screenshot.
func (u *user) at(x, y int) [3]byte { return [3]byte(u.shot.Row(y)[4*x:]) }

// seesQuarters waits for three colours in the middle of the picture's top left, top right and bottom left quarters.
func (u *user) seesQuarters(what string, want ...[3]byte) {
	u.t.Helper()
	u.sees(what, func() bool {
		return u.at(690, 245) == want[0] && u.at(1000, 245) == want[1] && u.at(690, 400) == want[2]
	})
}

// seesAnError waits until the error banner is shown, or until it is gone.
func (u *user) seesAnError(shown bool) {
	u.t.Helper()
	banner := [3]byte{0x33, 0x1a, 0x1d}
	u.sees(fmt.Sprint("an error: ", shown), func() bool {
		return (u.at(1144, 586) == banner || u.at(1144, 619) == banner) == shown
	})
}

// seesInLog waits until the viewer has printed the words on standard error.
func (u *user) seesInLog(words string) {
	u.t.Helper()
	testkit.Until(u.t, "the viewer says "+words, func() bool { return strings.Contains(u.stderr.String(), words) })
}

// pictureRow returns a row of pixels across the middle of the picture, from the latest screenshot.
func (u *user) pictureRow() []byte { return bytes.Clone(u.shot.Row(306)[4*545 : 4*1145]) }

func (u *user) seesAChange(what string) {
	u.t.Helper()
	before := u.pictureRow()
	u.sees(what, func() bool { return !bytes.Equal(u.pictureRow(), before) })
}

// seesAStillPicture waits until the picture has not changed for a while.
func (u *user) seesAStillPicture() {
	u.t.Helper()
	before := u.pictureRow()
	since := time.Now()
	u.sees("a still picture", func() bool {
		if !bytes.Equal(u.pictureRow(), before) {
			before = u.pictureRow()
			since = time.Now()
		}
		return time.Since(since) > 1500*time.Millisecond
	})
}

func (u *user) waitsForFile(path string) {
	u.t.Helper()
	testkit.Until(u.t, path+" is written", func() bool {
		_, err := os.Stat(path)
		return err == nil
	})
}

func (u *user) types(text string) {
	u.t.Helper()
	testkit.Run(u.t, "", "xdotool", "type", "--", text)
}

// erases removes the text from before the cursor.
func (u *user) erases(text string) { u.does("key" + strings.Repeat(" BackSpace", len(text))) }

// entersFileName presses the keys that open a file dialog, and enters the name there.
func (u *user) entersFileName(keys, name string) {
	u.t.Helper()
	u.does("key " + keys)
	u.sees("the file dialog", func() bool { return u.at(720, 500) == [3]byte{0x2c, 0x31, 0x3d} })
	u.does("sleep 0.3")
	u.types(name)
	u.does("key Return")
}

func (u *user) quits() {
	u.t.Helper()
	u.does(onPicture + "key ctrl+q")
	u.exits(u.t, 0)
}
