package headless

import (
	"fmt"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/sys/remark"
)

// usageRecorder fills in the report's account of what ran on the device. It logs each change, so that the account survives a
// kernel's crash.
type usageRecorder struct {
	state     *jobState
	engine    *engine.Engine
	workspace *workspace.Workspace
	report    *Report

	nodeNames   map[*workspace.Node]string // The keys of Report.Runs.
	shaderIndex map[*workspace.Node]int    // Each shader node's entry in Report.Shaders.
}

// newUsageRecorder gives each node an entry of its own in Report.Runs.
func newUsageRecorder(state *jobState, e *engine.Engine, w *workspace.Workspace, report *Report) *usageRecorder {
	u := &usageRecorder{state: state, engine: e, workspace: w, report: report, nodeNames: map[*workspace.Node]string{}, shaderIndex: map[*workspace.Node]int{}}
	e.OnShaderTimed = u.shaderRan

	taken := map[string]bool{}
	for i, n := range w.KernelNodes() {
		name := n.Label()
		if taken[name] {
			name = fmt.Sprintf("%s (%d)", name, i+1)
		}
		taken[name] = true
		if _, counted := report.Runs[name]; !counted { // An earlier process may have counted runs already.
			report.Runs[name] = 0
		}
		u.nodeNames[n] = name
		if n.Runs() && n.IsShader() {
			u.addShader(n)
		}
	}
	return u
}

// addShader gives a node the next entry in Report.Shaders, which an earlier process may have made already.
func (u *usageRecorder) addShader(n *workspace.Node) {
	index := len(u.shaderIndex)
	u.shaderIndex[n] = index
	if index < len(u.report.Shaders) {
		return
	}
	entry := ShaderReport{NodeShaderChoice: n.DescribeShader()}
	if n.RunsOnGL() {
		entry.GL = u.engine.GL.Renderer
	}
	u.report.Shaders = append(u.report.Shaders, entry)
}

func (u *usageRecorder) logReport() { u.state.log.add(logRecord{Report: u.report}) }

func (u *usageRecorder) planMade(isFirstPlan bool) {
	report := u.report
	report.Warnings = remark.Add(report.Warnings, u.workspace.Warnings(u.engine.Plan)...)
	report.Fused = u.engine.FusedNodes()
	if report.Width == 0 {
		report.Width = u.engine.ResultSize().W
		report.Height = u.engine.ResultSize().H
		report.Slices = u.engine.ResultSize().D
	}
	info := u.engine.Bridge.Info() // The plan's first volume has shown which route volumes take.
	report.Volumes = info.Volumes
	report.Reasons = info.Reasons

	if isFirstPlan {
		u.state.announceDevice(report.Info)
	}
	u.logReport()
}

// frameRan counts the nodes that the last frame has run, and notes the kernels that were lowered.
func (u *usageRecorder) frameRan() {
	var ran []string
	lastCounted := -1 // A node may have several tasks, which follow each other.
	for i, t := range u.engine.Plan.Tasks {
		if t.Node <= lastCounted || u.engine.Skipped(i) {
			continue
		}
		lastCounted = t.Node
		for _, node := range append([]int{t.Node}, t.Fused...) {
			ran = remark.Add(ran, u.nodeNames[u.engine.Chain[node]]) // All rounds of a node count as one run.
		}
	}
	for _, name := range ran {
		u.report.Runs[name]++
	}
	u.state.log.add(logRecord{Ran: ran})

	if lowered := u.engine.LoweredKernels(u.report.Lowered); lowered != nil {
		u.report.Lowered = append(u.report.Lowered, lowered...)
		u.logReport()
	}
}

func (u *usageRecorder) shaderRan(timing engine.ShaderTiming) {
	n := u.engine.Chain[timing.Node]
	total := &u.report.Shaders[u.shaderIndex[n]]
	milliseconds := float64(timing.Duration.Nanoseconds()) / 1e6
	if timing.IsConversion {
		total.Converting += milliseconds
	} else {
		total.Dispatches++
		total.Time += milliseconds
	}
}
