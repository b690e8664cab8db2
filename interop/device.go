package interop

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/render"
)

// Pick chooses among the devices that match the user's choice, and says why. It takes the device that GL runs on if
// there is one, and otherwise the best.
func Pick(gl *render.Context, choice string) (device cl.Device, reason string, err error) {
	devices, err := compute.Devices(choice)
	if err != nil {
		return device, "", err
	}

	unemulated := func(d cl.Device) bool { return d.HasExtension("cl_khr_gl_sharing") && !isEmulated(d) }
	for _, rule := range []struct {
		fits   func(cl.Device) bool
		reason string
	}{
		{func(d cl.Device) bool { return d.UUID == gl.UUID && d.UUID != [16]byte{} }, "GL runs on it (same UUID)"},
		{func(d cl.Device) bool { return unemulated(d) && runsGL(d, gl) }, "GL runs on it (says clGetGLContextInfoKHR)"},
		{func(d cl.Device) bool { return d.GPU && !gl.Software() && sameVendor(d.Vendor, gl.Vendor) }, "it is a GPU of GL's maker"},
		{func(d cl.Device) bool { return d.GPU }, "it is the first GPU; GL runs elsewhere"},
		{func(cl.Device) bool { return gl.Software() }, "GL runs on the CPU too, and OpenCL has no GPU"},
	} {
		if i := slices.IndexFunc(devices, rule.fits); i >= 0 {
			device = devices[i]
			reason = rule.reason
			break
		}
	}

	if reason == "" {
		device = devices[0]
		reason = fmt.Sprintf("no OpenCL driver is installed for %s", gl.Renderer)
	}
	if choice != "" {
		reason = fmt.Sprintf("it matches --device %s", choice)
	}
	return device, "this device: " + reason, nil
}

func runsGL(d cl.Device, gl *render.Context) bool {
	ok, err := d.RunsGL(Sharing(gl))
	return ok && err == nil
}

// sameVendor reports whether two vendor strings name the same company.
func sameVendor(a, b string) bool {
	maker := func(vendor string) string {
		vendor = strings.ToLower(vendor)
		if strings.HasPrefix(vendor, "advanced micro") || strings.HasPrefix(vendor, "ati ") {
			return "amd"
		}
		word, _, _ := strings.Cut(strings.ReplaceAll(vendor, "(", " "), " ")
		return word
	}
	return maker(a) == maker(b)
}
