package playback

import (
	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/image/pixel"
)

// prepareEngine brings the plan and the worker up to date.
func (p *Player) prepareEngine() error {
	e := p.deps.Engine
	if e.Graph.Outdated() {
		p.planOutdated = true
	}
	if p.planOutdated || p.replanWanted || p.deps.Viewport.resized {
		todo := p.workAfterPlan()
		if err := p.makePlan(); err != nil {
			return err
		}
		if e.LacksStateOutputs {
			todo = max(todo, redrawScene)
		}
		p.request(todo)
	}
	return e.AttachWorker()
}

// workAfterPlan says how much of the frame must run again once the plan that is now due has been made.
func (p *Player) workAfterPlan() work {
	switch {
	case p.planOutdated:
		return rerunFrame
	case p.deps.Viewport.resized:
		return redrawScene
	}
	return refreshPlan
}

// makePlan needs an idle engine. If it fails, the engine keeps the old plan, which must not run.
func (p *Player) makePlan() error {
	w := p.deps.Document.Workspace
	e := p.deps.Engine
	viewport := p.deps.Viewport
	if err := w.RepairWires(); err != nil {
		return err
	}
	w.UpdateVolumes()
	w.ChooseFPS()

	// A scene that has no size of its own fills the pane.
	held := p.heldResults()
	size := w.Size
	fillsPane := (w.ShowsScene() || viewport.sizesResult && held != nil) && size == pixel.Size{}
	if fillsPane {
		size = viewport.nextSceneSize()
	}

	p.applyChecking()
	p.BeforePlan()
	w.UpdateClamping()
	results := append([]workspace.ResultFormat{w.PlainResultFormat(pixel.RGBA32F)}, held...)
	if err := e.Prepare(w, size, results...); err != nil {
		return err
	}

	p.findings.setPlan(e.Plan, e.Chain, p.checking)
	p.plannedView = w.ViewedNode()
	if fillsPane {
		viewport.sceneSize = size
		viewport.Fit()
	}
	viewport.sizesResult = fillsPane
	viewport.resized = false
	p.planOutdated = false
	p.replanWanted = false
	return nil
}

// applyChecking sets the engine up for the check, which must see every node run.
func (p *Player) applyChecking() {
	e := p.deps.Engine
	e.Check = p.checking
	e.OnFinding = func(f kernelcheck.Finding) { p.frameFindings = kernelcheck.AddForNode(p.frameFindings, f) }
	e.Mode.Rerun = engine.ChangedNodes
	if p.checking {
		e.Mode.Rerun = engine.AllNodes
	}
}
