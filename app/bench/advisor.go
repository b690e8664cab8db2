package bench

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
)

// A trial counts as stuck after stuckTime, which covers its builds, and the time of stuckFrames frames of the original.
const (
	stuckTime   = time.Minute
	stuckFrames = 1000
)

// advisor tries changes to the user's kernels, one node at a time.
type advisor struct {
	job    KernelsJob
	device *benchDevice
	report Timing // The figures, with the trials so far.

	original *pipelineRun   // The pipeline as the user gave it.
	pictures []*pixel.Image // Its results, or nil until a trial needs them.
}

// runTrials returns the trials of every node that has a kernel of the user's. measured is the run that timing comes from.
func (job KernelsJob) runTrials(ctx context.Context, measured *pipelineRun, timing Timing) ([]Trial, error) {
	a := &advisor{job: job, device: measured.device, report: timing, original: measured}
	a.device.owner.Bridge.CL.LowerAtOnce()
	for index, n := range measured.workspace.KernelNodes() {
		if n.BuiltIn() || n.IsShader() || !n.Runs() {
			continue
		}
		a.tryRewrites(ctx, index)
		a.attempt(index, WorkGroup, func(t *Trial) error { return a.tryWorkGroups(ctx, index, t) })
	}
	return a.report.Trials, ctx.Err()
}

func (a *advisor) node(index int) *workspace.Node { return a.original.workspace.KernelNodes()[index] }

// attempt runs one trial and adds it to the report. An error is that trial's failure, and leaves the other figures standing.
func (a *advisor) attempt(index int, change Optimization, try func(*Trial) error) Trial {
	t := Trial{Node: a.node(index).Label(), Change: change}
	watchdog := a.startWatchdog(t)
	defer watchdog.Stop()

	if a.device.owner.Lost {
		t.skip("an earlier trial has crashed the device")
	} else if err := try(&t); err != nil {
		firstLine, _, _ := strings.Cut(err.Error(), "\n")
		t.fail(firstLine)
	}
	a.report.Trials = append(a.report.Trials, t)
	return t
}

// startWatchdog guards against a loop that ends only with the precision that the user wrote.
func (a *advisor) startWatchdog(t Trial) *time.Timer {
	limit := (stuckTime + stuckFrames*a.original.frameTime).Round(time.Second)
	t.fail(fmt.Sprintf("it did not end in %v, so no further trial has run", limit))
	report := a.report
	report.Trials = append(slices.Clone(report.Trials), t)
	return time.AfterFunc(limit, func() { a.job.OnStuck(report) })
}

// startOriginal loads the original pipeline's plan again, unless an earlier trial has done so.
func (a *advisor) startOriginal(ctx context.Context) (err error) {
	if a.pictures != nil {
		return nil
	}
	if err := a.original.prepareAllOutputs(); err != nil {
		return err
	}
	a.pictures, err = a.original.warmUpAndRead(ctx)
	return err
}

// bindVariant builds the pipeline again, with a source in place of one node's own.
func (a *advisor) bindVariant(ctx context.Context, index int, src *source.Source, change Optimization) (*pipelineRun, error) {
	w, err := a.job.loadWorkspace(ctx, a.job.Pipeline)
	if err != nil {
		return nil, err
	}
	if len(w.KernelNodes()) != len(a.original.workspace.KernelNodes()) {
		return nil, fmt.Errorf("%s has changed meanwhile", a.job.Pipeline.File)
	}
	for i, n := range w.KernelNodes() { // The user may have saved a file since it was timed.
		n.Source = a.node(i).Source.Original()
	}
	w.KernelNodes()[index].Source = src

	run, err := a.device.bind(ctx, w)
	if err != nil {
		return nil, err
	}
	run.activity = fmt.Sprintf("the trial of %s, which --no-advice leaves out,", change.Title())
	return run, nil
}

// judge times a changed pipeline against the pipeline before the change, and gives the trial its verdict.
func (a *advisor) judge(ctx context.Context, index int, t *Trial, before, changed *pipelineRun) error {
	if err := changed.prepareAllOutputs(); err != nil {
		return err
	}
	pictures, err := changed.warmUpAndRead(ctx)
	if err != nil {
		return err
	}
	speed, err := a.device.timeInRounds(ctx, before, changed, nodeLaunchTime(index))
	if err != nil {
		return err
	}
	t.Speed = &speed
	if speed.Faster != B {
		t.Verdict = NoGain
		return nil
	}

	pixels, err := comparePixels(a.pictures, pictures)
	if err != nil {
		return err
	}
	t.Pixels = &pixels
	t.Verdict = verdictOnError(t.Change, pixels)
	return nil
}

// nodeLaunchTime adds up the launches of the node with an index in KernelNodes. For a fused node, that is the launch that it shares.
func nodeLaunchTime(index int) launchTimeFunc {
	return func(run *pipelineRun, events []engine.Event) (sum time.Duration) {
		nodes := run.launchingNodes(index)
		for _, event := range events {
			if event.Step != nil && slices.Contains(nodes, event.Step.Node) {
				sum += event.Duration
			}
		}
		return sum
	}
}

// launchingNodes returns the Step.Node of the steps that do the work of the node with an index in KernelNodes, in each round.
func (r *pipelineRun) launchingNodes(index int) (nodes []int) {
	wanted := r.workspace.KernelNodes()[index]
	for node, n := range r.engine.Chain {
		if n != wanted {
			continue
		}
		if fusion := r.engine.Plan.FusionOf(node); fusion != nil {
			node = fusion.Node()
		}
		nodes = append(nodes, node)
	}
	return nodes
}
