// Package window opens a GLFW window with a current GL context.
package window

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"time"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"

	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/render"
)

// ErrNoDisplay means that there is no X server to open a window on.
var ErrNoDisplay = errors.New("no display")

// Window belongs to the locked thread that opened it; only Wake is safe elsewhere. Closing GL closes it.
type Window struct {
	GL        *render.Context
	native    *glfw.Window
	size      pixel.Size // kept, since asking takes a trip to the X server
	events    int
	dropped   []string
	beforeKey func()
	unhush    func()
	lock      sync.Mutex // keeps Wake from a terminated GLFW
	closed    bool
}

// Open opens a window. A hidden one serves only for its GLX context.
func Open(title string, hidden bool) (*Window, error) {
	if err := start(); err != nil {
		return nil, err
	}
	glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
	glfw.WindowHint(glfw.Visible, glfw.False)
	glfw.WindowHintString(glfw.X11ClassName, "kernelscope")
	glfw.WindowHintString(glfw.X11InstanceName, "kernelscope")
	size := pixel.Size{W: 16, H: 16}
	if !hidden {
		size = firstSize()
	}
	w := new(Window)
	var err error
	for _, version := range [][2]int{{4, 5}, {3, 3}} { // NVIDIA gives just the version that is asked for
		glfw.WindowHint(glfw.ContextVersionMajor, version[0])
		glfw.WindowHint(glfw.ContextVersionMinor, version[1])
		err = quietly(func() (err error) {
			w.native, err = glfw.CreateWindow(size.W, size.H, title, nil, nil)
			return err
		})
		if w.native != nil {
			break
		}
	}
	if err != nil || w.native == nil {
		glfw.Terminate()
		return nil, errors.Join(errors.New("the display gives no OpenGL 3.3 window; install your GPU's driver, or: sudo apt install libglx-mesa0 libgl1-mesa-dri"), err)
	}
	w.size.W, w.size.H = w.native.GetFramebufferSize()
	w.native.MakeContextCurrent()
	if w.GL, err = render.CurrentGLX(w.close); err != nil {
		w.close()
		return nil, err
	}
	if !hidden {
		glfw.SwapInterval(1)
		w.countEvents()
		w.unhush = hush()
	}
	return w, nil
}

func start() error {
	display := os.Getenv("DISPLAY")
	if display == "" {
		return fmt.Errorf("%w: DISPLAY is not set", ErrNoDisplay)
	}
	err := quietly(func() error {
		if err := glfw.Init(); err != nil {
			return err
		}
		glfw.DefaultWindowHints() // panics if Init only logged its failure
		return nil
	})
	if err != nil {
		return fmt.Errorf("%w: cannot open DISPLAY=%s", ErrNoDisplay, display)
	}
	return nil
}

// firstSize is 1440x840 at the display's scale, or what fits.
func firstSize() pixel.Size {
	scale := displayScale()
	return fitting(pixel.Size{W: int(1440 * scale), H: int(840 * scale)})
}

func fitting(size pixel.Size) pixel.Size {
	if monitor := glfw.GetPrimaryMonitor(); monitor != nil {
		_, _, w, h := monitor.GetWorkarea()
		size = pixel.Size{W: min(size.W, w), H: min(size.H, h)}
	}
	return pixel.Size{W: max(size.W, leastSize.W), H: max(size.H, leastSize.H)}
}

var leastSize = pixel.Size{W: 320, H: 240}

// displayScale is the desktop's, or 2 on a 4K screen whose desktop names none.
func displayScale() float32 {
	monitor := glfw.GetPrimaryMonitor()
	if monitor == nil {
		return 1
	}
	scale, _ := monitor.GetContentScale()
	if _, _, _, h := monitor.GetWorkarea(); scale == 1 && h >= 2000 {
		return 2
	}
	return scale
}

// countEvents sets the callbacks that a user interface will chain its own to.
func (w *Window) countEvents() {
	n := w.native
	n.SetCursorPosCallback(func(*glfw.Window, float64, float64) { w.events = max(w.events, 1) })
	n.SetCursorEnterCallback(func(*glfw.Window, bool) { w.events++ })
	n.SetMouseButtonCallback(func(*glfw.Window, glfw.MouseButton, glfw.Action, glfw.ModifierKey) { w.events++ })
	n.SetScrollCallback(func(*glfw.Window, float64, float64) { w.events++ })
	n.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		modifier := key >= glfw.KeyLeftShift && key <= glfw.KeyRightSuper
		if w.events++; w.beforeKey != nil && (modifier || key >= glfw.KeyEscape && action == glfw.Press) {
			w.beforeKey()
		}
	})
	n.SetCharCallback(func(*glfw.Window, rune) { w.events++ })
	n.SetFocusCallback(func(*glfw.Window, bool) { w.events++ })
	n.SetFramebufferSizeCallback(func(_ *glfw.Window, width, height int) {
		w.events, w.size = w.events+1, pixel.Size{W: width, H: height}
	})
	n.SetDropCallback(func(_ *glfw.Window, paths []string) { w.events, w.dropped = w.events+1, append(w.dropped, paths...) })
	n.SetRefreshCallback(func(*glfw.Window) { w.events++ })
}

// BeforeControlKey has call run before the interface hears of a modifier, or of the press of a key that types nothing.
func (w *Window) BeforeControlKey(call func()) { w.beforeKey = call }

// Show puts the window on the screen.
func (w *Window) Show() { w.native.Show() }

// Wait sleeps until an event, a Wake or the timeout, which is endless if negative.
// It returns how many of the events call for drawing.
func (w *Window) Wait(timeout time.Duration) (events int) {
	switch {
	case timeout < 0:
		glfw.WaitEvents()
	case timeout == 0:
		glfw.PollEvents()
	default:
		glfw.WaitEventsTimeout(timeout.Seconds())
	}
	events, w.events = w.events, 0
	return events
}

// Wake ends a Wait, from any goroutine.
func (w *Window) Wake() {
	w.lock.Lock()
	defer w.lock.Unlock()
	if !w.closed {
		glfw.PostEmptyEvent()
	}
}

// Size is the framebuffer's size in pixels.
func (w *Window) Size() pixel.Size { return w.size }

// Scale is how much larger than at 96 dots an inch the user wants things drawn.
func (w *Window) Scale() float32 { return displayScale() }

// Resize asks for another size, or as much of it as the screen has.
func (w *Window) Resize(size pixel.Size) {
	size = fitting(size)
	w.native.SetSize(size.W, size.H)
	w.size.W, w.size.H = w.native.GetFramebufferSize()
}

// SetTitle changes the title.
func (w *Window) SetTitle(title string) { w.native.SetTitle(title) }

// Dropped returns the files that have been dropped on the window since the last call.
func (w *Window) Dropped() (paths []string) {
	paths, w.dropped = w.dropped, nil
	return paths
}

// Handle is the native GLFWwindow.
func (w *Window) Handle() unsafe.Pointer { return w.native.Handle() }

// Swap shows what was drawn.
func (w *Window) Swap() { w.native.SwapBuffers() }

// Dismissed reports whether the user has asked to close the window.
func (w *Window) Dismissed() bool { return w.native.ShouldClose() }

// Stay takes that wish back.
func (w *Window) Stay() { w.native.SetShouldClose(false) }

func (w *Window) close() {
	w.lock.Lock()
	defer w.lock.Unlock()
	w.closed = true
	w.native.Destroy()
	if glfw.Terminate(); w.unhush != nil {
		w.unhush()
	}
}
