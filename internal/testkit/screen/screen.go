// Package screen gives a test an X display of its own, and pictures of it.
package screen

/*
#cgo pkg-config: x11
#include <X11/Xlib.h>
#include <X11/Xutil.h>

static int grab(int width, int height, unsigned char *rgba) {
    Display *display = XOpenDisplay(NULL);
    if (!display) return 0;
    XImage *image = XGetImage(display, DefaultRootWindow(display), 0, 0, width, height, AllPlanes, ZPixmap);
    for (int i = 0; i < width * height; i++, rgba += 4) {
        unsigned long rgb = XGetPixel(image, i % width, i / width);
        rgba[0] = rgb >> 16, rgba[1] = rgb >> 8, rgba[2] = rgb, rgba[3] = 255;
    }
    XDestroyImage(image);
    XCloseDisplay(display);
    return 1;
}
*/
import "C"

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/testkit"
)

// Size is that of the viewer's window, which opens at the top left where there is no window manager.
var Size = pixel.Size{W: 1440, H: 840}

// Start points DISPLAY at a new Xvfb, or at KERNELSCOPE_TEST_DISPLAY, which must have no window manager.
func Start(t *testing.T) {
	t.Helper()
	if display := os.Getenv("KERNELSCOPE_TEST_DISPLAY"); display != "" {
		t.Setenv("DISPLAY", display)
		return
	}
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

// Grab returns what the display shows where the window is.
func Grab(t *testing.T) *pixel.Image {
	t.Helper()
	m := pixel.NewImage(Size, pixel.RGBA8)
	if C.grab(C.int(Size.W), C.int(Size.H), (*C.uchar)(&m.Pix[0])) == 0 {
		t.Fatal("cannot open the display")
	}
	return m
}
