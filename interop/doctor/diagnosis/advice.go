package diagnosis

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/sys/remark"
)

const offload = "For NVIDIA set __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia, and for Mesa DRI_PRIME=1"

// adviser collects advice for the user, without duplicates.
type adviser struct {
	*Report
	advice []string
}

func (a *adviser) add(format string, values ...any) {
	a.advice = remark.Add(a.advice, fmt.Sprintf(format, values...))
}

// advice returns what the user can do about the problems in the report.
func (r *Report) advice() []string {
	a := &adviser{r, []string{}}
	timedOut := func(r Result) bool { return r.Outcome == Unchecked && strings.Contains(r.Detail, "no answer") }
	if timedOut(r.OpenCL.Result) || timedOut(r.Vulkan.Result) ||
		slices.ContainsFunc(r.GL, func(g GL) bool { return timedOut(g.Result) }) ||
		slices.ContainsFunc(r.allChecks(), func(c locatedCheck) bool { return timedOut(c.Result) }) {
		a.add("A step gave no answer in time. Try again with a longer --timeout; if it stays silent, that driver hangs.")
	}

	if r.Clang.Outcome == Absent || r.Clang.Outcome == Fail {
		a.add("The viewer needs clang 14 or newer to read kernels: sudo apt install clang, or set KERNELSCOPE_CLANG to its path.")
	}
	if r.Glslang.Outcome == Absent {
		a.add("To run shaders in GLSL, the viewer needs glslang: sudo apt install glslang-tools, or set KERNELSCOPE_GLSLANG to its path.")
	}

	a.onDrivers()
	for _, g := range r.GL {
		a.onGL(g)
	}
	for _, p := range r.Pairs {
		a.onPair(p)
	}

	for _, d := range r.OpenCL.Devices {
		if findCheck(d.Checks, "", "", Literal).Outcome == Fail {
			a.add("The compiler of %s misreads numbers in this locale. Run OpenCL programs with LC_NUMERIC=C; "+
				"the viewer does so by itself.", d.Name)
		}
	}
	failsInMatrix := func(c locatedCheck) bool {
		return c.Outcome == Fail && (c.Group == FormatGroup || c.Group == TargetGroup)
	}
	if slices.ContainsFunc(r.allChecks(), failsInMatrix) {
		a.add("In your own programs, avoid the targets and formats that the matrix marks FAIL. " +
			"The viewer shares only buffers and 2D RGBA textures.")
	}
	return a.advice
}

func (a *adviser) onDrivers() {
	blamed := false
	for _, d := range a.OpenCL.Drivers {
		switch d.Outcome {
		case Unchecked:
			blamed = true
			a.add("If %s does hang, update it, or set OCL_ICD_VENDORS to a folder with the .icd files other than %s.",
				d.Library, d.File)
		case Fail:
			blamed = true
			a.add("The driver %s cannot be loaded safely. "+
				"Update it, or remove %s, or set OCL_ICD_VENDORS to a folder with the other .icd files.", d.Library, d.File)
		case Absent:
			a.add("%s gives no device. If you have its hardware, install that driver again; "+
				"if not, the file is harmless.", d.File)
		default:
		}
	}

	if a.OpenCL.Loader != "" && !a.OpenCL.Layers {
		a.add("viewer watch and --emulate need a loader that knows layers. " +
			"Install ocl-icd 2.3 or later (sudo apt install ocl-icd-libopencl1), " +
			"and put its folder first in LD_LIBRARY_PATH. It finds drivers only by their .icd files.")
	}

	switch {
	case blamed:
	case a.OpenCL.Outcome == Absent:
		a.add("Install your GPU's OpenCL driver, or for the CPU: sudo apt install ocl-icd-libopencl1 pocl-opencl-icd")
	case a.OpenCL.Outcome == Fail:
		a.add("No OpenCL driver fails alone, so they clash, or a layer is to blame. " +
			"Set OCL_ICD_VENDORS to a folder with one .icd file, and unset OPENCL_LAYERS.")
	}
}

// gpuName returns the name of a GPU that OpenCL or Vulkan has found, or "" if neither has.
func (r *Report) gpuName() string {
	if i := slices.IndexFunc(r.OpenCL.Devices, func(d Device) bool { return d.GPU }); i >= 0 {
		return r.OpenCL.Devices[i].Name
	}
	if i := slices.IndexFunc(r.Vulkan.Devices, func(d VulkanDevice) bool { return d.GPU }); i >= 0 {
		return r.Vulkan.Devices[i].Name
	}
	return ""
}

