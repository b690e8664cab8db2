package window

import (
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"example.com/kernelscope/internal/image/pixel"
)

// countEvents sets the callbacks that a user interface will chain its own to.
func (w *Window) countEvents() {
	n := w.native
	n.SetCursorPosCallback(func(*glfw.Window, float64, float64) { w.events = max(w.events, 1) })
	n.SetCursorEnterCallback(func(*glfw.Window, bool) { w.events++ })
	n.SetMouseButtonCallback(func(*glfw.Window, glfw.MouseButton, glfw.Action, glfw.ModifierKey) { w.events++ })
	n.SetScrollCallback(func(*glfw.Window, float64, float64) { w.events++ })
	n.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		modifier := key >= glfw.KeyLeftShift && key <= glfw.KeyRightSuper
		w.events++
		if w.beforeKey != nil && (modifier || key >= glfw.KeyEscape && action == glfw.Press) {
			w.beforeKey()
		}
	})
	n.SetCharCallback(func(*glfw.Window, rune) { w.events++ })
	n.SetFocusCallback(func(*glfw.Window, bool) { w.events++ })
	n.SetFramebufferSizeCallback(func(_ *glfw.Window, width, height int) {
		w.events = w.events + 1
		w.size = pixel.Size{W: width, H: height}
	})
	n.SetDropCallback(func(_ *glfw.Window, paths []string) {
		w.events = w.events + 1
		w.dropped = append(w.dropped, paths...)
	})
	n.SetRefreshCallback(func(*glfw.Window) { w.events++ })
}

// BeforeControlKey has call run before the interface hears of a modifier, or of the press of a key that types nothing.
func (w *Window) BeforeControlKey(call func()) { w.beforeKey = call }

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
	events = w.events
	w.events = 0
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

// Dropped returns the files that have been dropped on the window since the last call.
func (w *Window) Dropped() (paths []string) {
	paths = w.dropped
	w.dropped = nil
	return paths
}
