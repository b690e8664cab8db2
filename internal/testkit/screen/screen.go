// Package screen gives a test an X display of its own, and takes screenshots of it.
package screen

/*
#cgo pkg-config: x11
#include <X11/Xlib.h>
#include <X11/Xutil.h>

static int grab(Display *display, int left, int top, int width, int height, unsigned char *rgba) {
    XImage *image = XGetImage(display, DefaultRootWindow(display), left, top, width, height, AllPlanes, ZPixmap);
    for (int i = 0; i < width * height; i++, rgba += 4) {
        unsigned long rgb = XGetPixel(image, i % width, i / width);
        rgba[0] = rgb >> 16;
        rgba[1] = rgb >> 8;
        rgba[2] = rgb;
        rgba[3] = 255;
    }
    return XDestroyImage(image);
}
*/
import "C"

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// Size is the size of the viewer's window. Without a window manager, the window opens at the top left of the screen.
var Size = pixel.Size{W: 1440, H: 840}

// Start points DISPLAY at a new Xvfb, or at KERNELSCOPE_TEST_DISPLAY, which must have no window manager. It also gives
// the test new user folders, with preferences that open the window at Size, at a scale of 1 and in the layout for editing.
func Start(t testing.TB) {
	t.Helper()
	if display := os.Getenv("KERNELSCOPE_TEST_DISPLAY"); display != "" {
		t.Setenv("DISPLAY", display)
	} else {
		startXvfb(t)
	}

	display := openDisplay(t)
	defer C.XCloseDisplay(display)
	zoom := 1.0
	if C.XDisplayHeight(display, 0) >= 2000 {
		zoom = 0.5
	}

	config := t.TempDir()
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", config)
	preferences := fmt.Sprintf(`{"width": %d, "height": %d, "zoom": %g, "layout_name": "Editing"}`, Size.W, Size.H, zoom)
	testkit.Write(t, config, "kernelscope/window.json", preferences)
}

func startXvfb(t testing.TB) {
	t.Helper()
	if _, err := exec.LookPath("Xvfb"); err != nil {
		t.Skip("Xvfb is not installed; ./test installs it")
	}

	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", Size.String()+"x24", "-nolisten", "tcp", "-noreset")
	out, err := server.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})

	number, err := bufio.NewReader(out).ReadString('\n')
	testkit.Must(t, err)
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
}

func openDisplay(t testing.TB) *C.Display {
	t.Helper()
	display := C.XOpenDisplay(nil)
	if display == nil {
		t.Fatal("cannot open the display")
	}
	return display
}

// Grab returns a screenshot of the part of the display that the window covers.
func Grab(t testing.TB) *pixel.Image {
	t.Helper()
	m := pixel.NewImage(Size, pixel.RGBA8)
	display := openDisplay(t)
	defer C.XCloseDisplay(display)
	C.grab(display, 0, 0, C.int(Size.W), C.int(Size.H), (*C.uchar)(&m.Pix[0]))
	return m
}

// PixelReader returns a function that reads one pixel of the display. It is quick enough to call again and again.
func PixelReader(t testing.TB) func(x, y int) [3]byte {
	t.Helper()
	display := openDisplay(t)
	t.Cleanup(func() { C.XCloseDisplay(display) })
	return func(x, y int) [3]byte {
		var rgba [4]byte
		C.grab(display, C.int(x), C.int(y), 1, 1, (*C.uchar)(&rgba[0]))
		return [3]byte(rgba[:3])
	}
}
