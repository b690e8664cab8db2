package doctor

import (
	"runtime"
	"slices"
	"sync"

	"example.com/kernelscope/interop"
	"example.com/kernelscope/interop/doctor/diagnosis"
	"example.com/kernelscope/render"
)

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
	report := s.report
	for _, g := range report.GL {
		for _, d := range report.OpenCL.Devices {
			if g.Outcome == diagnosis.Pass && slices.Contains(s.wanted, d.Number) {
				report.Pairs = append(report.Pairs, diagnosis.Pair{
					Binding:  g.Binding,
					Device:   d.ID,
					Evidence: "could not check",
					Vulkan:   vulkanOf(g, report.Vulkan),
				})
			}
		}
	}

	var tasks []suiteTask
	for i := range report.Pairs {
		for _, route := range diagnosis.Routes {
			tasks = append(tasks, s.newTask(&report.Pairs[i], routeSuite, route, ""))
		}
		tasks[len(tasks)-1].pair = &report.Pairs[i]
	}
	for i, d := range report.OpenCL.Devices {
		if (s.Full || report.OpenCL.DecimalComma) && slices.Contains(s.wanted, d.Number) {
			request := suiteRequest{Suite: driverSuite, Device: d.Number}
			tasks = append(tasks, suiteTask{suiteRequest: request, checks: &report.OpenCL.Devices[i].Checks})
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
				task := s.newTask(&s.report.Pairs[i], matrixSuite, c.Route, c.Sync)
				matrices = append(matrices, task)
				total += len(task.probes()) + 1 // the timing is one more step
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
	for i, task := range tasks {
		slots <- struct{}{}
		running.Go(func() {
			found[i] = s.runSuite(task, step)
			<-slots
		})
	}
	running.Wait()
	for i, task := range tasks {
		*task.checks = append(*task.checks, found[i]...)
	}
}
