package window

import (
	"errors"

	"github.com/go-gl/glfw/v3.3/glfw"

	"example.com/kernelscope/render"
)

// sharedContext is the context of a window that is never shown, since GLFW makes no context without a window.
type sharedContext struct{ hidden *glfw.Window }

func (c sharedContext) MakeCurrent() { c.hidden.MakeContextCurrent() }
func (c sharedContext) Detach()      { glfw.DetachCurrentContext() }
func (c sharedContext) Destroy()     { c.hidden.Destroy() }

// NewThread starts a thread whose GL context shares its objects with the window's. The thread must be closed before the window.
func (w *Window) NewThread() (*render.SharedContextThread, error) {
	// The other hints are still those with which Open has succeeded.
	glfw.WindowHintString(glfw.X11ClassName, "shared-context")
	glfw.WindowHintString(glfw.X11InstanceName, "shared-context")

	hidden, _ := glfw.CreateWindow(16, 16, "", nil, w.native) // The error is always nil while ignoreErrors is in effect.
	if hidden == nil {
		return nil, errors.New("the display gives no second GL context for shaders; try --shaders opencl")
	}
	return render.NewThread(sharedContext{hidden}), nil
}
