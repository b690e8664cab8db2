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

// A child that dies or hangs costs one check, and the next takes up the rest. These bound how often.
const crashCost, hangCost, lossBudget = 1, 5, 10

// order is a child's work: the probes of one suite, from one of them on.
type order struct {
	Suite   suite
	Binding render.Binding
	Device  int
	Choice  string
	Route   interop.Route
	Sync    interop.Sync
	From    int
}

// answer is first the pair or why it cannot be opened, and then each check.
type answer struct {
	Pair    *diagnosis.Pair
	Refusal string
	Check   *diagnosis.Check
}

// examine returns a check for every probe of the errand.
func (v *visit) examine(e errand, step func()) (checks []diagnosis.Check) {
	probes := e.probes()
	settle := func(r diagnosis.Result) {
		c := probes[len(checks)].Check
		c.Result = r
		checks = append(checks, c)
		step()
	}
	var stop string
	for cost := 0; len(checks) < len(probes) && stop == ""; {
		opened := false
		e.From = len(checks)
		err := exam.Stream(v.ctx, e.order, v.env, v.Patience, func(a answer) {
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
		lost := loss(err)
		switch {
		case len(checks) == len(probes) || stop != "":
		case !opened || v.ctx.Err() != nil:
			stop = "while GL and the device were being opened, " + lost.Detail
		default:
			cost += crashCost
			if errors.Is(err, child.ErrNoReply) {
				cost += hangCost - crashCost
			}
			settle(lost)
			if cost >= lossBudget {
				stop = "the driver has crashed or hung too often"
			}
		}
	}
	for len(checks) < len(probes) {
		settle(diagnosis.Result{Outcome: diagnosis.Unchecked, Detail: stop})
	}
	return checks
}

var exam = child.Job[order, answer]{Name: "doctor's exam", Do: func(o order, reply func(answer)) {
	b, pair, err := o.open()
	if err != nil {
		reply(answer{Refusal: err.Error()})
		return
	}
	reply(answer{Pair: pair})
	for _, p := range o.probes()[o.From:] {
		err := p.run(b, &p.Check)
		p.Outcome = diagnosis.Pass
		if err != nil {
			p.Result = diagnosis.Result{Outcome: diagnosis.Fail, Detail: strings.ReplaceAll(err.Error(), b.Device.Name, "the device")}
		}
		if errors.Is(err, rawroute.ErrAbsent) {
			p.Outcome = diagnosis.Absent
		}
		reply(answer{Check: &p.Check})
	}
}}

// bench is what a child's probes work with.
type bench struct {
	*rawroute.Rig
	together bool
}

func (o order) open() (b bench, pair *diagnosis.Pair, err error) {
	var gl *render.Context
	if o.Suite != driverSuite {
		// An X server resets when its last client leaves, as another child may just have done.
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
	b.Rig = &rawroute.Rig{GL: gl, Device: devices[0]}
	switch o.Suite {
	case routeSuite:
		pair = new(diagnosis.Pair)
		pair.Together, pair.Evidence = b.kinship()
		chosen, _, _ := interop.Pick(gl, o.Choice)
		b.together, pair.Chosen = pair.Together, chosen.Is(b.Device)
	case matrixSuite, timingSuite:
		err = b.Connect(o.Route, o.Sync)
	default:
	}
	return b, pair, err
}

// kinship says whether GL runs on the device, and how that is known.
func (b bench) kinship() (together bool, evidence string) {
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
