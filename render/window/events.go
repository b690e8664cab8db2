package window

import (
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"example.com/kernelscope/internal/image/pixel"
)

// installCallbacks sets the callbacks that count events. A user interface chains its own callbacks to these.
func (w *Window) installCallbacks() {
	n := w.native
	n.SetCursorPosCallback(func(*glfw.Window, float64, float64) { w.events = max(w.events, 1) })
	n.SetCursorEnterCallback(func(*glfw.Window, bool) { w.events++ })
	n.SetMouseButtonCallback(func(*glfw.Window, glfw.MouseButton, glfw.Action, glfw.ModifierKey) { w.events++ })
	n.SetScrollCallback(func(*glfw.Window, float64, float64) { w.events++ })
	n.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, held glfw.ModifierKey) {
		modifier := key >= glfw.KeyLeftShift && key <= glfw.KeyRightSuper
		w.events++
		if w.beforeKey != nil && (modifier || key >= glfw.KeyEscape && action == glfw.Press) {
			w.beforeKey()
		}
		if action == glfw.Press {
			w.noteKeyPress(key, held)
		}
	})
	n.SetCharCallback(func(*glfw.Window, rune) { w.events++ })
	n.SetFocusCallback(func(*glfw.Window, bool) { w.events++ })
	n.SetFramebufferSizeCallback(func(_ *glfw.Window, width, height int) {
		w.events++
		w.size = pixel.Size{W: width, H: height}
	})
	n.SetDropCallback(func(_ *glfw.Window, paths []string) {
		w.events++
		w.dropped = append(w.dropped, paths...)
	})
	n.SetRefreshCallback(func(*glfw.Window) { w.events++ })
}

func (w *Window) noteKeyPress(key glfw.Key, held glfw.ModifierKey) {
	switch {
	case key == glfw.KeyTab || held&glfw.ModControl != 0:
		w.afterShortcut = true
	case w.afterShortcut && key < glfw.KeyEscape && w.beforeTyping != nil:
		w.afterShortcut = false
		w.beforeTyping()
	}
}

// BeforeControlKey sets a function to call before the user interface sees any event of a modifier key, or the press of
// a key that types no character.
func (w *Window) BeforeControlKey(call func()) { w.beforeKey = call }

// BeforeTypingAfterShortcut sets a function to call before the user interface sees the first character after Tab, or after a key
// with Ctrl.
func (w *Window) BeforeTypingAfterShortcut(call func()) { w.beforeTyping = call }

// Wait sleeps until an event, a call of Wake, or the timeout. A negative timeout means no limit.
// It returns the number of events that call for a redraw.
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

// Wake ends a Wait. It is safe on any goroutine.
func (w *Window) Wake() {
	w.lock.Lock()
	defer w.lock.Unlock()
	if !w.closed {
		glfw.PostEmptyEvent()
	}
}

// TakeDroppedFiles returns the files that have been dropped on the window since the last call.
func (w *Window) TakeDroppedFiles() (paths []string) {
	paths = w.dropped
	w.dropped = nil
	return paths
}
