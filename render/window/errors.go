package window

// typedef void (*reporter)(int, const char *);
// reporter glfwSetErrorCallback(reporter);
import "C"

import (
	"io"
	"log"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// hush stops go-gl/glfw from panicking at its next call over such trifles as an empty clipboard, until the returned function is called.
func hush() (restore func()) {
	before := C.glfwSetErrorCallback(nil)
	return func() { C.glfwSetErrorCallback(before) }
}

// quietly turns into errors what go-gl/glfw would log or panic with.
func quietly(call func() error) (err error) {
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
