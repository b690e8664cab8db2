// Package compute runs OpenCL: it finds devices, builds programs and launches the steps of a plan.
//
// A [Context] is an open device. It builds a [Program] from source, and allocates the [Memory] that kernels use.
// A [Runner] launches the steps of one stage of a plan. The runner also tunes work-group sizes (tune.go), lowers images
// to plain memory on PoCL (lower.go), reads what guards have caught (guard.go), and checks kernels on request (check.go).
package compute

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/kernelscope/compute/cl"
)

const driverAdvice = "install your GPU's OpenCL driver, or for the CPU: sudo apt install ocl-icd-libopencl1 pocl-opencl-icd"

// listDevices lists every device that supports images, once.
var listDevices = sync.OnceValues(func() (devices []cl.Device, err error) {
	ensurePoCLCache()
	platforms, err := cl.Platforms()
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, driverAdvice)
	}
	for _, p := range platforms {
		for _, d := range p.Devices() {
			if d.Images {
				devices = append(devices, d)
			}
		}
	}
	switch {
	case len(platforms) == 0:
		return nil, errors.New("no OpenCL driver is installed; " + driverAdvice)
	case len(devices) == 0:
		return nil, errors.New("no OpenCL driver has a device that supports images; " + driverAdvice)
	}
	return devices, nil
})

// Devices lists the devices that match a choice, which is a number in the whole list, "cpu", "gpu", or part of the name of
// a device or a driver. An empty choice matches every device. If none matches, Devices returns an error.
func Devices(choice string) ([]cl.Device, error) {
	all, err := listDevices()
	if err != nil {
		return nil, err
	}
	if n, err := strconv.Atoi(choice); err == nil && n >= 0 && n < len(all) {
		return all[n : n+1], nil
	}

	var found []cl.Device
	var list strings.Builder
	for i, d := range all {
		if matches(d, strings.ToLower(choice)) {
			found = append(found, d)
		}
		fmt.Fprintf(&list, "\n  %d: %s (%s)", i, d.Name, d.Driver)
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("no OpenCL device matches %q; give --device a number or part of a name:%s", choice, &list)
	}
	return found, nil
}

// Number returns a device's index in the whole list. A child process sees that list in the same order.
func Number(device cl.Device) int {
	all, _ := listDevices()
	return slices.IndexFunc(all, device.Is)
}

func matches(d cl.Device, choice string) bool {
	if n, err := strconv.Atoi(choice); err == nil && n < 100 { // a small number is an index in the list, not a model number
		return false
	}
	switch choice {
	case "cpu":
		return d.CPU
	case "gpu":
		return d.GPU
	}
	return strings.Contains(strings.ToLower(d.Name+" "+d.Driver), choice)
}
