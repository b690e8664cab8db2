// Package doctor finds out what shares on this machine, and why not. Every call to a driver is made in a child process.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/interop"
	"example.com/kernelscope/interop/doctor/diagnosis"
	"example.com/kernelscope/render"
)

// Job is one examination.
type Job struct {
	Full     bool
	Emulate  bool
	Device   string                // as compute.Devices takes it; empty for all
	Patience time.Duration         // for each step of a child
	Progress func(done, total int) // of the matrix, one call at a time; may be nil
}

// openGL makes a context that shows nothing. Only a child has it.
var openGL func(render.Binding) (*render.Context, error)

// Serve does a child's work and exits if this process was started for that; otherwise it returns.
func Serve(open func(render.Binding) (*render.Context, error)) {
	openGL = open
	glSurvey.Serve()
	openCLSurvey.Serve()
	vulkanSurvey.Serve()
	exam.Serve()
}

// visit is a job under way.
type visit struct {
	Job
	ctx    context.Context
	report *diagnosis.Report
	env    []string // that hides the drivers which cannot be loaded
	wanted []int    // the devices' numbers
}

// Run examines the machine. What is wrong with that is in the report; an error is a mistake in the job.
func Run(ctx context.Context, job Job) (*diagnosis.Report, error) {
	if err := (interop.Options{Emulate: job.Emulate}).Prepare(); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "kernelscope-doctor-")
	if err != nil {
		return nil, fmt.Errorf("%w; set TMPDIR to a folder that can be written", err)
	}
	defer os.RemoveAll(scratch)
	r := &diagnosis.Report{
		Version: diagnosis.Version, Time: time.Now().Truncate(time.Second), System: system(), Full: job.Full,
		Environment: environment(), GL: make([]diagnosis.GL, 2), Pairs: []diagnosis.Pair{},
	}
	v := &visit{Job: job, ctx: ctx, report: r}
	var surveys sync.WaitGroup
	for i, binding := range []render.Binding{render.GLX, render.EGL} {
		surveys.Go(func() { r.GL[i] = v.surveyGL(binding) })
	}
	surveys.Go(func() { r.Vulkan = v.surveyVulkan() })
	err = v.surveyOpenCL(scratch)
	surveys.Wait()
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	if job.Emulate && len(r.OpenCL.Devices) > 0 && !slices.ContainsFunc(r.OpenCL.Devices, func(d diagnosis.Device) bool { return d.Emulated }) {
		return nil, errors.New("the OpenCL loader did not load the emulation; it needs ocl-icd 2.3 or later: sudo apt install ocl-icd-libopencl1")
	}
	v.tryRoutes()
	if job.Full {
		v.proveMatrix()
	}
	r.Conclude()
	return r, ctx.Err()
}

// errand is an order and where its checks go.
type errand struct {
	order
	pair   *diagnosis.Pair // to be told whether its two belong together; may be nil
	checks *[]diagnosis.Check
}

func (v *visit) errand(p *diagnosis.Pair, s suite, route, sync string) errand {
	device := v.report.Device(p.Device).Number
	return errand{order: order{s, render.Binding(p.Binding), device, v.Device, interop.Route(route), interop.Sync(sync), 0}, checks: &p.Checks}
}

func (v *visit) tryRoutes() {
	r := v.report
	for _, g := range r.GL {
		for _, d := range r.OpenCL.Devices {
			if g.Outcome == diagnosis.Pass && slices.Contains(v.wanted, d.Number) {
				r.Pairs = append(r.Pairs, diagnosis.Pair{Binding: g.Binding, Device: d.ID, Evidence: "could not check", Vulkan: vulkanOf(g, r.Vulkan)})
			}
		}
	}
	var errands []errand
	for i := range r.Pairs {
		for _, route := range diagnosis.Routes {
			errands = append(errands, v.errand(&r.Pairs[i], routeSuite, route, ""))
		}
		errands[len(errands)-1].pair = &r.Pairs[i]
	}
	for i, d := range r.OpenCL.Devices {
		if (v.Full || r.OpenCL.DecimalComma) && slices.Contains(v.wanted, d.Number) {
			errands = append(errands, errand{order: order{Suite: driverSuite, Device: d.Number}, checks: &r.OpenCL.Devices[i].Checks})
		}
	}
	v.runAll(errands, max(runtime.NumCPU(), 2), func() {})
}

func vulkanOf(g diagnosis.GL, all diagnosis.Vulkan) string {
	if i := slices.IndexFunc(all.Devices, func(d diagnosis.VulkanDevice) bool { return d.UUID == g.UUID && g.UUID != "" || g.Software && !d.GPU }); i >= 0 {
		return all.Devices[i].Name
	}
	return ""
}

// proveMatrix takes each mode that has passed its trial further. The times are taken last, while nothing else runs.
func (v *visit) proveMatrix() {
	var matrices, timings []errand
	total := 0
	done := 0
	for i, p := range v.report.Pairs {
		for _, c := range p.Checks {
			if c.Outcome == diagnosis.Pass {
				e := v.errand(&v.report.Pairs[i], matrixSuite, c.Route, c.Sync)
				matrices = append(matrices, e)
				total = total + len(e.probes()) + 1
				timings = append(timings, v.errand(&v.report.Pairs[i], timingSuite, c.Route, c.Sync))
			}
		}
	}
	var lock sync.Mutex
	step := func() {
		lock.Lock()
		defer lock.Unlock()
		done++
		if v.Progress != nil {
			v.Progress(done, total)
		}
	}
	v.runAll(matrices, min(runtime.NumCPU(), 4), step)
	v.runAll(timings, 1, step)
}

func (v *visit) runAll(errands []errand, atOnce int, step func()) {
	var running sync.WaitGroup
	places := make(chan struct{}, atOnce)
	found := make([][]diagnosis.Check, len(errands))
	for i, e := range errands {
		places <- struct{}{}
		running.Go(func() {
			found[i] = v.examine(e, step)
			<-places
		})
	}
	running.Wait()
	for i, e := range errands {
		*e.checks = append(*e.checks, found[i]...)
	}
}

func system() string {
	var u unix.Utsname
	_ = unix.Uname(&u)
	name := unix.ByteSliceToString(u.Sysname[:]) + " " + unix.ByteSliceToString(u.Release[:]) + " " + unix.ByteSliceToString(u.Machine[:])
	release, _ := os.ReadFile("/etc/os-release")
	for line := range strings.Lines(string(release)) {
		if quoted, ok := strings.CutPrefix(strings.TrimSpace(line), "PRETTY_NAME="); ok {
			pretty, _ := strconv.Unquote(quoted)
			return cmp.Or(pretty, quoted) + ", " + name
		}
	}
	return name
}

var steering = []string{
	"DISPLAY=", "WAYLAND_DISPLAY=", "LD_PRELOAD=", "LD_LIBRARY_PATH=", "LC_ALL=", "LC_NUMERIC=", "DRI_PRIME=", "CUDA_VISIBLE_DEVICES=",
	"NVIDIA_DRIVER_CAPABILITIES=", "RUSTICL_ENABLE=", "GALLIUM_DRIVER=", "VK_DRIVER_FILES=", "VK_ICD_FILENAMES=",
	"OCL_ICD_", "OPENCL_", "LIBGL_", "MESA_", "__GLX_", "__EGL_", "__NV_",
}

func environment() []string {
	settings := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasSuffix(setting, "=") || !slices.ContainsFunc(steering, func(prefix string) bool { return strings.HasPrefix(setting, prefix) })
	})
	slices.Sort(settings)
	return settings
}
