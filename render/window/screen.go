package window

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"example.com/kernelscope/internal/image/pixel"
)

// initialSize returns 1440x840 at the display's scale, limited to what fits on the screen.
func initialSize() pixel.Size {
	scale := displayScale()
	return fitToScreen(pixel.Size{W: int(1440 * scale), H: int(840 * scale)})
}

// fitToScreen limits a size to the primary monitor's work area, but never to less than minSize.
func fitToScreen(size pixel.Size) pixel.Size {
	if monitor := glfw.GetPrimaryMonitor(); monitor != nil {
		_, _, w, h := monitor.GetWorkarea()
		size = pixel.Size{W: min(size.W, w), H: min(size.H, h)}
	}
	return pixel.Size{W: max(size.W, minSize.W), H: max(size.H, minSize.H)}
}

var minSize = pixel.Size{W: 320, H: 240}

// displayScale returns the desktop's scale, or 2 on a 4K screen whose desktop does not set a scale.
func displayScale() float32 {
	monitor := glfw.GetPrimaryMonitor()
	if monitor == nil {
		return 1
	}
	scale, _ := monitor.GetContentScale()
	_, _, _, height := monitor.GetWorkarea()
	if scale == 1 && height >= 2000 {
		return 2
	}
	return scale
}
