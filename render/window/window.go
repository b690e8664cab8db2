// Package window opens a GLFW window with a current GL context, and waits for its events. Its one type is [Window].
package window

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
	"example.com/kernelscope/render/glcontext"
)

// ErrNoDisplay means that there is no X server to open a window on.
var ErrNoDisplay = errors.New("no display")

// Window is an open window. It belongs to the locked thread that opened it, and only Wake is safe on other threads.
// Closing its GL context closes the window.
type Window struct {
	GL            *render.Context
	native        *glfw.Window
	size          pixel.Size // cached, because asking takes a round trip to the X server
	events        int        // the events since the last Wait that call for a redraw
	dropped       []string
	beforeKey     func()
	beforeTyping  func()
	afterShortcut bool       // no character has been typed since Tab, or since a key with Ctrl
	restoreErrors func()     // restores GLFW's error callback; nil for a hidden window
	lock          sync.Mutex // keeps Wake from calling GLFW after it has been terminated
	closed        bool
}

// Open opens a window, which stays invisible until Show. A hidden window is never shown, and serves only for its GLX context.
func Open(title string, hidden bool) (*Window, error) {
	if err := initGLFW(); err != nil {
		return nil, err
	}

	glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
	glfw.WindowHint(glfw.Visible, glfw.False)
	glfw.WindowHintString(glfw.X11ClassName, "kernelscope")
	glfw.WindowHintString(glfw.X11InstanceName, "kernelscope")
	size := pixel.Size{W: 16, H: 16}
	if !hidden {
		size = initialSize()
	}

	w := new(Window)
	var err error
	for _, version := range [][2]int{{4, 5}, {3, 3}} { // NVIDIA gives exactly the version that is asked for
		glfw.WindowHint(glfw.ContextVersionMajor, version[0])
		glfw.WindowHint(glfw.ContextVersionMinor, version[1])
		err = catchErrors(func() (err error) {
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
	native, err := glcontext.AdoptGLX(w.close)
	if err == nil {
		w.GL, err = render.NewContext(native)
	}
	if err != nil {
		w.close()
		return nil, err
	}
	if !hidden {
		glfw.SwapInterval(1)
		w.installCallbacks()
		w.restoreErrors = ignoreErrors()
	}
	return w, nil
}

func initGLFW() error {
	display := os.Getenv("DISPLAY")
	if display == "" {
		return fmt.Errorf("%w: DISPLAY is not set", ErrNoDisplay)
	}
	render.ConfigureSoftwareGL()
	err := catchErrors(func() error {
		if err := glfw.Init(); err != nil {
			return err
		}
		glfw.DefaultWindowHints() // panics if Init has failed but only logged the failure
		return nil
	})
	if err != nil {
		return fmt.Errorf("%w: cannot open DISPLAY=%s", ErrNoDisplay, display)
	}
	return nil
}

// Show puts the window on the screen.
func (w *Window) Show() { w.native.Show() }

// Size returns the framebuffer's size in pixels.
func (w *Window) Size() pixel.Size { return w.size }

// Scale returns how much larger the user wants things drawn than at 96 dots per inch.
func (w *Window) Scale() float32 { return displayScale() }

// Resize asks for another size, limited to what fits on the screen.
func (w *Window) Resize(size pixel.Size) {
	size = fitToScreen(size)
	w.native.SetSize(size.W, size.H)
	w.size.W, w.size.H = w.native.GetFramebufferSize()
}

// SetTitle changes the title.
func (w *Window) SetTitle(title string) { w.native.SetTitle(title) }

// Handle returns the native GLFWwindow.
func (w *Window) Handle() unsafe.Pointer { return w.native.Handle() }

// Swap shows what was drawn.
func (w *Window) Swap() { w.native.SwapBuffers() }

// CloseRequested reports whether the user has asked to close the window.
func (w *Window) CloseRequested() bool { return w.native.ShouldClose() }

// CancelClose withdraws the user's request to close the window.
func (w *Window) CancelClose() { w.native.SetShouldClose(false) }

func (w *Window) close() {
	w.lock.Lock()
	defer w.lock.Unlock()
	w.closed = true
	w.native.Destroy()
	glfw.Terminate()
	if w.restoreErrors != nil {
		w.restoreErrors()
	}
}
