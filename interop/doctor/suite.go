package doctor

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/interop/doctor/diagnosis"
	"example.com/kernelscope/interop/internal/rawroute"
	"example.com/kernelscope/render"
)

// When a child crashes or hangs, its current check is lost and a new child takes up the remaining checks. Each loss
// has a cost, and a suite is given up once the costs reach the budget.
const (
	crashCost  = 1
	hangCost   = 5
	lossBudget = 10
)

// suiteRequest asks a child to run the probes of one suite.
type suiteRequest struct {
	Suite   suite
	Binding render.Binding
	Device  int    // the device's number
	Choice  string // the user's choice of device
	Route   interop.Route
	Sync    interop.Sync
	From    int // the index of the first probe to run
}

// suiteReply is one message from a child. The first has the Pair, or the Refusal if GL or the device cannot be opened.
// Each later message has one Check.
type suiteReply struct {
	Pair    *diagnosis.Pair
	Refusal string
	Check   *diagnosis.Check
}

// runSuite returns a check for every probe of the task, and calls step after each. It starts a new child whenever the
// current child is lost.
func (s *session) runSuite(e suiteTask, step func()) (checks []diagnosis.Check) {
	probes := e.probes()
	skip := func(r diagnosis.Result) {
		c := probes[len(checks)].Check
		c.Result = r
		checks = append(checks, c)
		step()
	}

	var stop string // why the remaining probes cannot be run
	for cost := 0; len(checks) < len(probes) && stop == ""; {
		opened := false
		e.From = len(checks)
		err := suiteJob.Stream(s.ctx, e.suiteRequest, s.env, s.Patience, func(a suiteReply) {
			stop = a.Refusal
			switch {
			case a.Check != nil:
				checks = append(checks, *a.Check)
				step()
			case a.Pair != nil && e.pair != nil:
				e.pair.Together = a.Pair.Together
				e.pair.Evidence = a.Pair.Evidence
				e.pair.Chosen = a.Pair.Chosen
			}
			opened = true
		})

		lost := lostChildResult(err)
		switch {
		case len(checks) == len(probes) || stop != "":
		case !opened || s.ctx.Err() != nil:
			stop = "while GL and the device were being opened, " + lost.Detail
		default:
			cost += crashCost
			if errors.Is(err, child.ErrNoReply) {
				cost += hangCost - crashCost
			}
			skip(lost)
			if cost >= lossBudget {
				stop = "the driver has crashed or hung too often"
			}
		}
	}

	for len(checks) < len(probes) {
		skip(diagnosis.Result{Outcome: diagnosis.Unchecked, Detail: stop})
	}
	return checks
}

var suiteJob = child.Job[suiteRequest, suiteReply]{Name: "doctor's exam", Do: runProbes}

// runProbes runs in a child, and replies after each probe.
func runProbes(o suiteRequest, reply func(suiteReply)) {
	b, pair, err := o.open()
	if err != nil {
		reply(suiteReply{Refusal: err.Error()})
		return
	}
	reply(suiteReply{Pair: pair})

	for _, p := range o.probes()[o.From:] {
		err := p.run(b, &p.Check)
		p.Outcome = diagnosis.Pass
		if err != nil {
			p.Outcome = diagnosis.Fail
			p.Detail = strings.ReplaceAll(err.Error(), b.Device.Name, "the device")
		}
		if errors.Is(err, rawroute.ErrAbsent) {
			p.Outcome = diagnosis.Absent
		}
		reply(suiteReply{Check: &p.Check})
	}
}

// prober is what a child's probes work with. Its methods are the probes.
type prober struct {
	*rawroute.Connection
	together bool // GL runs on the device
}

// open opens what the suite needs: the device, GL and the route. It returns a pair only for the route suite.
func (o suiteRequest) open() (b prober, pair *diagnosis.Pair, err error) {
	var gl *render.Context
	if o.Suite != driverSuite {
		// An X server resets when its last client leaves, and another child may just have left, so try a few times.
		for range 5 {
			gl, err = openGL(o.Binding)
			if err == nil {
				break
			}
			time.Sleep(200 * time.Millisecond)
		}
		if err != nil {
			return b, nil, err
		}
	}

	devices, err := compute.Devices(strconv.Itoa(o.Device))
	if err != nil {
		return b, nil, err
	}
	b.Connection = &rawroute.Connection{GL: gl, Device: devices[0]}

	switch o.Suite {
	case routeSuite:
		pair = new(diagnosis.Pair)
		pair.Together, pair.Evidence = b.runsGL()
		chosen, _, _ := interop.Pick(gl, o.Choice)
		b.together = pair.Together
		pair.Chosen = chosen.Is(b.Device)
	case matrixSuite, timingSuite:
		err = b.Connect(o.Route, o.Sync)
	default:
	}
	return b, pair, err
}

// runsGL reports whether GL runs on the device, and how that is known.
func (b prober) runsGL() (together bool, evidence string) {
	d := b.Device
	gl := b.GL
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
	if runs, err := d.Runs(interop.Sharing(gl)); runs && err == nil && !b.Emulated() {
		return true, "clGetGLContextInfoKHR says so"
	}
	if known {
		return false, "their UUIDs differ"
	}
	if interop.SameMaker(d, gl) {
		return true, "probably, since it is a GPU of GL's maker"
	}
	return false, fmt.Sprintf("nothing ties it to %s", gl.Renderer)
}
