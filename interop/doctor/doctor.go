// Package doctor finds out which ways of sharing between GL and OpenCL work on this machine, and why the others do not.
//
// [Run] carries out a [Job] and returns a diagnosis.Report. It first surveys what GL, OpenCL and Vulkan offer, and then
// runs suites of probes on each pair of a GL binding and an OpenCL device. Drivers crash and hang, so every call to a
// driver is made in a child process, which enters through [Serve].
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

// Job describes one run of the doctor.
type Job struct {
	Full     bool                  // also check every target, format and sync mode, and time each route
	Emulate  bool                  // use the emulation layer in place of the driver's sharing
	Device   string                // in the form that compute.Devices takes; empty for all devices
	Patience time.Duration         // the limit for each step of a child
	Progress func(done, total int) // reports on the full matrix, one call at a time; may be nil
}

// openGL makes a GL context without a visible window. It is used only in child processes.
var openGL func(render.Binding) (*render.Context, error)

// Serve does a child's work and exits, if this process was started as a child of the doctor. Otherwise it returns.
func Serve(open func(render.Binding) (*render.Context, error)) {
	openGL = open
	glSurvey.Serve()
	openCLSurvey.Serve()
	vulkanSurvey.Serve()
	suiteJob.Serve()
}

// session is the state of a running Job.
type session struct {
	Job
	ctx    context.Context
	report *diagnosis.Report
	env    []string // settings for the children, which hide the drivers that cannot be loaded
	wanted []int    // the numbers of the devices to check
}

// Run examines the machine. Problems with the machine go into the report; an error means a mistake in the job.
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
		Version:     diagnosis.Version,
		Time:        time.Now().Truncate(time.Second),
		System:      systemName(),
		Full:        job.Full,
		Environment: driverEnvironment(),
		GL:          make([]diagnosis.GL, 2),
		Pairs:       []diagnosis.Pair{},
	}
	v := &session{Job: job, ctx: ctx, report: r}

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

	emulated := slices.ContainsFunc(r.OpenCL.Devices, func(d diagnosis.Device) bool { return d.Emulated })
	if job.Emulate && len(r.OpenCL.Devices) > 0 && !emulated {
		return nil, errors.New("the OpenCL loader did not load the emulation; it needs ocl-icd 2.3 or later: sudo apt install ocl-icd-libopencl1")
	}

	v.tryRoutes()
	if job.Full {
		v.runMatrix()
	}
	r.Conclude()
	return r, ctx.Err()
}

// suiteTask is a request for a child, together with the places in the report where the results go.
type suiteTask struct {
	suiteRequest
	pair   *diagnosis.Pair // if not nil, it receives whether GL runs on the device
	checks *[]diagnosis.Check
}

func (s *session) newTask(p *diagnosis.Pair, which suite, route, sync string) suiteTask {
	request := suiteRequest{
		Suite:   which,
		Binding: render.Binding(p.Binding),
		Device:  s.report.Device(p.Device).Number,
		Choice:  s.Device,
		Route:   interop.Route(route),
		Sync:    interop.Sync(sync),
	}
	return suiteTask{suiteRequest: request, checks: &p.Checks}
}

// tryRoutes pairs each working GL binding with each wanted device, and tries every route on each pair. It also runs
// the checks that need no GL.
func (s *session) tryRoutes() {
	r := s.report
	for _, g := range r.GL {
		for _, d := range r.OpenCL.Devices {
			if g.Outcome == diagnosis.Pass && slices.Contains(s.wanted, d.Number) {
				pair := diagnosis.Pair{Binding: g.Binding, Device: d.ID, Evidence: "could not check", Vulkan: vulkanOf(g, r.Vulkan)}
				r.Pairs = append(r.Pairs, pair)
			}
		}
	}

	var tasks []suiteTask
	for i := range r.Pairs {
		for _, route := range diagnosis.Routes {
			tasks = append(tasks, s.newTask(&r.Pairs[i], routeSuite, route, ""))
		}
		tasks[len(tasks)-1].pair = &r.Pairs[i]
	}
	for i, d := range r.OpenCL.Devices {
		if (s.Full || r.OpenCL.DecimalComma) && slices.Contains(s.wanted, d.Number) {
			request := suiteRequest{Suite: driverSuite, Device: d.Number}
			tasks = append(tasks, suiteTask{suiteRequest: request, checks: &r.OpenCL.Devices[i].Checks})
		}
	}
	s.runAll(tasks, max(runtime.NumCPU(), 2), func() {})
}

// vulkanOf returns the name of the Vulkan device that GL runs on, or "" if there is none.
func vulkanOf(g diagnosis.GL, all diagnosis.Vulkan) string {
	for _, d := range all.Devices {
		if d.UUID == g.UUID && g.UUID != "" || g.Software && !d.GPU {
			return d.Name
		}
	}
	return ""
}

// runMatrix runs the full suite on each route and sync mode that has passed its trial. The timings come last, while
// nothing else is running.
func (s *session) runMatrix() {
	var matrices, timings []suiteTask
	total := 0
	done := 0
	for i, p := range s.report.Pairs {
		for _, c := range p.Checks {
			if c.Outcome == diagnosis.Pass {
				e := s.newTask(&s.report.Pairs[i], matrixSuite, c.Route, c.Sync)
				matrices = append(matrices, e)
				total += len(e.probes()) + 1 // the timing is one more step
				timings = append(timings, s.newTask(&s.report.Pairs[i], timingSuite, c.Route, c.Sync))
			}
		}
	}

	var lock sync.Mutex
	step := func() {
		lock.Lock()
		defer lock.Unlock()
		done++
		if s.Progress != nil {
			s.Progress(done, total)
		}
	}
	s.runAll(matrices, min(runtime.NumCPU(), 4), step)
	s.runAll(timings, 1, step)
}

// runAll runs up to atOnce tasks at a time, and adds their checks to the report in the order of the tasks.
func (s *session) runAll(tasks []suiteTask, atOnce int, step func()) {
	var running sync.WaitGroup
	slots := make(chan struct{}, atOnce)
	found := make([][]diagnosis.Check, len(tasks))
	for i, e := range tasks {
		slots <- struct{}{}
		running.Go(func() {
			found[i] = s.runSuite(e, step)
			<-slots
		})
	}
	running.Wait()
	for i, e := range tasks {
		*e.checks = append(*e.checks, found[i]...)
	}
}

// systemName returns the distribution, the kernel and the architecture.
func systemName() string {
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

// driverSettings has the prefixes of the environment entries that affect drivers.
var driverSettings = []string{
	"DISPLAY=", "WAYLAND_DISPLAY=", "LD_PRELOAD=", "LD_LIBRARY_PATH=", "LC_ALL=", "LC_NUMERIC=", "DRI_PRIME=", "CUDA_VISIBLE_DEVICES=",
	"NVIDIA_DRIVER_CAPABILITIES=", "RUSTICL_ENABLE=", "GALLIUM_DRIVER=", "VK_DRIVER_FILES=", "VK_ICD_FILENAMES=",
	"OCL_ICD_", "OPENCL_", "LIBGL_", "MESA_", "__GLX_", "__EGL_", "__NV_",
}

// driverEnvironment returns the entries of the environment that affect drivers and are not empty.
func driverEnvironment() []string {
	settings := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		relevant := slices.ContainsFunc(driverSettings, func(prefix string) bool { return strings.HasPrefix(setting, prefix) })
		return !relevant || strings.HasSuffix(setting, "=")
	})
	slices.Sort(settings)
	return settings
}
