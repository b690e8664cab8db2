package window

// typedef void (*reporter)(int, const char *);
// reporter glfwSetErrorCallback(reporter);
import "C"

import (
	"io"
	"log"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// ignoreErrors turns off GLFW's error callback until restore is called. Otherwise go-gl/glfw would panic at its next
// call over an error as harmless as an empty clipboard.
func ignoreErrors() (restore func()) {
	before := C.glfwSetErrorCallback(nil)
	return func() { C.glfwSetErrorCallback(before) }
}

// catchErrors makes a call with logging turned off, and returns as an error what go-gl/glfw would panic with.
func catchErrors(call func() error) (err error) {
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *glfw.Error:
			err = failure
		default:
			panic(failure)
		}
	}()
	return call()
}
