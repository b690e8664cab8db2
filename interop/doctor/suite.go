package doctor

import (
	"errors"
	"strings"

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
func (s *session) runSuite(task suiteTask, step func()) (checks []diagnosis.Check) {
	probes := task.probes()
	skip := func(r diagnosis.Result) {
		c := probes[len(checks)].Check
		c.Result = r
		checks = append(checks, c)
		step()
	}

	var stop string // why the remaining probes cannot be run
	for cost := 0; len(checks) < len(probes) && stop == ""; {
		opened := false
		task.From = len(checks)
		err := suiteJob.Stream(s.ctx, task.suiteRequest, s.env, s.Timeout, func(reply suiteReply) {
			stop = reply.Refusal
			switch {
			case reply.Check != nil:
				checks = append(checks, *reply.Check)
				step()
			case reply.Pair != nil && task.pair != nil:
				task.pair.Together = reply.Pair.Together
				task.pair.Evidence = reply.Pair.Evidence
				task.pair.Chosen = reply.Pair.Chosen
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
func runProbes(request suiteRequest, reply func(suiteReply)) {
	p, pair, err := request.open()
	if err != nil {
		reply(suiteReply{Refusal: err.Error()})
		return
	}
	reply(suiteReply{Pair: pair})

	for _, probe := range request.probes()[request.From:] {
		err := probe.run(p, &probe.Check)
		probe.Outcome = diagnosis.Pass
		if err != nil {
			probe.Outcome = diagnosis.Fail
			probe.Detail = strings.ReplaceAll(err.Error(), p.Device.Name, "the device")
		}
		if errors.Is(err, rawroute.ErrAbsent) {
			probe.Outcome = diagnosis.Absent
		}
		reply(suiteReply{Check: &probe.Check})
	}
}
