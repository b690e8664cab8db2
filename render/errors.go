package render

import (
	"fmt"
	"slices"

	"github.com/go-gl/gl/v4.5-core/gl"
)

var errorNames = map[uint32]string{
	gl.INVALID_ENUM: "GL_INVALID_ENUM", gl.INVALID_VALUE: "GL_INVALID_VALUE", gl.INVALID_OPERATION: "GL_INVALID_OPERATION",
	gl.OUT_OF_MEMORY: "GL_OUT_OF_MEMORY", gl.INVALID_FRAMEBUFFER_OPERATION: "GL_INVALID_FRAMEBUFFER_OPERATION", gl.CONTEXT_LOST: "GL_CONTEXT_LOST",
	gl.STACK_OVERFLOW: "GL_STACK_OVERFLOW", gl.STACK_UNDERFLOW: "GL_STACK_UNDERFLOW",
}

// check returns GL's pending errors as a failure of the operation. It clears them all, so that none is blamed on the
// next operation.
func check(operation string) error {
	codes := takeErrors()
	switch {
	case codes == nil:
		return nil
	case slices.Contains(codes, gl.OUT_OF_MEMORY):
		return fmt.Errorf("GL failed to %s: GL_OUT_OF_MEMORY (%#x): the device is out of memory", operation, gl.OUT_OF_MEMORY)
	default:
		return fmt.Errorf("GL failed to %s: %s (%#x)", operation, errorNames[codes[0]], codes[0])
	}
}

// takeErrors returns and clears GL's error flags. A driver may keep one flag for each code.
func takeErrors() (codes []uint32) {
	for range len(errorNames) { // a lost context may repeat its error for ever
		code := gl.GetError()
		if code == gl.NO_ERROR {
			break
		}
		codes = append(codes, code)
	}
	return codes
}

// restoreErrors sets error flags again. The only way to do that is to make calls that fail, and so have no other effect.
func restoreErrors(codes []uint32) {
	for _, code := range codes {
		switch code {
		case gl.INVALID_ENUM:
			gl.Enable(0)
		case gl.INVALID_VALUE:
			gl.PixelStorei(gl.PACK_ROW_LENGTH, -1)
		case gl.INVALID_OPERATION:
			gl.UnmapNamedBuffer(0)
		}
	}
}
