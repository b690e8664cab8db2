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
	"slices"
	"sync"
	"time"

	"example.com/kernelscope/interop"
	"example.com/kernelscope/interop/doctor/diagnosis"
	"example.com/kernelscope/render"
)

// Job describes one run of the doctor.
type Job struct {
	Full     bool                  // also check every target, format and sync mode, and time each route
	Emulate  bool                  // use the emulation layer in place of the driver's sharing
	Device   string                // in the form that compute.Devices takes; empty for all devices
	Timeout  time.Duration         // the limit for each step of a child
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
		Glslang:     surveyGlslang(),
		GL:          make([]diagnosis.GL, 2),
		Pairs:       []diagnosis.Pair{},
	}
	s := &session{Job: job, ctx: ctx, report: r}

	var surveys sync.WaitGroup
	for i, binding := range []render.Binding{render.GLX, render.EGL} {
		surveys.Go(func() { r.GL[i] = s.surveyGL(binding) })
	}
	surveys.Go(func() { r.Vulkan = s.surveyVulkan() })
	surveys.Go(func() { r.Clang = s.surveyClang() })
	err = s.surveyOpenCL(scratch)
	surveys.Wait()
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}

	emulated := slices.ContainsFunc(r.OpenCL.Devices, func(d diagnosis.Device) bool { return d.Emulated })
	if job.Emulate && len(r.OpenCL.Devices) > 0 && !emulated {
		return nil, errors.New("the OpenCL loader did not load the emulation; it needs ocl-icd 2.3 or later: " +
			"sudo apt install ocl-icd-libopencl1")
	}

	s.tryRoutes()
	if job.Full {
		s.runMatrix()
	}
	r.Conclude()
	return r, ctx.Err()
}
