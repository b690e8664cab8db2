package window

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"example.com/kernelscope/internal/image/pixel"
)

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
