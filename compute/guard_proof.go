package compute

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/instrument"
	"example.com/kernelscope/internal/lang/source"
)

// Most accesses are repeatable: their addresses depend only on the work-item and on the kernel's integer arguments. One launch
// in which their guards catch nothing proves that they are in bounds for those integers. Later launches with the same integers
// then run a light build, which guards only the accesses that depend on data.

// LightBuildPolicy says when a runner makes the light build.
type LightBuildPolicy uint8

// The choices.
const (
	LightNever  LightBuildPolicy = iota // for a window on a GPU, where the build would stall playback and save little
	LightLater                          // once the build is likely to pay for itself
	LightAtOnce                         // for a benchmark, which times a few frames of a long run
)

// lightGuardsVariable is the environment variable that overrides a runner's choice: "off" or "always".
const lightGuardsVariable = "KERNELSCOPE_LIGHT_GUARDS"

var lightGuardsSettings = map[string]LightBuildPolicy{"off": LightNever, "always": LightAtOnce}

// When LightLater makes the build. A GPU's compiler may round the two builds differently, so there the moment must not depend
// on the clock, or a render would not give the same bits each time.
const (
	lightTimeOnCPU     = 2 * time.Second
	lightLaunchesOnGPU = 256
)

// wantsLightBuild reports whether it is time for step i's light build.
func (r *Runner) wantsLightBuild(i int) bool {
	choice, isSet := lightGuardsSettings[r.context.lightGuardsSetting]
	if !isSet {
		choice = r.LightGuards
	}
	switch {
	case choice != LightLater:
		return choice == LightAtOnce
	case r.context.Device.GPU:
		return r.states[i].proof.launches >= lightLaunchesOnGPU
	}
	return r.runTime >= lightTimeOnCPU
}

// boundsProof is what the guards of one step have shown. A key holds all that the step's repeatable accesses depend on.
type boundsProof struct {
	key      []byte // of the launch that is being prepared
	pending  []byte // of the last launch with all guards, until its report has been read
	proven   []byte // of the last such launch in which no repeatable access was out of bounds
	report   *guardReport
	launches int
	refused  bool // the light build has failed
}

// isProven reports whether step i's next launch may leave out the guards of its repeatable accesses.
func (r *Runner) isProven(i int, table *instrument.Table, lowered bool, values *plan.Values) bool {
	step := &r.steps[i]
	p := &r.states[i].proof
	kernel := table.Kernels[step.Kernel]
	p.launches++
	// A driver may choose other work-groups for another build.
	groupsMayChange := step.Local == plan.Extent{} && r.programs[step.Node].signatureOf(step.Kernel).DependsOnWorkGroup
	isLight := r.programs[step.Node].Source.Guards == source.LightGuards
	if isLight || !kernel.HasRepeatable || groupsMayChange || p.refused || !r.wantsLightBuild(i) {
		return false
	}

	// A step's sizes, lists and local memory stay the same for as long as its runner lives.
	p.key = append(p.key[:0], 0)
	if lowered {
		p.key[0] = 1
	}
	for n := range min(len(step.Args), 63) {
		if arg := &step.Args[n]; kernel.IndexParams>>n&1 == 1 && arg.Source != plan.FromResource && arg.Source != plan.FromLocal {
			p.key = append(p.key, values.Encode(arg, r.value)...)
		}
	}
	if bytes.Equal(p.key, p.proven) {
		return true
	}
	p.pending = append(p.pending[:0], p.key...)
	return false
}

// settleProofs is told whether a report has shown all repeatable accesses to be in bounds.
func (r *Runner) settleProofs(report *guardReport, inBounds bool) {
	for i := range r.states {
		if p := &r.states[i].proof; p.report == report && len(p.pending) > 0 {
			if inBounds {
				p.proven = append(p.proven[:0], p.pending...)
			}
			p.pending = p.pending[:0]
		}
	}
}

// lightRunner returns a runner that launches the light build of step i, or nil if there is no such build. It shares its steps
// and their events with r.
func (r *Runner) lightRunner(i int) *Runner {
	if r.light == nil {
		r.light = r.context.newRunner(r.steps)
		r.light.events = r.events
		r.light.queued = r.queued
	}
	light := r.light
	light.Status = r.Status
	light.OnFinding = r.OnFinding
	light.GuardsOnlyWarn = r.GuardsOnlyWarn

	step := &r.steps[i]
	state := &light.states[i]
	if light.kernels[kernelKey{step.Node, step.Kernel}] == (cl.Kernel{}) {
		err := r.context.Queue.Finish()
		r.Status.SetClockRunning(false)
		if cmp.Or(err, light.prepareStep(*step, r.buildLight)) != nil {
			r.states[i].proof.refused = true
			return nil
		}
	}
	state.mayReadBorder = r.states[i].mayReadBorder
	state.pixels = 0
	if r.states[i].ranLowered {
		state.pixels = minPixelsToLowerLive
	}
	return light
}

// buildLight builds a node's program with light guards.
func (r *Runner) buildLight(node int) (*Program, error) {
	if built := r.light.programs[node]; built != nil {
		return built, nil
	}
	full := r.programs[node]
	src := *full.Source
	src.Guards = source.LightGuards
	if full.cached {
		return r.context.Build(&src)
	}
	return r.context.Compile(&src)
}

func (r *Runner) closeLight() {
	if r.light == nil {
		return
	}
	r.light.Close()
	for _, p := range r.light.programs {
		p.Close()
	}
	r.light = nil
}

func hasRepeatableHit(hits []instrument.Hit) bool {
	return slices.ContainsFunc(hits, func(h instrument.Hit) bool { return h.Site.Repeatable })
}