func (a *adviser) onGL(g GL) {
	binding := strings.ToUpper(g.Binding)
	together := slices.ContainsFunc(a.Pairs, func(p Pair) bool { return p.Binding == g.Binding && p.Together })
	gpu := a.gpuName()
	switch {
	case g.Outcome == Unchecked && strings.Contains(g.Detail, "DISPLAY"):
		a.add("For the window, and for drivers that share only under GLX, " +
			"run this on a desktop or set DISPLAY to an X server.")
	case g.Outcome == Unchecked:
	case g.Outcome != Pass:
		a.add("%s gives no GL. Install or update your GPU's driver, or for the CPU: "+
			"sudo apt install libegl-mesa0 libglx-mesa0 libgl1-mesa-dri", binding)
	case g.Software && gpu != "":
		a.add("Under %s, GL runs on the CPU though there is a GPU, %s. "+
			"Install its GL driver, and use an X server that runs on it. %s. "+
			"In a container, NVIDIA_DRIVER_CAPABILITIES needs graphics and display.", binding, gpu, offload)
	case g.Software && slices.ContainsFunc(a.Pairs, func(p Pair) bool { return p.defaultTrial("copy").Outcome == Pass }):
		a.add("No GPU was found, and software GL shares with no OpenCL driver, so copy is the best that there can be. " +
			"To test interop code here, run it under: viewer watch --emulate -- PROGRAM")
	case !together && slices.ContainsFunc(a.OpenCL.Devices, func(d Device) bool { return d.GPU }):
		a.add("Under %s, GL runs on %s and OpenCL on %s, and only one GPU can share with itself. "+
			"Move GL there, or install OpenCL for GL's GPU. %s.",
			binding, g.Renderer, gpu, offload)
	case !together && !g.Software:
		a.add("No OpenCL driver serves %s. "+
			"Install its maker's, or for AMD and Intel mesa-opencl-icd with RUSTICL_ENABLE=radeonsi,iris.", g.Renderer)
	}
}

func (a *adviser) onPair(p Pair) {
	g := a.gl(p.Binding)
	d := a.Device(p.Device)
	share := findCheck(p.Checks, "share", "finish", Trial)
	if slices.ContainsFunc(p.Checks, func(c Check) bool { return strings.Contains(c.Detail, "process died") }) {
		a.onCrash(g, d)
	}
	if p.defaultTrial("copy").Outcome == Fail {
		a.add("Not even copying works on %s, so its driver is broken, or a layer above it. "+
			"Update it, and unset OPENCL_LAYERS.", d.Name)
	}
	for _, route := range Routes {
		if p.defaultTrial(route).Outcome != Pass && findCheck(p.Checks, route, "finish", Trial).Outcome == Pass {
			a.add("On %s, the %s route works only with --route %[2]s --sync finish.", d.Name, route)
		}
	}
	if best, _ := a.chosenPair(p.Binding); best.defaultTrial("copy").Outcome != Pass && p.defaultTrial("copy").Outcome == Pass {
		a.add("Under %s, %s works though the default device does not: use --device %d.",
			strings.ToUpper(p.Binding), d.Name, d.Number)
	}

	// The remaining advice is for a GPU that GL runs on.
	if !p.Together || g.Software {
		return
	}
	external := findCheck(p.Checks, "external", "finish", Trial)
	if external.Outcome == Absent && share.Outcome != Pass && p.Vulkan == "" &&
		slices.Contains(d.Extensions, "cl_khr_external_memory_opaque_fd") {
		a.add("The external route needs a Vulkan driver for %s: "+
			"sudo apt install libvulkan1, and your GPU's Vulkan package.", d.Name)
	}
	if share.Outcome != Pass {
		a.onSharing(p, g, d, share)
	}
}

// onSharing gives advice for a pair on which the share route does not work, although GL runs on the device.
func (a *adviser) onSharing(p Pair, g GL, d Device, share Check) {
	other := slices.IndexFunc(a.Pairs, func(q Pair) bool {
		return q.Device == p.Device && findCheck(q.Checks, "share", "finish", Trial).Outcome == Pass
	})
	wrapper := slices.IndexFunc(a.Environment, func(s string) bool {
		return strings.HasPrefix(s, "LD_") && (strings.Contains(s, "faker") || strings.Contains(s, "primus"))
	})
	switch {
	case other >= 0:
		a.add("%s shares under %s and not under %s. "+
			"A program that calls cl_khr_gl_sharing must make its GL context with %[2]s.",
			d.Name, strings.ToUpper(a.Pairs[other].Binding), strings.ToUpper(p.Binding))
	case wrapper >= 0:
		a.add("GL goes through a wrapper (%s), whose context the OpenCL driver does not know. "+
			"Run on the GPU's own X server.", a.Environment[wrapper])
	case p.Binding == "egl" && strings.Contains(g.Vendor, "NVIDIA") && a.gl("glx").Outcome != Pass:
		a.add("NVIDIA's driver takes cl_khr_gl_sharing only under GLX, which could not be tried.")
	case p.Binding == "glx" && strings.Contains(g.Vendor, "NVIDIA") && !strings.Contains(g.GLXServer, "NVIDIA"):
		a.add("GL is NVIDIA's, but the X server's GLX is from %s. "+
			"Sharing may need an X server that runs NVIDIA's driver.", g.GLXServer)
	case share.Outcome == Fail:
		a.add("Sharing is broken on %s. Update the driver, and send its maker the page from: "+
			"viewer doctor --full --html report.html", d.Name)
	}
}

// onCrash points out different copies of LLVM in one process, which is a known cause of crashes.
func (a *adviser) onCrash(g GL, d Device) {
	copies := slices.Clone(g.LLVM)
	for _, driver := range a.OpenCL.Drivers {
		copies = append(copies, driver.LLVM...)
	}
	copies = slices.Compact(slices.Sorted(slices.Values(copies)))
	if len(copies) > 1 {
		a.add("%s crashes beside GL, and the drivers load different copies of LLVM (%s), which are known to clash. "+
			"Install builds that use the same one.",
			d.Name, strings.Join(copies, ", "))
	}
}
