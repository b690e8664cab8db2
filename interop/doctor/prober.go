package doctor

import (
	"fmt"
	"strconv"
	"time"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/interop/doctor/diagnosis"
	"example.com/kernelscope/interop/internal/rawroute"
	"example.com/kernelscope/render"
)

// prober is what a child's probes work with. Its methods are the probes.
type prober struct {
	*rawroute.Connection
	together bool // GL runs on the device
}

// open opens what the suite needs: the device, GL and the route. It returns a pair only for the route suite.
func (r suiteRequest) open() (p prober, pair *diagnosis.Pair, err error) {
	var gl *render.Context
	if r.Suite != driverSuite {
		// An X server resets when its last client leaves, and another child may just have left, so try a few times.
		for range 5 {
			gl, err = openGL(r.Binding)
			if err == nil {
				break
			}
			time.Sleep(200 * time.Millisecond)
		}
		if err != nil {
			return p, nil, err
		}
	}

	devices, err := compute.Devices(strconv.Itoa(r.Device))
	if err != nil {
		return p, nil, err
	}
	p.Connection = &rawroute.Connection{GL: gl, Device: devices[0]}

	switch r.Suite {
	case routeSuite:
		pair = new(diagnosis.Pair)
		pair.Together, pair.Evidence = p.runsGL()
		chosen, _, _ := interop.Pick(gl, r.Choice)
		p.together = pair.Together
		pair.Chosen = chosen.Is(p.Device)
	case matrixSuite, timingSuite:
		err = p.Connect(r.Route, r.Sync)
	default:
	}
	return p, pair, err
}

// runsGL reports whether GL runs on the device, and how that is known.
func (p prober) runsGL() (together bool, evidence string) {
	d := p.Device
	gl := p.GL
	known := uuid(d.UUID) != "" && uuid(gl.UUID) != ""
	switch {
	case gl.Software() && d.CPU:
		return true, "both run on the CPU"
	case gl.Software():
		return false, "GL runs on the CPU"
	case d.CPU:
		return false, "it is the CPU"
	case known && d.UUID == gl.UUID:
		return true, "they have the same UUID"
	}
	if runs, err := d.RunsGL(interop.Sharing(gl)); runs && err == nil && !p.Emulated() {
		return true, "clGetGLContextInfoKHR says so"
	}
	if known {
		return false, "their UUIDs differ"
	}
	if interop.SameVendor(d, gl) {
		return true, "probably, since it is a GPU of GL's maker"
	}
	return false, fmt.Sprintf("nothing ties it to %s", gl.Renderer)
}
