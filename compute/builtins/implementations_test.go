package builtins_test

import (
	"regexp"
	"strings"
	"testing"

	"example.com/kernelscope/kernels"
)

// implementation is one of the ways in which a built-in can run.
type implementation struct {
	name     string
	text     string // Empty means the built-in as it is.
	lowering string // The value of KERNELSCOPE_LOWER.
	forCPU   bool   // The built-in's kernel for a CPU runs, if it has one.
}

var variantAnnotation = regexp.MustCompile(`@prefer \w+|@shortcut \w+ \w+ \S+ \S+`)

// implementationsOf returns the device's own implementation of a built-in, on a CPU also the implementation for a GPU,
// and the plain kernels that a device with small work-groups gets.
func implementationsOf(t *testing.T, kernel string) []implementation {
	const asGPU = "#undef KERNELSCOPE_CPU\n"
	onCPU := !device(t).Device.GPU
	text, _ := kernels.Source(kernel)
	ways := []implementation{{name: "own", lowering: "off", forCPU: onCPU}}
	if onCPU && strings.Contains(text, "KERNELSCOPE_CPU") {
		ways = append(ways,
			implementation{name: "lowered", lowering: "always", forCPU: true},
			implementation{name: "GPU's", text: asGPU + text, lowering: "off"})
	}
	if plain := variantAnnotation.ReplaceAllString(text, ""); plain != text {
		ways = append(ways, implementation{name: "plain", text: asGPU + plain, lowering: "off"})
	}
	return ways
}

// eachImplementation runs a test on each implementation of a built-in, but not lowered.
func eachImplementation(t *testing.T, kernel string, test func(t *testing.T, j job)) {
	for _, way := range implementationsOf(t, kernel) {
		if way.lowering == "off" {
			t.Run(way.name, func(t *testing.T) { test(t, job{kernel: kernel, text: way.text}) })
		}
	}
}

// roundingOfBytes returns the largest error of writing a float as 8 bits. OpenCL allows a device 0.6 of a level, and
// NVIDIA's GPUs use some of that room.
func roundingOfBytes(t *testing.T) float64 {
	if device(t).Device.GPU {
		return 0.6 / 255
	}
	return 0.5 / 255
}

// roundingOfDivision returns the largest relative error of premultiplying and dividing again. OpenCL allows a division
// 2.5 units in the last place, and a CPU uses half a unit.
func roundingOfDivision(t *testing.T) float64 {
	if device(t).Device.GPU {
		return 3 * 0x1p-23
	}
	return 1e-7
}
